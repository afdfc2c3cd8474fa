//! A patch that may pass for the wrong reason says so, and an ordinary fix does not.

use fixpick_core::failure;
use fixpick_core::java::SourceFile;
use fixpick_core::suggest::Caution::{ConstantCondition, RemovesBehaviour, SpecialCasesTest};
use fixpick_core::suggest::cautions;

#[test]
fn each_sign_is_named() {
    let tests = [SourceFile {
        name: "ATest.java".into(),
        text: "class ATest {\n void adds() {\n  check(f(42));\n }\n}".into(),
    }];
    let failures = failure::parse("--- ATest::adds\njava.lang.AssertionError\n\tat ATest.adds(ATest.java:3)").unwrap();
    let cases = [
        ("reset();", "", &[RemovesBehaviour][..]),
        ("if (a && b) n++;", "if (a) n++;", &[RemovesBehaviour]),
        ("n++;", "return 0;\nn++;", &[RemovesBehaviour]),
        ("flag = n < size;", "flag = true;", &[ConstantCondition]),
        ("if (n < size) n++;", "if (false) n++;", &[ConstantCondition]),
        ("n++;", "if (n == 42) return 7;\nn++;", &[SpecialCasesTest]),
        ("n++;", "if (n == 0) return 0;\nn++;", &[]),
        ("flag = false;", "flag = true;", &[]),
        ("flag = n < size;", "flag = n <= size;", &[]),
        ("n = size - 1;", "n = size;", &[]),
    ];
    for (old, new, expected) in cases {
        let [before, after] = [old, new].map(|code| format!("int f() {{\n{code}\nreturn n;\n}}\n"));
        assert_eq!(cautions(&before, &after, &failures, &tests), expected, "{new}");
    }
}
