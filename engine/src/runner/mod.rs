//! Runs the user's commands, and reads what they say of each test.

mod reports;
pub(crate) mod signs;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fixpick_core::failure;
use fixpick_core::failure::Failure;

use crate::process::{Ending, Finished, TimeLimit};
use crate::suite::{Status, Suite};
pub use crate::test_name::TestName;
use crate::workspace::Workspace;
use crate::{Command, Monitor, process};

/// How a project is built and tested.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tests {
    /// Runs every test.
    pub all: Command,
    /// Runs first. If it fails, the code does not compile.
    pub compile: Option<Command>,
    /// Runs only the target tests, before all of them.
    pub failing: Option<Command>,
    /// As `Class`, `Class#method` or `pkg.Class#method`. Without any, the targets are the tests that fail.
    pub targets: Vec<String>,
    /// For each command. `None` takes one from how long they run without a patch.
    pub timeout: Option<Duration>,
    /// Gets the output of the run without a patch.
    pub unpatched_log: Option<PathBuf>,
}

impl Tests {
    pub fn new(all: Command) -> Self {
        Self { all, compile: None, failing: None, targets: Vec::new(), timeout: None, unpatched_log: None }
    }

    /// Whether other tests than the targets may stay red.
    pub(crate) fn are_targets_chosen(&self) -> bool {
        !self.targets.is_empty() || self.failing.is_some()
    }

    pub(crate) fn commands(&self) -> impl Iterator<Item = &Command> {
        self.compile.iter().chain(&self.failing).chain([&self.all])
    }
}

/// What one command showed.
pub(crate) struct TestRun {
    pub ending: Ending,
    pub output: String,
    pub time: Duration,
    pub failures: Vec<Failure>,
    /// The failed tests that have a name.
    pub failed: BTreeSet<TestName>,
    /// Only report files name the tests that passed.
    pub passed: Option<BTreeSet<TestName>>,
    /// How many tests ran, if the runner says.
    pub count: Option<usize>,
    /// Whether `failed` may lack some.
    pub is_partial: bool,
    /// Whether the console's closing count has failures. Ant, and Maven when told to, then still exit 0.
    counts_failures: bool,
}

impl TestRun {
    pub fn of(
        command: &Command,
        workspace: &Workspace,
        limit: TimeLimit,
        log: Option<&Path>,
        monitor: &Monitor,
    ) -> Self {
        reports::remove(workspace);
        let run = Self::from_reports(process::run(command, workspace, limit, log, monitor), workspace);
        let suite = Suite::read(&workspace.notes_folder());
        if suite.tests.is_empty() { run } else { run.with_results_of(&suite) }
    }

    /// The agent's notes are fuller than any report, and name a test as the warm JVM does.
    pub fn with_results_of(self, suite: &Suite) -> Self {
        let failed = suite.names(suite.with_status(Status::Failed));
        let passed = &suite.names(suite.with_status(Status::Passed)) - &failed;
        let failures = suite.with_status(Status::Failed).map(|test| suite.tests[test].failure()).collect();
        let count = Some(failed.len() + passed.len());
        Self { failures, failed, passed: Some(passed), count, is_partial: false, counts_failures: false, ..self }
    }

    /// Those of these tests, and those that no failed test is known for.
    pub fn failures_of(&self, tests: &BTreeSet<TestName>) -> Vec<Failure> {
        let is_wanted = |failure: &&Failure| {
            let name = failure.test.as_deref().map(TestName::printed);
            name.is_none_or(|name| tests.contains(&name) || !self.failed.contains(&name))
        };
        self.failures.iter().filter(is_wanted).cloned().collect()
    }

    /// From the XML reports that the command wrote, or else from its output.
    pub fn from_reports(finished: Finished, workspace: &Workspace) -> Self {
        let Finished { ending, output, is_output_cut, time } = finished;
        if let Some(reports::Reports { failures, failed, passed }) = reports::read(workspace) {
            let count = Some(failed.len() + passed.len());
            return Self {
                ending,
                output,
                time,
                failures,
                failed,
                passed: Some(passed),
                count,
                is_partial: false,
                counts_failures: false,
            };
        }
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
            count: summary.map(|summary| summary.run),
            is_partial,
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
