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

/// What one command showed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TestRun {
    pub ending: Ending,
    pub output: String,
    pub time: Duration,
    pub failures: Vec<Failure>,
    /// The failed tests that have a name.
    pub failed: BTreeSet<TestName>,
    /// Only report files name the tests that passed.
    pub passed: Option<BTreeSet<TestName>>,
    /// The tests that a report names as skipped.
    pub skipped: BTreeSet<TestName>,
    /// The red tests whose trace shows a write that the system refused, each with that line. Only the agent has whole traces.
    refusals_in_traces: BTreeMap<TestName, String>,
    /// The files that a green test would have deleted or renamed, had the confinement let it. Each is a line that names the
    /// file, with the test.
    pub refused_removals: BTreeMap<String, TestName>,
    /// Every path that the confinement kept the command from writing, as far as the system tells.
    pub refused_paths: BTreeSet<PathBuf>,
    /// How many tests ran, if the runner says.
    pub count: Option<usize>,
    /// Whether `failed` may lack some.
    pub is_partial: bool,
    /// Whether the command is a chain such as `a && b`, and did not get to its last step.
    pub has_skipped_last_step: bool,
    /// Whether the console's closing count has failures. Ant, and Maven when told to, then still exit 0.
    counts_failures: bool,
}

impl TestRun {
    pub fn of(command: &Command, copy: &WorkingCopy, limit: TimeLimit, log: Option<&Path>, monitor: &Monitor) -> Self {
        reports::remove(copy);
        let mut run = Self::from_reports(process::run(command, copy, limit, log, monitor), copy);
        run.has_skipped_last_step = chain::has_skipped_last_step(command, copy);
        let suite = Suite::read(&copy.notes_folder());
        if suite.tests.is_empty() { run } else { run.with_results_of(&suite) }
    }

    /// The agent's notes are fuller than any report, and name a test as the warm JVM does.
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

    /// Takes a list of every test in place of what the console says.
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

    /// From the XML reports that the command wrote, or else from its output.
    pub fn from_reports(finished: Finished, copy: &WorkingCopy) -> Self {
        let Some(reports::Reports { tests, failures }) = reports::read(copy) else {
            return Self::from_output(finished);
        };
        let without_output = Self::from_output(Finished { output: String::new(), ..finished });
        Self { output: finished.output, ..without_output }.with_results(tests, failures)
    }

    /// From what the command printed.
    pub fn from_output(Finished { ending, output, is_output_cut, time, refused_paths }: Finished) -> Self {
        let summary = signs::summary(&output);
        let counts_failures = summary.is_some_and(|summary| summary.failed > 0);
        // A passing test may log a trace, so on exit code 0 only the runner's own count makes it a failure.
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

    /// The compiler's first complaint, if that is why the command failed.
    pub fn compile_error(&self) -> Option<&str> {
        // Tests of compilers print such lines too.
        let has_run_tests = self.count.is_some() && self.is_green() || !self.failed.is_empty();
        if has_run_tests { None } else { signs::compile_error(&self.output) }
    }

    /// A line of the output or a failure's message that shows a fault of the machine or the compiler.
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

    /// Why the command says nothing about the code, as in "was stopped by a signal".
    pub fn breakdown(&self) -> Option<String> {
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
