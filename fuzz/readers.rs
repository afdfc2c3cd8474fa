//! The fuzz target. It passes libFuzzer's input to the parser that `$FIXPICK_READER` names, and the parsed result to
//! the code that uses it.
#![no_main]

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fixpick_core::InputFile;
use fixpick_core::case::{CaseFile, file_tree};
use fixpick_core::change::{Change, ShownChange, Tree};
use fixpick_core::features::{FaultyFile, analyse};
use fixpick_core::history::{Evidence, History, Import, ImportContext};
use fixpick_core::java::{Detail, Parser, SourceFile, line_count};
use fixpick_core::locate::{Coverage, CoverageFile, Inputs, Signals, SpectrumFormula, locate};
use fixpick_core::model::Question;
use fixpick_core::rank::{Options, plan, rank};
use fixpick_core::session::{Code, Link, SharedHistory, Sources, from_stored};
use fixpick_core::{Result, failure, line_ranges, suggest, text};

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("FIXPICK_READER").expect("run scripts/fuzz.sh"));
const CART: &str = include_str!("../public/examples/Cart.java");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = text::decode(bytes);
    // Returning an error is fine. Only a panic or a hang is a bug.
    let _refused = match READER.as_str() {
        "lines" => line_ranges::parse(&text, 10_000)
            .map(|lines| assert_eq!(line_ranges::parse(&line_ranges::format(&lines), 10_000), Ok(lines))),
        "failures" => failure::parse(&text).map(drop),
        "histories" => histories(bytes),
        "coverage" => coverage(bytes),
        "links" => links(&text),
        "java" => java(&text),
        "diffs" => diffs(bytes),
        "answers" => answers(&text),
        "cases" => cases(bytes),
        other => panic!("there is no reader called {other}"),
    };
});

fn histories(bytes: &[u8]) -> Result<()> {
    let context = ImportContext { current: &History::default(), origin: None, find_source: &|_| None, now: 1 };
    let history = Import::read(&[InputFile { name: "input".into(), bytes: bytes.to_vec() }], &context)?.history;
    assert_eq!(History::from_json(&history.to_json()).as_ref(), Ok(&history));
    let evidence = Evidence::new(&[&history], &BTreeSet::new());
    for case in evidence.cases.iter().take(2) {
        rank(&case.bug, &evidence, &Options::default());
        plan(&case.bug, &evidence, &Options::default());
    }
    Ok(())
}

/// Fuzzes the coverage readers. A `~` in the input separates the files of a multi-file format.
fn coverage(bytes: &[u8]) -> Result<()> {
    let parts: Vec<_> = bytes.split(|&byte| byte == b'~').collect();
    let names: &[&str] = match parts.len() {
        1 if bytes.starts_with(b"<") => &["failing.xml"],
        1 => &["ranking.csv"],
        _ => &["spectra", "matrix", "tests.csv"],
    };
    let files = names.iter().zip(parts).map(|(name, part)| CoverageFile {
        name: name.to_string(),
        size: 0,
        reader: Box::new(part),
    });
    let coverage = Coverage::read(files.collect(), &[], &mut |_| {})?;
    let files = [SourceFile {
        name: "a/B.java".into(),
        text: "package a;\nclass B { void f() {\nint n = 1;\ng(n);\n} }".into(),
    }];
    let inputs = Inputs {
        files: &files,
        coverage: Some(&coverage),
        failures: &[],
        report: "",
        formula: SpectrumFormula::Ochiai,
    };
    let located = locate(&Signals::gather(&inputs, &mut |_| {})?, &files, None, &[]);
    assert!(located.lines.iter().all(|line| line.score.is_finite()));
    Ok(())
}

/// Fuzzes links and stored data. Mutations rarely pass gzip's checksum, so the input is also parsed as a link's
/// uncompressed JSON.
fn links(text: &str) -> Result<()> {
    drop((Link::from_fragment(text), SharedHistory::from_stored(text), from_stored::<Code>(text)));
    let fragment = from_stored::<Link>(text)?.to_fragment()?;
    Link::from_fragment(&fragment)
        .transpose()?
        .iter()
        .flat_map(|link| &link.code.files)
        .for_each(|file| drop(file.bytes()));
    Ok(())
}

fn java(text: &str) -> Result<()> {
    let lines = Vec::from_iter(1..=line_count(text));
    let source = Parser::default().parse(text, Detail::Around(&lines))?;
    analyse(&[FaultyFile { name: "", source: &source, lines: &lines }], Vec::new())?;
    let (files, middle) = ([SourceFile { name: String::new(), text: text.into() }], vec![lines.len() / 2 + 1]);
    suggest::PatchSearch { files: &files, faulty: &[(0, middle)], ..Default::default() }.patches(2).map(drop)
}

/// A project of two files that both contain the `Cart.java` example.
struct Carts([String; 2]);

impl Tree for Carts {
    fn paths(&self) -> &[String] {
        &self.0
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.0.iter().any(|own| own == path).then(|| CART.into())
    }
}

fn diffs(bytes: &[u8]) -> Result<()> {
    ShownChange::of_diff(&text::decode(bytes));
    let change = Change::from_diff(bytes, &Carts(["old/Cart.java".into(), "src/Cart.java".into()]))?;
    ShownChange::of_diff(&text::decode(&change.to_diff()));
    Ok(())
}

fn answers(answer: &str) -> Result<()> {
    let files = [SourceFile { name: "src/Cart.java".into(), text: CART.into() }];
    let readings = Question::new(&files, &[(0, 15)]).read_answer(answer, &|_| Some(CART.into()))?;
    assert!(readings.iter().flat_map(|reading| reading.change.files()).all(|(path, _)| path == "src/Cart.java"));
    Ok(())
}

fn cases(bytes: &[u8]) -> Result<()> {
    let case = CaseFile::from_file("input", bytes)?;
    let sources = Sources::of_case(&case);
    let paths: Vec<_> = sources.files().iter().map(|file| file.name.as_str()).collect();
    for group in &case.findings.groups {
        file_tree(&paths, &group.lines);
        drop(failure::parse(&group.test_output()));
        for patch in &group.patches {
            ShownChange::of_diff(&text::decode(patch.diff.bytes()));
        }
        let Some(coverage) = &case.coverage else { continue };
        for path in &paths {
            for (line, _) in coverage.lines_of(path) {
                assert!(coverage.ran_by(path, line).is_some());
            }
        }
        case.spectrum(group)?;
    }
    Ok(())
}
