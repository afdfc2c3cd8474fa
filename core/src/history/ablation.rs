//! The paper's two ablations of the history, outside the lab.

use super::{Evidence, OWN_RUNS};

/// Which attempts count. The tools stay either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ablation {
    /// All that the user did not record: built-in and imported attempts, and tallies.
    pub initial_history: bool,
    /// The outcomes that the user recorded.
    pub dynamic_update: bool,
}

impl Ablation {
    pub fn new(initial_history: bool, dynamic_update: bool) -> Self {
        Self { initial_history, dynamic_update }
    }

    pub(crate) fn keeps(self, origin: &str) -> bool {
        if origin == OWN_RUNS { self.dynamic_update } else { self.initial_history }
    }

    /// Leaves out what does not count.
    pub fn apply(self, evidence: &mut Evidence) {
        if self.initial_history && self.dynamic_update {
            return;
        }
        let mut kept = Vec::new();
        let mut new_index = Vec::new();
        for origin in std::mem::take(&mut evidence.origins) {
            new_index.push(self.keeps(&origin.0).then_some(kept.len()));
            if self.keeps(&origin.0) {
                kept.push(origin);
            }
        }
        evidence.origins = kept;
        for case in &mut evidence.cases {
            let runs = case.runs.iter().filter_map(|run| Some(super::Run { origin: new_index[run.origin]?, ..*run }));
            case.runs = runs.collect();
        }
        evidence.cases.retain(|case| !case.runs.is_empty());
        if !self.initial_history {
            evidence.tallies.clear();
        }
    }
}
