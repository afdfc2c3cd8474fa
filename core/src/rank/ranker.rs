//! Caches a trained P-EPR model for one bug, so that changing a setting on the page needs only rescoring.

use std::sync::Arc;

use super::pepr::Pepr;
use super::ranking::{ranking_by, shared_places};
use super::{Formula, Options, Ranking, Sweep, evidence_warnings};
use crate::features::Bug;
use crate::history::{Evidence, Goal};

/// P-EPR, trained for one bug. The formula and goal are fixed at creation, and its methods ignore those two options.
pub struct Ranker {
    bug: Bug,
    evidence: Arc<Evidence>,
    formula: Formula,
    goal: Goal,
    trained: Pepr,
}

/// A tool's place and score, without the breakdown by line.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub tool: String,
    /// The place, counted from 1. Equal scores share a place.
    pub place: usize,
    pub score: f64,
}

impl Ranker {
    pub fn new(bug: &Bug, evidence: Arc<Evidence>, formula: Formula, goal: Option<Goal>) -> Self {
        let bug = evidence_warnings::with_known_error_names(bug, &evidence);
        let goal = goal.unwrap_or_else(|| evidence.default_goal());
        let options = Options { formula, goal: Some(goal), ..Options::default() };
        let trained = Pepr::trained(&evidence.without_peeking(&bug), &options);
        Self { bug, evidence, formula, goal, trained }
    }

    fn tuned(&self, options: &Options) -> (Pepr, Options) {
        let options = Options { formula: self.formula, goal: Some(self.goal), ..options.clone() };
        (self.trained.retuned(&self.evidence, &options), options)
    }

    /// The full ranking. It equals the result of [`super::rank`], without training again.
    pub fn ranking(&self, options: &Options) -> Ranking {
        let (pepr, options) = self.tuned(options);
        ranking_by(&pepr, &self.bug, &self.evidence, &options)
    }

    /// Each tool's place and score, best first.
    pub fn standings(&self, options: &Options) -> Vec<Standing> {
        let (pepr, options) = self.tuned(options);
        let order = pepr.sorted(&options.tools_in(&self.evidence), &pepr.score(&self.bug, |_, _| {}));
        let standing = |(&(tool, score), (place, _))| Standing { tool: self.name(tool), place, score };
        order.iter().zip(shared_places(&order)).map(standing).collect()
    }

    /// How the top places change as EMα varies.
    pub fn sweep(&self, options: &Options) -> Sweep {
        let (pepr, options) = self.tuned(&Options { alpha: 1.0, ..options.clone() });
        let mut bonuses = vec![0.0; self.evidence.tools.len()];
        let scores = pepr.score(&self.bug, |tool, line| bonuses[tool] += line.bonus);
        let order = pepr.sorted(&options.tools_in(&self.evidence), &scores);
        Sweep::of(order.iter().map(|&(tool, _)| (self.name(tool), scores[tool] - bonuses[tool], bonuses[tool])))
    }

    fn name(&self, tool: usize) -> String {
        self.evidence.tools[tool].0.clone()
    }
}
