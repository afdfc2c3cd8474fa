//! E-APR (Aleti and Martinez, 2021): for each tool, a random forest on nine code features.

use std::rc::Rc;
use std::sync::Arc;

use smartcore::ensemble::random_forest_regressor::{RandomForestRegressor, RandomForestRegressorParameters};
use smartcore::linalg::basic::matrix::DenseMatrix;

use super::strategy::{Strategy, by_score};
use crate::features::{Bug, EAPR_MEASURES};
use crate::history::{Goal, Run};

/// The ten tools of E-APR's own study.
pub const EAPR_TOOLS: [&str; 10] =
    ["ARJA", "Cardumen", "DynaMoth", "GenProg-A", "Kali-A", "Nopol", "RSRepair-A", "jGenProg", "jKali", "jMutRepair"];
const TREES: usize = 100;

/// A regression forest on labels of 0 and 1. It splits as a classifier would, and its prediction is a probability.
type Forest = RandomForestRegressor<f64, f64, DenseMatrix<f64>, Vec<f64>>;

#[derive(Clone)]
pub(crate) struct Eapr {
    goal: Goal,
    /// For each tool, the features and label of each attempt.
    examples: Vec<(Vec<Vec<f64>>, Vec<f64>)>,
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

fn matrix(rows: &[Vec<f64>]) -> DenseMatrix<f64> {
    DenseMatrix::from_2d_vec(&rows.to_vec()).expect("there is a row, and each has every feature")
}

fn fitted(rows: &[Vec<f64>], labels: &[f64]) -> Forest {
    let settings = RandomForestRegressorParameters::default().with_n_trees(TREES).with_seed(1);
    Forest::fit(&matrix(rows), &labels.to_vec(), settings).expect("each row has a label")
}

impl Strategy for Eapr {
    fn learn(&mut self, bug: &Arc<Bug>, runs: &[Run]) {
        let row = features(bug);
        for (run, is_met) in runs.iter().filter_map(|run| Some((run, self.goal.is_met(run.outcome)?))) {
            self.examples[run.tool].0.push(row.clone());
            self.examples[run.tool].1.push(f64::from(is_met));
        }
    }

    fn prepare(&mut self) {
        let fit = |(rows, labels): &(Vec<Vec<f64>>, Vec<f64>)| labels.contains(&1.0).then(|| fitted(rows, labels));
        self.forests = Rc::new(self.examples.iter().map(fit).collect());
    }

    fn order(&mut self, bug: &Bug, tools: &[usize], _: usize) -> Vec<(usize, f64)> {
        let row = matrix(&[features(bug)]);
        let chance = |tool: usize| self.forests.get(tool)?.as_ref()?.predict(&row).ok()?.pop();
        by_score(tools, |tool| chance(tool).unwrap_or(0.0))
    }

    fn fork(&self) -> Box<dyn Strategy> {
        Box::new(self.clone())
    }
}
