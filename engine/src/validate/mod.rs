//! Tests a change and gives it a verdict. No other module decides verdicts.

mod confined_run;
mod effect;
mod harness;
mod judge;
mod recheck;
mod unpatched;
mod validation;
mod warm;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Mutex, Once, OnceLock};
use std::time::{Duration, Instant};

use fixpick_core::change::{Change, Tree};
use fixpick_core::text::decode;

pub(crate) use effect::TargetEffect;
use harness::DiscoveredBuild;
pub(crate) use harness::Harness;
pub(crate) use judge::missing::required_tests;
pub(crate) use unpatched::{LONGEST_RUN, Unpatched};
pub use validation::Validation;
pub(crate) use warm::{AfterEdit, Depth, WarmJudge, WarmPool};

use crate::workspace::Snapshot;
use crate::{Error, Event, Monitor, Result, TestName, Verdict, Warning};

/// The results of some tests on a mixture of old and new code. A test that is in neither set did not run.
#[derive(Debug, Default)]
pub(crate) struct ExperimentResults {
    pub passed: BTreeSet<TestName>,
    pub failed: BTreeSet<TestName>,
    /// The compiler's error or one test's failure, for the log.
    pub obstacle: String,
}

/// Judges changes against one set of targets. Several threads may use it at once.
pub(crate) struct Validator<'a> {
    harness: &'a Harness,
    pub unpatched: Unpatched,
    warm: Option<WarmJudge>,
    /// Whether the targets fail a second time without a patch. This is checked when the first patch passes.
    fails_steadily: OnceLock<bool>,
    /// For each module, whether the commands really compile its sources. This is checked when the first patch to that
    /// module fails.
    built_modules: Mutex<HashMap<String, bool>>,
    /// Only the first refused write gets a warning: the paths may differ from patch to patch.
    refusal_told: Once,
}

impl<'a> Validator<'a> {
    pub fn new(harness: &'a Harness, unpatched: Unpatched, warm: Option<WarmJudge>) -> Self {
        let (is_discovered, is_confined) = (harness.build.is_some(), harness.is_confined());
        let unpatched = Unpatched { is_discovered, is_confined, ..unpatched };
        // A warm JVM that agrees with the build has seen the targets fail again.
        let fails_steadily = if warm.is_some() { true.into() } else { OnceLock::new() };
        Self { harness, unpatched, warm, fails_steadily, built_modules: Mutex::default(), refusal_told: Once::new() }
    }

    pub fn has_warm_jvm(&self) -> bool {
        self.warm.is_some()
    }

    /// How much longer a change may take if it is still being tested when the budget ends. `None` for the user's own
    /// commands, which are never cut off.
    pub fn overtime(&self) -> Option<Duration> {
        const LEAST: Duration = Duration::from_secs(10);
        self.harness.build.as_ref().map(|_| LEAST + self.unpatched.time.unwrap_or_default() * 2)
    }

    /// The verdict on a unified diff from any source. It names every failing test.
    pub fn validate_diff(&self, diff: &[u8], monitor: &Monitor) -> Result<Validation> {
        match read_diff(diff, &self.harness.snapshot) {
            Ok(change) => self.validate(&change, Depth::EveryRedTest, None, monitor),
            Err(refused) => Ok(*refused),
        }
    }

    /// Tests a change and returns its verdict. The output of the user's own commands is appended to `log`.
    ///
    /// A failing patch is not an error: this fails only if it is cancelled, or cannot write the working copy.
    pub fn validate(&self, change: &Change, depth: Depth, log: Option<&Path>, monitor: &Monitor) -> Result<Validation> {
        if let Some(reason) = self.why_not_applied(change) {
            return Ok(Validation::new(Verdict::NotApplied, reason));
        }
        // The warm JVM may reject a change. A pass there counts as the first of the two runs that a pass needs.
        let quick = self.warm.as_ref().and_then(|warm| warm.judge(change, depth, monitor));
        let validation = match (quick, &self.harness.build) {
            _ if monitor.is_cancelled() => return Err(Error::Cancelled),
            (Some(validation), _) if validation.verdict != Verdict::Passes => validation,
            (Some(_), Some(build)) => self.validate_with(build, change, true, monitor)?,
            _ => self.validate_by_real_build(change, log, monitor)?,
        };
        // A search does not show each patch's reason, so report the refused write as a warning.
        if validation.has_refused_write && depth == Depth::FirstRedTest {
            let reason = validation.reason.lines().next().unwrap_or_default();
            self.refusal_told.call_once(|| monitor.warn(Warning::WriteRefused(reason.into())));
        }
        Ok(validation)
    }

    /// Tests a change with the real build only, skipping the warm JVM. The caller must know that the change applies.
    pub fn validate_by_real_build(&self, change: &Change, log: Option<&Path>, monitor: &Monitor) -> Result<Validation> {
        if let Some(build) = &self.harness.build {
            return self.validate_with(build, change, false, monitor);
        }
        let run = || self.run_once(change, log, monitor);
        self.unless_confinement_hinders(|| self.rechecked(run()?, change, run, monitor), monitor)
    }

    fn why_not_applied(&self, change: &Change) -> Option<String> {
        let snapshot = &self.harness.snapshot;
        if let Some((path, objection)) = snapshot.objections(change).first() {
            return Some(format!("{path} {objection}, and a patch may change main sources only."));
        }
        if let Some((path, _)) = change.files().find(|(path, file)| snapshot.read(path) != file.old) {
            return Some(format!("{path} differs from the version that the patch was made for."));
        }
        change.is_empty().then(|| "it changes nothing.".into())
    }

    fn validate_with(
        &self,
        build: &DiscoveredBuild,
        change: &Change,
        has_passed_once: bool,
        monitor: &Monitor,
    ) -> Result<Validation> {
        // Once a change has passed, the end of the budget does not stop its confirmation.
        let unhurried = &monitor.until(None);
        let monitor = if has_passed_once { unhurried } else { monitor };
        let mut time_spent = build.time_spent.lock().expect("no holder panics");
        let _alone = self.warm.as_ref().map(WarmJudge::pause);
        monitor.emit(Event::Building { has_passed_once });
        let (start, run) = (Instant::now(), |monitor| self.run_once(change, Some(&build.log), monitor));
        let verdict = || match run(monitor)? {
            first if first.verdict == Verdict::Passes && has_passed_once => Ok(first),
            first if first.verdict == Verdict::Passes => self.rechecked(first, change, || run(unhurried), unhurried),
            first => self.rechecked(first, change, || run(monitor), monitor),
        };
        let validation = self.unless_confinement_hinders(verdict, monitor);
        *time_spent += start.elapsed();
        let validation = validation?;
        if has_passed_once && validation.verdict != Verdict::Passes && !validation.has_refused_write {
            monitor.warn(Warning::OnlyWarmJvmPassed(validation.reason.clone()));
        }
        Ok(validation)
    }

    fn run_once(&self, change: &Change, log: Option<&Path>, monitor: &Monitor) -> Result<Validation> {
        match self.harness.confined_run.get().map(|confined| confined.as_baseline(&self.unpatched)) {
            None => self.harness.test(&self.unpatched, change, log, monitor),
            Some(Ok(baseline)) => self.harness.test(&baseline, change, log, monitor),
            Some(Err(refusal)) => Ok(*refusal),
        }
    }
}

/// Parses a diff against the snapshot. If that fails, the error is a verdict that says why.
pub(crate) fn read_diff(diff: &[u8], snapshot: &Snapshot) -> Result<Change, Box<Validation>> {
    Change::from_diff(diff, snapshot).map_err(|error| {
        // A context diff cannot be read but may well be right, so it is not evidence against the tool that made it.
        let text = decode(diff);
        let is_context_diff = text.contains("\n***************") && !text.contains("\n@@");
        Validation::new(if is_context_diff { Verdict::Inconclusive } else { Verdict::NotApplied }, error).into()
    })
}
