use std::collections::BTreeSet;

use fixpick_core::InputFile;
use fixpick_core::features::{Analysis, Bug, FaultyFile, Line, analyse};
use fixpick_core::history::{Evidence, History, Import, ImportContext, built_in};
use fixpick_core::java::{Detail, Parser, SourceFile};
use fixpick_core::suggest::PatchSearch;

/// The lines that end in `//!` are the faulty ones.
pub fn marked_lines(text: &str) -> Vec<usize> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.zip(1..).filter(|(line, _)| line.ends_with("//!")).map(|(_, number)| number).collect()
}

pub fn try_analysis(text: &str, lines: &[usize]) -> fixpick_core::Result<Analysis> {
    let source = Parser::default().parse(text, Detail::Around(lines))?;
    analyse(&[FaultyFile { name: "A.java", source: &source, lines }], Vec::new())
}

pub fn analysis(text: &str) -> Analysis {
    try_analysis(text, &marked_lines(text)).unwrap()
}

pub fn in_method(statements: &str) -> String {
    format!("class A {{\n  int size;\n  Object f(int n, int[] a, Object o, boolean done) {{\n{statements}\n  }}\n}}\n")
}

pub fn first_line(text: &str) -> Line {
    analysis(text).bug.hunks[0][0].clone()
}

/// A bug with one line for each kind. A kind may be followed by the patterns that it matches.
pub fn bug(id: &str, lines: &[&str], error: &str) -> Bug {
    let line = |line: &&str| {
        let mut words = line.split(' ').map(String::from);
        let kind = words.next().filter(|kind| kind != "-");
        let patterns: Vec<_> = words.collect();
        Line { kind, children: Vec::new(), paper: patterns.clone(), toolranker: patterns }
    };
    let errors = error.split_whitespace().map(String::from).collect();
    Bug { fingerprint: id.into(), errors, hunks: vec![lines.iter().map(line).collect()], ..Bug::default() }
}

pub fn evidence(histories: &[&History]) -> Evidence {
    Evidence::new(histories, &BTreeSet::new())
}

pub fn published(name: &str) -> Evidence {
    evidence(&[&built_in(name).unwrap()])
}

pub fn import_into(current: &History, files: &[(&str, &str)]) -> fixpick_core::Result<Import> {
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| InputFile { name: name.to_string(), bytes: text.as_bytes().to_vec() })
        .collect();
    Import::read(&files, &ImportContext { current, origin: None, find_source: &|_| None, now: 5 })
}

pub fn import(name: &str, text: &str) -> fixpick_core::Result<Import> {
    import_into(&History::default(), &[(name, text)])
}

pub fn fixture(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[track_caller]
pub fn assert_refused<T>(result: fixpick_core::Result<T>, parts: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

/// The patches for the marked lines of the first file, each as its schema and the whole patched text.
pub fn patched(files: &[(&str, &str)], test_output: &str, top: usize) -> Vec<(String, String)> {
    let files: Vec<_> = files.iter().map(|&(name, text)| SourceFile { name: name.into(), text: text.into() }).collect();
    let failures = fixpick_core::failure::parse(test_output).unwrap_or_default();
    let faulty = [(0, marked_lines(&files[0].text))];
    let found = PatchSearch { files: &files, faulty: &faulty, failures: &failures, ..Default::default() }.patches(top);
    found.unwrap().iter().map(|patch| (patch.schema.to_string(), patch.edit.applied_to(&files[0].text))).collect()
}
