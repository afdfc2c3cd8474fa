//! Lists every signal that training may choose, by name. Each submodule holds one family of related signals.

mod coverage;
mod dependence;
mod form;
mod overlap;
mod surroundings;
mod test_calls;
#[cfg(test)]
mod tests;
mod trace;

use super::SIGNALS;
use super::failing_code::FailingCode;
use super::program::Program;
use super::spectra::Spectrum;
use super::stack::Stack;
use super::wording::{CodeWords, QueryWords};
use crate::failure::Failure;
use crate::java::SourceFile;

/// The inputs that all signals are computed from.
pub(super) struct Observations<'s> {
    pub files: &'s [SourceFile],
    pub failures: &'s [Failure],
    pub report: &'s str,
    pub program: Program<'s>,
    /// One entry per candidate. Empty if there is no coverage.
    pub spectra: Vec<Spectrum>,
    pub stack: Stack,
    /// Each candidate's baseline score, from 0 to 1.
    pub suspicion: Vec<f64>,
    pub test: FailingCode<'s>,
    pub asked: QueryWords<'s>,
    pub written: CodeWords,
}

/// A signal's name, and the function that computes its value for every candidate.
pub(super) type Signal = (&'static str, fn(&Observations) -> Vec<f64>);

/// The families of the execution, structure and meaning streams.
const STREAMS: [&[&[Signal]]; 3] = [
    &[coverage::SIGNALS, trace::SIGNALS],
    &[dependence::SIGNALS, form::SIGNALS, test_calls::SIGNALS],
    &[overlap::SIGNALS, surroundings::SIGNALS],
];

pub(super) fn all() -> impl Iterator<Item = &'static Signal> {
    STREAMS.into_iter().flatten().copied().flatten()
}

pub(super) fn position(name: &str) -> Option<usize> {
    all().position(|signal| signal.0 == name)
}

/// The total number of signals in the first `streams` streams.
pub(super) const fn count(streams: usize) -> usize {
    let (mut count, mut stream) = (0, 0);
    while stream < streams {
        let mut family = 0;
        while family < STREAMS[stream].len() {
            count += STREAMS[stream][family].len();
            family += 1;
        }
        stream += 1;
    }
    count
}

/// Each candidate's value of every signal.
pub(super) fn rows(observations: &Observations) -> Vec<[f64; SIGNALS]> {
    let mut rows = vec![[0.0; SIGNALS]; observations.program.candidates.len()];
    for (column, (_, values)) in all().enumerate() {
        rows.iter_mut().zip(values(observations)).for_each(|(row, value)| row[column] = value);
    }
    rows
}

/// Whether a word of the report or the failures is in some statement, method or class name.
pub(super) fn shares_a_word(observations: &Observations) -> bool {
    overlap::SIGNALS.iter().any(|(_, values)| values(observations).iter().any(|&value| value > 0.0))
}
