//! Tunes how strongly the planner relies on features, by nested cross-validation on a fold's training bugs alone.

use std::collections::BTreeSet;

use super::folds::{Fold, tools_of};
use super::replay::Replay;
use crate::history::Case;
use crate::rank::{Planner, Strategy, Tuning};

const SCORED_STEPS: usize = 9;
/// The most training bugs used for tuning. The cost is quadratic, so a larger history is sampled evenly.
const MOST_BUGS: usize = 500;
/// The most inner folds. If there are more projects than this, they are held out in groups.
const MOST_FOLDS: usize = 10;

impl Replay<'_> {
    /// An untrained planner, tuned for this fold.
    /// It relies on features as little as it can without doing clearly worse on held-out training projects.
    pub fn planner(&self, fold: &Fold) -> Planner {
        let mut planner = Planner::untrained(self.evidence, &self.options());
        let count = if self.experiment.initial_history { fold.train.len().min(MOST_BUGS) } else { 0 };
        let cases: Vec<_> = (0..count).map(|place| &self.cases[fold.train[place * fold.train.len() / count]]).collect();
        let projects = Vec::from_iter(cases.iter().map(|case| &case.project).collect::<BTreeSet<_>>());
        if projects.len() < 2 {
            return planner;
        }
        let mut scores = Tuning::GRID.map(|_| Vec::new());
        for group in projects.chunks(projects.len().div_ceil(MOST_FOLDS)) {
            let (held_out, taught): (Vec<&Case>, Vec<_>) =
                cases.iter().partition(|case| group.contains(&&case.project));
            let mut inner = planner.clone();
            taught.iter().for_each(|case| inner.learn(&case.bug, &case.runs));
            for (tuning, scores) in Tuning::GRID.into_iter().zip(&mut scores) {
                inner.tuning = tuning;
                scores.extend(held_out.iter().map(|case| self.budgets_that_fix(&inner, case)));
            }
        }
        planner.tuning = Tuning::GRID[first_near_the_best(&scores)];
        planner
    }

    /// Counts the values of K, up to `SCORED_STEPS`, for which the plan's first K steps fix the bug.
    fn budgets_that_fix(&self, planner: &Planner, case: &Case) -> f64 {
        if case.runs.iter().all(|run| self.goal.is_met(run.outcome) != Some(true)) {
            return 0.0;
        }
        let (mut forecast, mut left) = (planner.forecast(&case.bug), tools_of(case));
        let (mut all_fail, mut failing_budgets) = (1.0, 0.0);
        for _ in 0..SCORED_STEPS {
            if all_fail > 0.0
                && let Some((tool, _)) = forecast.take_best(&mut left)
            {
                all_fail *= 1.0 - self.rate(case, tool);
            }
            failing_budgets += all_fail;
        }
        SCORED_STEPS as f64 - failing_budgets
    }
}

/// The index of the first setting within one standard error of the best. `scores` has each setting's score on each bug.
fn first_near_the_best(scores: &[Vec<f64>]) -> usize {
    let total = |scores: &[f64]| scores.iter().sum::<f64>();
    let best = scores.iter().max_by(|a, b| total(a).total_cmp(&total(b))).expect("there are settings");
    let is_near = |own: &Vec<f64>| {
        let variance: f64 = own.iter().zip(best).map(|(own, best)| (own - best).powi(2)).sum();
        total(best) - total(own) <= variance.sqrt()
    };
    scores.iter().position(is_near).expect("the best is near itself")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::{Evidence, built_in};
    use crate::lab::{Experiment, Protocol};

    #[test]
    fn the_shipped_setting_is_the_one_that_validation_chooses_on_the_default_history() {
        let evidence = Evidence::new(&[&built_in("pepr").unwrap()], &BTreeSet::new());
        let experiment = Experiment::new(Protocol::ByProject, &[]);
        let replay = Replay::new(&evidence, &experiment).unwrap();
        let fold = Fold { train: (0..replay.cases.len()).collect(), test: Vec::new() };
        assert_eq!(replay.planner(&fold).tuning, Tuning::SHIPPED);
    }

    #[test]
    fn a_gain_within_the_noise_is_not_taken() {
        assert_eq!(first_near_the_best(&[vec![0.0, 3.0, 0.0], vec![2.0, 0.0, 2.0]]), 0);
        assert_eq!(first_near_the_best(&[vec![0.0; 3], vec![1.0; 3]]), 1);
    }
}
