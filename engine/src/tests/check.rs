//! Tests the verdicts that `check` gives for diffs.

use fixpick_core::change::Change;

use super::*;
use crate::{Verdict, check};

#[test]
fn a_diff_may_touch_main_sources_only() {
    let existing = [
        "src/core/src/test/java/shop/CartIT.java",
        "src/shop/CartTest.java",
        "src/main/resources/rates.txt",
        "target/generated-sources/Version.java",
        "pom.xml",
    ];
    let mut files = vec![("src/shop/Cart.java", CART.as_bytes())];
    files.extend(existing.map(|name| (name, &b"// old\n"[..])));
    let folder = folder_with(&files);
    // Columns: a file that the diff writes besides the fix, its new text, and the expected objection.
    let table = [
        (existing[0], "// emptied\n", "belongs to the tests"),
        (
            existing[1],
            "public class CartTest {\n  public int due(int net) { return net; }\n}\n",
            "belongs to the tests",
        ),
        (existing[2], "0.19\n", ""),
        (existing[3], "// new\n", "is not a main source"),
        (existing[4], "<skipTests/>\n", "is not a main source"),
        ("src/shop/Due.java", "package shop;\n", ""),
        ("src/org/junit/Assert.java", "package org.junit;\n", "would replace a class of the test framework"),
        ("src/shop/backup/Cart.java", CART, "is a copy of a class"),
    ];
    let diffs = table.map(|(name, text, _)| {
        let mut change = Change::default();
        change.set("src/shop/Cart.java", Some(CART.into()), Some(CART.replace("return net;", "return gross;").into()));
        change.set(name, fs::read(folder.path().join(name)).ok(), Some(text.into()));
        change.to_diff()
    });
    let report = check(&open(folder.path(), &cart_test(), None), &diffs, &Monitor::silent()).unwrap();

    let found: Vec<_> =
        report.validations.into_iter().map(|validation| (validation.verdict, validation.reason)).collect();
    let expected = table.map(|(name, _, objection)| match objection {
        "" => (Verdict::Passes, String::new()),
        _ => (Verdict::NotApplied, format!("{name} {objection}, and a patch may change main sources only.")),
    });
    assert_eq!(found, expected);
}

#[test]
fn a_patch_does_not_pass_while_a_test_that_was_already_red_stops_a_chain_of_commands() {
    let folder = shop();
    let unit_tests = "sh -c 'printf \"1) old(OldTest)\\njava.lang.Error\\n\"; grep -q \"return gross\" src/shop/Cart.java || \
        printf \"2) due(CartTest)\\njava.lang.Error\\n\"; exit 1'";
    let mut fix = Change::default();
    fix.set("src/shop/Cart.java", Some(CART.into()), Some(CART.replace("return net;", "return gross;").into()));
    let verdict_under = |test: String| {
        let commands = Some(TestCommands::new(Command::shell(&test)));
        let options = ProjectOptions { commands, targets: vec!["CartTest".into()], ..ProjectOptions::default() };
        let project = Project::open(folder.path(), options, &Monitor::silent()).unwrap();
        check(&project, &[fix.to_diff()], &Monitor::silent()).unwrap().validations[0].verdict
    };
    assert_eq!(verdict_under(format!("{unit_tests} && echo more tests")), Verdict::Inconclusive);
    assert_eq!(verdict_under(format!("echo compiling && {unit_tests}")), Verdict::Passes);
}
