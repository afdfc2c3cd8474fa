//! The types that describe a finished plan: its steps, chances, costs and warnings.

use serde::{Deserialize, Serialize};

use super::Cost;
use crate::chart::{LineChart, Series};
use crate::history::{Goal, Outcome, RunsOn, ToolKind};

/// An ordered list of tools, each the best next try if those before it fail. Scripts rely on its JSON keys.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// How many steps are worth running. Each later step adds less than half a percentage point of chance.
    pub worthwhile_steps: usize,
    /// The user's own outcomes on this bug. Those tools are not planned again.
    pub tried: Vec<(String, Outcome)>,
    pub goal: Goal,
    pub unit: Cost,
    pub warnings: Vec<PlanWarning>,
}

/// A warning about a plan. It is displayed and serialized as its text alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(untagged)]
pub enum PlanWarning {
    /// About the bug, the evidence, or which tools are planned.
    #[strum(to_string = "{0}")]
    General(String),
    /// About the steps' chances. It can be hidden wherever the chances are not shown.
    #[strum(to_string = "{0}")]
    AboutChances(String),
}

/// One tool to try in a [`Plan`]. Scripts rely on its JSON keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub tool: String,
    /// The chance that this tool fixes the bug, given that the earlier steps failed. This and `cumulative_chance` are 0
    /// (null in JSON) if the tool has no recorded attempt or there is too little evidence.
    #[serde(with = "zero_as_null")]
    pub chance: f64,
    #[serde(with = "zero_as_null")]
    pub cumulative_chance: f64,
    /// Where the chance comes from, such as "a benchmark, where it fixed 9 of 20 bugs". Empty if no chance is given.
    pub basis: String,
    /// Whether the chance rests, at least in part, on a built-in study.
    pub from_benchmark: bool,
    pub cost: f64,
    pub cumulative_cost: f64,
    /// The price of one run, in dollars.
    pub usd: Option<f64>,
    /// The date on which that price applied.
    pub priced: String,
    pub reason: String,
    /// Always true, because a tool that does not apply to the bug is left out of the plan.
    pub applies: bool,
    pub cautions: Vec<String>,
    pub kind: ToolKind,
    /// This field and the next two come from the catalogue. They are `None` for a tool that is not listed there.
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
    /// Whether any step has an estimated chance. With too little evidence none has, and the plan is only an ordering.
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
            let warning = "The evidence has too few other bugs to estimate chances, so this is only an order in which \
                           to try the tools.";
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
