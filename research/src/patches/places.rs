//! Finds the rank of the developer's fix among the patches that a user would see.

use anyhow::Result;
use fixpick_core::suggest::Weights;

use super::bug::Bug;
use crate::scoring::chance_in_top;

pub const TOPS: [usize; 3] = [1, 10, 50];

pub struct Places {
    /// The fix's rank, from 1, under each set of weights. `None` if it is not within the largest of [`TOPS`].
    pub by_weights: Vec<Option<usize>>,
    pub is_candidate: bool,
    /// The chance that a random order ranks the fix within each of [`TOPS`].
    pub by_chance: [f64; 3],
    pub candidates: usize,
}

pub fn places(bug: &Bug, weights: &[&Weights]) -> Result<Places> {
    let judge = bug.judge()?;
    bug.search(|search| {
        let candidates = search.candidates()?;
        let is_right: Vec<_> = candidates.iter().map(|candidate| judge(&candidate.edit)).collect();
        let place = |weights: &&Weights| {
            let patches = search.patches_among(&candidates, weights, TOPS[2])?;
            Ok(patches.iter().position(|patch| judge(&patch.edit)).map(|place| place + 1))
        };
        Ok(Places {
            by_weights: weights.iter().map(place).collect::<fixpick_core::Result<_>>()?,
            is_candidate: is_right.contains(&true),
            by_chance: TOPS.map(|top| chance_in_top(&is_right, top)),
            candidates: candidates.len(),
        })
    })
}

/// How many bugs have their fix ranked within each of [`TOPS`], formatted as table cells.
pub fn counts(bugs: &[&Places], weights: usize) -> String {
    let within = |top| bugs.iter().filter(|bug| bug.by_weights[weights].is_some_and(|place| place <= top)).count();
    TOPS.map(|top| within(top).to_string()).join(" | ")
}

pub const COLUMNS: &str = "| Bugs | A candidate | Top 1 | Top 10 | Top 50 | Random top 10 | Random top 50 |\n|---|--:|--:|--:|--:|--:|--:|--:|";

pub fn print_row(name: &str, bugs: &[&Places]) {
    let by_chance = |top: usize| bugs.iter().map(|bug| bug.by_chance[top]).sum::<f64>();
    let candidates = bugs.iter().filter(|bug| bug.is_candidate).count();
    println!(
        "| {name} | {} | {candidates} | {} | {:.1} | {:.1} |",
        bugs.len(),
        counts(bugs, 0),
        by_chance(1),
        by_chance(2)
    );
}
