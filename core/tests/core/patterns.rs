//! Each pattern matches its example and not its counter-example. docs/method.md shows the same pairs.

use fixpick_core::rank::{Options, rank};

use crate::support::*;

/// The id, code that matches, the part of it that matches, and code that does not.
const EXAMPLES: [(&str, &str, &str, &str); 12] = [
    ("P1", "s = (String) o;", "(String) o", "s = o instanceof String ? (String) o : null;"),
    ("P2", "o.hashCode();", "o", "Math.abs(n);"),
    ("P3", "list.get(n);", "list.get(n)", "supplier.get();"),
    ("P5", "super.close();", "super", "o = new Object();"),
    ("P6", "while (done) step();", "(done)", "step(done);"),
    ("P7", "long sum = n;", "long", "String name = null;"),
    ("P8", "n = n / size;", "n / size", "n = n % size;"),
    ("P9", "n = 0;", "0", "n = size;"),
    ("P10", "n = count();", "count()", "o = new Object();"),
    ("P11", "n = n + size;", "n + size", "n = size;"),
    ("P12", "return o;", "return o;", "throw error;"),
    ("P13", "step(n);", "n", "step(1);"),
];

fn matched_text(code: &str, id: &str) -> Option<String> {
    let span = analysis(&in_method(&format!("{code} //!"))).lines[0].paper.iter().find(|found| found.id == id)?.span;
    Some(code[span.from.column..span.to.column].to_string())
}

#[test]
fn each_pattern_matches_its_example_only() {
    let manual = include_str!("../../../docs/method.md");
    for (id, matching, part, other) in EXAMPLES {
        assert_eq!(matched_text(matching, id).as_deref(), Some(part), "{id}");
        assert_eq!(matched_text(other, id), None, "{id}");
        assert!(
            manual
                .lines()
                .any(|row| row.starts_with(&format!("| {id} ")) && row.contains(matching) && row.contains(other)),
            "{id} in the manual"
        );
    }
}

#[test]
fn p4_needs_a_thrown_exception_that_is_not_left_out() {
    let has_p4 = |error: &str, use_error: bool| {
        let ranking =
            rank(&bug("open", &["Return"], error), &published("pepr"), &Options { use_error, ..Options::default() });
        ranking.lines[0].iter().any(|pattern| pattern.id == "P4" && pattern.gainers == ["ACS"])
    };
    assert_eq!(
        [
            has_p4("java.lang.NullPointerException", true),
            has_p4("java.lang.AssertionError", true),
            has_p4("java.lang.NullPointerException", false)
        ],
        [true, false, false]
    );
}

#[test]
fn the_statement_is_the_header_with_its_continuation_lines() {
    assert_eq!(
        first_line(&in_method("if (done //!\n && a[0] > n) {\n return n / 2;\n}")).paper,
        ["P2", "P3", "P6", "P9", "P11", "P13"]
    );
    assert!(first_line("class A { Object clone() {\nreturn new A(); //!\n} }").paper.contains(&"P5".into()));
    assert!(!first_line(&in_method("if (o instanceof String) {\ng((String) o); //!\n}")).paper.contains(&"P1".into()));
}

#[test]
fn toolranker_tests_only_the_lines_element() {
    for (code, ids) in [
        ("List<?> all = (List<?>) o;", vec!["P1"]),
        ("return g(a[0] / 2);", vec!["P3", "P8", "P9", "P12"]),
        ("super.g((int) size);", vec!["P5", "P7", "P10"]),
        ("while (n < size) {", vec!["P11"]),
    ] {
        assert_eq!(
            first_line(&in_method(&format!("{code} //!\n{}", if code.ends_with('{') { "}" } else { "" }))).toolranker,
            ids,
            "{code}"
        );
    }
}

#[test]
fn a_switch_arm_on_one_line_has_the_patterns_of_its_own_code() {
    let ids = |code: &str| {
        let line = analysis(&in_method(code)).lines.remove(0);
        ["P3", "P8", "P10"].map(|id| line.paper.iter().any(|found| found.id == id))
    };
    let arms = [
        "case 1 -> list.get(n) / size; //!\ndefault -> 0;",
        "case 1: yield list.get(n) / size; //!\ndefault: yield 0;",
    ];
    for arms in arms {
        assert_eq!(ids(&format!("return switch (n) {{\n{arms}\n}};")), [true; 3], "{arms}");
    }
    assert_eq!(ids("return switch (n) {\ncase 1 -> list.get(n) / size;\ndefault -> 0; //!\n};"), [false; 3]);
}
