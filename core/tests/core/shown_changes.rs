//! The marked tokens of a change, and which changes are near-equal.

use fixpick_core::change::{LineRole, ShownChange, grouped_by, unified_diff};
use proptest::prelude::*;

/// Each line with its sign, and its marks in «».
fn written(change: &ShownChange) -> Vec<String> {
    let line = |line: &fixpick_core::change::ShownLine| {
        let sign = match line.role {
            LineRole::Removed => "-",
            LineRole::Added => "+",
            LineRole::Kept => " ",
            _ => "@",
        };
        let pieces =
            line.pieces.iter().map(|(text, differs)| if *differs { format!("«{text}»") } else { text.clone() });
        sign.to_string() + &String::from_iter(pieces)
    };
    change.lines.iter().map(line).collect()
}

#[test]
fn whole_tokens_are_marked() {
    let cases = [
        ("\t\twhile (i <= n) {", "\t\twhile (i < n) {", &["-while (i «<=» n) {", "+while (i «<» n) {"][..]),
        ("é.set(größe, x);", "é.add(größe, x);", &["-é.«set»(größe, x);", "+é.«add»(größe, x);"]),
        ("  f(a);", "  if (a != null) {\r\n    f(a);\r\n  }", &["-f(a);", "+«if (a != null) {»", "+  f(a);", "+«}»"]),
        ("f();", "", &["-«f();»"]),
    ];
    for (before, after, expected) in cases {
        assert_eq!(written(&ShownChange::between(before, after)), expected);
    }
}

#[test]
fn a_diff_shows_each_place_with_a_line_around_it() {
    let old: String = (1..=30).map(|line| format!("  -- v{line};\n")).collect();
    let new = old.replace("v5;", "w5;").replace("v7;", "w7;").replace("  -- v25;\n", "");
    let diff = String::from_utf8(unified_diff("a b/A.java", old.as_bytes(), new.as_bytes())).unwrap();
    let expected = [
        "@a b/A.java:5",
        " -- v4;",
        "--- «v5»;",
        "+-- «w5»;",
        " -- v6;",
        "--- «v7»;",
        "+-- «w7»;",
        " -- v8;",
        "@a b/A.java:25",
        " -- v24;",
        "-«-- v25;»",
        " -- v26;",
    ];
    assert_eq!(written(&ShownChange::of_diff(&diff)), expected);
}

#[test]
fn changes_of_the_same_tokens_in_the_same_way_are_grouped() {
    let patches = ["if (i < n)", "if (j <= n)", "if (i != n)", "if (i <= n - 1)", "if (k <= n)", "if (i <= n + 2)"];
    let groups = grouped_by(patches.into(), |after| ShownChange::between("if (i <= n)", after).shape);
    assert_eq!(groups, [[patches[0], patches[2]], [patches[1], patches[4]], [patches[3], patches[5]]]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_code_is_lost_and_what_is_unmarked_is_on_both_sides(before in "[abé <=(;\t\n]{0,30}", after in "[abé <=(;\t\n]{0,30}") {
        let shown = ShownChange::between(&before, &after);
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        let side = |role, with_marked: bool| {
            let pieces = shown.lines.iter().filter(|line| line.role == role).flat_map(|line| &line.pieces);
            bare(&pieces.filter(|piece| with_marked || !piece.1).map(|piece| piece.0.as_str()).collect::<String>())
        };
        prop_assert_eq!([side(LineRole::Removed, true), side(LineRole::Added, true)], [bare(&before), bare(&after)]);
        prop_assert_eq!(side(LineRole::Removed, false), side(LineRole::Added, false));
    }
}
