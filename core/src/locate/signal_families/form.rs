//! Signals from the syntax and size of a statement, its method and its file. They do not depend on the failure.

use std::collections::HashMap;

use super::{Observations, Signal};
use crate::java::{Kind, Node, Role};
use crate::locate::candidates::CandidateLine;

pub(super) const SIGNALS: &[Signal] = &[
    ("is_if", |observations| statements(observations, |line| line.kind() == Kind::IfStatement)),
    ("is_else_if", |observations| {
        statements(observations, |line| line.statement.is_some_and(|own| own.role() == Role::Alternative))
    }),
    ("is_loop", |observations| statements(observations, |line| line.statement.is_some_and(Node::is_loop))),
    ("is_return", |observations| statements(observations, |line| line.kind() == Kind::ReturnStatement)),
    ("is_throw", |observations| statements(observations, |line| line.kind() == Kind::ThrowStatement)),
    ("is_try_or_catch", |observations| {
        statements(observations, |line| matches!(line.kind(), Kind::TryStatement | Kind::CatchClause))
    }),
    ("in_loop", |observations| statements(observations, is_in_loop)),
    ("has_and_or", |observations| statements(observations, |line| has_operator(line, &["&&", "||"]))),
    ("has_bit_operator", |observations| {
        statements(observations, |line| has_operator(line, &["&", "|", "^", "<<", ">>", ">>>", "|=", "&="]))
    }),
    ("has_number", |Observations { program, .. }| {
        program.each_line(&|index| f64::from(program.shape(index).has_number))
    }),
    ("calls", |Observations { program, .. }| {
        program.each_line(&|index| (program.shape(index).calls.len() as f64).ln_1p())
    }),
    ("variables_read", |Observations { program, .. }| {
        program.each_line(&|index| (program.shape(index).uses.len() as f64).ln_1p())
    }),
    ("reads_field", |Observations { program, .. }| {
        program.each_statement(&|index| {
            f64::from(program.shape(index).uses.iter().any(|name| program.is_field(index, name)))
        })
    }),
    ("continues_statement", |Observations { program, .. }| {
        program
            .candidates
            .iter()
            .map(|line| f64::from(line.statement.is_none_or(|own| own.line() != line.line)))
            .collect()
    }),
    // A missing check most often belongs at the start of a method.
    ("starts_method", |Observations { program, .. }| {
        program.each_line(&|index| f64::from(program.methods.starts[program.methods.of[index]] == index))
    }),
    ("copies", copies),
    ("in_accessor", in_accessor),
    ("in_public_method", |observations| methods(observations, |method| method.has_modifier("public"))),
    ("in_predicate", |observations| methods(observations, |method| method.field_text(Role::Type) == "boolean")),
    ("method_size", |Observations { program, .. }| {
        program.methods.spread(&program.methods.sizes().into_iter().map(f64::ln).collect::<Vec<_>>())
    }),
    ("file_size", |Observations { program, files, .. }| {
        program.files.each(&|line| (files[line.file].text.len() as f64).ln())
    }),
];

fn statements(observations: &Observations, holds: fn(&CandidateLine) -> bool) -> Vec<f64> {
    observations.program.statements.each(&|line| f64::from(holds(line)))
}

fn methods(observations: &Observations, holds: fn(Node) -> bool) -> Vec<f64> {
    observations.program.methods.each(&|line| f64::from(line.method.is_some_and(holds)))
}

fn is_in_loop(line: &CandidateLine) -> bool {
    line.statement.into_iter().flat_map(Node::ancestors).any(Node::is_loop)
}

fn has_operator(line: &CandidateLine, operators: &[&str]) -> bool {
    line.tokens().any(|token| token.role() == Role::Operator && operators.contains(&token.text()))
}

/// The log of how often the same statement occurs among the candidates. Boilerplate is seldom wrong.
fn copies(Observations { program, .. }: &Observations) -> Vec<f64> {
    let codes: Vec<_> = program.statements.firsts.iter().map(CandidateLine::code).collect();
    let mut counts: HashMap<&String, f64> = HashMap::new();
    codes.iter().for_each(|code| *counts.entry(code).or_default() += 1.0);
    program.statements.spread(&codes.iter().map(|code| counts[code].ln()).collect::<Vec<_>>())
}

/// Marks statements like those of getters and setters: they have no call or computation, and are in a method of at most
/// two statements or outside any method.
fn in_accessor(Observations { program, .. }: &Observations) -> Vec<f64> {
    const COMPUTING: [Kind; 4] =
        [Kind::BinaryExpression, Kind::UnaryExpression, Kind::TernaryExpression, Kind::CastExpression];
    let is_short = program.methods.each(&|line| {
        f64::from(line.method.into_iter().flat_map(Node::subtree).filter(|node| node.is_statement()).nth(2).is_none())
    });
    program.each_statement(&|index| {
        let mut nodes = program.candidates[index].statement.into_iter().flat_map(Node::header);
        let computes = !program.shape(index).calls.is_empty() || nodes.any(|node| COMPUTING.contains(&node.kind()));
        if computes { 0.0 } else { is_short[index] }
    })
}
