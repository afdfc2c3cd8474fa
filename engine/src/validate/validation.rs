use serde::Serialize;

use super::TargetEffect;
use crate::TestName;

/// What testing a change showed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The targets pass and no green test turned red, twice.
    #[strum(to_string = "passes")]
    Passes,
    #[strum(to_string = "fails")]
    Fails,
    #[strum(to_string = "does not compile")]
    NoCompile,
    #[strum(to_string = "does not apply")]
    NotApplied,
    /// The harness broke, was stopped or is flaky. This is never evidence against a change.
    #[strum(to_string = "inconclusive")]
    Inconclusive,
}

/// A verdict, and what it rests on.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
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
    pub(super) fn new(verdict: Verdict, reason: impl ToString) -> Self {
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

#[test]
fn a_case_words_each_verdict_as_the_command_line_does() {
    for verdict in [Verdict::Passes, Verdict::Fails, Verdict::NoCompile, Verdict::NotApplied, Verdict::Inconclusive] {
        let mut patch = fixpick_core::case::TestedPatch::default();
        patch.verdict = serde_json::json!(verdict).as_str().unwrap().into();
        assert_eq!(patch.verdict_in_words(), verdict.to_string());
        assert_eq!(patch.passes(), verdict == Verdict::Passes);
    }
}
