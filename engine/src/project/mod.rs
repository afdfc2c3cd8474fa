//! Opens a project: takes a snapshot, runs its tests once without a patch, and gives access to the results.

mod cached_run;
mod coverage;
mod diagnosis;
mod discovered;
mod fingerprint;
mod first_run;
mod followed;
mod integration_tests;
mod options;
mod own_commands;
mod rerun;
mod targets;
mod watched_run;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use first_run::FirstRun;
use fixpick_core::change::Change;
use fixpick_core::failure::Failure;
pub use options::ProjectOptions;
pub(crate) use rerun::{EarlierResults, NewResults, Rerun};
pub(crate) use targets::check_exist as check_targets_exist;

use crate::confinement::Confinement;
use crate::error::refuse;
use crate::jvm::ClassPath;
use crate::suite::{self, Similarity, TestStatus};
use crate::validate::{ExperimentResults, LONGEST_RUN, Unpatched, Validator, WarmJudge, WarmPool};
use crate::workspace::{Built, Snapshot};
use crate::{Event, MarkedBug, Monitor, Result, TestName, cache};

/// The most groups of targets, because the sources are scored again for each. The last group takes all remaining tests.
const MOST_GROUPS: usize = 10;

/// A project whose tests have run once without a patch. It owns the snapshot, the results of that run, and any coverage
/// and warm JVMs. Every source is read from the snapshot, so the user may keep editing their own files.
pub struct Project {
    /// The user's folder, as they named it.
    folder: PathBuf,
    options: ProjectOptions,
    first: FirstRun,
    /// How long the run without a patch took, including copying the project but not reading the coverage.
    pub build_time: Duration,
}

impl Project {
    /// Takes a snapshot of the folder, and runs the tests in a private copy. Fails unless they run to completion.
    pub fn open(folder: &Path, options: ProjectOptions, monitor: &Monitor) -> Result<Self> {
        crate::secrets::hide_keys_around(folder);
        let confinement = Confinement::new(folder, &options.writable)?.map(Arc::new);
        Self::open_with(folder, options, confinement, monitor)
    }

    fn open_with(
        folder: &Path,
        options: ProjectOptions,
        confinement: Option<Arc<Confinement>>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let start = Instant::now();
        let first = match &options.commands {
            Some(commands) => own_commands::first_run(folder, commands.clone(), &options, confinement, monitor)?,
            None => discovered::first_run(folder, &options, confinement, monitor)?,
        };
        Ok(Self { folder: folder.into(), options, build_time: start.elapsed() - first.coverage_time, first })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether Fixpick found the Maven or Gradle build and runs it itself, instead of a test command from the user.
    pub fn is_discovered(&self) -> bool {
        self.options.commands.is_none()
    }

    /// How long it took to convert JaCoCo's data to line coverage.
    pub fn coverage_time(&self) -> Duration {
        self.first.coverage_time
    }

    /// How long the test command took without a patch, even if its results came from the cache.
    pub(crate) fn time_of_tests(&self) -> Duration {
        self.first.run.time
    }

    /// A cache key that is unique to this first run and these options. `None` for the user's own commands.
    pub(crate) fn cache_key(&self) -> Option<String> {
        let ProjectOptions { without_warm_jvm, writable, timeout, .. } = &self.options;
        Some(cache::hash_of((self.first.made?, &self.snapshot().project, without_warm_jvm, writable, timeout)))
    }

    /// The log folder, if Fixpick runs Maven or Gradle itself.
    pub(crate) fn logs(&self) -> Option<&Path> {
        self.first.logs.as_deref()
    }

    /// The file with the tests' output without a patch, if it was kept.
    pub(crate) fn unpatched_log(&self) -> Option<PathBuf> {
        self.logs().map(|logs| logs.join(watched_run::BUILD_LOG)).or_else(|| self.options.unpatched_log.clone())
    }

    pub(crate) fn snapshot(&self) -> &Arc<Snapshot> {
        &self.first.harness.snapshot
    }

    pub(crate) fn marked_bug(&self) -> Option<&MarkedBug> {
        self.options.bug.as_ref()
    }

    /// The pool of warm JVMs, which also holds the coverage. `None` if the project has no coverage.
    pub(crate) fn warm(&self) -> Option<&Arc<WarmPool>> {
        self.first.warm.as_ref()
    }

    /// The tests that failed under coverage, and then passed in a run without it.
    pub(crate) fn flaky(&self) -> &BTreeSet<TestName> {
        &self.first.flaky
    }

    /// The version of the JDK that the tests ran on. It is known only if Fixpick's agent could observe the tests.
    pub(crate) fn jdk(&self) -> Option<u32> {
        self.warm()?.suite.forks.first()?.jdk
    }

    /// The classes of integration tests that no verdict covers.
    pub(crate) fn tests_not_run(&self) -> &[String] {
        &self.first.not_run
    }

    /// Every test that fails without a patch, apart from the flaky ones.
    pub fn failing(&self) -> BTreeSet<TestName> {
        &self.first.run.failed - &self.first.flaky
    }

    pub(crate) fn passed_count(&self) -> usize {
        match self.warm() {
            Some(warm) => warm.suite.with_status(TestStatus::Passed).count(),
            None => self.first.run.passed.as_ref().map_or(0, BTreeSet::len),
        }
    }

    /// The targets as the user typed them. Empty if they named none.
    pub(crate) fn typed_targets(&self) -> &[String] {
        &self.options.targets
    }

    /// The failing tests that a patch must fix. Empty only if the user's own command fails without naming a test.
    pub(crate) fn targets(&self) -> Result<BTreeSet<TestName>> {
        if self.is_discovered() && self.failing().is_empty() {
            refuse!(
                "the tests pass without any patch ({} ran), so there is nothing to repair or locate. If there is a bug, add a test that shows it.",
                self.first.run.count.unwrap_or(0)
            );
        }
        targets::check_exist(self.typed_targets(), &self.first.run)?;
        match self.typed_targets() {
            [] => Ok(self.first.default_targets.clone()),
            typed => targets::chosen(typed, &self.failing()),
        }
    }

    /// Splits targets into groups that are likely to share a cause, the most promising first. They stay in one group if
    /// the user chose them, or if there is no coverage.
    pub(crate) fn groups_of(&self, targets: &BTreeSet<TestName>, similarity: Similarity) -> Vec<BTreeSet<TestName>> {
        let (Some(warm), []) = (self.warm(), self.typed_targets()) else { return vec![targets.clone()] };
        let mut groups = suite::by_cause(&warm.suite, &warm.coverage, &warm.suite.failing_among(targets), similarity);
        if groups.len() > MOST_GROUPS {
            let rest = groups.split_off(MOST_GROUPS - 1).concat();
            groups.push(rest);
        }
        groups.into_iter().map(|group| warm.suite.names(group)).collect()
    }

    pub(crate) fn failures(&self, targets: &BTreeSet<TestName>) -> Vec<Failure> {
        let Some(warm) = self.warm() else { return self.first.run.failures_of(targets) };
        warm.suite.failing_among(targets).into_iter().map(|test| warm.suite.tests[test].failure()).collect()
    }

    /// Starts a JVM that describes the types which the build compiles against.
    pub(crate) fn class_path(&self) -> Option<ClassPath> {
        self.warm()?.class_path()
    }

    /// The project as its build left it, with the compiled classes. `None` without coverage.
    pub(crate) fn built(&self) -> Option<Built> {
        self.warm()?.built()
    }

    /// Creates a validator that judges patches by these targets. The other failing tests may keep failing.
    pub(crate) fn validator(&self, targets: &BTreeSet<TestName>, monitor: &Monitor) -> Result<Validator<'_>> {
        targets::check_need_nothing_outside(&self.failures(targets), &self.snapshot().project)?;
        let FirstRun { harness, run, time, .. } = &self.first;
        let are_chosen = self.is_discovered() || !self.typed_targets().is_empty() || harness.commands.failing.is_some();
        if self.warm_pool_in_use().is_some() {
            monitor.emit(Event::Stage("Warming up a JVM to test patches"));
        }
        let warm = self.warm_judge(targets, monitor);
        Ok(Validator::new(harness, Unpatched::new(run, *time, targets.clone(), are_chosen), warm))
    }

    fn warm_pool_in_use(&self) -> Option<&Arc<WarmPool>> {
        self.warm().filter(|_| !self.options.without_warm_jvm)
    }

    /// A judge that screens patches in a warm JVM. `None` unless the targets fail there as they do in the build.
    fn warm_judge(&self, targets: &BTreeSet<TestName>, monitor: &Monitor) -> Option<WarmJudge> {
        let pool = self.warm_pool_in_use()?;
        WarmJudge::for_targets(pool, pool.suite.failing_among(targets), monitor)
    }

    /// A warm JVM judge for the search for causes. It covers those of `tests` that fail there as they do in the build.
    pub(crate) fn warm_experiments(&self, tests: &BTreeSet<TestName>, monitor: &Monitor) -> Option<WarmJudge> {
        let pool = self.warm_pool_in_use()?;
        WarmJudge::for_experiments(pool, &pool.suite.failing_among(tests), monitor)
    }

    /// Runs the real build, or the user's commands, with a change applied. Unlike a patch, the change may touch any
    /// file.
    pub(crate) fn results_of_build_with(
        &self,
        change: &Change,
        tests: &BTreeSet<TestName>,
        monitor: &Monitor,
    ) -> Result<ExperimentResults> {
        let run =
            self.first.harness.run_with(change, true, self.options.timeout.unwrap_or(LONGEST_RUN).into(), monitor)?;
        let (failed, obstacle) = (tests & &run.failed, run.compile_error().unwrap_or_default().into());
        // If a runner names only the failed tests, the others count as passed, provided that it ran them all.
        let has_run_all =
            run.is_green() || (!run.failed.is_empty() && !run.is_partial && run.count >= self.first.run.count);
        let passed = run
            .passed
            .map_or_else(|| if has_run_all { tests - &failed } else { BTreeSet::new() }, |passed| tests & &passed);
        Ok(ExperimentResults { passed, failed, obstacle })
    }

    /// The total time that the Maven or Gradle build has spent on patched code.
    pub(crate) fn confirming_time(&self) -> Duration {
        self.first.harness.build_time()
    }
}
