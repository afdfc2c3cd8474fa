//! A patch that may pass for the wrong reason says so, and an ordinary fix does not.

use fixpick_core::failure;
use fixpick_core::java::SourceFile;
use fixpick_core::suggest::Caution::{
    AddsDeadCode, ConstantCondition, PastesExpectedText, RemovesBehaviour, SpecialCasesTest,
};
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

#[test]
fn text_from_the_test_is_a_paste_only_where_it_becomes_the_result() {
    let text = "class ATest {\n void shows() {\n  check(\"green tea\", f());\n }\n}".into();
    let tests = [SourceFile { name: "ATest.java".into(), text }];
    let output = "--- ATest::shows\njava.lang.AssertionError: expected:<No. 1234> but was:<No. >\n\tat ATest.shows(ATest.java:3)";
    let failures = failure::parse(output).unwrap();
    let cases = [
        (r#"name = "";"#, r#"name = "green tea";"#, true),
        (r#"out.append(name);"#, r#"out.append(name + "1234");"#, true),
        (r#"name = "gren tea";"#, r#"name = "green tea";"#, false),
        (r#"name = "";"#, r#"name = "black tea";"#, false),
        (r#"at = name.indexOf("x");"#, r#"at = name.indexOf("green tea");"#, false),
        (r#"n++;"#, r#"if (n < 0) throw new IllegalStateException("green tea"); n++;"#, false),
    ];
    for (old, new, is_paste) in cases {
        let [before, after] = [old, new].map(|code| format!("void f() {{\n{code}\n}}\n"));
        assert_eq!(cautions(&before, &after, &failures, &tests).contains(&PastesExpectedText), is_paste, "{new}");
    }
}

#[test]
fn a_condition_is_dead_code_if_the_code_before_it_settles_its_result() {
    // Each is code with a place for a new statement, that statement's condition, and whether that is settled.
    let cases = [
        ("if (x == null) { log(); @ }", "x != null", true),
        ("if (x == null) { @ }", "x == null", true),
        ("if (x != null && n > 0) { log(); } else { @ }", "x != null", false),
        ("if (x != null || n > 0) { log(); } else { @ }", "n > 0 && on", true),
        ("if (n < 0) throw new Error(); log(); @", "n < 0", true),
        ("if (n < 0) log(); @", "n < 0", false),
        ("if (x == null) { x = make(); @ }", "x != null", false),
        ("if (x == null) { for (;;) { @ x = make(); } }", "x != null", false),
        ("while (n > 0) { @ n--; }", "n <= 0", true),
        ("if (!x.isEmpty()) { @ }", "x.isEmpty()", true),
        ("if (!x.isEmpty()) { x.clear(); @ }", "x.isEmpty()", false),
        ("if (x.next()) { @ }", "!x.next()", false),
        ("if (field == null) { synchronized (this) { @ } }", "field == null", false),
        ("if (field == null) { later(() -> { @ }); }", "field != null", false),
    ];
    for (code, condition, is_settled) in cases {
        let [before, after] = ["use();".to_string(), format!("if ({condition}) use();")]
            .map(|statement| format!("class A {{ void f(B x, int n) {{\n{}\n}} }}", code.replace('@', &statement)));
        assert_eq!(cautions(&before, &after, &[], &[]).contains(&AddsDeadCode), is_settled, "{code}: {condition}");
    }
}
