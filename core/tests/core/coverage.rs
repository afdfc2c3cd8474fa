//! Every coverage format puts the same line first.

use fixpick_core::failure;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{Coverage, CoverageFile, Fusion, Inputs, Located, Signals, SpectrumFormula, locate};
use fixpick_core::text::gzip;

use crate::support::*;

const SOURCE: &str =
    "package shop;\nclass Cart {\n int add(int a, int b) {\n  int c = a;\n  c -= b;\n  return c;\n }\n}\n";
const SPECTRA: &str = "name\nshop$Cart#add(int,int):4\nshop$Cart$Inner#add(int,int):5\nshop$Cart#add(int,int):6\n";
const MATRIX: &str = "1 1 1 -\n1 0 1 +\n1 0 0 +\n";

fn located(files: &[(&str, &str)], output: &str, formula: SpectrumFormula) -> fixpick_core::Result<Located> {
    let failures = failure::parse(output).unwrap_or_default();
    let open = |(name, text): &(&str, &str)| {
        let bytes = if name.ends_with(".gz") { gzip(text.as_bytes()) } else { text.as_bytes().to_vec() };
        CoverageFile { name: name.to_string(), size: bytes.len() as u64, reader: Box::new(std::io::Cursor::new(bytes)) }
    };
    let coverage = Coverage::read(files.iter().map(open).collect(), &failures, &mut |_| {})?;
    let sources = [SourceFile { name: "shop/Cart.java".into(), text: SOURCE.into() }];
    let signals = Signals::gather(
        &Inputs { files: &sources, coverage: Some(&coverage), failures: &failures, report: "", formula },
        &mut |_| {},
    )?;
    Ok(locate(&signals, &sources, Some(Fusion::Spectrum), &[]))
}

fn ochiai(files: &[(&str, &str)]) -> fixpick_core::Result<Located> {
    located(files, "", SpectrumFormula::Ochiai)
}

fn order(located: &Located) -> Vec<usize> {
    located.lines.iter().map(|line| line.line).collect()
}

fn jacoco(lines: &[usize]) -> String {
    let lines: String =
        (4..=6).map(|line| format!(r#"<line nr="{line}" ci="{}"/>"#, u8::from(lines.contains(&line)))).collect();
    format!(
        r#"<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report><package name="shop"><sourcefile name="Cart.java">{lines}</sourcefile></package></report>"#
    )
}

#[test]
fn each_format_gives_the_same_order() {
    let flacoco = r#"[{"className":"shop.Cart","lineNumber":4,"suspiciousness":0.5},{"className":"shop.Cart$1","lineNumber":5,"suspiciousness":1.0},{"className":"shop.Cart","lineNumber":6,"suspiciousness":0.7}]"#;
    let formats: [&[(&str, &str)]; 8] = [
        &[("spectra.csv", SPECTRA), ("matrix.txt", MATRIX), ("statistics.csv", "formula,metric")],
        &[("spectra.csv.gz", SPECTRA), ("matrix.txt.gz", "1  1\t1 -\r\n1 0 1 +\r\n\r\n1 0 0 +")],
        &[("spectra", "shop.Cart#4\nshop.Cart$Inner#5\nshop.Cart#6"), ("matrix", MATRIX)],
        &[(
            "ochiai.ranking.csv",
            "name;suspiciousness_value\nshop$Cart#add(int,int):5;1.0\nshop$Cart#add(int,int):6;0,7\nshop$Cart#add(int,int):4;0.5",
        )],
        &[("flacoco.csv", "shop.Cart,5,1.0\r\nshop.Cart,6,0.7\r\nshop.Cart,4,NaN\r\n")],
        &[("flacoco.json", flacoco)],
        &[("susps.txt", "Statement,Suspiciousness\nshop.Cart#4,0.5\nshop.Cart#5,Infinity\nshop.Cart#6,0.7")],
        &[("Ochiai.txt", "shop.Cart@5\nshop.Cart@6\nshop.Cart@4")],
    ];
    for files in formats {
        assert_eq!(order(&ochiai(files).unwrap()), [5, 6, 4], "{}", files[0].0);
    }
}

#[test]
fn jacoco_reports_are_matched_to_failures_and_regain_the_line_that_threw() {
    let reports = [("CartTest#sum.xml", &jacoco(&[4])[..]), ("CartTest#empty.xml", &jacoco(&[4, 6]))];
    let output = "--- shop.CartTest::sum\njava.lang.ArithmeticException\n\tat shop.Cart.add(Cart.java:5)";
    assert_eq!(order(&located(&reports, output, SpectrumFormula::Ochiai).unwrap()), [5, 4, 6]);
}

#[test]
fn a_jacoco_report_is_matched_when_gzipped_and_not_when_marked_as_passed() {
    let output = "--- shop.CartTest::sum\njava.lang.AssertionError";
    for names in [["sum.xml.gz", "empty.xml.gz"], ["CartTest_failed.xml", "CartTest_passed.xml"]] {
        let reports = [(names[0], &jacoco(&[4, 5])[..]), (names[1], &jacoco(&[4, 6]))];
        let lines = located(&reports, output, SpectrumFormula::Ochiai).unwrap().lines;
        assert_eq!((lines[0].line, lines[0].score), (5, 1.0), "{names:?}");
    }
}

#[test]
fn the_formulas_give_their_textbook_values() {
    // Line 6 is run by the one failing test and by one of the two passing ones.
    use SpectrumFormula::*;
    for (formula, expected) in [(Ochiai, 0.5_f64.sqrt()), (Tarantula, 2.0 / 3.0), (Dstar, 1.0), (Op2, 2.0 / 3.0)] {
        let score = located(&[("spectra.csv", SPECTRA), ("matrix.txt", MATRIX)], "", formula).unwrap().lines[1].score;
        assert!((score - expected).abs() < 1e-9, "{formula}");
    }
}

#[test]
fn useless_or_unfitting_coverage_is_explained() {
    let with = |spectra: &str, matrix: &str| ochiai(&[("spectra.csv", spectra), ("matrix.txt", matrix)]);
    assert_refused(with(SPECTRA, "1 0 1 +\n"), &["no failing test"]);
    let only_failing = with(SPECTRA, "1 1 1 -\n").unwrap();
    assert!(
        only_failing.warnings[0].contains("only failing")
            && only_failing.lines.iter().all(|line| line.score.is_finite())
    );
    assert!(with(&SPECTRA.replace(":6", ":60"), MATRIX).unwrap().warnings[0].contains("does not fit"));
    assert_refused(with(&SPECTRA.replace("Cart", "Till"), MATRIX), &["does not fit", "Till"]);
    assert_refused(with(SPECTRA, "1 1 1 -\n1 0 +\n"), &["matrix.txt", "line 2"]);
    assert_refused(ochiai(&[("matrix.txt", MATRIX)]), &["go together"]);
    assert_refused(ochiai(&[("deep.xml", &"<a>".repeat(100_000))]), &["nests"]);
}

#[test]
fn oversized_input_is_refused_unread() {
    let huge =
        |name: &str| CoverageFile { name: name.into(), size: 5_000_000_000, reader: Box::new(std::io::repeat(b'1')) };
    assert_refused(Coverage::read(vec![huge("spectra"), huge("matrix")], &[], &mut |_| {}), &["4000 MB"]);
    let bomb = fixpick_core::archive::zip(&[("A.java".into(), " ".repeat(6_000_000))]);
    assert_refused(fixpick_core::archive::unzip(&bomb, |_| true, fixpick_core::limits::SOURCE), &["5 MB"]);
}
