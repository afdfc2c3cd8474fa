//! From one run of the commands to a verdict.

use std::collections::BTreeSet;
use std::path::Path;

use fixpick_core::change::Change;

use super::verdict::listed;
use super::{Baseline, Validation, Verdict};
use crate::output::tail;
use crate::process::{self, Ending, TimeLimit};
use crate::runner::TestRun;
use crate::workspace::Workspace;
use crate::{Monitor, TestName, Tests};

pub(super) struct Judge<'a> {
    pub tests: &'a Tests,
    pub baseline: &'a Baseline,
    pub change: &'a Change,
    pub log: Option<&'a Path>,
    pub monitor: &'a Monitor,
}

impl Judge<'_> {
    /// The workspace must hold the change.
    pub fn run(&self, workspace: &Workspace) -> Validation {
        let limit = self.baseline.time_limit(self.tests);
        if let Some(compile) = &self.tests.compile {
            let run = process::run(compile, workspace, limit, self.log, self.monitor);
            match run.ending {
                Ending::Exited(0) => {}
                Ending::Exited(code) if code < 126 => return Validation::new(Verdict::NoCompile, ""),
                _ => {
                    return Validation::new(
                        Verdict::Inconclusive,
                        format!("the compile command did not finish.{}", tail(&run.output)),
                    );
                }
            }
        }
        if let Some(failing) = &self.tests.failing {
            let run = TestRun::of(failing, workspace, limit, self.log, self.monitor);
            if let Some(validation) = self.unfinished(&run, limit).or_else(|| self.red_tests(&run)) {
                return validation;
            }
        }
        let run = TestRun::of(&self.tests.all, workspace, limit, self.log, self.monitor);
        let objection =
            self.unfinished(&run, limit).or_else(|| self.red_tests(&run)).or_else(|| self.missing_tests(&run));
        objection.unwrap_or_else(|| Validation::new(Verdict::Passes, ""))
    }

    /// The verdict on a run that did not get through its tests.
    fn unfinished(&self, run: &TestRun, limit: TimeLimit) -> Option<Validation> {
        if let Some(breakdown) = run.breakdown() {
            let reason = format!("the test command {}.{}", breakdown.trim_end_matches('.'), tail(&run.output));
            return Some(Validation::new(Verdict::Inconclusive, reason));
        }
        if run.ending == Ending::TimedOut {
            // Only a limit with room to spare shows that the change is what hangs.
            let mut validation = match self.baseline.time {
                Some(time) if time * 2 <= limit.silence => Validation::new(Verdict::Fails, "the tests time out"),
                _ => Validation::new(
                    Verdict::Inconclusive,
                    "the tests time out, but need about as long without a patch. Raise the time-out.",
                ),
            };
            validation.has_timed_out = true;
            return Some(validation);
        }
        run.compile_error().map(|error| Validation::new(Verdict::NoCompile, error))
    }

    fn red_tests(&self, run: &TestRun) -> Option<Validation> {
        if run.is_green() {
            return None;
        }
        let Baseline { targets, already_red, exits_red, .. } = self.baseline;
        let broken = &(&run.failed - targets) - already_red;
        let is_explained = !run.failed.is_empty() && !run.is_partial && (*exits_red || run.ending == Ending::Exited(0));
        if is_explained && run.failed.is_subset(already_red) {
            return None;
        }
        Some(failure(&run.failed & targets, broken, "fail"))
    }

    /// A test that did not run has not passed: the change may have ended the JVM, or made the runner skip it.
    fn missing_tests(&self, run: &TestRun) -> Option<Validation> {
        if let (Some(before), Some(now)) = (&self.baseline.passed, &run.passed) {
            // Names with a parameter's hash or the time in them differ from run to run, so the count decides.
            if now.len() < before.len() + self.baseline.targets.len() {
                return Some(failure(&self.baseline.targets - now, before - now, "did not run"));
            }
            return None;
        }
        let has_run_fewer = match (self.baseline.count, run.count) {
            (Some(before), Some(now)) => now < before,
            (Some(_), None) => !run.is_green() || self.baseline.passed.is_some() || ends_the_jvm(self.change),
            (None, _) => false,
        };
        has_run_fewer.then(|| Validation::new(Verdict::Fails, "fewer tests ran than without the patch"))
    }
}

fn failure(targets: BTreeSet<TestName>, broken: BTreeSet<TestName>, what: &str) -> Validation {
    let mut validation = Validation::new(Verdict::Fails, "");
    (validation.failing_targets, validation.broken_tests) = (Vec::from_iter(targets), Vec::from_iter(broken));
    let red = validation.red_tests();
    if !red.is_empty() {
        validation.reason = format!("tests that {what}: {}", listed(&red));
    }
    validation
}

/// Some commands print nothing when all passes, so silence counts against a change only if it could be the cause.
fn ends_the_jvm(change: &Change) -> bool {
    let exits = |bytes: &Option<Vec<u8>>| {
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        text.matches("exit(").count() + text.matches("halt(").count()
    };
    change.files().any(|(_, file)| exits(&file.new) > exits(&file.old))
}
