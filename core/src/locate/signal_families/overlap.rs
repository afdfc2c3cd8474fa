//! Signals for how well a statement, its method and its class match the words of the bug report and the failures.

use std::collections::{BTreeMap, BTreeSet};

use super::{Observations, Signal};
use crate::locate::candidates::{CandidateLine, normalised, stem};
use crate::locate::wording::own_name;
use crate::words::{identifiers, without_whitespace};

/// The shortest statement that counts as quoted in the report. Shorter ones would match by chance.
const SHORTEST_QUOTE: usize = 12;
/// How many bytes of the report are searched. It is limited because there is one search per statement.
const SEARCHED_REPORT: usize = 20_000;

pub(super) const SIGNALS: &[Signal] = &[
    ("statement_words", |Observations { written, asked, .. }| written.statements.relevance(&asked.everything)),
    ("method_name_words", |Observations { written, asked, .. }| written.method_names.relevance(&asked.everything)),
    ("method_words", |Observations { written, asked, .. }| written.methods.relevance(&asked.everything)),
    ("class_name_words", |Observations { written, asked, .. }| written.class_names.relevance(&asked.everything)),
    ("method_name_like_test", |Observations { written, asked, .. }| {
        written.method_names.relevance(&asked.test_methods)
    }),
    ("method_like_test", |Observations { written, asked, .. }| written.methods.relevance(&asked.test_methods)),
    ("class_name_like_test", |Observations { written, asked, .. }| written.class_names.relevance(&asked.test_classes)),
    ("method_like_title", |Observations { written, asked, .. }| written.methods.relevance(&asked.title)),
    ("identifiers_in_report", identifiers_in_report),
    ("statement_in_report", statement_in_report),
    ("method_in_report", method_in_report),
    ("class_in_report", |Observations { program, files, asked, .. }| {
        program.files.each(&|line| f64::from(asked.names.contains(stem(&files[line.file]))))
    }),
];

/// Scores each statement by the whole identifiers that it shares with the report. Rarer identifiers count more.
fn identifiers_in_report(Observations { program, asked, .. }: &Observations) -> Vec<f64> {
    let shared: Vec<_> = program
        .statements
        .firsts
        .iter()
        .map(|line| {
            let names = line.tokens().flat_map(|token| identifiers(token.text()));
            names.filter(|name| asked.names.contains(name)).collect::<BTreeSet<_>>()
        })
        .collect();
    let mut holders: BTreeMap<&str, f64> = BTreeMap::new();
    for (names, lines) in shared.iter().zip(program.statements.sizes()) {
        names.iter().for_each(|name| *holders.entry(name).or_default() += lines);
    }
    let rarity = |name: &&str| (program.candidates.len() as f64 / holders[name]).ln();
    program.statements.spread(&normalised(shared.iter().map(|names| names.iter().map(rarity).sum()).collect()))
}

fn statement_in_report(Observations { program, report, .. }: &Observations) -> Vec<f64> {
    let flat_report = without_whitespace(&report[..report.floor_char_boundary(SEARCHED_REPORT)]);
    program.statements.each(&|line: &CandidateLine| {
        let flat = without_whitespace(&line.code());
        let flat = flat.trim_matches(['{', '}', ';']);
        f64::from(flat.len() >= SHORTEST_QUOTE && flat_report.contains(flat))
    })
}

/// Marks methods that the report names as code: in camel case, before a parenthesis, or after a dot or `#`.
fn method_in_report(Observations { program, report, asked, .. }: &Observations) -> Vec<f64> {
    let is_outside_name = |c: char| !c.is_alphanumeric() && c != '_';
    let called = report.split('(').rev().skip(1).filter_map(|before| before.rsplit(is_outside_name).next());
    let members = report.split(['.', '#']).skip(1).filter_map(|after| after.split(is_outside_name).next());
    let as_code: BTreeSet<_> = called.chain(members).collect();
    program.methods.each(&|line| {
        let name = line.method.map_or("", own_name);
        f64::from(asked.names.contains(name) && (name.contains(char::is_uppercase) || as_code.contains(name)))
    })
}
