//! Finds out whether the confinement itself breaks the tests, by running them confined and without a patch.
//!
//! The first run is not confined: it runs only the user's own code, and it may have to download dependencies. So when a
//! patched run fails in a new way, the confinement may be the cause. One confined run without a patch answers that for
//! all patches.

use std::collections::BTreeSet;

use super::effect::FailureKey;
use super::{Harness, Unpatched, Validation};
use crate::process::Ending;
use crate::runner::{TestRun, signs};
use crate::{Monitor, Result, TestName, Warning, files};

/// The text to show if neither the output nor the system names the refused write.
const WITHOUT_SIGN: &str = "the same code works when writes are not restricted";

/// A run of all tests under the confinement, without a patch.
pub(super) struct ConfinedRun {
    run: TestRun,
    /// Whether the confinement made this run differ from the first run.
    pub is_hindered: bool,
}

impl ConfinedRun {
    pub fn new(harness: &Harness, first: &Unpatched, monitor: &Monitor) -> Result<Self> {
        let limit = first.time_limit(harness.timeout);
        let run = harness.run_unpatched(true, limit, monitor)?;
        let has_new_sign = run.refused_write().is_some() && !first.mentions_refused_write;
        // A flaky test also makes the runs differ. So unless a refused write is visible, blame the confinement only if
        // another unconfined run matches the first.
        let is_hindered =
            !is_like(first, &run) && (has_new_sign || is_like(first, &harness.run_unpatched(false, limit, monitor)?));
        let confined = Self { run, is_hindered };
        let tests: Vec<_> = confined.hindered_tests(first).into_iter().collect();
        if !tests.is_empty() {
            monitor.warn(Warning::TestsNeedToWrite { sign: confined.sign(), tests });
        }
        Ok(confined)
    }

    /// The baseline to compare patched runs with. If the confinement breaks the targets or the build itself, there is
    /// no baseline, and the error is the verdict for every patch.
    pub fn as_baseline(&self, first: &Unpatched) -> Result<Unpatched, Box<Validation>> {
        let Self { run, is_hindered } = self;
        let mentions_refused_write = first.mentions_refused_write || run.refused_write().is_some();
        if !is_hindered {
            let refused_removals = run.refused_removals.keys().cloned().collect();
            let refused_paths = run.refused_paths.clone();
            return Ok(Unpatched { mentions_refused_write, refused_removals, refused_paths, ..first.clone() });
        }
        let refusal = |tests: &BTreeSet<TestName>| Box::new(Validation::of_needed_write(tests, &self.sign()));
        let hindered = self.hindered_tests(first);
        if first.targets.is_empty() || has_broken_down(first, run) || self.has_lost_tests(first, &hindered) {
            let mut refusal = refusal(&BTreeSet::new());
            refusal.reason += &signs::complaint(&run.output);
            return Err(refusal);
        }
        let fails_as_before = |target: &&TestName| {
            let failures = FailureKey::all_of(&run.failures_of(&[(*target).clone()].into()));
            run.failed.contains(target) && failures.is_subset(&first.failures)
        };
        let hindered_targets: BTreeSet<_> =
            first.targets.iter().filter(|test| !fails_as_before(test)).cloned().collect();
        if !hindered_targets.is_empty() {
            return Err(refusal(&hindered_targets));
        }
        let baseline = Unpatched::new(run, first.time, first.targets.clone(), first.are_targets_chosen);
        Ok(Unpatched {
            is_discovered: first.is_discovered,
            is_confined: true,
            unchecked: hindered,
            refused_anyway: first.refused_anyway.clone(),
            ..baseline
        })
    }

    /// The tests that fail or skip themselves only under the confinement.
    fn hindered_tests(&self, first: &Unpatched) -> BTreeSet<TestName> {
        if !self.is_hindered {
            return BTreeSet::new();
        }
        let not_green = &self.run.failed | &(&self.run.skipped - &first.skipped);
        &(&not_green - &first.targets) - &first.already_red
    }

    /// Whether tests of other classes no longer run, as when a hindered test stops the command.
    fn has_lost_tests(&self, first: &Unpatched, hindered: &BTreeSet<TestName>) -> bool {
        let (Some(before), Some(now)) = (&first.passed, &self.run.passed) else { return self.run.count < first.count };
        let is_explained =
            |test: &TestName| self.run.skipped.contains(test) || hindered.iter().any(|red| red.is_of_same_class(test));
        !before.difference(now).all(is_explained)
    }

    fn sign(&self) -> String {
        let refused_path = || self.run.refused_paths.first().map(|path| files::name(path));
        self.run.refused_write().or_else(refused_path).unwrap_or(WITHOUT_SIGN.into())
    }
}

/// Whether `run` has the same failures and test counts as the first run.
fn is_like(first: &Unpatched, run: &TestRun) -> bool {
    !has_broken_down(first, run)
        && FailureKey::all_of(&run.failures) == first.failures
        && (run.count, run.skipped.len()) == (first.count, first.skipped.len())
}

/// Whether the build itself failed in `run`, or its exit status differs from the first run's. javac's write errors
/// count too, since the command may go on with the old class.
fn has_broken_down(first: &Unpatched, run: &TestRun) -> bool {
    let has_same_exit = matches!(run.ending, Ending::Exited(code) if (code != 0) == first.exits_red);
    !has_same_exit
        || run.harness_failure().is_some()
        || run.compile_error().is_some()
        || run.output.contains("error while writing")
}
