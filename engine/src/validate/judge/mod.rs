//! The judge: a pure function from the unpatched results and one patched run to a verdict. It runs nothing and reads no
//! file.

pub(super) mod missing;
mod refused_write;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use fixpick_core::change::Change;
use fixpick_core::model::about_failures;

use super::{Unpatched, Validation};
use crate::output::tail;
use crate::process::{Ending, Finished, TimeLimit};
use crate::runner::{TestRun, signs};
use crate::test_name::listed;
use crate::{TestName, Verdict};

const ENDS_THE_JVM: [&str; 2] = ["exit(", "halt("];
/// Names that show that a patch may skip tests. On the console, JUnit 4 counts such a skipped test as passed.
const SKIPS_A_TEST: [&str; 4] =
    ["junit.Assume", "AssumptionViolatedException", "api.Assumptions", "TestAbortedException"];

/// The result of one of the commands with the change applied. A test run comes with the time limit that it had.
#[derive(Clone, Copy)]
pub(super) enum PatchedRun<'a> {
    Compile(&'a Finished),
    Targets(&'a TestRun, TimeLimit),
    AllTests(&'a TestRun, TimeLimit),
}

/// The verdict on one patched run. For the commands before the last, `Passes` only means that the next may run.
pub(super) fn judge(unpatched: &Unpatched, change: &Change, run: PatchedRun) -> Validation {
    let validation = by_results(unpatched, change, run);
    match validation.verdict {
        _ if !unpatched.is_confined => validation,
        Verdict::Passes => refused_write::reviewed_pass(validation, unpatched, run),
        _ => refused_write::reviewed_objection(validation, unpatched, run),
    }
}

fn by_results(unpatched: &Unpatched, change: &Change, run: PatchedRun) -> Validation {
    let passes = Validation::new(Verdict::Passes, "");
    match run {
        PatchedRun::Compile(run) => compile_failure(run).unwrap_or(passes),
        PatchedRun::Targets(run, limit) => {
            unfinished(unpatched, run, limit).or_else(|| red_tests(unpatched, run)).unwrap_or(passes)
        }
        PatchedRun::AllTests(run, limit) => {
            let objection = unfinished(unpatched, run, limit)
                .or_else(|| newly_reached(unpatched, run))
                .or_else(|| broken_build(unpatched, run))
                .or_else(|| red_tests(unpatched, run))
                .or_else(|| missing_tests(unpatched, change, run))
                .or_else(|| stopped_early(change, run));
            let also_fixed = run.passed.iter().flat_map(|passed| passed & &unpatched.already_red).collect();
            objection.unwrap_or(Validation { also_fixed, ..passes })
        }
    }
}

fn compile_failure(run: &Finished) -> Option<Validation> {
    match run.ending {
        Ending::Exited(0) => None,
        Ending::Exited(code) if code < 126 && signs::machine_trouble(&run.output).is_none() => {
            Some(Validation::new(Verdict::NoCompile, "").with_output(tail(&run.output)))
        }
        _ => Some(Validation::new(
            Verdict::Inconclusive,
            format!("the compile command did not finish.{}", tail(&run.output)),
        )),
    }
}

/// The verdict on a run that did not finish its tests, for example after a timeout or a compile error.
fn unfinished(unpatched: &Unpatched, run: &TestRun, limit: TimeLimit) -> Option<Validation> {
    if let Some(harness_failure) = run.harness_failure() {
        let reason = format!("the test command {}.{}", harness_failure.trim_end_matches('.'), tail(&run.output));
        return Some(Validation::new(Verdict::Inconclusive, reason));
    }
    if !run.is_green()
        && !unpatched.mentions_machine_trouble
        && let Some(trouble) = run.machine_trouble()
    {
        return Some(Validation::new(
            Verdict::Inconclusive,
            format!("the machine or the compiler failed, not the patch: {trouble}"),
        ));
    }
    if run.ending == Ending::TimedOut {
        // Blame the change only if the limit is at least twice the time that the tests need without it.
        let validation = match unpatched.time {
            Some(time) if time * 2 <= limit.silence => {
                Validation::new(Verdict::Fails, format!("the tests time out ({:.0} s)", limit.silence.as_secs_f64()))
            }
            _ => Validation::new(
                Verdict::Inconclusive,
                "the tests time out, but they are about as slow without a patch. Raise the time-out.",
            ),
        };
        return Some(Validation { has_timed_out: true, ..validation });
    }
    run.compile_error().map(|error| Validation::new(Verdict::NoCompile, error).with_output(complaints(&run.output)))
}

/// An inconclusive verdict if the only new failures are in classes that did not run without the patch. A command that
/// stops at a failing test gets further with the fix, and those tests may have been broken all along.
fn newly_reached(unpatched: &Unpatched, run: &TestRun) -> Option<Validation> {
    let Unpatched { targets, already_red, passed, count, exits_red, .. } = unpatched;
    let has_got_further = *exits_red && count.is_some() && run.count > *count;
    if !unpatched.are_targets_chosen || !has_got_further || !run.failed.is_disjoint(targets) {
        return None;
    }
    let red = &run.failed - already_red;
    let has_run_before = |test: &TestName| {
        passed.iter().flatten().chain(targets).chain(already_red).any(|earlier| earlier.is_of_same_class(test))
    };
    (!red.is_empty() && !red.iter().any(has_run_before)).then(|| {
        let reason = format!(
            "the targets pass, but these tests fail, and they may not have run at all without the patch: {}. Make \
             the test command continue after a failing test.",
            listed(&red)
        );
        Validation::new(Verdict::Inconclusive, reason)
    })
}

/// An inconclusive verdict if a plug-in or a later module stopped the build, although no test fails because of the
/// patch.
fn broken_build(unpatched: &Unpatched, run: &TestRun) -> Option<Validation> {
    let has_broken = unpatched.is_discovered
        && run.ending != Ending::Exited(0)
        && run.failed.is_subset(&unpatched.already_red)
        && (run.failed.is_empty() || !unpatched.exits_red)
        && !signs::has_test_jvm_ended(&run.output);
    has_broken.then(|| {
        let reason = format!("the build fails, and not because of a test.{}", signs::complaint(&run.output));
        Validation::new(Verdict::Inconclusive, reason)
    })
}

/// A `Fails` verdict if the run failed, unless the already failing tests explain that.
fn red_tests(unpatched: &Unpatched, run: &TestRun) -> Option<Validation> {
    if run.is_green() {
        return None;
    }
    let Unpatched { targets, already_red, exits_red, .. } = unpatched;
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

/// A `Fails` verdict if a required test did not run. The change may have ended the JVM, or made the runner skip it.
fn missing_tests(unpatched: &Unpatched, change: &Change, run: &TestRun) -> Option<Validation> {
    if let Some(missing) = missing::required_tests(unpatched, run) {
        let (targets, others) = missing.into_iter().partition(|test| unpatched.targets.contains(test));
        return Some(failure(targets, others, "did not run")).filter(|failure| !failure.red_tests().is_empty());
    }
    // The console names only the tests that fail, so fall back to comparing the counts.
    if adds_any(change, &SKIPS_A_TEST) {
        return Some(Validation::new(Verdict::Fails, "the patch makes the test framework skip tests"));
    }
    let has_run_fewer = match (unpatched.count, run.count) {
        (Some(before), Some(now)) => now < before,
        // Some commands print nothing when all tests pass, so a missing count matters only if the change could be the
        // cause.
        (Some(_), None) => !run.is_green() || unpatched.passed.is_some() || adds_any(change, &ENDS_THE_JVM),
        (None, _) => false,
    };
    has_run_fewer.then(|| Validation::new(Verdict::Fails, "fewer tests ran than without the patch"))
}

/// An inconclusive verdict if the command may have stopped before some tests, and nothing shows which ones.
fn stopped_early(change: &Change, run: &TestRun) -> Option<Validation> {
    let reason = if run.has_skipped_last_step && !run.failed.is_empty() {
        "the targets pass, but a test that was already failing stops the command before its last step. Make the \
         test command continue after a failing test."
    } else if run.count.is_none() && adds_any(change, &ENDS_THE_JVM) {
        "the patch adds a call that can end the JVM, and the test command does not say how many tests ran."
    } else {
        return None;
    };
    Some(Validation::new(Verdict::Inconclusive, reason))
}

/// A `Fails` verdict that lists these tests. `what` completes the words "tests that", as in "did not run".
pub(super) fn failure(targets: BTreeSet<TestName>, broken: BTreeSet<TestName>, what: &str) -> Validation {
    let (failing_targets, broken_tests) = (targets.into_iter().collect(), broken.into_iter().collect());
    let mut validation = Validation { failing_targets, broken_tests, ..Validation::new(Verdict::Fails, "") };
    let red = validation.red_tests();
    if !red.is_empty() {
        validation.reason = format!("tests that {what}: {}", listed(&red));
    }
    validation
}

/// The first lines of the output from the compiler's first error on.
fn complaints(output: &str) -> String {
    const LINES: usize = 15;
    let first = signs::compile_error(output).and_then(|error| output.find(error)).unwrap_or(0);
    output[first..].lines().take(LINES).collect::<Vec<_>>().join("\n")
}

fn adds_any(change: &Change, words: &[&str]) -> bool {
    let count = |bytes: &Option<Vec<u8>>| {
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        words.iter().map(|word| text.matches(word).count()).sum::<usize>()
    };
    change.files().any(|(_, file)| count(&file.new) > count(&file.old))
}
