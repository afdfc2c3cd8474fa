//! An attempt (one run of one tool on one bug), its outcome, and the goal that says which outcomes are successes.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::error::{Result, bail};
use crate::text::excerpt;

/// The origin of the outcomes that users record themselves.
pub const OWN_RUNS: &str = "own";

/// How one run of a tool ended.
/// The variants' order matters: if two outcomes conflict and have the same timestamp, the later variant wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// The tool could not run properly, so the attempt is not evidence for or against it.
    Crashed,
    /// The tool ran, and found no patch that passes the tests.
    Failed,
    /// The patch passes the tests, and nobody has judged it.
    Plausible,
    /// The patch passes the tests, but was judged wrong.
    Overfit,
    /// The patch passes the tests, and was judged right.
    Correct,
}

impl Outcome {
    /// Whether this outcome is a person's judgement of a patch: `Overfit` or `Correct`.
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
    /// Whether the outcome meets this goal. Returns `None` for a crash, and for an unjudged patch when the goal is
    /// `Correct`, because those are not evidence either way.
    pub fn is_met(self, outcome: Outcome) -> Option<bool> {
        match (self, outcome) {
            (_, Outcome::Crashed) | (Self::Correct, Outcome::Plausible) => None,
            (Self::Correct, _) => Some(outcome == Outcome::Correct),
            (Self::Plausible, _) => Some(outcome.passes_tests()),
        }
    }
}

/// Identifies an attempt. The origin is part of the key because studies can disagree about the same tool and bug.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AttemptKey {
    /// The study's name, followed by the seed if the attempt has one.
    pub origin: String,
    pub bug: String,
    pub tool: String,
}

/// Separates the study's name from the seed in [`AttemptKey::origin`].
const BEFORE_SEED: &str = "; seed ";

/// Builds an [`AttemptKey::origin`] from a study's name and an optional seed.
pub(super) fn with_seed(study: &str, seed: Option<&str>) -> String {
    seed.map_or_else(|| study.to_string(), |seed| format!("{study}{BEFORE_SEED}{seed}"))
}

impl AttemptKey {
    /// The study's name: the origin without the seed.
    pub fn study(&self) -> &str {
        self.origin.split_once(BEFORE_SEED).map_or(&self.origin, |(study, _)| study)
    }

    /// The attempt's seed, if it has one. Attempts whose keys differ only in the seed are repetitions.
    pub fn seed(&self) -> Option<&str> {
        self.origin.split_once(BEFORE_SEED).map(|(_, seed)| seed)
    }
}

/// Optional extra information about an attempt.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd)]
pub struct Details {
    /// Why it failed or crashed, in a few words.
    pub reason: String,
    /// The number of tokens that a language model read.
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
}

impl Details {
    const LONGEST_REASON: usize = 200;

    /// Converts the details to their stored form, with the reason cut to one short line. `None` if they are empty.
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

/// Fails if a time or cost is outside the range 0 to 10^12. `name` is used in the error message.
pub(super) fn check_amount(name: &str, amount: Option<f64>) -> Result<()> {
    match amount {
        Some(amount) if !(0.0..=1e12).contains(&amount) => {
            bail!("{name} must be a number from 0 to 10^12, not {amount}.")
        }
        _ => Ok(()),
    }
}

impl Attempt {
    /// Fills in a missing time, cost or patch from an earlier record of the same run.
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
