//! Frames and coverage find their own file among copies and namesakes, and a list without evidence says so.

use fixpick_core::failure;
use fixpick_core::java::{SourceFile, package_of};
use fixpick_core::locate::{Coverage, CoverageFile, Inputs, Located, Signals, SpectrumFormula, locate};

use crate::support::*;

const CART: &str = "package shop;\nclass Cart {\n int share(int people) {\n  int total = 10;\n  return total / people;\n }\n int tip() {\n  return 1;\n }\n}";
const OTHER_CART: &str = "package shop;\nclass Cart {\n void fill() {\n  a();\n  b();\n }\n}";
const TRACE: &str =
    "java.lang.ArithmeticException\n at shop.Cart.share(Cart.java:5)\n at shop.CartTest.shares(CartTest.java:2)";

#[derive(Default)]
struct Brought<'a> {
    sources: &'a [(&'a str, &'a str)],
    coverage: &'a [(&'a str, &'a [u8])],
    output: &'a str,
    report: &'a str,
}

impl Brought<'_> {
    fn located(&self) -> fixpick_core::Result<Located> {
        let files: Vec<_> =
            self.sources.iter().map(|&(name, text)| SourceFile { name: name.into(), text: text.into() }).collect();
        let failures = &failure::parse(self.output).unwrap_or_default();
        let open = self.coverage.iter().map(|&(name, bytes)| CoverageFile {
            name: name.into(),
            size: 0,
            reader: Box::new(bytes),
        });
        let coverage =
            if self.coverage.is_empty() { None } else { Some(Coverage::read(open.collect(), failures, &mut |_| {})?) };
        let inputs = Inputs {
            files: &files,
            coverage: coverage.as_ref(),
            failures,
            report: self.report,
            formula: SpectrumFormula::Ochiai,
        };
        Ok(locate(&Signals::gather(&inputs, &mut |_| {})?, &files, None, &[]))
    }

    /// The first line, and the warnings.
    fn first(&self) -> (String, String) {
        let located = self.located().unwrap();
        (format!("{}:{}", located.lines[0].file, located.lines[0].line), located.warnings.join("\n"))
    }
}

fn jacoco(lines: &[usize]) -> Vec<u8> {
    let lines: String = lines.iter().map(|line| format!(r#"<line nr="{line}" ci="1"/>"#)).collect();
    format!(r#"<report><package name="shop"><sourcefile name="Cart.java">{lines}</sourcefile></package></report>"#)
        .into()
}

#[test]
fn copies_in_build_and_hidden_folders_are_not_listed() {
    for folder in
        [".history", "a/target/classes", "build/generated/sources/delombok", "target/checkout/src/main/java", "bin"]
    {
        let sources = &[(&format!("{folder}/shop/Cart.java")[..], CART), ("src/main/java/shop/Cart.java", CART)];
        let located = Brought { sources, output: TRACE, ..Brought::default() }.located().unwrap();
        assert!(located.lines.iter().all(|line| line.file.starts_with("src/")), "{folder}");
        assert_eq!((located.lines[0].line, located.warnings.len()), (5, 0), "{folder}");
    }
}

#[test]
fn a_package_or_module_may_be_called_build() {
    let in_package = CART.replace("package shop", "package build");
    for (name, text, package) in
        [("src/build/Cart.java", &in_package[..], "build"), ("build/src/main/java/shop/Cart.java", CART, "shop")]
    {
        let sources = &[(name, text), ("app/Till.java", "class Till { void ring() { a(); } }")];
        let output = &TRACE.replace("shop", package);
        assert_eq!(Brought { sources, output, ..Brought::default() }.first().0, format!("{name}:5"));
    }
}

#[test]
fn namesakes_are_told_apart_by_method_then_by_module_and_else_both_are_named() {
    let (first, second) = ("v1/src/main/java/shop/Cart.java", "v2/src/main/java/shop/Cart.java");
    let in_second = (format!("{second}:5"), String::new());
    let by_method = &[(first, OTHER_CART), (second, CART)];
    assert_eq!(Brought { sources: by_method, output: TRACE, ..Brought::default() }.first(), in_second);
    let coverage =
        &[("spectra.csv", &b"shop$Cart#share(int):5\nshop$Cart#tip():8"[..]), ("matrix.txt", b"1 0 -\n0 1 +")];
    assert_eq!(Brought { sources: by_method, coverage, ..Brought::default() }.first(), in_second);

    let twins =
        [(first, CART), (second, CART), ("v2/src/test/java/shop/CartTest.java", "package shop;\nclass CartTest {}")];
    assert_eq!(Brought { sources: &twins, output: TRACE, ..Brought::default() }.first(), in_second);
    let (_, warning) = Brought { sources: &twins[..2], output: TRACE, ..Brought::default() }.first();
    assert!(warning.contains(first) && warning.contains(second), "{warning}");
}

#[test]
fn a_dollar_may_be_part_of_a_class_s_name() {
    for (name, in_spectra) in [("$Cart$Types", "$Cart$Types"), ("Cart$", "Cart$$1"), ("Cart", "Cart$Inner$2")] {
        let (file, spectra) = (format!("{name}.java"), format!("shop${in_spectra}#share(int):5"));
        let sources = &[(&file[..], &CART.replace("Cart", name)[..])];
        let coverage = &[("spectra.csv", spectra.as_bytes()), ("matrix.txt", b"1 -\n0 +")];
        assert_eq!(Brought { sources, coverage, ..Brought::default() }.first(), (format!("{file}:5"), String::new()));
    }
}

#[test]
fn a_package_is_found_however_its_file_was_saved() {
    for text in
        ["package a.b;", "\u{feff}package\ta.b ;", "// This package rocks;\rpackage a.b;\r", "/* Ours */ package a.b;"]
    {
        assert_eq!(package_of(text), "a.b", "{text:?}");
    }
}

#[test]
fn the_line_that_threw_counts_as_run_in_every_format() {
    let (failing, passing) = (jacoco(&[4, 8]), jacoco(&[4, 5, 8]));
    let formats: [&[(&str, &[u8])]; 3] = [
        &[("CartTest.failed.xml", &failing), ("TillTest.passed.xml", &passing)],
        &[("spectra.csv", b"shop$Cart#share(int):4\nshop$Cart#share(int):5"), ("matrix.txt", b"1 0 -\n1 1 +")],
        &[("ranking.csv", b"shop.Cart,4,0.5\nshop.Cart,8,0.5\nshop.Cart,5,0")],
    ];
    for coverage in formats {
        let brought = Brought { sources: &[("Cart.java", CART)], coverage, output: TRACE, report: "" };
        assert_eq!(brought.first(), ("Cart.java:5".into(), String::new()), "{}", coverage[0].0);
    }
}

#[test]
fn a_jacoco_report_fails_by_its_mark_or_by_any_test_of_its_class() {
    let (own, other) = (jacoco(&[4]), jacoco(&[8]));
    let is_failing = |name: &str, output: &str| {
        let coverage = &[(name, &own[..]), ("other.xml", &other)];
        let brought = Brought { sources: &[("Cart.java", CART)], coverage, output, report: "share" };
        !brought.first().1.contains("no failing test")
    };
    for name in ["a.failed.xml", "failing/a.xml", "a_FAIL.xml", "a-failed-1/jacoco.xml", "passed/a.failed.xml"] {
        assert!(is_failing(name, ""), "{name}");
    }
    for name in ["should_fail_x.xml", "should_fail_x/a.xml", "must_fail.passed.xml", "failing/a.passed.xml"] {
        assert!(!is_failing(name, ""), "{name}");
    }
    for test in ["sum(int) > [2] 0", "WhenEmpty > inner()", "An empty cart is free."] {
        assert!(
            is_failing("CartTest.xml", &format!("CartTest > {test} FAILED\n java.lang.Error at CartTest.java:9")),
            "{test}"
        );
    }
}

#[test]
fn zipped_coverage_is_read_and_raw_data_gets_its_mend() {
    let sources = &[("Cart.java", CART)];
    let files =
        [("sfl/txt/spectra.csv", "shop$Cart#tip():8\nshop$Cart#share(int):4"), ("sfl/txt/matrix.txt", "1 1 -\n0 1 +")];
    let zip = fixpick_core::archive::zip(&files.map(|(name, text)| (name.into(), text.into())));
    let with = |coverage: &[(&str, &[u8])]| Brought { sources, coverage, ..Brought::default() }.located();
    assert_eq!(with(&[("COVERAGE.ZIP", &zip), ("gzoltar.ser", b"\x01")]).unwrap().lines[0].line, 8);
    assert_refused(with(&[("jacoco.exec", b"\x01\xc0\xc0")]), &["jacoco.exec", "fixpick cover"]);
    assert_refused(with(&[("gzoltar.ser", b"\x01")]), &["gzoltar.ser", "fl-report"]);

    let located = with(&[("a.failed.xml", &jacoco(&[4, 8])), ("b.xml", &jacoco(&[4])), ("c.xml", b"<report")]).unwrap();
    assert!(located.lines[0].line == 8 && located.warnings[0].starts_with("Skipped c.xml"), "{located:?}");
}

#[test]
fn a_trimmed_trace_is_completed_from_the_coverage_or_else_gets_its_mend() {
    let output = "[ERROR] shares(shop.CartTest)  Time elapsed: 0 s  <<< ERROR!\njava.lang.ArithmeticException\n at shop.CartTest.shares(CartTest.java:2)";
    let tests = format!("shop.CartTest#shares,FAIL,1,{}", TRACE.replace('\n', ""));
    let coverage = [
        ("spectra.csv", &b"shop$Cart#share(int):4\nshop$Cart#share(int):5"[..]),
        ("matrix.txt", b"1 1 -\n1 1 +"),
        ("tests.csv", tests.as_bytes()),
    ];
    let with = |coverage| Brought { sources: &[("Cart.java", CART)], coverage, output, report: "" }.first();
    assert_eq!(with(&coverage), ("Cart.java:5".into(), String::new()));
    assert!(with(&coverage[..2]).1.contains("-DtrimStackTrace=false"));
}

#[test]
fn a_trace_inside_a_bug_report_is_followed() {
    let report = &format!("The tip is fine, but this happens:\n> {}", TRACE.replace('\n', "\n> "));
    let located = Brought { sources: &[("Cart.java", CART)], report, ..Brought::default() }.located().unwrap();
    assert_eq!(located.lines.iter().filter(|line| line.baseline > 0.0).map(|line| line.line).collect::<Vec<_>>(), [5]);
}

#[test]
fn a_list_without_evidence_says_so() {
    let sources = &[("Cart.java", CART)];
    let foreign = "java.io.IOException\n at bank.Vault.open(Vault.java:3)";
    assert!(Brought { sources, output: foreign, ..Brought::default() }.first().1.contains("another project"));
    assert!(Brought { sources, report: "Printers jam", ..Brought::default() }.first().1.contains("says nothing"));
    let no_line = &[("spectra.csv", &b"shop$Cart#tip():8"[..]), ("matrix.txt", b"0 -\n1 +")];
    assert_refused(Brought { sources, coverage: no_line, ..Brought::default() }.located(), &["cover no line"]);
    let zeros = &[("ranking.csv", &b"shop.Cart,8,0.0"[..])];
    assert_refused(Brought { sources, coverage: zeros, ..Brought::default() }.located(), &["score of 0"]);
}
