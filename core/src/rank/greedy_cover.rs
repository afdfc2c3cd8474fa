//! Baseline: repeatedly picks the tool that fixes the most past bugs that earlier picks miss, ignoring the current bug.

use std::sync::Arc;

use super::strategy::{Strategy, by_score};
use crate::features::Bug;
use crate::history::{Goal, Run};

/// A bug's weight is multiplied by this for each earlier tool that fixes it.
const COVERED_WEIGHT: f64 = 0.25;

#[derive(Clone)]
pub(crate) struct GreedyCover {
    goal: Goal,
    bugs: usize,
    /// For each tool, the bugs it fixed.
    fixed: Vec<Vec<usize>>,
    tried: Vec<f64>,
}

impl GreedyCover {
    pub fn new(tools: usize, goal: Goal) -> Self {
        Self { goal, bugs: 0, fixed: vec![Vec::new(); tools], tried: vec![0.0; tools] }
    }
}

impl Strategy for GreedyCover {
    fn learn(&mut self, _: &Arc<Bug>, runs: &[Run]) {
        for (run, is_met) in runs.iter().filter_map(|run| Some((run, self.goal.is_met(run.outcome)?))) {
            self.tried[run.tool] += 1.0;
            if is_met {
                self.fixed[run.tool].push(self.bugs);
            }
        }
        self.bugs += 1;
    }

    fn order(&mut self, _: &Bug, tools: &[usize], wanted: usize) -> Vec<(usize, f64)> {
        let mut weights = vec![1.0; self.bugs];
        let (mut left, mut order) = (tools.to_vec(), Vec::new());
        while order.len() < wanted && !left.is_empty() {
            let gain = |tool: usize| {
                (1.0 + self.fixed[tool].iter().map(|&bug| weights[bug]).sum::<f64>()) / (2.0 + self.tried[tool])
            };
            let best = by_score(&left, gain)[0];
            self.fixed[best.0].iter().for_each(|&bug| weights[bug] *= COVERED_WEIGHT);
            left.retain(|&tool| tool != best.0);
            order.push(best);
        }
        order
    }

    fn fork(&self) -> Box<dyn Strategy> {
        Box::new(self.clone())
    }
}
