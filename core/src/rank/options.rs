//! The settings of a ranking or plan: the scoring formula, the unit of cost, the budget and the allowed tools.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::error::{Result, bail};
use crate::failure::is_assertion;
use crate::history::{Evidence, Goal};

/// Which version of P-EPR's score to use: the one in the paper, or the one that its authors' ToolRanker computes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Formula {
    #[default]
    Paper,
    Toolranker,
}

impl Formula {
    /// Chooses which of the failing tests' errors is scored. This is the paper's feature BF4.
    pub fn error(self, errors: &[String]) -> Option<&str> {
        let mut errors = errors.iter().map(String::as_str);
        match self {
            Self::Paper => errors.find(|error| !is_assertion(error)),
            Self::Toolranker => errors.next().filter(|&error| error != "junit.framework.AssertionFailedError"),
        }
    }

    /// A sentence that explains the choice made by [`Self::error`].
    pub fn error_reason(self, errors: &[String]) -> &'static str {
        match (self, self.error(errors)) {
            _ if errors.is_empty() => "No test error was given.",
            (Self::Paper, Some(_)) => "It is the first error that is not an assertion failure.",
            (Self::Toolranker, Some(_)) => "ToolRanker takes the first error.",
            (_, None) => "The ranking does not score assertion failures, because nearly any bug can give one.",
        }
    }
}

/// The unit in which costs and budgets are measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Cost {
    #[default]
    Runs,
    Usd,
    Seconds,
}

impl Cost {
    /// What one run of each tool costs: its stated figure, or else the mean of the recorded ones.
    pub(crate) fn of_each_tool(self, evidence: &Evidence) -> Vec<Option<f64>> {
        let pick = |usd: Option<f64>, seconds: Option<f64>| match self {
            Self::Runs => Some(1.0),
            Self::Usd => usd,
            Self::Seconds => seconds,
        };
        let mut recorded = vec![(0.0, 0.0); evidence.tools.len()];
        for (run, cost) in evidence.runs().filter_map(|run| Some((run, pick(run.usd, run.seconds)?))) {
            recorded[run.tool] = (recorded[run.tool].0 + cost, recorded[run.tool].1 + 1.0);
        }
        let stated = evidence.tools.iter().map(|(_, tool)| pick(tool.usd, tool.seconds));
        stated.zip(recorded).map(|(stated, (sum, count))| stated.or((count > 0.0).then(|| sum / count))).collect()
    }

    /// For messages: the name of this kind of cost, and the built-in history that records it.
    pub(crate) fn noun_and_source(self) -> (&'static str, &'static str) {
        if self == Self::Usd { ("price", "RepairBench") } else { ("run time", "RepairThemAll") }
    }

    /// Formats an amount in this unit for display.
    pub fn format(self, amount: f64) -> String {
        match self {
            Self::Runs => crate::text::counted(amount as usize, "run"),
            Self::Usd if amount < 1.0 => format!("${amount:.3}"),
            Self::Usd => format!("${amount:.2}"),
            Self::Seconds if amount < 120.0 => format!("{amount:.0} s"),
            Self::Seconds if amount < 7200.0 => format!("{:.0} min", amount / 60.0),
            Self::Seconds => format!("{:.1} h", amount / 3600.0),
        }
    }
}

/// The settings of a ranking and a plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub formula: Formula,
    /// EMα: the bonus for a matched pattern.
    pub alpha: f64,
    pub use_patterns: bool,
    pub use_error: bool,
    /// What counts as a fix. `None` uses [`Evidence::default_goal`].
    pub goal: Option<Goal>,
    /// Tools that the user cannot run.
    pub excluded_tools: BTreeSet<String>,
    pub cost: Cost,
    /// The most that a plan may cost.
    pub budget: Option<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            formula: Formula::Paper,
            alpha: 0.5,
            use_patterns: true,
            use_error: true,
            goal: None,
            excluded_tools: BTreeSet::new(),
            cost: Cost::Runs,
            budget: None,
        }
    }
}

impl Options {
    pub fn check(&self) -> Result<()> {
        if !(0.0..=100.0).contains(&self.alpha) {
            bail!("alpha must be from 0 to 100, not {}. The paper uses 0.5.", self.alpha);
        }
        match self.budget {
            Some(budget) if budget.is_nan() || budget < 0.0 => bail!("the budget must be 0 or more, not {budget}."),
            _ => Ok(()),
        }
    }

    pub(crate) fn goal_for(&self, evidence: &Evidence) -> Goal {
        self.goal.unwrap_or_else(|| evidence.default_goal())
    }

    /// The indices of the tools that the user can run.
    pub(crate) fn tools_in(&self, evidence: &Evidence) -> Vec<usize> {
        (0..evidence.tools.len()).filter(|&tool| !self.excluded_tools.contains(&evidence.tools[tool].0)).collect()
    }
}
