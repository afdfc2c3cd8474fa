//! Measures what a set of runs fixed and cost, using the P-EPR paper's metrics.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray};

use super::folds::by_tool;
use crate::history::{Goal, Outcome, Run};

/// A measure of a strategy's results. [`Metric::explanation`] defines each one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumCount, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    Correct,
    Plausible,
    Patches,
    Tit,
    Hvt,
    Tisp,
    Hvsp,
    Usd,
    FirstCorrect,
}

impl Metric {
    pub fn title(self) -> &'static str {
        match self {
            Self::Correct => "Bugs fixed correctly",
            Self::Plausible => "Bugs with a test-passing patch",
            Self::Patches => "Test-passing patches",
            Self::Tit => "Tool runs (TIT)",
            Self::Hvt => "Patches to review (HVT)",
            Self::Tisp => "Runs saved (TISP)",
            Self::Hvsp => "Reviews saved (HVSP)",
            Self::Usd => "Dollars, stopping at the first passing patch",
            Self::FirstCorrect => "Bugs whose first passing patch is correct",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Correct => "A bug counts if one of the tools that ran gave a patch that was judged correct.",
            Self::Plausible => {
                "A bug counts if one of the tools that ran gave a patch that passes the tests, right or wrong."
            }
            Self::Patches => "All patches that pass the tests, over all bugs and tools.",
            Self::Tit => "How many times a tool was started. Fewer is better.",
            Self::Hvt => {
                "How many passing patches a person must read before a correct one, or until none is left. Fewer is better."
            }
            Self::Tisp => {
                "Compared with running all tools: the share of fixes kept, minus the share of runs made. More \
                 is better."
            }
            Self::Hvsp => {
                "Compared with running all tools: the share of fixes kept, minus the share of patches read. \
                 More is better."
            }
            Self::Usd => "What the runs cost if each bug stops at its first passing patch.",
            Self::FirstCorrect => {
                "The bugs that are truly fixed if you take the first passing patch without reading it."
            }
        }
    }

    /// The metric that counts the bugs on which this goal is met.
    pub fn of(goal: Goal) -> Self {
        if goal == Goal::Correct { Self::Correct } else { Self::Plausible }
    }
}

/// A value for each [`Metric`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Metrics([f64; Metric::COUNT]);

impl Index<Metric> for Metrics {
    type Output = f64;

    fn index(&self, metric: Metric) -> &f64 {
        &self.0[metric as usize]
    }
}

impl IndexMut<Metric> for Metrics {
    fn index_mut(&mut self, metric: Metric) -> &mut f64 {
        &mut self.0[metric as usize]
    }
}

impl Metrics {
    /// Computes the metrics for one bug from its runs, given in the order in which their patches are reviewed.
    /// A tool with repetitions counts as one run, whose outcome is equally likely to be any of theirs.
    pub(super) fn of_runs(runs: &[Run], price: impl Fn(&Run) -> f64) -> Self {
        let mut metrics = Self::default();
        let (mut none_passed, mut none_correct) = (1.0, 1.0);
        for repetitions in by_tool(runs) {
            let mean = |of: &dyn Fn(&Run) -> f64| repetitions.iter().map(of).sum::<f64>() / repetitions.len() as f64;
            let passes = mean(&|run| f64::from(run.outcome.passes_tests()));
            let is_correct = mean(&|run| f64::from(run.outcome == Outcome::Correct));
            metrics[Metric::Usd] += none_passed * mean(&price);
            metrics[Metric::FirstCorrect] += none_passed * is_correct;
            metrics[Metric::Tit] += 1.0;
            metrics[Metric::Patches] += passes;
            metrics[Metric::Hvt] += none_correct * passes;
            none_passed *= 1.0 - passes;
            none_correct *= 1.0 - is_correct;
        }
        (metrics[Metric::Plausible], metrics[Metric::Correct]) = (1.0 - none_passed, 1.0 - none_correct);
        metrics
    }

    pub(super) fn add(&mut self, other: &Self, weight: f64) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, value)| *sum += weight * value);
    }

    pub(super) fn sum(parts: &[Self]) -> Self {
        let mut total = Self::default();
        parts.iter().for_each(|part| total.add(part, 1.0));
        total
    }

    pub(super) fn from_fn(value: impl FnMut(Metric) -> f64) -> Self {
        let mut value = value;
        Self(std::array::from_fn(|index| value(Metric::VARIANTS[index])))
    }

    /// Fills in TISP and HVSP. Each is the share of `all_tools`' fixes achieved, minus the share of its cost spent.
    pub(super) fn with_savings(mut self, all_tools: &Self, goal: Goal) -> Self {
        let own = self;
        let share = |metric: Metric| if all_tools[metric] > 0.0 { own[metric] / all_tools[metric] } else { 0.0 };
        self[Metric::Tisp] = share(Metric::of(goal)) - share(Metric::Tit);
        self[Metric::Hvsp] = share(Metric::of(goal)) - share(Metric::Hvt);
        self
    }
}

/// The value below which a share of the values lies.
pub(super) fn quantile(values: &mut [f64], share: f64) -> f64 {
    let place = ((values.len() - 1) as f64 * share).round() as usize;
    *values.select_nth_unstable_by(place, f64::total_cmp).1
}
