//! Runs the user's commands, and reads what they say of each test.

pub(crate) mod chain;
mod commands;
pub(crate) mod reports;
pub(crate) mod signs;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fixpick_core::failure;
use fixpick_core::failure::{Failure, TestStatus};
use serde::{Deserialize, Serialize};

pub use commands::TestCommands;

use crate::process::{Ending, Finished, TimeLimit};
use crate::suite::{Suite, TestResult};
use crate::workspace::WorkingCopy;
use crate::{Command, Monitor, TestName, process};

/// The result of one test command: how it ended, what it printed, and which tests passed and failed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TestRun {
    pub ending: Ending,
    pub output: String,
    pub time: Duration,
    pub failures: Vec<Failure>,
    /// The failed tests that have a name.
    pub failed: BTreeSet<TestName>,
    /// The tests that passed. `None` if there is only console output, which does not name them.
    pub passed: Option<BTreeSet<TestName>>,
    /// The tests that a report names as skipped.
    pub skipped: BTreeSet<TestName>,
    /// The failed tests whose stack trace shows a refused write, each with the line that shows it. Only the agent
    /// reports full traces.
    refusals_in_traces: BTreeMap<TestName, String>,
    /// The files that a passing test tried to delete or rename, and that the confinement protected. Each key is a trace
    /// line that names the file, and its value is the test.
    pub refused_removals: BTreeMap<String, TestName>,
    /// Every path that the confinement kept the command from writing, as far as the operating system reports it.
    pub refused_paths: BTreeSet<PathBuf>,
    /// How many tests ran, if the runner says.
    pub count: Option<usize>,
    /// Whether `failed` may be incomplete: the output was truncated, or the runner's count of failures differs.
    pub is_partial: bool,
    /// Whether the command is a chain such as `a && b`, and did not get to its last step.
    pub has_skipped_last_step: bool,
    /// Whether the runner's closing summary counts failures. Ant still exits with 0 then, and so does Maven when it is
    /// told to ignore failures.
    counts_failures: bool,
}

impl TestRun {
    /// Runs the command in `copy`. The results come from the agent's notes if there are any, else from XML reports,
    /// else from the console.
    pub fn of(command: &Command, copy: &WorkingCopy, limit: TimeLimit, log: Option<&Path>, monitor: &Monitor) -> Self {
        reports::remove(copy);
        let mut run = Self::from_reports(process::run(command, copy, limit, log, monitor), copy);
        run.has_skipped_last_step = chain::has_skipped_last_step(command, copy);
        let suite = Suite::read(&copy.notes_folder());
        if suite.tests.is_empty() { run } else { run.with_results_of(&suite) }
    }

    /// Replaces the test results with those that the agent recorded. They are more complete than any report, and they
    /// name tests as the warm JVM does.
    pub fn with_results_of(self, suite: &Suite) -> Self {
        let red = || suite.with_status(TestStatus::Failed).map(|test| &suite.tests[test]);
        let refusals = red().filter_map(|test| Some((test.name.clone(), signs::refused_write(&test.trace)?.into())));
        let (tests, failures) =
            (suite.tests.iter().map(|test| (test.name.clone(), test.status)), red().map(TestResult::failure));
        let green = suite.with_status(TestStatus::Passed).map(|test| &suite.tests[test]);
        let refused_removals = green
            .flat_map(|test| {
                test.trace.lines().filter_map(signs::refused_write).map(|line| (line.into(), test.name.clone()))
            })
            .collect();
        Self {
            refusals_in_traces: refusals.collect(),
            refused_removals,
            ..self.with_results(tests, failures.collect())
        }
    }

    /// Replaces the results that were read from the console with a complete list of tests.
    pub fn with_results(self, tests: impl IntoIterator<Item = (TestName, TestStatus)>, failures: Vec<Failure>) -> Self {
        let [mut passed, mut failed, mut skipped] = [const { BTreeSet::new() }; 3];
        for (name, status) in tests {
            match status {
                TestStatus::Passed => passed.insert(name),
                TestStatus::Failed => failed.insert(name),
                TestStatus::Skipped => skipped.insert(name),
            };
        }
        // Several runs of one method may share a name.
        passed.retain(|name| !failed.contains(name));
        let count = Some(failed.len() + passed.len());
        Self {
            failures,
            failed,
            passed: Some(passed),
            skipped,
            count,
            is_partial: false,
            counts_failures: false,
            ..self
        }
    }

    /// The failures of the given tests, plus any failure that cannot be tied to a test.
    pub fn failures_of(&self, tests: &BTreeSet<TestName>) -> Vec<Failure> {
        let is_wanted = |failure: &&Failure| {
            let name = failure.test.as_deref().map(TestName::printed);
            name.is_none_or(|name| tests.contains(&name) || !self.failed.contains(&name))
        };
        self.failures.iter().filter(is_wanted).cloned().collect()
    }

    /// Reads the results from the XML reports that the command wrote, or from its output if there are none.
    pub fn from_reports(finished: Finished, copy: &WorkingCopy) -> Self {
        let Some(reports::Reports { tests, failures }) = reports::read(copy) else {
            return Self::from_output(finished);
        };
        let without_output = Self::from_output(Finished { output: String::new(), ..finished });
        Self { output: finished.output, ..without_output }.with_results(tests, failures)
    }

    /// Reads the results from the command's console output.
    pub fn from_output(Finished { ending, output, is_output_cut, time, refused_paths }: Finished) -> Self {
        let summary = signs::summary(&output);
        let counts_failures = summary.is_some_and(|summary| summary.failed > 0);
        // A passing test may log a stack trace. So with exit code 0, look for failures only if the runner's summary
        // counts some.
        let has_failures = ending != Ending::Exited(0) || counts_failures;
        let failures = if has_failures { failure::parse(&output).unwrap_or_default() } else { Vec::new() };
        let failed: BTreeSet<_> =
            failures.iter().filter_map(|failure| Some(TestName::printed(failure.test.as_ref()?))).collect();
        let is_partial = is_output_cut || summary.is_some_and(|summary| summary.failed != failed.len());
        Self {
            ending,
            output,
            time,
            failures,
            failed,
            passed: None,
            skipped: BTreeSet::new(),
            refusals_in_traces: BTreeMap::new(),
            refused_removals: BTreeMap::new(),
            refused_paths,
            count: summary.map(|summary| summary.run),
            is_partial,
            has_skipped_last_step: false,
            counts_failures,
        }
    }

    pub fn is_green(&self) -> bool {
        self.ending == Ending::Exited(0) && self.failed.is_empty() && !self.counts_failures
    }

    /// The compiler's first error, if that is why the command failed.
    pub fn compile_error(&self) -> Option<&str> {
        // If tests ran, the line is their own output: tests of a compiler print such errors too.
        let has_run_tests = self.count.is_some() && self.is_green() || !self.failed.is_empty();
        if has_run_tests { None } else { signs::compile_error(&self.output) }
    }

    /// A line of the output, or of a failure's message, that reports a full disk, a lack of memory or a compiler crash.
    pub fn machine_trouble(&self) -> Option<&str> {
        let messages = self.failures.iter().map(|failure| &failure.message);
        messages.chain([&self.output]).find_map(|text| signs::machine_trouble(text))
    }

    /// Each red test that failed after the system refused it a write, with the line that shows that.
    pub fn refusals(&self) -> BTreeMap<TestName, String> {
        let thrown = self.failures.iter().filter_map(|failure| {
            let sign = signs::refused_write(&format!("{}: {}", failure.error, failure.message))?.to_string();
            Some((TestName::printed(failure.test.as_ref()?), sign))
        });
        thrown.chain(self.refusals_in_traces.clone()).collect()
    }

    /// A line of a failure or of the output that shows a write which the system refused.
    pub fn refused_write(&self) -> Option<String> {
        self.refusals().into_values().next().or_else(|| signs::refused_write(&self.output).map(String::from))
    }

    /// Why this run says nothing about the code, if so. The text completes "the test command ...", as in "was stopped
    /// by a signal".
    pub fn harness_failure(&self) -> Option<String> {
        let never_ran = self.failed.iter().all(TestName::is_set_up_error);
        match &self.ending {
            Ending::NotStarted(reason) => Some(format!("cannot be run: {reason}")),
            Ending::Exited(126 | 127) => Some("cannot be run".into()),
            Ending::Cancelled => Some("was interrupted".into()),
            ending if ending.may_be_by_signal() => Some("was stopped by a signal".into()),
            Ending::Exited(_) if !self.is_green() && never_ran && self.compile_error().is_none() => {
                signs::broken_harness(&self.output).map(|line| format!("ran no test ({line})"))
            }
            _ => None,
        }
    }
}
