//! Signals that spread suspicion along control dependence, data dependence (definition and use) and calls.

use std::collections::HashMap;

use super::{Observations, Signal};
use crate::locate::candidates::{CandidateLine, NodeKey};
use crate::locate::program::Shape;

pub(super) const SIGNALS: &[Signal] = &[
    ("suspicious_parent_or_child", |observations| spread(observations, control)),
    ("suspicious_definition_or_use", |observations| spread(observations, data)),
    ("suspicious_caller", |observations| spread(observations, calls)),
];

#[derive(PartialEq, Eq, Hash)]
enum Dependence<'s> {
    Statement(NodeKey),
    ChildOf(NodeKey),
    Defines(NodeKey, &'s str),
    Uses(NodeKey, &'s str),
    Calls(&'s str),
}

/// A statement's dependence links: the keys that it offers its suspicion under, and the keys that it takes suspicion
/// from.
#[derive(Default)]
struct Links<'s> {
    is: Vec<Dependence<'s>>,
    takes_from: Vec<Dependence<'s>>,
}

fn control<'s>(line: &CandidateLine<'s>, shape: &Shape<'s>) -> Links<'s> {
    if line.statement.is_none() {
        return Links::default();
    }
    let (own, parent) = (line.statement_key(), (line.file, shape.parent));
    Links {
        is: vec![Dependence::Statement(own), Dependence::ChildOf(parent)],
        takes_from: vec![Dependence::Statement(parent), Dependence::ChildOf(own)],
    }
}

fn data<'s>(line: &CandidateLine<'s>, shape: &Shape<'s>) -> Links<'s> {
    let (mut links, method) = (Links::default(), line.method_key());
    for name in &shape.defines {
        links.is.push(Dependence::Defines(method, name));
        links.takes_from.push(Dependence::Uses(method, name));
    }
    for name in &shape.uses {
        links.is.push(Dependence::Uses(method, name));
        links.takes_from.push(Dependence::Defines(method, name));
    }
    links
}

fn calls<'s>(line: &CandidateLine<'s>, shape: &Shape<'s>) -> Links<'s> {
    let others = shape.calls.iter().filter(|&&name| name != line.method_name());
    Links {
        is: others.map(|name| Dependence::Calls(name)).collect(),
        takes_from: vec![Dependence::Calls(line.method_name())],
    }
}

/// For each candidate, the highest suspicion among the statements that it is linked to.
fn spread<'s>(observations: &Observations<'s>, links_of: fn(&CandidateLine<'s>, &Shape<'s>) -> Links<'s>) -> Vec<f64> {
    let program = &observations.program;
    let links = |index: usize| links_of(&program.candidates[index], program.shape(index));
    let mut highest: HashMap<Dependence, f64> = HashMap::new();
    for (&index, own) in program.statements.starts.iter().zip(program.statements.highest(&observations.suspicion)) {
        if own > 0.0 {
            for link in links(index).is {
                let known = highest.entry(link).or_default();
                *known = known.max(own);
            }
        }
    }
    program.each_statement(&|index| {
        links(index).takes_from.iter().filter_map(|link| highest.get(link)).copied().fold(0.0, f64::max)
    })
}
