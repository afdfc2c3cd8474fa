//! What the tests do without a patch. Every verdict is a comparison with this.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use fixpick_core::change::Change;
use fixpick_core::failure::Failure;

use crate::error::refuse;
use crate::output::tail;
use crate::process::{Ending, TimeLimit};
use crate::runner::TestRun;
use crate::test_name::listed;
use crate::workspace::Workspace;
use crate::{Error, Monitor, Result, TestName, Tests, process};

pub(super) const LONGEST_RUN: Duration = Duration::from_secs(600);
const SHORTEST_SILENCE: Duration = Duration::from_secs(20);

/// The run without a patch.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Baseline {
    /// The failing tests that a change must turn green. Empty if the output names none: then the command must succeed.
    pub targets: BTreeSet<TestName>,
    /// The other failing tests, which may stay red.
    pub already_red: BTreeSet<TestName>,
    /// The targets' errors and traces.
    pub failures: Vec<Failure>,
    pub warnings: Vec<String>,
    pub(super) passed: Option<BTreeSet<TestName>>,
    pub(super) count: Option<usize>,
    /// `None` if it did not finish. The bug may be an endless loop, or the limit too short.
    pub(super) time: Option<Duration>,
    /// Whether the command's exit code shows that tests failed.
    pub(super) exits_red: bool,
}

fn broken(what: &str, problem: &str, output: &str) -> Error {
    Error::Harness(format!("{what} {problem} without a patch, so no patch can be judged.{}", tail(output)))
}

/// Fails unless the tests really ran and failed, since otherwise every patch would seem to work, or none.
fn check_is_red(run: &TestRun, what: &str) -> Result<()> {
    if run.ending == Ending::Cancelled {
        return Err(Error::Cancelled);
    }
    if let Some(breakdown) = run.breakdown() {
        return Err(Error::Harness(format!(
            "{what} {}. No patch can be judged.{}",
            breakdown.trim_end_matches('.'),
            tail(&run.output)
        )));
    }
    if run.compile_error().is_some() {
        return Err(broken("the project", "does not compile", &run.output));
    }
    if run.is_green() { Err(Error::NothingToRepair) } else { Ok(()) }
}

impl Baseline {
    pub(super) fn measure(tests: &Tests, workspace: &mut Workspace, monitor: &Monitor) -> Result<Self> {
        let (limit, log) = (tests.timeout.unwrap_or(LONGEST_RUN), tests.unpatched_log.as_deref());
        let mut compile_time = Duration::ZERO;
        workspace.prepare(&Change::default())?;
        if let Some(compile) = &tests.compile {
            let run = process::run(compile, workspace, limit.into(), log, monitor);
            match run.ending {
                Ending::Exited(0) => compile_time = run.time,
                Ending::Cancelled => return Err(Error::Cancelled),
                Ending::TimedOut => return Err(broken("the compile command", "times out", &run.output)),
                _ => return Err(broken("the project", "does not compile", &run.output)),
            }
        }
        let screen = tests.failing.as_ref().map(|failing| TestRun::of(failing, workspace, limit.into(), log, monitor));
        match screen.as_ref().map(|screen| check_is_red(screen, "the command for the failing tests")) {
            Some(Err(Error::NothingToRepair)) => {
                refuse!(
                    "the command for the failing tests passes without any patch. Check that it runs the tests that fail."
                )
            }
            Some(checked) => checked?,
            None => {}
        }
        let all = TestRun::of(&tests.all, workspace, limit.into(), log, monitor);
        check_is_red(&all, "the test command")?;

        let has_finished = screen.iter().chain([&all]).all(|run| run.ending != Ending::TimedOut);
        let time = compile_time.max(all.time).max(screen.as_ref().map_or(Duration::ZERO, |screen| screen.time));
        let targets = targets(tests, screen.as_ref(), &all)?;
        Ok(Self {
            already_red: &all.failed - &targets,
            failures: all.failures_of(&targets),
            warnings: warning(&all, has_finished, limit).into_iter().collect(),
            targets,
            count: all.count,
            time: has_finished.then_some(time),
            exits_red: all.ending != Ending::Exited(0),
            passed: all.passed,
        })
    }

    /// From the run of a discovered build, which has been checked.
    pub(crate) fn of_build(run: &TestRun, targets: BTreeSet<TestName>, failures: Vec<Failure>) -> Self {
        Self {
            already_red: &run.failed - &targets,
            targets,
            failures,
            warnings: Vec::new(),
            passed: run.passed.clone(),
            count: run.count,
            time: Some(run.time),
            exits_red: run.ending != Ending::Exited(0),
        }
    }

    /// The copy has nothing of the folders around the project, so no patch could mend a target that reads from them.
    pub(crate) fn check_needs_nothing_outside(&self, project: &Path) -> Result<()> {
        let misses_a_file = |failure: &&Failure| {
            ["FileNotFoundException", "NoSuchFileException"].iter().any(|error| failure.error.ends_with(error))
        };
        for failure in self.failures.iter().filter(misses_a_file) {
            let path = failure.message.split(" (").next().unwrap_or_default().trim();
            if path.starts_with("..") && project.join(path).exists() {
                refuse!(
                    "a test reads {path}, which is outside the project. Name the folder that holds both as the project."
                );
            }
        }
        Ok(())
    }

    /// The user's limit holds. Without one, a run ends when it has long been silent: with the fix, a build may get much
    /// further than it did without.
    pub(super) fn time_limit(&self, tests: &Tests) -> TimeLimit {
        match (tests.timeout, self.time) {
            (Some(timeout), _) => timeout.into(),
            (None, Some(time)) => {
                TimeLimit { total: LONGEST_RUN.max(time * 5), silence: SHORTEST_SILENCE.max(time * 5) }
            }
            (None, None) => LONGEST_RUN.into(),
        }
    }
}

fn targets(tests: &Tests, screen: Option<&TestRun>, all: &TestRun) -> Result<BTreeSet<TestName>> {
    if tests.targets.is_empty() {
        return match screen.filter(|screen| !screen.failed.is_empty() && !all.failed.is_empty()) {
            Some(screen) => failing_under_both(screen, all),
            None => Ok(all.failed.clone()),
        };
    }
    chosen_targets(&tests.targets, &all.failed)
}

/// The failing tests that the user means.
pub(crate) fn chosen_targets(all_typed: &[String], failing: &BTreeSet<TestName>) -> Result<BTreeSet<TestName>> {
    let mut targets = BTreeSet::new();
    for typed in all_typed {
        let meant: Vec<_> = failing.iter().filter(|test| test.is_meant_by(typed)).cloned().collect();
        if failing.is_empty() {
            refuse!(
                "the target {typed} cannot be told from other tests: the test command's output names no failed test."
            );
        }
        if meant.is_empty() {
            let failing = listed(&Vec::from_iter(failing.iter().cloned()));
            refuse!("the target {typed} does not fail without a patch. These do: {failing}.");
        }
        targets.extend(meant);
    }
    Ok(targets)
}

fn failing_under_both(screen: &TestRun, all: &TestRun) -> Result<BTreeSet<TestName>> {
    // Two runners may name one test more or less fully.
    let is_screened = |test: &&TestName| screen.failed.iter().any(|other| test.is_meant_by(&other.to_string()));
    let shared: BTreeSet<_> = all.failed.iter().filter(is_screened).cloned().collect();
    if shared.is_empty() {
        let [screened, others] = [screen, all].map(|run| listed(&Vec::from_iter(run.failed.iter().cloned())));
        refuse!(
            "the two commands share no failing test: {screened} under that for the failing tests, and {others} under the \
             test command. The test command must run them all."
        );
    }
    Ok(shared)
}

fn warning(all: &TestRun, has_finished: bool, limit: Duration) -> Option<String> {
    if !has_finished {
        return Some(format!(
            "the tests time out after {} s without a patch. Unless the bug is an endless loop, raise the time-out. A patch can \
             still pass, but nothing is recorded as failed.",
            limit.as_secs_f64()
        ));
    }
    let output = tail(&all.output);
    (all.failures.is_empty() && all.failed.is_empty() && !output.is_empty())
        .then(|| format!("the test command fails, but names no failed test. Check that it runs the tests:{output}"))
}
