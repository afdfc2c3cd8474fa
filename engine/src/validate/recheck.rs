//! Repeats test runs whose result could mislead: because of flaky tests, stale classes or the confinement.

use fixpick_core::change::{Change, Tree};

use super::{Validation, Validator};
use crate::test_name::listed;
use crate::{Monitor, Result, TestName, Verdict};

fn flaky(tests: Vec<TestName>, what: &str) -> Validation {
    let names = if tests.is_empty() { "the tests".to_string() } else { listed(&tests) };
    Validation { flaky: tests, ..Validation::new(Verdict::Inconclusive, format!("flaky: {names} {what}.")) }
}

impl Validator<'_> {
    /// The final verdict, given the verdict of the first run. `run` tests the change again.
    pub(super) fn rechecked(
        &self,
        first: Validation,
        change: &Change,
        run: impl Fn() -> Result<Validation>,
        monitor: &Monitor,
    ) -> Result<Validation> {
        let mends_a_target = first.failing_targets.len() < self.unpatched.targets.len();
        let breaks_others_only = first.failing_targets.is_empty() && !first.broken_tests.is_empty();
        match first.verdict {
            Verdict::Passes => self.confirmed(run()?, monitor),
            Verdict::Fails if breaks_others_only || (mends_a_target && !first.failing_targets.is_empty()) => {
                if run()?.verdict != Verdict::Passes {
                    return self.unless_red_by_themselves(first, monitor);
                }
                let mut validation = self.confirmed(run()?, monitor)?;
                validation.flaky.extend(first.red_tests());
                validation.flaky.sort();
                validation.flaky.dedup();
                Ok(validation)
            }
            Verdict::Fails if !first.has_timed_out && !self.builds_sources(change, monitor)? => Ok(Validation::new(
                Verdict::Inconclusive,
                "the tests still run when Fixpick puts a syntax error in the patched file, so they use classes that \
                 were built earlier or elsewhere. Make the command compile the sources in its working folder.",
            )),
            _ => Ok(first),
        }
    }

    /// Calls `verdict`, and rules out the confinement as the cause of a failure. The first time that a change fails in
    /// a new way, the tests are run confined without a patch. If the confinement matters, the change is judged again.
    pub(super) fn unless_confinement_hinders(
        &self,
        verdict: impl Fn() -> Result<Validation>,
        monitor: &Monitor,
    ) -> Result<Validation> {
        let is_settled = !self.unpatched.is_confined || self.harness.confined_run.get().is_some();
        let first = verdict()?;
        if is_settled || first.verdict == Verdict::Passes || first.has_old_failure || !self.unpatched.can_show_failure()
        {
            return Ok(first);
        }
        let is_hindered = self.harness.confined_run_beside(&self.unpatched, monitor)?.is_hindered;
        if is_hindered || first.has_refused_write { verdict() } else { Ok(first) }
    }

    /// Confirms a pass. It stands if the second run agrees, and the targets still fail without a patch.
    fn confirmed(&self, second: Validation, monitor: &Monitor) -> Result<Validation> {
        match second.verdict {
            Verdict::Passes => {}
            Verdict::Inconclusive => return Ok(second),
            _ => return Ok(flaky(second.red_tests(), "passed with the patch, and then failed with it")),
        }
        if self.fails_steadily.get().is_none() && self.unpatched.can_show_failure() {
            let unpatched = self.run_once(&Change::default(), None, monitor)?;
            _ = self.fails_steadily.set(unpatched.verdict != Verdict::Passes);
        }
        if self.fails_steadily.get() == Some(&false) {
            return Ok(flaky(
                self.unpatched.targets.iter().cloned().collect::<Vec<_>>(),
                "failed without a patch, and then passed without one",
            ));
        }
        Ok(second)
    }

    /// Returns `failure`, unless the tests that the patch seems to break fail without it too. A test may pass only
    /// once, as when it leaves a file outside the copy.
    fn unless_red_by_themselves(&self, failure: Validation, monitor: &Monitor) -> Result<Validation> {
        if !failure.failing_targets.is_empty() {
            return Ok(failure);
        }
        let unpatched = self.run_once(&Change::default(), None, monitor)?;
        if failure.broken_tests.iter().all(|test| unpatched.broken_tests.contains(test)) {
            return Ok(flaky(failure.broken_tests, "passed without a patch, and then failed without one"));
        }
        Ok(failure)
    }

    /// Whether the commands really compile the patched module. If there are old classes that they could run instead,
    /// this breaks all the module's main sources on purpose, and checks that the tests stop running. Breaking one file
    /// is not enough: javac may rightly skip a file that no test needs.
    fn builds_sources(&self, change: &Change, monitor: &Monitor) -> Result<bool> {
        let patched = change.files().find(|(path, file)| path.ends_with(".java") && file.old.is_some());
        let Some((path, _)) = patched else { return Ok(true) };
        if self.unpatched.targets.is_empty() {
            return Ok(true);
        }
        let module = path.rfind("src/").map_or("", |start| &path[..start + "src/".len()]);
        if let Some(&known) = self.built_modules.lock().expect("no holder panics").get(module) {
            return Ok(known);
        }
        let mut is_built = true;
        if self.harness.may_find_old_class(path) {
            let snapshot = &self.harness.snapshot;
            let sources = snapshot.main_sources().iter().map(|source| source.name.as_str());
            let mut broken = Change::default();
            for source in sources.filter(|source| source.starts_with(module)).chain([path]) {
                broken.set(source, snapshot.read(source), Some(b"this is not Java\n".to_vec()));
            }
            is_built = self.run_once(&broken, None, monitor)?.failing_targets.is_empty();
        }
        self.built_modules.lock().expect("no holder panics").insert(module.to_string(), is_built);
        Ok(is_built)
    }
}
