//! A verdict on a change, and what it rests on.

use serde::Serialize;

use super::TargetEffect;
use crate::{TestName, Verdict};

/// Its JSON keys are a contract.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Validation {
    pub verdict: Verdict,
    /// In words. It is empty where the verdict says all.
    pub reason: String,
    /// The targets that still fail.
    pub failing_targets: Vec<TestName>,
    /// The tests that were green, and are not with the change.
    pub broken_tests: Vec<TestName>,
    /// The tests that both passed and failed on the same code.
    pub flaky: Vec<TestName>,
    #[serde(skip)]
    pub has_timed_out: bool,
    /// For a change that passes, the already red tests that pass with it.
    #[serde(skip)]
    pub(crate) also_mended: Box<[TestName]>,
    /// For a change that fails, how many targets were seen to pass with it.
    #[serde(skip)]
    pub(crate) passing_targets: u32,
    /// As far as the warm JVM saw it.
    #[serde(skip)]
    pub(super) effect: TargetEffect,
    /// What the red tests or the compiler said, for a model to read.
    #[serde(skip)]
    pub(crate) output: Box<str>,
}

impl Validation {
    pub(crate) fn new(verdict: Verdict, reason: impl ToString) -> Self {
        let (failing_targets, broken_tests, flaky, also_mended) = Default::default();
        Self {
            verdict,
            reason: reason.to_string(),
            failing_targets,
            broken_tests,
            flaky,
            has_timed_out: false,
            also_mended,
            passing_targets: 0,
            effect: TargetEffect::Unknown,
            output: Box::default(),
        }
    }

    pub(super) fn with_output(self, output: String) -> Self {
        Self { output: output.into(), ..self }
    }

    pub(super) fn red_tests(&self) -> Vec<TestName> {
        [&self.failing_targets[..], &self.broken_tests].concat()
    }
}

impl TargetEffect {
    pub(crate) fn of(validation: &Validation) -> Self {
        let breaks_only_others = validation.failing_targets.is_empty() && !validation.broken_tests.is_empty();
        if validation.verdict == Verdict::Passes || breaks_only_others { Self::Mended } else { validation.effect }
    }
}
