//! Groups candidate lines by statement, method or file, so that a value shared by a group is computed once.

use std::collections::HashMap;

use super::candidates::{CandidateLine, NodeKey};

pub(super) struct Groups<'s> {
    /// The group index of each candidate.
    pub of: Vec<usize>,
    /// Each group's first candidate.
    pub firsts: Vec<CandidateLine<'s>>,
    /// The candidate index of each entry in `firsts`.
    pub starts: Vec<usize>,
}

impl<'s> Groups<'s> {
    pub fn by(candidates: &[CandidateLine<'s>], key: fn(&CandidateLine<'s>) -> NodeKey) -> Self {
        let (mut numbers, mut starts) = (HashMap::new(), Vec::new());
        let of: Vec<_> = candidates
            .iter()
            .enumerate()
            .map(|(index, candidate)| {
                *numbers.entry(key(candidate)).or_insert_with(|| {
                    starts.push(index);
                    starts.len() - 1
                })
            })
            .collect();
        Self { of, firsts: starts.iter().map(|&index| candidates[index]).collect(), starts }
    }

    /// Expands one value per group into one value per candidate.
    pub fn spread(&self, values: &[f64]) -> Vec<f64> {
        self.of.iter().map(|&group| values[group]).collect()
    }

    /// Computes `value` for the first candidate of each group, and gives the result to all candidates of that group.
    pub fn each(&self, value: &dyn Fn(&CandidateLine<'s>) -> f64) -> Vec<f64> {
        self.spread(&self.firsts.iter().map(value).collect::<Vec<_>>())
    }

    /// The highest value in each group, given one non-negative value per candidate.
    pub fn highest(&self, values: &[f64]) -> Vec<f64> {
        let mut highest = vec![0.0; self.firsts.len()];
        for (&group, &value) in self.of.iter().zip(values) {
            highest[group] = value.max(highest[group]);
        }
        highest
    }

    /// The number of candidates in each group.
    pub fn sizes(&self) -> Vec<f64> {
        let mut sizes = vec![0.0; self.firsts.len()];
        self.of.iter().for_each(|&group| sizes[group] += 1.0);
        sizes
    }
}
