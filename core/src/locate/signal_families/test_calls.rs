//! Signals from what the failing test's own code calls and reads. Without the test's source, all of them are 0.

use std::collections::HashSet;

use super::{Observations, Signal};
use crate::java::{Kind, Node};
use crate::locate::calls::calls_in;

pub(super) const SIGNALS: &[Signal] = &[
    ("reached_from_test", |observations| is_reached(nearness(observations, &observations.test.ran))),
    ("reached_from_check", |observations| is_reached(nearness(observations, &observations.test.checks))),
    ("reached_from_checks_input", |observations| {
        is_reached(nearness(observations, &observations.test.checks_and_inputs))
    }),
    ("near_checks_input", |observations| nearness(observations, &observations.test.checks_and_inputs)),
    ("sets_field_that_check_reads", sets_field_that_check_reads),
];

/// How close each candidate's method is to `statements` in the call graph: 1 for a direct call, and 0 if unreachable.
fn nearness<'s>(Observations { program, .. }: &Observations<'s>, statements: &[Node<'s>]) -> Vec<f64> {
    program.methods.spread(&program.calls.nearness(statements.iter().copied().flat_map(calls_in)))
}

fn is_reached(nearness: Vec<f64>) -> Vec<f64> {
    nearness.into_iter().map(f64::ceil).collect()
}

fn sets_field_that_check_reads(observations: &Observations) -> Vec<f64> {
    let program = &observations.program;
    let nearness = nearness(observations, &observations.test.checks);
    let mut read = HashSet::new();
    for &index in program.statements.starts.iter().filter(|&&index| nearness[index] >= 0.5) {
        let fields = program.shape(index).uses.iter().filter(|name| program.is_field(index, name));
        read.extend(fields.map(|&name| (program.files.of[index], name)));
    }
    program.each_statement(&|index| {
        let is_of_this = program.candidates[index].tokens().next().is_some_and(|token| token.is(Kind::This));
        let mut fields = program.shape(index).defines.iter().filter(|name| is_of_this || program.is_field(index, name));
        f64::from(fields.any(|&name| read.contains(&(program.files.of[index], name))))
    })
}
