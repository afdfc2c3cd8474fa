//! Extracts the words of the bug report and the failures, and the words of the code that they are matched against.

use std::collections::HashSet;

use super::candidates::{CandidateLine, stem};
use super::documents::{Documents, Query, query_of};
use super::program::Program;
use crate::failure::{Failure, simple_name, split_test_name};
use crate::java::{Kind, Node, Role, SourceFile, package_of};
use crate::words::{identifiers, is_stop_word, words};

pub(super) struct QueryWords<'s> {
    /// The report, its title, the failures' messages and the failing tests' names together.
    pub everything: Query,
    pub report: Query,
    pub title: Query,
    pub test_methods: Query,
    pub test_classes: Query,
    /// The report's whole identifiers.
    pub names: HashSet<&'s str>,
}

impl<'s> QueryWords<'s> {
    pub fn new(failures: &[Failure], text: &'s str) -> Self {
        let tests = || failures.iter().filter_map(|failure| failure.test.as_deref()).map(split_test_name);
        let test_methods = query_of(tests().map(|test| test.1));
        let test_classes = query_of(tests().map(|test| simple_name(test.0)));
        let title = query_of(crate::text::lines(text).take(1));
        let with_errors = failures.iter().filter(|failure| failure.has_error());
        let messages = query_of(with_errors.flat_map(|failure| [failure.error.as_str(), &failure.message]));
        let mut report = Query::new();
        words(text).for_each(|word| *report.entry(word).or_default() += 1.0);
        report.values_mut().for_each(|count| *count = 1.0 + count.ln());
        let mut everything = report.clone();
        for word in title.keys().chain(test_methods.keys()).chain(messages.keys()) {
            *everything.entry(word.clone()).or_default() += 1.0;
        }
        let names = identifiers(text).filter(|name| !is_stop_word(name)).collect();
        Self { everything, report, title, test_methods, test_classes, names }
    }
}

pub(super) struct CodeWords {
    pub statements: Documents,
    pub method_names: Documents,
    /// The full text of each method, with its leading comment.
    pub methods: Documents,
    pub class_names: Documents,
    pub files: Documents,
    pub packages: Documents,
}

impl CodeWords {
    pub fn new(program: &Program, files: &[SourceFile]) -> Self {
        let Program { statements, methods, files: by_file, .. } = program;
        Self {
            statements: Documents::new(statements, &CandidateLine::code),
            method_names: Documents::new(methods, &|line| line.method.map_or("", own_name).into()),
            methods: Documents::new(methods, &|line| line.method.map(with_comment).unwrap_or_default()),
            class_names: Documents::new(by_file, &|line| stem(&files[line.file]).into()),
            files: Documents::new(by_file, &|line| files[line.file].text.clone()),
            packages: Documents::new(by_file, &|line| package_of(&files[line.file].text).into()),
        }
    }
}

/// A method's name, or an empty string for a constructor.
pub(super) fn own_name(method: Node<'_>) -> &str {
    if method.is(Kind::MethodDeclaration) { method.field_text(Role::Name) } else { "" }
}

fn with_comment(method: Node) -> String {
    [method.previous_sibling().filter(|node| node.is_comment()).map_or("", Node::text), method.text()].join(" ")
}
