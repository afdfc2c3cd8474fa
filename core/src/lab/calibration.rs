//! Measures how well the planner's predicted chances match the outcomes on held-out projects.

use serde::{Deserialize, Serialize};

use super::folds::{replicates, tools_of};
use super::replay::Replay;
use super::{Experiment, Protocol};
use crate::Result;
use crate::history::Evidence;
use crate::rank::BestFirst;

/// Most chances are small, so the low bins are narrow.
const BIN_ENDS: [f64; 10] = [0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, f64::INFINITY];

/// Predicted chances compared with the actual outcomes, over all held-out attempts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// The attempts, binned by the tool's predicted chance as a first try.
    pub bins: Vec<CalibrationBin>,
    /// The Brier score: the mean squared error of the chances. Lower is better.
    pub brier: f64,
    /// The Brier score of a baseline that predicts each tool's overall rate.
    pub baseline_brier: f64,
    /// For plans of 1, 2, 3, ... steps: the mean cumulative chance, and the share of bugs fixed.
    pub cumulative: Vec<CalibrationBin>,
}

/// A group of predictions: their mean chance, the share that came true, and their number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct CalibrationBin {
    pub predicted: f64,
    pub observed: f64,
    pub count: usize,
}

impl CalibrationBin {
    fn add(&mut self, predicted: f64, came_true: f64) {
        self.count += 1;
        self.predicted += (predicted - self.predicted) / self.count as f64;
        self.observed += (came_true - self.observed) / self.count as f64;
    }
}

/// Measures the planner's calibration. It always holds out each project in turn, whatever the experiment's protocol.
pub fn calibration(evidence: &Evidence, experiment: &Experiment) -> Result<Calibration> {
    let experiment = Experiment { protocol: Protocol::ByProject, initial_history: true, ..experiment.clone() };
    let replay = Replay::new(evidence, &experiment)?;
    let mut result = Calibration { bins: vec![CalibrationBin::default(); BIN_ENDS.len()], ..Calibration::default() };
    for fold in &replicates(&replay.cases, &experiment)?[0] {
        let (mut planner, mut baseline) = (replay.planner(fold), BestFirst::new(evidence.tools.len(), replay.goal));
        replay.teach(&mut planner, fold);
        replay.teach(&mut baseline, fold);
        for case in fold.test.iter().map(|&case| &replay.cases[case]) {
            let mut forecast = planner.forecast(&case.bug);
            let chances = forecast.chances();
            for (run, is_met) in case.runs.iter().filter_map(|run| Some((run, replay.goal.is_met(run.outcome)?))) {
                let chance = chances[run.tool];
                result.bins[BIN_ENDS.partition_point(|&end| end <= chance)].add(chance, f64::from(is_met));
                result.brier += (chance - f64::from(is_met)).powi(2);
                result.baseline_brier += (baseline.rate(run.tool) - f64::from(is_met)).powi(2);
            }
            let mut left = tools_of(case);
            result.cumulative.resize(result.cumulative.len().max(left.len()), CalibrationBin::default());
            let (mut all_fail, mut all_failed) = (1.0, 1.0);
            for bin in &mut result.cumulative {
                let Some((tool, chance)) = forecast.take_best(&mut left) else { break };
                all_fail *= 1.0 - chance;
                all_failed *= 1.0 - replay.rate(case, tool);
                bin.add(1.0 - all_fail, 1.0 - all_failed);
            }
        }
    }
    result.bins.retain(|bin| bin.count > 0);
    let attempts = result.bins.iter().map(|bin| bin.count).sum::<usize>().max(1) as f64;
    Ok(Calibration { brier: result.brier / attempts, baseline_brier: result.baseline_brier / attempts, ..result })
}
