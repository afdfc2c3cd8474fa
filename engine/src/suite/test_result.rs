//! One test's result, as the agent and the warm JVM report it.

use std::time::Duration;

use fixpick_core::failure::{self, Failure, TestStatus};
use serde::{Deserialize, Serialize};

use crate::TestName;
use crate::jvm::fields::Fields;
use crate::secrets::without_keys;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TestResult {
    /// The id with which the test framework can run this test again.
    pub id: String,
    pub name: TestName,
    pub status: TestStatus,
    /// How long the test took, including its set-up.
    pub time: Duration,
    pub trace: String,
    /// Whether this result stands for tests that never started, as when a class's set-up fails. Once the set-up works,
    /// no result with this id is reported.
    pub is_set_up: bool,
    /// An index into the suite's forks.
    pub fork: usize,
}

impl TestResult {
    /// Whether both are results of one test. Two test JVMs may each have a test with the same id.
    pub fn is_same_test(&self, other: &Self) -> bool {
        (self.fork, &self.id) == (other.fork, &other.id)
    }

    /// Parses a line from the agent or the warm JVM. `None` if the line is not a test result.
    pub fn of(line: &Fields) -> Option<Self> {
        let status = match line.word.as_str() {
            "passed" => TestStatus::Passed,
            "failed" => TestStatus::Failed,
            "skipped" => TestStatus::Skipped,
            _ => return None,
        };
        Some(Self::with_status(line, status))
    }

    pub(super) fn with_status(line: &Fields, status: TestStatus) -> Self {
        let (name, time) =
            (TestName::new(&line.text(1), &without_keys(&line.text(2))), Duration::from_millis(line.number(3) as u64));
        let result = Self {
            id: line.text(0),
            name,
            status,
            time,
            trace: without_keys(&line.text(4)),
            is_set_up: false,
            fork: 0,
        };
        // For a stopped test, the time is only how long Fixpick waited, not how long the test needs.
        if result.is_endless() { Self { time: Duration::ZERO, ..result } } else { result }
    }

    /// Whether it failed because the agent stopped it. `LoopStopper.java` writes these words.
    pub fn is_endless(&self) -> bool {
        self.trace.contains("java.lang.Error: Fixpick stopped this test")
    }

    pub fn failure(&self) -> Failure {
        let parsed = failure::parse(&self.trace).ok().and_then(|failures| failures.into_iter().next());
        let failure = parsed.unwrap_or_else(|| {
            let error = self.trace.split([':', '\n', '\r']).next().filter(|error| !error.is_empty());
            Failure { error: error.unwrap_or("java.lang.Error").into(), ..Failure::default() }
        });
        Failure { test: Some(self.name.to_string().replace('#', ".")), ..failure }
    }

    /// Whether `other` failed with the same exception and message. Words with a digit or a slash are ignored, since
    /// they may be times, hashes or paths.
    pub fn fails_like(&self, other: &Self) -> bool {
        let steady_words = |result: &Self| {
            let message = result.trace.lines().next().unwrap_or_default();
            let words =
                message.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit() || c == '/'));
            words.map(String::from).collect::<Vec<_>>()
        };
        other.status == TestStatus::Failed && steady_words(self) == steady_words(other)
    }
}
