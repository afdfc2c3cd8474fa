//! The first run of a Maven or Gradle build, which gives the test results and coverage. A cached run is reused if
//! possible.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use fixpick_core::change::Tree;
use fixpick_core::failure::Failure;

use super::cached_run::{BuildRecord, CachedRun, Measurements};
use super::fingerprint::Fingerprint;
use super::first_run::FirstRun;
use super::watched_run::{BUILD_LOG, Build, LONGEST_BUILD, WatchedRun};
use super::{ProjectOptions, integration_tests, targets};
use crate::confinement::{Confinement, WriteAccess};
use crate::suite::LineCoverage;
use crate::validate::{Harness, WarmPool};
use crate::workspace::{GitRepository, Snapshot, WorkingCopy};
use crate::{Command, Error, Event, Monitor, Result, TestCommands, TestName, Warning, cache, files};

/// The state needed to make one project's first run.
struct FirstRunBuilder<'a> {
    build: Build<'a>,
    confinement: Option<Arc<Confinement>>,
    snapshot: Arc<Snapshot>,
    fingerprint: Fingerprint,
    logs: PathBuf,
}

/// Finds the build, and runs its tests in a private copy. Fails unless they run to completion.
pub(super) fn first_run(
    folder: &Path,
    options: &ProjectOptions,
    confinement: Option<Arc<Confinement>>,
    monitor: &Monitor,
) -> Result<FirstRun> {
    let build = Build::find(folder, options, monitor)?;
    let (logs, snapshot) = (cache::new_log_folder()?, build.snapshot(None)?);
    let opening =
        FirstRunBuilder { build, confinement, fingerprint: Fingerprint::of(&snapshot, &build), snapshot, logs };
    let classes = targets::classes_to_run(options, &opening.snapshot);
    if !options.is_fresh
        && let Some(first) = opening.cached_first_run(&classes)?
    {
        return Ok(first);
    }
    if !classes.is_empty() {
        // Try only the targets' classes first. Fall back to all tests if the targets do not fail that way: one may fail
        // only after another class's tests, or run only under the build's own filter.
        match (Build { classes: &classes, ..build }).run(&opening.snapshot, &opening.logs) {
            Ok(watched) if targets::chosen(&options.targets, &watched.run.failed).is_ok() => {
                return opening.measure(watched, &classes);
            }
            Ok(_) | Err(Error::Harness(_)) => {}
            Err(error) => return Err(error),
        }
    }
    opening.measure(build.run(&opening.snapshot, &opening.logs)?, &[])
}

impl FirstRunBuilder<'_> {
    /// Reuses the cached run of all tests, or else that of these classes. If there is neither, reports what has changed
    /// since the last run.
    fn cached_first_run(&self, classes: &[String]) -> Result<Option<FirstRun>> {
        let mut first = self.reuse(&[])?;
        if first.is_none() && !classes.is_empty() {
            first = self.reuse(classes)?;
        }
        if first.is_none()
            && let Some(latest) = CachedRun::latest(&self.snapshot)
            && let Some(change) = self.fingerprint.change_since(&latest.record.fingerprint)
        {
            let message = format!("The last run cannot be reused, because {change} has changed");
            self.build.monitor.emit(Event::Stage(&message));
        }
        Ok(first)
    }

    fn write_access(&self) -> WriteAccess {
        self.confinement.as_ref().map(|confinement| confinement.access.clone()).unwrap_or_default()
    }

    /// Reuses the cached run of these test classes, or of all tests if `classes` is empty. The run must be of exactly
    /// this project and setup.
    fn reuse(&self, classes: &[String]) -> Result<Option<FirstRun>> {
        let Build { folder, options, monitor, .. } = self.build;
        let Some(cached) = CachedRun::load(&self.fingerprint.entry_name(classes), &self.snapshot) else {
            return Ok(None);
        };
        let record = cached.record.clone();
        // A run in which all tests passed is not reused: a user who runs Fixpick again expects a test to fail.
        let is_red = !record.failing().is_empty();
        let has_targets = targets::chosen(&options.targets, &record.failing()).is_ok();
        if record.has_all_tests {
            targets::check_exist(&options.targets, &record.run)?;
        }
        if !is_red
            || !has_targets
            || record.test_time_limit.is_some_and(|test_time_limit| test_time_limit != options.test_limit())
        {
            return Ok(None);
        }
        let Ok(warm) = cached.into_warm_pool(self.write_access(), monitor) else { return Ok(None) };
        if record.may_be_out_of_date()
            && !warm.as_ref().is_some_and(|warm| warm.fails_as_before(&record.failing(), monitor))
        {
            return Ok(None);
        }
        let git = GitRepository::around(folder).filter(|_| record.needs_git);
        let snapshot = if git.is_some() { self.build.snapshot(git.as_ref())? } else { self.snapshot.clone() };

        monitor.emit(Event::ReusingRun { age: record.age() });
        record.warnings.iter().for_each(|warning| monitor.warn(Warning::OfCachedRun(warning.clone())));
        files::write(&self.logs.join(BUILD_LOG), record.run.output.as_bytes())?;
        Ok(Some(self.first_run_of(record, snapshot, warm.map(Arc::new))))
    }

    /// Reads the coverage of a new run, finds its flaky tests, and stores the run in the cache.
    fn measure(&self, watched: WatchedRun, classes: &[String]) -> Result<FirstRun> {
        let Build { tool, options, monitor, .. } = self.build;
        let WatchedRun { command, run, suite, agent_jars, main_sources, built, snapshot, needs_git, .. } = watched;
        let not_run = if classes.is_empty() { integration_tests::not_run(&snapshot, &run) } else { Vec::new() };
        if !not_run.is_empty() {
            let command = tool.all_tests_command();
            monitor.warn(Warning::IntegrationTestsNotRun { classes: not_run.clone(), command });
        }
        let endless: Vec<_> =
            suite.tests.iter().filter(|test| test.is_endless()).map(|test| test.name.clone()).collect();
        let mut record = BuildRecord {
            // A build that needs git ran on a second snapshot, so fingerprint that one.
            fingerprint: if needs_git { Fingerprint::of(&snapshot, &self.build) } else { self.fingerprint.clone() },
            made: SystemTime::now(),
            maven_repository: TestCommands::new(command.clone()).maven_repository(&built, &*snapshot),
            arguments: command.arguments,
            run,
            not_run,
            needs_git,
            has_coverage: agent_jars.is_some(),
            has_all_tests: classes.is_empty(),
            test_time_limit: (!endless.is_empty()).then(|| options.test_limit()),
            flaky: BTreeSet::new(),
            warnings: Vec::new(),
        };
        if !endless.is_empty() {
            monitor.warn(Warning::TestsStopped(endless));
        }

        let (start, copy_name, mut warm, mut measurements) = (Instant::now(), built.unique_name(), None, None);
        if let Some(agent_jars) = agent_jars {
            monitor.emit(Event::Stage("Reading each test's coverage"));
            let mut coverage = LineCoverage::measure(&suite, &main_sources, &built, &agent_jars, monitor)?;
            forget_rewritten_sources(&mut coverage, &built, &snapshot, monitor);
            measurements = Measurements::of(&suite, &coverage, &built, &snapshot);
            warm = Some(Arc::new(WarmPool::new(
                (suite, coverage),
                (built, None),
                agent_jars,
                self.write_access(),
                monitor,
            )));
        }
        let mut first =
            FirstRun { coverage_time: start.elapsed(), ..self.first_run_of(record.clone(), snapshot, warm) };

        let may_be_flaky = |warm: &Arc<WarmPool>| {
            !record.run.failed.is_empty()
                && (record.run.failures.iter().any(is_time_out) || warm.passes_a_failed_test(monitor))
        };
        if first.warm.as_ref().is_some_and(may_be_flaky) {
            record.flaky = passing_in_second_run(&record.run.failed, &first.harness, monitor)?;
            (first.flaky, first.default_targets) = (record.flaky.clone(), record.failing());
        }
        record.warnings = monitor.warnings().iter().map(ToString::to_string).collect();
        // Do not cache a run that lacked the agent, so that a later run tries to fetch it again.
        let has_agent = !monitor.warnings().iter().any(|warning| matches!(warning, Warning::NoAgent(_)));
        if !monitor.is_cancelled() && has_agent {
            CachedRun::save(&record.fingerprint.entry_name(classes), &record, &measurements, &copy_name);
        }
        Ok(first)
    }

    fn first_run_of(&self, record: BuildRecord, snapshot: Arc<Snapshot>, warm: Option<Arc<WarmPool>>) -> FirstRun {
        let default_targets = record.failing();
        let BuildRecord { made, arguments, run, flaky, not_run, maven_repository, test_time_limit, .. } = record;
        let mut command = self.build.tool.test(&Command::of([]), None);
        command.arguments = arguments;
        let (commands, patched_log) = (TestCommands::new(command), Some(self.logs.join("patched-builds.log")));
        let mut harness =
            Harness::new(snapshot, commands, self.build.options.timeout, patched_log, self.confinement.clone());
        (harness.maven_repository, harness.test_time_limit) = (maven_repository, test_time_limit);
        FirstRun {
            harness,
            time: Some(run.time),
            run,
            default_targets,
            flaky,
            not_run,
            warm,
            coverage_time: Duration::ZERO,
            logs: Some(self.logs.clone()),
            made: Some(made),
        }
    }
}

/// Drops the coverage of sources whose lines the build moved, as a formatter does. Coverage refers to the compiled
/// lines, which then do not match the user's.
fn forget_rewritten_sources(coverage: &mut LineCoverage, built: &WorkingCopy, snapshot: &Snapshot, monitor: &Monitor) {
    let line_count = |bytes: Vec<u8>| bytes.trim_ascii_end().split(|&byte| byte == b'\n').count();
    let has_moved_lines = |path: &String| {
        std::fs::read(built.folder().join(path)).ok().map(line_count) != snapshot.read(path).map(line_count)
    };
    let covered = built.written_files().filter(|path| coverage.files.contains_key(path));
    let rewritten: Vec<_> = covered.filter(has_moved_lines).collect();
    coverage.files.retain(|path, _| !rewritten.contains(path));
    if !rewritten.is_empty() {
        monitor.warn(Warning::SourcesRewritten(rewritten));
    }
}

fn is_time_out(failure: &Failure) -> bool {
    ["TimeoutException", "TimedOutException"].iter().any(|name| failure.error.ends_with(name))
}

/// Reruns the tests without coverage, and returns those of `failed` that then pass. Such a test is flaky, is slowed
/// down by JaCoCo, or counts the members that JaCoCo adds. No patch can fix that.
fn passing_in_second_run(
    failed: &BTreeSet<TestName>,
    harness: &Harness,
    monitor: &Monitor,
) -> Result<BTreeSet<TestName>> {
    monitor.emit(Event::Stage("Running the tests again, without coverage"));
    let limit = harness.timeout.filter(|_| harness.test_time_limit.is_none()).unwrap_or(LONGEST_BUILD);
    let flaky = failed & &harness.run_unpatched(false, limit.into(), monitor)?.passed.unwrap_or_default();
    if !flaky.is_empty() {
        monitor.warn(Warning::Flaky(flaky.iter().cloned().collect()));
    }
    Ok(flaky)
}
