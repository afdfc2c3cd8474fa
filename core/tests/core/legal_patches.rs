//! No patch does nothing, and none is illegal in its place.

use fixpick_core::java::{Detail, Parser};
use proptest::prelude::*;

use crate::support::*;

/// Spacing aside, `allowed` is in some patch, which shows that the search got there, and none has any of `refused`.
#[track_caller]
fn check(members: &str, allowed: &str, refused: &[&str]) {
    let bare = |code: &str| code.replace("//!", "").split_whitespace().collect::<String>();
    let text = format!("import java.util.*;\nclass K {{\n{members}\n}}");
    let patches: Vec<_> = patched(&[("K.java", &text)], "", 3_000).iter().map(|patch| bare(&patch.1)).collect();
    assert!(patches.iter().any(|patch| patch.contains(&bare(allowed))), "no {allowed}");
    for code in refused {
        assert_eq!(patches.iter().find(|patch| patch.contains(&bare(code))), None, "{code}");
    }
}

#[test]
fn nothing_idle_is_offered() {
    let members = "int x;\nboolean f(int y, boolean on, String s) {\n x = y + 2; //!\n return s != null && on; //!\n}";
    let idle = [
        "{ x = x;",
        "y = y;",
        "y + 0;",
        "true != null",
        "s != null && s != null",
        "s != null && s == null",
        "on && on",
        "&& true;",
        "s.equals(s)",
    ];
    check(members, "x = y + 1;", &idle);
}

#[test]
fn a_final_field_is_set_once_on_every_path_of_a_constructor_and_nowhere_else() {
    let members = "final int size;\nK(List<String> names) {\n size = names.size(); //!\n}";
    check(
        members,
        "size = names == null ? 0 : names.size();",
        &["{ if (names != null) { size", "size +=", "return; } size", "names) {}", "size = size"],
    );
    check(
        "final int size = 1;\nint n;\nvoid f(final int m) {\n n = m; //!\n}",
        "n = size;",
        &["{ size =", "{ m =", "m++", "size++"],
    );
}

#[test]
fn no_jump_leaves_a_switch_expression_and_each_arm_keeps_a_value() {
    let members = "int f(int n, String s) {\n while (n > 0) { n = switch (n) {\n case 1 -> {\n int size = s.length(); //!\n yield size; //!\n }\n default -> 0; }; }\n return n;\n}";
    check(members, "yield n;", &["return 0; }", "continue;", "break;", "size = s.length(); } default"]);
}

#[test]
fn no_patch_is_plainly_absurd() {
    let members = "boolean fits(int items, int room) {\n return holds(items, room); //!\n}\nboolean holds(int a, int b) { return a < b; }";
    check(members, "holds(room, items)", &["return fits(items, room)"]);
    check(
        "String f(String name) {\n return name.trim(); //!\n}",
        "name.toLowerCase()",
        &["name.toString()", "trim().toString()", "valueOf(name"],
    );
    check("int f(int n) {\n n = (n ^ (n - 1)); //!\n return n;\n}", "n = (n & (n - 1));", &["n = (n);"]);
    check(
        "int cents;\nboolean f(Object o, Object p) {\n return ((String) o).isEmpty(); //!\n}",
        "(String) p",
        &["(String) cents", "(String) this"],
    );
}

#[test]
fn a_lambda_reads_no_local_that_changes() {
    let members = "void f(List<Integer> all, int fixed, int other) {\n int count = 0;\n count++;\n all.forEach(each -> {\n use(fixed); //!\n });\n}\nvoid use(int n) {}";
    check(members, "use(other);", &["use(count)", "fixed++", "other = 0;"]);
}

#[test]
fn no_code_is_cut_off_and_no_result_or_variable_goes_missing() {
    let members = "int f(int n) {\n int half; //!\n half = n / 2; //!\n return half; //!\n}";
    check(
        members,
        "half = n / 3;",
        &["{ half = n / 2; return", "int half; return half", "n / 2; }", "return half; half", "return half; n"],
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_patch_of_any_statements_parses(picks in prop::collection::vec((0..9usize, any::<bool>()), 1..5)) {
        const STATEMENTS: [&str; 9] = [
            "n = a[n - 1] / 2;", "if (n > 0) s = s.trim(); else n--;", "for (int i : a) { if (i == n) break; }",
            "switch (n) { case 1: n++; break; default: }", "s = n < 0 ? \"é\" + s : null; // ü", "do n++; while (n < 3 && s != null);",
            "try { n = s.length(); } finally { }", "Runnable r = () -> System.out.println(a.length);", "",
        ];
        let lines = picks.iter().map(|&(pick, is_marked)| format!("{}{}\n", STATEMENTS[pick], if is_marked { " //!" } else { "" }));
        let text = format!("class K {{ int f(int n, int[] a, String s) {{\n{}return n; }} }}", String::from_iter(lines));
        for (_, code) in patched(&[("K.java", &text)], "", 60) {
            prop_assert!(Parser::default().parse(&code, Detail::Everything).unwrap().problems().is_empty(), "{}", code);
        }
    }
}
