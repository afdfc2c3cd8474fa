//! Nested validation: the planner's settings are chosen from a fold's training bugs alone.

use std::collections::BTreeSet;

use super::folds::Fold;
use super::replay::Replay;
use crate::history::Case;
use crate::rank::{Planner, Strategy, Tuning};

const SCORED_STEPS: usize = 9;
/// Each bug is compared with each other one, so a larger history is sampled evenly.
const MOST_BUGS: usize = 500;

impl Replay<'_> {
    /// An untaught planner with the settings that do best when each training project is held out in turn.
    pub fn planner(&self, fold: &Fold) -> Planner {
        let mut planner = Planner::untrained(self.evidence, &self.options());
        let count = if self.experiment.initial_history { fold.train.len().min(MOST_BUGS) } else { 0 };
        let cases = || (0..count).map(|place| &self.cases[fold.train[place * fold.train.len() / count]]);
        let projects: BTreeSet<_> = cases().map(|case| &case.project).collect();
        let mut totals: Vec<_> = Tuning::grid().map(|tuning| (tuning, 0)).collect();
        for &project in &projects {
            let mut inner = planner.clone();
            cases().filter(|case| case.project != *project).for_each(|case| inner.learn(&case.bug, &case.runs));
            for (tuning, total) in &mut totals {
                inner.tuning = *tuning;
                *total += cases()
                    .filter(|case| case.project == *project)
                    .map(|case| self.budgets_that_fix(&inner, case))
                    .sum::<usize>();
            }
        }
        if let Some((best, _)) = totals.into_iter().rev().max_by_key(|total| total.1).filter(|_| projects.len() > 1) {
            planner.tuning = best;
        }
        planner
    }

    /// For how many K the plan's first K steps fix the bug.
    fn budgets_that_fix(&self, planner: &Planner, case: &Case) -> usize {
        let fixers: Vec<_> =
            case.runs.iter().filter(|run| self.goal.is_met(run.outcome) == Some(true)).map(|run| run.tool).collect();
        if fixers.is_empty() {
            return 0;
        }
        let (mut forecast, mut left) =
            (planner.forecast(&case.bug), Vec::from_iter(case.runs.iter().map(|run| run.tool)));
        let mut steps = std::iter::from_fn(|| forecast.take_best(&mut left)).take(SCORED_STEPS);
        steps.position(|(tool, _)| fixers.contains(&tool)).map_or(0, |place| SCORED_STEPS - place)
    }
}
