//! E-APR (Aleti and Martinez, 2021): for each tool, a random forest on nine code features.

use std::rc::Rc;
use std::sync::Arc;

use super::forest::Forest;
use super::strategy::{Strategy, by_score};
use crate::features::{Bug, EAPR_MEASURES};
use crate::history::{Goal, Run};

/// The ten tools of E-APR's own study.
pub const EAPR_TOOLS: [&str; 10] =
    ["ARJA", "Cardumen", "DynaMoth", "GenProg-A", "Kali-A", "Nopol", "RSRepair-A", "jGenProg", "jKali", "jMutRepair"];

#[derive(Clone)]
pub(crate) struct Eapr {
    goal: Goal,
    /// For each tool, the features and label of each attempt.
    examples: Vec<(Vec<Vec<f64>>, Vec<bool>)>,
    forests: Rc<Vec<Option<Forest>>>,
}

impl Eapr {
    pub fn new(tools: usize, goal: Goal) -> Self {
        Self { goal, examples: vec![Default::default(); tools], forests: Rc::default() }
    }
}

fn features(bug: &Bug) -> Vec<f64> {
    EAPR_MEASURES.iter().map(|name| bug.measure(name)).collect()
}

impl Strategy for Eapr {
    fn learn(&mut self, bug: &Arc<Bug>, runs: &[Run]) {
        let row = features(bug);
        for (run, is_met) in runs.iter().filter_map(|run| Some((run, self.goal.is_met(run.outcome)?))) {
            self.examples[run.tool].0.push(row.clone());
            self.examples[run.tool].1.push(is_met);
        }
    }

    fn prepare(&mut self) {
        let fit =
            |(rows, labels): &(Vec<Vec<f64>>, Vec<bool>)| labels.contains(&true).then(|| Forest::fit(rows, labels));
        self.forests = Rc::new(self.examples.iter().map(fit).collect());
    }

    fn order(&mut self, bug: &Bug, tools: &[usize], _: usize) -> Vec<(usize, f64)> {
        let row = features(bug);
        let chance = |tool: usize| Some(self.forests.get(tool)?.as_ref()?.chance(&row));
        by_score(tools, |tool| chance(tool).unwrap_or(0.0))
    }

    fn fork(&self) -> Box<dyn Strategy> {
        Box::new(self.clone())
    }
}
