//! Test output in every shape gives its tests, errors and frames.

use fixpick_core::failure::{
    Failure, Reading, by_cause, error_classes, is_assertion, lines_in, parse, simple_name, typed_errors,
};
use fixpick_core::java::SourceFile;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_fixture_reads_as_expected_with_any_line_end() {
    let expected: serde_json::Map<String, Value> = serde_json::from_str(&fixture("failures/expected.json")).unwrap();
    for (name, expected) in expected {
        let text = fixture(&format!("failures/{name}"));
        if expected["compile_error"] == true {
            assert_refused(parse(&text), &["compile error"]);
            continue;
        }
        for text in [text.clone(), text.replace('\n', "\r\n")] {
            let failures = parse(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
            let read: Value =
                failures.iter().map(|failure| json!({ "test": failure.test, "error": failure.error })).collect();
            assert_eq!(read, expected["failures"], "{name}");
            let frame =
                failures[0].frames.iter().find(|frame| !frame.is_library() && !frame.file.ends_with("Test.java"));
            assert_eq!(json!(frame.map(|frame| (&frame.file, frame.line))), expected["frame"], "{name}");
        }
    }
}

#[test]
fn a_typed_class_is_completed() {
    for typed in ["NullPointerException", "java.lang.NullPointerException", "NullPointer", " nullpointerexception\n"] {
        assert_eq!(parse(typed).unwrap()[0].error, "java.lang.NullPointerException");
    }
    assert_refused(parse("BUILD SUCCESS\nTotal time: 3 s"), &["no failed test"]);
}

#[test]
fn frames_propose_lines_in_the_open_files_but_not_in_tests() {
    let trace = "java.lang.IllegalStateException\n at java.util.List.of(List.java:2)\n at shop.CartTest.check(CartTest.java:1)\n at shop.Cart.sum(Cart.java:99)\n at shop.Cart.add(Cart.java:2)";
    let file = |name: &str, text: &str| SourceFile { name: name.into(), text: text.into() };
    let files = [file("CartTest.java", "import org.junit.Test;\n"), file("Untitled.java", "class Cart {\n int n;\n}")];
    assert_eq!(lines_in(&parse(trace).unwrap(), &files), [(1, 2)]);
}

/// Each failure's error, and the line of its first frame.
fn outline(output: &str) -> Vec<(String, usize)> {
    let failures = parse(output).unwrap_or_else(|error| panic!("{output}: {error}"));
    let first_line = |failure: &Failure| failure.frames.first().map_or(0, |frame| frame.line);
    failures.iter().map(|failure| (simple_name(&failure.error).to_string(), first_line(failure))).collect()
}

#[test]
fn a_trace_is_read_on_one_line_in_a_log_and_among_prose() {
    let outputs = [
        "java.lang.IllegalStateException: no price at all at shop.Cart.sum(Cart.java:12) at shop.Till.ring(Till.java:3)",
        r#"{"level":"ERROR","trace":"java.lang.IllegalStateException: no price\n\tat shop.Cart.sum(Cart.java:12)\n"}"#,
        "till[7]: java.lang.IllegalStateException: no price#012#011at shop.Cart.sum(Cart.java:12)",
        "10:22:33 ERROR Till - It broke\njava.lang.IllegalStateException\n\tat shop.Cart.sum(Cart.java:12) ~[shop.jar:?]",
        "## NullPointerException?\nIt fails:\n```\njava.lang.IllegalStateException: no price\n at shop.Cart.sum(Cart.java:12)\n```\nHelp!",
        "After the update I get an IllegalStateException here:\n\nat shop.Cart.sum(Cart.java:12)",
        "Caused by: java.lang.IllegalStateException\n\tat shop.Cart.sum(Cart.java:12)\n\t... 9 more",
        "Exception in thread \"pool 1\" java.lang.IllegalStateException\n\tat shop.Cart.sum(Cart.java:12)",
        "Root cause in triggering tests:\n - shop.CartTest::sum\n   --> java.lang.IllegalStateException: no price\n at shop.Cart.sum(Cart.java:12)",
    ];
    for output in outputs {
        assert_eq!(outline(output), [("IllegalStateException".into(), 12)], "{output}");
    }
    let with_cause = "a.AException: x at a.B.c(B.java:1) Caused by: a.DException: y at a.E.f(E.java:2) ... 3 more";
    assert_eq!(parse(with_cause).unwrap()[0].frames.len(), 2);
}

#[test]
fn frames_without_an_error_line_are_used_and_name_no_error() {
    let failures = parse("\tat shop.Cart.sum(Cart.java:12)\n\tat shop.Till.ring(Till.java:3)").unwrap();
    assert_eq!((failures.len(), failures[0].frames.len(), error_classes(&failures).len()), (1, 2, 0));
}

#[test]
fn a_trace_that_passing_tests_log_is_no_failure() {
    let logged = "java.lang.NumberFormatException: x\n\tat shop.Cart.parse(Cart.java:31)\n";
    for ending in ["Tests run: 2, Failures: 0, Errors: 0, Skipped: 0", "OK (2 tests)", "BUILD SUCCESSFUL in 2s"] {
        assert_refused(parse(&format!("{logged}{ending}")), &["the tests passed"]);
        assert_eq!(outline(&format!("{ending}\n{logged}")), [("NumberFormatException".into(), 31)]);
    }
}

#[test]
fn the_error_field_takes_the_first_line_of_a_trace() {
    let npe = "java.lang.NullPointerException";
    for lead in ["Exception in thread \"main\" ", "Caused by: ", "=> ", ""] {
        for rest in ["", ": Cannot invoke \"a.b()\"", " at shop.Cart.sum(Cart.java:12)"] {
            let typed = format!("{lead}{npe}{rest}");
            assert_eq!(
                (typed_errors(&typed), error_classes(&parse(&typed).unwrap())),
                (vec![npe.into()], vec![npe.into()]),
                "{typed}"
            );
        }
    }
}

#[test]
fn any_framework_s_assertion_error_is_an_assertion() {
    let assertions = "org.codehaus.groovy.runtime.powerassert.PowerAssertionError org.assertj.core.api.SoftAssertionError \
        org.spockframework.runtime.ConditionNotSatisfiedError com.google.common.truth.AssertionErrorWithFacts \
        io.kotest.assertions.MultiAssertionError com.intellij.rt.execution.junit.FileComparisonFailure";
    assert!(assertions.split_whitespace().all(is_assertion));
    assert!(
        !["org.spockframework.runtime.InvalidSpecException", "java.lang.StackOverflowError"]
            .into_iter()
            .any(is_assertion)
    );
    let quoting =
        "org.junit.ComparisonFailure: expected:<[Unexpected exception thrown: java.io.IOException]> but was:<[]>";
    assert_eq!(outline(quoting), [("ComparisonFailure".into(), 0)]);
}

#[test]
fn names_in_any_script_are_read() {
    let output = "1) größe(laden.KörbchenTest)\njava.lang.Error\n\tat laden.购物车.合计(购物车.java:4)";
    let failure = &parse(output).unwrap()[0];
    assert_eq!(
        (failure.test.as_deref(), &*failure.frames[0].class),
        (Some("laden.KörbchenTest.größe"), "laden.购物车")
    );
    assert_eq!(outline("[ERROR]   KörbchenTest.größe:7 » NullPointer"), [("NullPointerException".into(), 7)]);
}

#[test]
fn one_unreadable_file_does_not_cost_the_others() {
    let file = |name: &str, text: &str| (name.to_string(), text.to_string());
    let (broken, green) = (file("TEST-a.xml", "<testsuite><testcase"), file("TEST-b.xml", "<testsuite/>"));
    let reading =
        Reading::of_files([broken.clone(), green.clone(), file("out.txt", &fixture("failures/junit4.txt"))]).unwrap();
    assert_eq!((reading.failures.len(), reading.warnings.len()), (2, 1));
    assert!(reading.warnings[0].starts_with("Skipped TEST-a.xml: the XML is broken"));
    assert_refused(Reading::of_files([broken, green]), &["TEST-a.xml"]);
}

#[test]
fn failures_are_grouped_by_what_was_thrown_where() {
    let failed =
        |test: &str, error: &str, class: &str| format!("--- {test}\n{error}\n\tat shop.{class}.run({class}.java:1)\n");
    let output = [
        failed("shop.CartTest::sum", "java.lang.NullPointerException", "Cart"),
        failed("shop.BankTest::pay", "java.net.ConnectException", "Bank"),
        failed("shop.TillTest::ring", "java.net.ConnectException", "Bank"),
        failed("shop.TillTest::open", "java.net.ConnectException", "Bank"),
        failed("shop.CartTest::count", "java.lang.AssertionError", "CartTest"),
        failed("shop.TaxTest::rate", "java.lang.AssertionError", "TaxTest"),
    ];
    let methods = |group: Vec<Failure>| {
        group.iter().map(|failure| simple_name(failure.test.as_ref().unwrap())).collect::<Vec<_>>().join(" ")
    };
    let groups: Vec<_> = by_cause(&parse(&output.concat()).unwrap()).into_iter().map(methods).collect();
    assert_eq!(groups, ["pay ring open", "sum count", "rate"]);
}

#[test]
fn a_frame_of_another_package_s_namesake_proposes_no_line() {
    let files = [SourceFile { name: "Cart.java".into(), text: "package shop;\nclass Cart {\n int n;\n}".into() }];
    let trace = "java.lang.Error\n at bank.Cart.sum(Cart.java:2)\n at shop.Cart.add(Cart.java:3)";
    assert_eq!(lines_in(&parse(trace).unwrap(), &files), [(0, 3)]);
}

const THROWN_IN_TEST: &str =
    "java.lang.NullPointerException\n\tat shop.Cart.total(Cart.java:6)\n\tat shop.CartTest.sum(CartTest.java:12)\n";
const LOGGED_IN_TEST: &str = "10:00:00.123 ERROR 77 --- [main] shop.Bank : trying again\n\n\
    java.lang.IllegalStateException: down\n\tat shop.Bank.pay(Bank.java:6) ~[classes/:na]\n\
    \tat shop.BankTest.retries(BankTest.java:9) ~[test-classes/:na]\n\n";

fn tests_and_errors(output: &str) -> Vec<String> {
    let failures = parse(output).unwrap().into_iter().map(Failure::named_by_trace);
    failures.map(|failure| format!("{} {}", failure.test.unwrap_or_default(), simple_name(&failure.error))).collect()
}

#[test]
fn each_theme_of_the_test_logger_plug_in_is_read() {
    for (passed, failed) in [
        ("shop.CartTest\n\n  Test pays() PASSED", "  Test sum() FAILED (1.3s)"),
        ("shop.CartTest\n\n  ✔ pays()", "  ✘ sum() (1m 3s)"),
        ("shop.TillTest Test pays() PASSED", "shop.CartTest Test sum() FAILED"),
        ("shop.TillTest ✔ pays()", "shop.CartTest ✘ sum()"),
    ] {
        let output = format!("{passed}\n{LOGGED_IN_TEST}{failed}\n\n{THROWN_IN_TEST}\nFAILURE: Executed 2 tests in 1s");
        assert_eq!(parse(&output).unwrap()[0].test.as_deref(), Some("shop.CartTest.sum"), "{failed}");
        assert_eq!(tests_and_errors(&output), ["shop.CartTest.sum NullPointerException"], "{failed}");
    }
}

#[test]
fn in_an_ide_a_logged_trace_is_no_failure() {
    let red = format!("{LOGGED_IN_TEST}{THROWN_IN_TEST}\nProcess finished with exit code 255");
    assert_eq!(tests_and_errors(&red), ["shop.CartTest.sum NullPointerException"]);
    assert_refused(parse(&format!("{LOGGED_IN_TEST}Process finished with exit code 0")), &["the tests passed"]);
    assert_eq!(tests_and_errors(LOGGED_IN_TEST), ["shop.BankTest.retries IllegalStateException"]);
    let caught_in_main = "java.io.IOException\n\tat shop.Main.main(Main.java:3)\n\nProcess finished with exit code 0";
    assert_eq!(tests_and_errors(caught_in_main), [" IOException"]);
}

#[test]
fn classes_that_surefire_2_cannot_set_up_stay_apart() {
    let case = |class: &str| {
        let provider = "org.apache.maven.surefire.junit4.JUnit4Provider";
        format!(r#"<testcase name="{class}" classname="{provider}"><error type="java.lang.LinkageError"/></testcase>"#)
    };
    let report = format!("<testsuite>{}{}</testsuite>", case("shop.CartTest"), case("shop.TillTest"));
    assert_eq!(tests_and_errors(&report), ["shop.CartTest LinkageError", "shop.TillTest LinkageError"]);
}

#[test]
fn a_trace_printed_root_first_is_one_failure() {
    let wrapper = "\t... 3 common frames omitted\nWrapped by: java.io.IOException\n\tat shop.Till.ring(Till.java:6)";
    assert_eq!(tests_and_errors(&format!("{THROWN_IN_TEST}{wrapper}")), ["shop.CartTest.sum NullPointerException"]);
}

#[test]
fn a_stopped_run_and_a_packed_file_are_named_as_such() {
    let stopped = "Running shop.BankTest\nTests run: 1, Failures: 0, Errors: 0\nRunning shop.CartTest\nCanceled.";
    assert_refused(parse(stopped), &["ends while shop.CartTest is running"]);
    let zip = fixpick_core::archive::zip(&[("build.log".into(), THROWN_IN_TEST.into())]);
    for bytes in [&zip[..], b"\x1f\x8b\x08\x00"] {
        assert_refused(parse(&fixpick_core::text::decode(bytes)), &["Unpack it"]);
    }
}
