//! Records the settings behind a lab result, so that exported files and charts can state them.

use serde::{Deserialize, Serialize};

use super::Experiment;
use crate::history::{Evidence, Goal};
use crate::rank::Cost;

/// Each setting's name and value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SettingsUsed(Vec<(String, String)>);

impl SettingsUsed {
    pub(super) fn of_data(evidence: &Evidence, goal: Goal, cost: Cost) -> Self {
        let studies: Vec<_> = evidence.origins.iter().map(|(name, _)| name.as_str()).collect();
        let settings = [("studies", studies.join(" + ")), ("goal", goal.to_string()), ("cost_unit", cost.to_string())];
        Self(settings.map(|(name, value)| (name.into(), value)).into())
    }

    pub(super) fn of_replay(evidence: &Evidence, experiment: &Experiment, goal: Goal) -> Self {
        let (Experiment { protocol, options, .. }, overrides) = (experiment, experiment.protocol.overrides());
        let parts = [
            ("patterns", options.use_patterns),
            ("error", options.use_error),
            ("history", overrides.initial_history.is_some() || experiment.initial_history),
            ("update", overrides.dynamic_update.is_some() || experiment.dynamic_update),
        ];
        let left_out: Vec<_> = parts.iter().filter(|(_, is_on)| !is_on).map(|(part, _)| *part).collect();
        let more = [
            ("protocol", protocol.to_string()),
            ("without", if left_out.is_empty() { "nothing".into() } else { left_out.join(" + ") }),
            ("formula", overrides.formula.unwrap_or(options.formula).to_string()),
            ("alpha", options.alpha.to_string()),
            ("ties", overrides.ties.unwrap_or(experiment.ties).to_string()),
        ];
        let mut all = Self::of_data(evidence, goal, options.cost);
        all.0.extend(more.map(|(name, value)| (name.into(), value)));
        all
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn values(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(_, value)| value.clone())
    }
}

impl std::fmt::Display for SettingsUsed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let settings: Vec<_> =
            self.0.iter().map(|(name, value)| format!("{}: {value}", name.replace('_', " "))).collect();
        f.write_str(&settings.join("; "))
    }
}
