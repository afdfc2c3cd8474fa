//! Any one stream of evidence gives a list.

use fixpick_core::failure;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{Fusion, Inputs, Location, Signals, SpectrumFormula, Stream, locate};

use crate::support::*;

const CART: &str = "package shop;\nclass Cart {\n int discount(int price) {\n  return price * rate / 10;\n }\n String label() {\n  String name = owner;\n  return name.trim();\n }\n}";
const TEST: &str = "package shop;\nimport org.junit.Test;\nclass CartTest {\n void discount() {\n  check(cart.discount(price), cart.label());\n }\n}";
const TRACE: &str =
    "java.lang.NullPointerException\n at shop.Cart.label(Cart.java:8)\n at shop.CartTest.discount(CartTest.java:5)";

fn lines(output: &str, report: &str, fusion: Fusion, off: &[Stream]) -> fixpick_core::Result<Vec<Location>> {
    let files = [("shop/Cart.java", CART), ("shop/CartTest.java", TEST)]
        .map(|(name, text)| SourceFile { name: name.into(), text: text.into() });
    let inputs = Inputs {
        files: &files,
        coverage: None,
        failures: &failure::parse(output).unwrap_or_default(),
        report,
        formula: SpectrumFormula::Ochiai,
    };
    Ok(locate(&Signals::gather(&inputs, &mut |_| {})?, &files, Some(fusion), off).lines)
}

#[test]
fn a_trace_alone_or_a_report_alone_points_to_its_line_under_every_fusion() {
    for fusion in [Fusion::Supervised, Fusion::Ppo, Fusion::Fixed] {
        let (traced, reported) = (
            lines(TRACE, "", fusion, &[]).unwrap(),
            lines("", "The discount on a price is too high", fusion, &[]).unwrap(),
        );
        assert_eq!((traced[0].line, reported[0].line, traced.len()), (8, 4, 3), "{fusion}");
        assert!(traced[0].shares[0] > 0.5 && reported[0].shares[2] > 0.5);
        assert!(traced.iter().all(|line| line.file == "shop/Cart.java"));
    }
}

#[test]
fn a_bare_assertion_is_located_by_the_name_of_its_test() {
    for (test, line) in [("discount", 4), ("label", 8)] {
        let trace = format!("java.lang.AssertionError\n at shop.CartTest.{test}(CartTest.java:5)");
        assert_eq!(lines(&trace, "", Fusion::Supervised, &[]).unwrap()[0].line, line);
    }
}

#[test]
fn a_stream_that_is_off_adds_nothing() {
    let without_meaning = |report| lines(TRACE, report, Fusion::Supervised, &[Stream::Meaning]).unwrap();
    assert_eq!(without_meaning("The discount is wrong"), without_meaning("The label is wrong"));
    assert_refused(lines("", "", Fusion::Supervised, &[]), &["nothing to go on"]);
}

#[test]
fn sources_that_hold_only_tests_say_so() {
    let files = [SourceFile { name: "shop/CartTest.java".into(), text: TEST.into() }];
    let failures = &failure::parse(TRACE).unwrap();
    let inputs = Inputs { files: &files, coverage: None, failures, report: "", formula: SpectrumFormula::Ochiai };
    let warnings = Signals::gather(&inputs, &mut |_| {}).unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.contains("only tests")), "{warnings:?}");
}
