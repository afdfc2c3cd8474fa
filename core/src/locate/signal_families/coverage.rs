//! Signals from which tests ran each line. Without coverage, all of them are 0.

use super::{Observations, Signal};
use crate::java::{Kind, Node, Role};
use crate::locate::candidates::{CandidateLine, normalised};
use crate::locate::spectra::Spectrum;

pub(super) const SIGNALS: &[Signal] = &[
    ("formula", |observations| each(observations, &|index, _| observations.suspicion[index])),
    ("formula_over_similar_tests", formula_over_similar_tests),
    ("formula_rank", |observations| by_place(observations, |above, tied| -(above + (tied + 1.0) / 2.0).ln())),
    ("formula_tie", |observations| by_place(observations, |_, tied| tied.ln())),
    ("share_of_failing_tests", |observations| each(observations, &|_, own| own.failing_share.ln())),
    ("share_of_methods_tests", share_of_methods_tests),
    ("on_shortest_failing_path", |observations| each(observations, &|_, own| f64::from(own.is_on_shortest_path))),
    ("branch_not_taken", |observations| not_entered(observations, is_branch)),
    ("check_that_did_not_throw", |observations| not_entered(observations, is_throwing_check)),
];

fn each(observations: &Observations, value: &dyn Fn(usize, &Spectrum) -> f64) -> Vec<f64> {
    observations.program.each_line(&|index| observations.spectra.get(index).map_or(0.0, |own| value(index, own)))
}

fn formula_over_similar_tests(observations: &Observations) -> Vec<f64> {
    let scores = normalised(each(observations, &|_, own| own.similar_score));
    each(observations, &|index, _| (scores[index] + 0.001).ln())
}

/// Computes a signal from each line's rank. `value` receives the number of lines that score higher, and the number that
/// score the same.
fn by_place(observations: &Observations, value: fn(f64, f64) -> f64) -> Vec<f64> {
    let mut sorted: Vec<_> = observations.spectra.iter().map(|own| own.score).collect();
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    each(observations, &|_, own| {
        let above = sorted.partition_point(|&score| score > own.score);
        let tied = sorted.partition_point(|&score| score >= own.score) - above;
        value(above as f64, tied as f64)
    })
}

/// The log ratio of a line's passing tests to those of the most covered line in its method.
fn share_of_methods_tests(observations: &Observations) -> Vec<f64> {
    let methods = &observations.program.methods;
    let busiest = methods.highest(&each(observations, &|_, own| own.passing));
    each(observations, &|index, own| ((1.0 + own.passing) / (1.0 + busiest[methods.of[index]])).ln())
}

/// Marks the statements that match `is_of_kind`, and that the failing tests reach without entering their body.
fn not_entered(observations: &Observations, is_of_kind: fn(&CandidateLine) -> bool) -> Vec<f64> {
    let program = &observations.program;
    let mut values = program.statements.each(&|line| f64::from(is_of_kind(line)));
    for parent in (0..values.len()).filter_map(|index| program.parent(index)) {
        values[parent] = 0.0;
    }
    each(observations, &|index, _| values[program.statements.starts[program.statements.of[index]]])
}

fn is_branch(line: &CandidateLine) -> bool {
    matches!(line.kind(), Kind::IfStatement | Kind::SwitchExpression) || line.statement.is_some_and(Node::is_loop)
}

fn is_throwing_check(line: &CandidateLine) -> bool {
    let throws = |branch: Node| branch.is(Kind::ThrowStatement) || branch.child(Kind::ThrowStatement).is_some();
    line.statement.and_then(|statement| statement.field(Role::Consequence)).is_some_and(throws)
}
