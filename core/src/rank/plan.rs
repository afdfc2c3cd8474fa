//! A plan as its readers get it: steps, chances and costs.

use serde::{Deserialize, Serialize};

use super::Cost;
use crate::chart::{LineChart, Series};
use crate::history::{Goal, Outcome, RunsOn, ToolKind};

/// An order in which each tool is the best next try, given that those before it failed. Its JSON keys are a contract.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// How many steps are worth running: the later ones each add under half a point of chance.
    pub worthwhile_steps: usize,
    /// The user's own outcomes on this bug. Those tools are not planned again.
    pub tried: Vec<(String, Outcome)>,
    pub goal: Goal,
    pub unit: Cost,
    pub warnings: Vec<PlanWarning>,
}

/// What to know before following a plan. Both in JSON and displayed, it is just its sentence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(untagged)]
pub enum PlanWarning {
    /// About the bug, the evidence, or which tools are planned.
    #[strum(to_string = "{0}")]
    General(String),
    /// It matters only to someone who is shown the steps' chances.
    #[strum(to_string = "{0}")]
    AboutChances(String),
}

/// Its JSON keys are a contract.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub tool: String,
    /// Given that the steps before it failed. Both chances are 0, and null in JSON, if the tool has no attempt on record or
    /// there is next to no evidence.
    #[serde(with = "zero_as_null")]
    pub chance: f64,
    #[serde(with = "zero_as_null")]
    pub cumulative_chance: f64,
    /// Where the chance comes from, as in "a benchmark, where it fixed 9 of 20 bugs". Empty without a chance.
    pub basis: String,
    /// Whether the chance rests, at least in part, on a built-in study.
    pub from_benchmark: bool,
    pub cost: f64,
    pub cumulative_cost: f64,
    /// The price of one run, and when that held.
    pub usd: Option<f64>,
    pub priced: String,
    pub reason: String,
    /// Always true, since a tool that does not apply to the bug is no step.
    pub applies: bool,
    pub cautions: Vec<String>,
    pub kind: ToolKind,
    /// These three are from the catalogue, and `None` for a tool that it lacks.
    pub runs_on: Option<RunsOn>,
    pub needs: Option<String>,
    pub home: Option<String>,
}

mod zero_as_null {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(chance: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        (*chance > 0.0).then_some(chance).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        Option::deserialize(deserializer).map(Option::unwrap_or_default)
    }
}

impl Step {
    pub(super) fn forget_chance(&mut self) {
        (self.chance, self.cumulative_chance, self.from_benchmark) = (0.0, 0.0, false);
        self.basis.clear();
    }
}

impl Plan {
    /// False if next to no evidence is in force. The steps are then only an order.
    pub fn has_chances(&self) -> bool {
        self.steps.iter().any(|step| step.chance > 0.0)
    }

    /// The warnings as sentences.
    pub fn warning_texts(&self) -> Vec<String> {
        self.warnings.iter().map(PlanWarning::to_string).collect()
    }

    pub(super) fn without_chances(mut self) -> Self {
        self.steps.iter_mut().for_each(Step::forget_chance);
        self.worthwhile_steps = self.steps.len();
        if !self.steps.is_empty() {
            let warning = "The evidence holds too few other bugs to give chances, so this is only an order.";
            self.warnings.push(PlanWarning::AboutChances(warning.into()));
        }
        self
    }

    /// Cumulative chance against cost, up to the last step that is worth running.
    pub fn chart(&self) -> LineChart {
        let steps = self.steps.iter().take(self.worthwhile_steps.max(3)).filter(|step| step.chance > 0.0);
        let points =
            [(0.0, 0.0)].into_iter().chain(steps.map(|step| (step.cumulative_cost, step.cumulative_chance))).collect();
        LineChart {
            note: String::new(),
            title: format!("Chance of a {} patch", if self.goal == Goal::Correct { "correct" } else { "test-passing" }),
            x_title: match self.unit {
                Cost::Runs => "Tool runs",
                Cost::Usd => "Dollars spent",
                Cost::Seconds => "Seconds spent",
            }
            .into(),
            is_share: true,
            series: vec![Series { name: "Plan".into(), points, ..Series::default() }],
        }
    }
}
