//! Finds the statements that the failing tests ran, and those that the failed assertion depends on.

use std::collections::{BTreeMap, HashSet};

use super::candidates::{is_unit, method_at};
use super::file_index::FileIndex;
use crate::failure::{Failure, Frame, split_test_name, without_parameters};
use crate::java::{Detail, Kind, Node, Parser, Role, Source, SourceFile};

/// Limits on the failures, and frames per failure, that are examined. More would take longer without adding evidence.
const MOST_FAILURES: usize = 20;
const MOST_FRAMES: usize = 10;

/// The place in a test file where a test failed.
struct Stop<'a> {
    method: &'a str,
    /// The line number, or 0 if it is unknown.
    line: usize,
}

/// The parsed source files of the failing tests, for those that the user provided.
pub(super) struct TestSources<'a> {
    parsed: BTreeMap<usize, Option<Source>>,
    stops: Vec<(usize, Stop<'a>)>,
}

#[derive(Default)]
pub(super) struct FailingCode<'s> {
    /// The statements up to where the tests failed.
    pub ran: Vec<Node<'s>>,
    /// The statements that failed, usually assertions.
    pub checks: Vec<Node<'s>>,
    /// The failed statements, each with the last earlier statement that mentions one of its variables.
    pub checks_and_inputs: Vec<Node<'s>>,
}

impl<'a> TestSources<'a> {
    pub fn new(failures: &'a [Failure], files: &[SourceFile], index: &FileIndex<'a>) -> Self {
        let stops: Vec<_> = failures.iter().take(MOST_FAILURES).flat_map(|failure| stops_of(failure, index)).collect();
        let mut parsed = BTreeMap::new();
        for &(file, _) in &stops {
            parsed.entry(file).or_insert_with(|| Parser::default().parse(&files[file].text, Detail::Everything).ok());
        }
        Self { parsed, stops }
    }

    pub fn failing_code(&self) -> FailingCode<'_> {
        let mut code = FailingCode::default();
        for (file, stop) in &self.stops {
            if let Some(source) = &self.parsed[file] {
                code.add(&statements_until(source, stop));
            }
        }
        code
    }
}

fn stops_of<'a>(failure: &'a Failure, index: &FileIndex<'a>) -> Vec<(usize, Stop<'a>)> {
    let is_test = |&file: &usize| !index.is_suspect[file];
    let frames = failure.own_frames().filter(|frame| frame.line > 0);
    let stop = |frame: &'a Frame| Stop { method: frame.written_method(), line: frame.line };
    let lines = frames.filter_map(|frame| Some((index.of_frame(frame).filter(is_test)?, stop(frame))));
    let mut stops: Vec<_> = lines.take(MOST_FRAMES).collect();
    if stops.is_empty() {
        let method = without_parameters(split_test_name(failure.test.as_deref().unwrap_or_default()).1);
        stops.extend(index.of_test(failure).filter(is_test).map(|file| (file, Stop { method, line: 0 })));
    }
    stops
}

fn statements_until<'s>(source: &'s Source, stop: &Stop) -> Vec<Node<'s>> {
    let at_line = if stop.line > 0 { method_at(source, stop.line) } else { None };
    let named =
        || source.root().subtree().find(|node| node.is_callable() && node.field_text(Role::Name) == stop.method);
    // The file may have been edited since the test ran. If the line is in another method, trust the method's name.
    let (method, last_line) = match at_line {
        Some(method) if method.field_text(Role::Name) == stop.method || named().is_none() => (Some(method), stop.line),
        _ => (named(), usize::MAX),
    };
    method.into_iter().flat_map(Node::subtree).filter(|&node| is_unit(node) && node.line() <= last_line).collect()
}

impl<'s> FailingCode<'s> {
    fn add(&mut self, statements: &[Node<'s>]) {
        let Some(&last) = statements.last() else { return };
        // `fail()` checks nothing itself. The statement before it should have thrown, so that is part of the check.
        let check_length = if called_name(last) == "fail" { 2 } else { 1 };
        let (before, check) = statements.split_at(statements.len().saturating_sub(check_length));
        let wanted: HashSet<&str> = check.iter().copied().flat_map(variables).collect();
        let is_input = |&&statement: &&Node| {
            !called_name(statement).starts_with("assert") && variables(statement).any(|name| wanted.contains(name))
        };
        self.ran.extend(statements);
        self.checks.extend(check);
        self.checks_and_inputs.extend(check.iter().chain(before.iter().rfind(is_input)));
    }
}

/// The name of the first method call in a statement, or an empty string.
fn called_name(statement: Node<'_>) -> &str {
    let is_called = |node: &Node| node.role() == Role::Name && node.parent_kind() == Kind::MethodInvocation;
    statement.header().find(is_called).map_or("", Node::text)
}

fn variables(statement: Node<'_>) -> impl Iterator<Item = &str> {
    let is_variable = |node: &Node| {
        node.is(Kind::Identifier) && (node.parent_kind() != Kind::MethodInvocation || node.role() == Role::Object)
    };
    statement.header().filter(is_variable).map(Node::text).filter(|name| !name.starts_with(char::is_uppercase))
}
