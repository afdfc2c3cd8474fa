//! A verdict on a change, and the evidence for it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::TargetEffect;
use crate::test_name::listed;
use crate::warning::RISK_OF_ALLOWING;
use crate::{TestName, Verdict};

fn tests_or_build(tests: &BTreeSet<TestName>) -> String {
    if tests.is_empty() { "the build".into() } else { listed(tests) }
}

/// The result of testing one change. Its JSON keys are a stable contract.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Validation {
    pub verdict: Verdict,
    /// Why the change got this verdict, in words. It is empty if the verdict needs no explanation.
    pub reason: String,
    /// The targets that still fail.
    pub failing_targets: Vec<TestName>,
    /// The tests that passed without the change, and do not pass with it.
    pub broken_tests: Vec<TestName>,
    /// The tests that both passed and failed on the same code.
    pub flaky: Vec<TestName>,
    /// For a change that passes, the tests that were left out because they cannot pass under the confinement.
    pub unchecked_tests: Box<[TestName]>,
    #[serde(skip)]
    pub has_timed_out: bool,
    /// For a change that passes, the already red tests that pass with it.
    #[serde(skip)]
    pub(crate) also_fixed: Box<[TestName]>,
    /// For a change that fails, how many targets were seen to pass with it.
    #[serde(skip)]
    pub(crate) passing_targets: u32,
    /// Whether a target fails just as it did without a patch, which shows that the confinement is not the cause.
    #[serde(skip)]
    pub(super) has_old_failure: bool,
    /// Whether the verdict is inconclusive because the confinement refused a write.
    #[serde(skip)]
    pub(super) has_refused_write: bool,
    /// How the change affected the targets, as far as the warm JVM saw.
    #[serde(skip)]
    pub(super) effect: TargetEffect,
    /// The output of the failing tests or the compiler, for a language model to read.
    #[serde(skip)]
    pub(crate) output: Box<str>,
}

impl Validation {
    pub(crate) fn new(verdict: Verdict, reason: impl ToString) -> Self {
        let (failing_targets, broken_tests, flaky, unchecked_tests, also_fixed) = Default::default();
        Self {
            verdict,
            reason: reason.to_string(),
            failing_targets,
            broken_tests,
            flaky,
            unchecked_tests,
            has_timed_out: false,
            also_fixed,
            passing_targets: 0,
            has_old_failure: false,
            has_refused_write: false,
            effect: TargetEffect::Unknown,
            output: Box::default(),
        }
    }

    /// An inconclusive verdict for tests that need a refused write even without a patch. `tests` is empty if the build
    /// itself needs it. `sign` is the line or path that shows what was refused.
    pub(super) fn of_needed_write(tests: &BTreeSet<TestName>, sign: &str) -> Self {
        let reason = format!(
            "{} cannot write outside the project's copy and the temporary folder ({sign}). To allow writes to \
             another folder, add --allow-write DIR. {RISK_OF_ALLOWING}",
            tests_or_build(tests)
        );
        Self { has_refused_write: true, ..Self::new(Verdict::Inconclusive, reason) }
    }

    /// An inconclusive verdict for a refused write that was seen only with the patch. That write may be the very harm
    /// that the confinement exists to prevent.
    pub(super) fn of_refused_write(tests: &BTreeSet<TestName>, sign: &str) -> Self {
        let reason = format!(
            "with a patch, {} tried to write or delete outside the project's copy and the temporary folder, and Fixpick \
             stopped that ({sign}). Only if the tests are meant to do so, add --allow-write DIR. {RISK_OF_ALLOWING}",
            tests_or_build(tests)
        );
        Self { has_refused_write: true, ..Self::new(Verdict::Inconclusive, reason) }
    }

    pub(super) fn with_output(self, output: String) -> Self {
        Self { output: output.into(), ..self }
    }

    /// The failing targets, followed by the broken tests.
    pub(super) fn red_tests(&self) -> Vec<TestName> {
        [&self.failing_targets[..], &self.broken_tests].concat()
    }
}

impl TargetEffect {
    pub(crate) fn of(validation: &Validation) -> Self {
        let breaks_only_others = validation.failing_targets.is_empty() && !validation.broken_tests.is_empty();
        if validation.verdict == Verdict::Passes || breaks_only_others { Self::Fixed } else { validation.effect }
    }
}
