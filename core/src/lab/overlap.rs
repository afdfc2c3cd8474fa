//! Counts how many bugs each pair of tools both fix.

use std::collections::BTreeSet;

use super::Experiment;
use super::folds::replayable;
use crate::history::Evidence;

/// A matrix of the number of bugs that each pair of tools both fix.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ToolOverlap {
    /// The tools' names, with the most fixes first.
    pub tools: Vec<String>,
    /// The counts, indexed like `tools`. The diagonal holds each tool's own number of fixes.
    pub shared: Vec<Vec<usize>>,
}

impl ToolOverlap {
    pub fn new(evidence: &Evidence, experiment: &Experiment) -> Self {
        let goal = super::goal_of(evidence, experiment);
        let mut shared = vec![vec![0; evidence.tools.len()]; evidence.tools.len()];
        for case in replayable(evidence, experiment) {
            // A tool counts once, however many of its repetitions fixed the bug.
            let fixes = case.runs.iter().filter(|run| goal.is_met(run.outcome) == Some(true));
            let fixers: BTreeSet<_> = fixes.map(|run| run.tool).collect();
            fixers.iter().for_each(|&a| fixers.iter().for_each(|&b| shared[a][b] += 1));
        }
        let mut order = experiment.options.tools_in(evidence);
        order.sort_by_key(|&tool| std::cmp::Reverse(shared[tool][tool]));
        Self {
            tools: order.iter().map(|&tool| evidence.tools[tool].0.clone()).collect(),
            shared: order.iter().map(|&a| order.iter().map(|&b| shared[a][b]).collect()).collect(),
        }
    }
}
