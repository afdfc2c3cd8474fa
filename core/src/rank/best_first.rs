//! Baseline: orders the tools by their overall success rate, ignoring the bug.

use std::sync::Arc;

use super::strategy::{Strategy, by_score};
use crate::features::Bug;
use crate::history::{Count, Goal, Run};

#[derive(Clone)]
pub(crate) struct BestFirst {
    goal: Goal,
    counts: Vec<Count>,
}

impl BestFirst {
    pub fn new(tools: usize, goal: Goal) -> Self {
        Self { goal, counts: vec![Count::default(); tools] }
    }

    /// The tool's success rate. It is smoothed so that an untried tool scores 0.5 and still gets a turn.
    pub fn rate(&self, tool: usize) -> f64 {
        self.counts[tool].smoothed_rate()
    }
}

impl Strategy for BestFirst {
    fn learn(&mut self, _: &Arc<Bug>, runs: &[Run]) {
        for run in runs {
            self.counts[run.tool].add(self.goal.is_met(run.outcome).map(Count::of).unwrap_or_default());
        }
    }

    fn order(&mut self, _: &Bug, tools: &[usize], _: usize) -> Vec<(usize, f64)> {
        by_score(tools, |tool| self.rate(tool))
    }

    fn fork(&self) -> Box<dyn Strategy> {
        Box::new(self.clone())
    }
}
