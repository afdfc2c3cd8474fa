use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::error::{Result, bail};
use crate::text::excerpt;

/// The origin of the outcomes that users record themselves.
pub const OWN_RUNS: &str = "own";

/// How one run of a tool ended. Of two conflicting outcomes of equal age, the later one here wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// Never really ran: no evidence.
    Crashed,
    Failed,
    /// Passes the tests; nobody judged it.
    Plausible,
    /// Passes the tests; judged wrong.
    Overfit,
    Correct,
}

impl Outcome {
    /// Whether a person gave it.
    pub(super) fn is_judgement(self) -> bool {
        self > Self::Plausible
    }

    pub fn passes_tests(self) -> bool {
        self >= Self::Plausible
    }
}

impl std::str::FromStr for Outcome {
    type Err = crate::Error;

    fn from_str(word: &str) -> Result<Self> {
        Ok(match word.trim().to_lowercase().as_str() {
            "correct" => Self::Correct,
            "overfit" | "overfitting" | "overfitted" => Self::Overfit,
            "plausible" => Self::Plausible,
            "failed" | "fail" | "failure" => Self::Failed,
            "crashed" | "crash" => Self::Crashed,
            _ => {
                bail!("\"{}\" is not an outcome. Write correct, overfit, plausible, failed or crashed.", excerpt(word))
            }
        })
    }
}

/// What counts as a success.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Goal {
    #[default]
    Correct,
    /// Any patch that passes the tests.
    Plausible,
}

impl Goal {
    /// `None` when the outcome is no evidence either way.
    pub fn is_met(self, outcome: Outcome) -> Option<bool> {
        match (self, outcome) {
            (_, Outcome::Crashed) | (Self::Correct, Outcome::Plausible) => None,
            (Self::Correct, _) => Some(outcome == Outcome::Correct),
            (Self::Plausible, _) => Some(outcome.passes_tests()),
        }
    }
}

/// Studies disagree about the same tool and bug, so the origin is part of the key. So is a seed, within the origin.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AttemptKey {
    pub origin: String,
    pub bug: String,
    pub tool: String,
}

/// In a key's origin, what stands between the study and a repetition's seed.
const BEFORE_SEED: &str = "; seed ";

/// The origin in the key of one repetition.
pub(super) fn with_seed(study: &str, seed: Option<&str>) -> String {
    seed.map_or_else(|| study.to_string(), |seed| format!("{study}{BEFORE_SEED}{seed}"))
}

impl AttemptKey {
    /// The origin without a seed.
    pub fn study(&self) -> &str {
        self.origin.split_once(BEFORE_SEED).map_or(&self.origin, |(study, _)| study)
    }

    /// Attempts that differ only in this are repetitions.
    pub fn seed(&self) -> Option<&str> {
        self.origin.split_once(BEFORE_SEED).map(|(_, seed)| seed)
    }
}

/// What else is known of an attempt.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd)]
pub struct Details {
    /// Why it failed or crashed, in a few words.
    pub reason: String,
    /// What a language model read and wrote.
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
}

impl Details {
    const LONGEST_REASON: usize = 200;

    /// `None` if it says nothing.
    pub(super) fn stored(mut self) -> Option<Box<Self>> {
        let first_line = self.reason.trim().lines().next().unwrap_or_default();
        self.reason = first_line.chars().take(Self::LONGEST_REASON).collect();
        (self != Self::default()).then(|| self.into())
    }
}

/// One tool run on one bug.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub struct Attempt {
    pub outcome: Outcome,
    pub seconds: Option<f64>,
    pub usd: Option<f64>,
    /// The path of the saved patch. The patch itself is source text, and stays out of the history.
    pub patch: Option<String>,
}

impl From<Outcome> for Attempt {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, seconds: None, usd: None, patch: None }
    }
}

pub(super) fn check_amount(name: &str, amount: Option<f64>) -> Result<()> {
    match amount {
        Some(amount) if !(0.0..=1e12).contains(&amount) => {
            bail!("{name} must be a number from 0 to 10^12, not {amount}.")
        }
        _ => Ok(()),
    }
}

impl Attempt {
    /// With the time, cost and patch of an earlier record of the same run, where it has none of its own.
    pub(super) fn completed_from(self, earlier: &Self) -> Self {
        Self {
            seconds: self.seconds.or(earlier.seconds),
            usd: self.usd.or(earlier.usd),
            patch: self.patch.or(earlier.patch.clone()),
            ..self
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_amount("seconds", self.seconds).and(check_amount("usd", self.usd))
    }
}
