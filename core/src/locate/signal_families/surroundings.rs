//! Signals from looser word matches, which involve a line's file, package or callers, or the failing test's code.

use std::collections::HashSet;

use super::{Observations, Signal};
use crate::java::{Node, package_of};
use crate::locate::documents::{Query, query_of};

pub(super) const SIGNALS: &[Signal] = &[
    ("file_like_report", |Observations { written, asked, .. }| written.files.relevance(&asked.report)),
    ("file_like_test", |Observations { written, asked, .. }| written.files.relevance(&asked.test_methods)),
    ("file_like_test_class", |Observations { written, asked, .. }| written.files.relevance(&asked.test_classes)),
    ("package_like_test_class", |Observations { written, asked, .. }| written.packages.relevance(&asked.test_classes)),
    ("in_package_of_test", in_package_of_test),
    ("caller_like_test", |Observations { program, written, asked, .. }| {
        program.of_callers(&written.method_names.relevance(&asked.test_methods))
    }),
    ("caller_like_title", |Observations { program, written, asked, .. }| {
        program.of_callers(&written.method_names.relevance(&asked.title))
    }),
    ("callers_caller_like_title", |Observations { program, written, asked, .. }| {
        program.of_callers(&program.of_callers(&written.method_names.relevance(&asked.title)))
    }),
    ("method_name_like_check", |Observations { written, test, .. }| {
        written.method_names.relevance(&words_of(&test.checks))
    }),
    ("method_like_check", |Observations { written, test, .. }| written.methods.relevance(&words_of(&test.checks))),
    ("method_like_checks_input", |Observations { written, test, .. }| {
        written.methods.relevance(&words_of(&test.checks_and_inputs))
    }),
];

fn words_of(statements: &[Node]) -> Query {
    query_of(statements.iter().copied().flat_map(Node::header).filter(|node| node.is_token()).map(Node::text))
}

fn in_package_of_test(Observations { program, files, failures, .. }: &Observations) -> Vec<f64> {
    let classes = failures.iter().filter_map(|failure| failure.test_class().rsplit_once('.'));
    let packages: HashSet<&str> = classes.map(|(package, _)| package).collect();
    program.files.each(&|line| f64::from(packages.contains(package_of(&files[line.file].text))))
}
