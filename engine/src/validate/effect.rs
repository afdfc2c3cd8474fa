//! Compares failures between runs: how a change affected the targets, and whether a test fails as it did before.

use std::collections::BTreeSet;

use fixpick_core::failure::{Failure, is_assertion, split_test_name};

use crate::TestName;
use crate::suite::{TestResult, TestStatus};

/// How a change affected the targets. Later variants are stronger evidence that the changed line is the faulty one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TargetEffect {
    /// The targets did not run, or the change made them crash, which an edit to any line can do.
    #[default]
    Unknown,
    /// The targets fail just as before.
    Same,
    /// The targets fail with another value or at another place, or only some of them fail.
    Changed,
    /// The targets pass, whatever other tests do.
    Fixed,
}

impl TargetEffect {
    pub(super) fn on_target(before: &TestResult, after: &TestResult) -> Self {
        if after.status == TestStatus::Passed {
            return Self::Changed;
        }
        let (before, after) = (before.failure(), after.failure());
        if after.error != before.error && !is_assertion(&after.error) {
            Self::Unknown
        } else if after.message == before.message && line_in_test(&after) == line_in_test(&before) {
            Self::Same
        } else {
            Self::Changed
        }
    }
}

/// The parts of a failure that stay the same from run to run. The message is left out, since it may hold a time or a
/// path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FailureKey {
    test: Option<TestName>,
    error: String,
    line_in_test: Option<usize>,
}

impl FailureKey {
    fn of(failure: &Failure) -> Self {
        let test = failure.test.as_deref().map(|test| TestName::printed(test).without_varying_parts());
        Self { test, error: failure.error.clone(), line_in_test: line_in_test(failure) }
    }

    pub fn all_of(failures: &[Failure]) -> BTreeSet<Self> {
        failures.iter().map(Self::of).collect()
    }
}

fn line_in_test(failure: &Failure) -> Option<usize> {
    let (class, _) = split_test_name(failure.test.as_deref()?);
    failure.frames.iter().rfind(|frame| frame.class == class).map(|frame| frame.line)
}
