//! Applies the P-EPR paper's two history ablations (no initial history, no dynamic update) to a ranking or plan.

use super::{Evidence, OWN_RUNS};

/// Which attempts count as evidence. Turning a part off removes its attempts, but keeps their tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ablation {
    /// Whether to keep what the user did not record: built-in attempts, imported attempts and tallies.
    pub initial_history: bool,
    /// Whether to keep the outcomes that the user recorded.
    pub dynamic_update: bool,
}

impl Ablation {
    pub fn new(initial_history: bool, dynamic_update: bool) -> Self {
        Self { initial_history, dynamic_update }
    }

    pub(crate) fn keeps(self, origin: &str) -> bool {
        if origin == OWN_RUNS { self.dynamic_update } else { self.initial_history }
    }

    /// Removes the attempts and tallies that this ablation turns off.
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
