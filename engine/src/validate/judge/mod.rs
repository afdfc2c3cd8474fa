//! From one run of the commands to a verdict.

use std::collections::BTreeSet;
use std::path::Path;

use fixpick_core::change::Change;
use fixpick_core::model::about_failures;

use super::baseline::LONGEST_RUN;
use super::{Baseline, Validation, Verdict};
use crate::output::tail;
use crate::process::{Ending, TimeLimit};
use crate::runner::{TestRun, signs};
use crate::test_name::listed;
use crate::workspace::Workspace;
use crate::{Monitor, TestName, Tests, process};

const ENDS_THE_JVM: [&str; 2] = ["exit(", "halt("];
/// On the console, JUnit 4 counts a test that these skip as passed.
const SKIPS_A_TEST: [&str; 4] =
    ["junit.Assume", "AssumptionViolatedException", "api.Assumptions", "TestAbortedException"];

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
        let mut limit = self.baseline.time_limit(self.tests);
        if let Some(compile) = &self.tests.compile {
            let run = process::run(compile, workspace, limit, self.log, self.monitor);
            match run.ending {
                Ending::Exited(0) => {}
                Ending::Exited(code) if code < 126 => {
                    return Validation::new(Verdict::NoCompile, "").with_output(tail(&run.output));
                }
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
        let mut run = TestRun::of(&self.tests.all, workspace, limit, self.log, self.monitor);
        if self.has_outrun_the_limit(&run) {
            limit.silence = limit.silence.max(LONGEST_RUN);
            run = TestRun::of(&self.tests.all, workspace, limit, self.log, self.monitor);
        }
        let objection = self
            .unfinished(&run, limit)
            .or_else(|| self.newly_reached(&run))
            .or_else(|| self.red_tests(&run))
            .or_else(|| self.missing_tests(&run));
        let also_mended =
            run.passed.iter().flatten().filter(|test| self.baseline.already_red.contains(test)).cloned().collect();
        objection.unwrap_or(Validation { also_mended, ..Validation::new(Verdict::Passes, "") })
    }

    /// The default limit comes from the unpatched run, and says nothing of the tests that this run never reached.
    fn has_outrun_the_limit(&self, run: &TestRun) -> bool {
        let is_past_the_old_end = self.baseline.count.is_some() && run.count >= self.baseline.count;
        run.ending == Ending::TimedOut
            && self.tests.timeout.is_none()
            && is_past_the_old_end
            && run.failed.is_disjoint(&self.baseline.targets)
    }

    /// A command that stops at a red test gets further with the fix. What fails there may have been red all along.
    fn newly_reached(&self, run: &TestRun) -> Option<Validation> {
        let Baseline { targets, already_red, passed, count, exits_red, .. } = self.baseline;
        let has_got_further = *exits_red && count.is_some() && run.count > *count;
        if !self.tests.are_targets_chosen() || !has_got_further || !run.failed.is_disjoint(targets) {
            return None;
        }
        let red = Vec::from_iter(&run.failed - already_red);
        let has_run_before = |test: &TestName| {
            passed.iter().flatten().chain(targets).chain(already_red).any(|earlier| earlier.is_of_same_class(test))
        };
        (!red.is_empty() && !red.iter().any(has_run_before)).then(|| {
            let reason = format!(
                "the targets pass, and then tests fail that may not have run without the patch: {}. Make the command go \
                 on after a red test.",
                listed(&red)
            );
            Validation::new(Verdict::Inconclusive, reason)
        })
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
                Some(time) if time * 2 <= limit.silence => Validation::new(
                    Verdict::Fails,
                    format!("the tests time out ({:.0} s)", limit.silence.as_secs_f64()),
                ),
                _ => Validation::new(
                    Verdict::Inconclusive,
                    "the tests time out, but need about as long without a patch. Raise the time-out.",
                ),
            };
            validation.has_timed_out = true;
            return Some(validation);
        }
        run.compile_error().map(|error| Validation::new(Verdict::NoCompile, error).with_output(complaints(&run.output)))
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
        let mut validation = failure(&run.failed & targets, broken, "fail");
        if is_explained && !validation.failing_targets.is_empty() && validation.broken_tests.is_empty() {
            validation.passing_targets = (targets.len() - validation.failing_targets.len()) as u32;
        }
        if let (true, Ending::Exited(code)) = (validation.reason.is_empty(), &run.ending) {
            validation.reason = format!("the test command ends with exit code {code}");
        }
        let output = about_failures(&run.failures_of(&(&run.failed - already_red)));
        Some(validation.with_output(if output.is_empty() { tail(&run.output) } else { output }))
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
        if adds_any(self.change, &SKIPS_A_TEST) {
            return Some(Validation::new(Verdict::Fails, "the patch makes the test framework skip tests"));
        }
        let has_run_fewer = match (self.baseline.count, run.count) {
            (Some(before), Some(now)) => now < before,
            // Some commands print nothing when all passes, so silence counts only if the change could be the cause.
            (Some(_), None) => {
                !run.is_green() || self.baseline.passed.is_some() || adds_any(self.change, &ENDS_THE_JVM)
            }
            (None, _) => false,
        };
        has_run_fewer.then(|| Validation::new(Verdict::Fails, "fewer tests ran than without the patch"))
    }
}

pub(super) fn failure(targets: BTreeSet<TestName>, broken: BTreeSet<TestName>, what: &str) -> Validation {
    let mut validation = Validation::new(Verdict::Fails, "");
    (validation.failing_targets, validation.broken_tests) = (Vec::from_iter(targets), Vec::from_iter(broken));
    let red = validation.red_tests();
    if !red.is_empty() {
        validation.reason = format!("tests that {what}: {}", listed(&red));
    }
    validation
}

/// The output from the compiler's first complaint on.
fn complaints(output: &str) -> String {
    const LINES: usize = 15;
    let first = signs::compile_error(output).and_then(|error| output.find(error)).unwrap_or(0);
    Vec::from_iter(output[first..].lines().take(LINES)).join("\n")
}

fn adds_any(change: &Change, words: &[&str]) -> bool {
    let count = |bytes: &Option<Vec<u8>>| {
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        words.iter().map(|word| text.matches(word).count()).sum::<usize>()
    };
    change.files().any(|(_, file)| count(&file.new) > count(&file.old))
}
