//! Reruns a project's tests after the user has edited it, using the latest cached run to save time.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fixpick_core::change::Change;

use super::cached_run::{BuildRecord, CachedRun};
use super::fingerprint::Fingerprint;
use super::watched_run::Build;
use super::{Project, ProjectOptions};
use crate::cache;
use crate::confinement::WriteAccess;
use crate::runner::TestRun;
use crate::validate::AfterEdit;
use crate::workspace::Snapshot;
use crate::{Error, Event, Monitor, Result, TestName, Warning};

/// After an edit, a test counts as hanging once it exceeds both this time and the time of the whole earlier build.
const SHORTEST_TEST_LIMIT: Duration = Duration::from_secs(30);

/// The result of rerunning the tests on the user's edited files.
pub(crate) enum Rerun {
    Finished(Box<NewResults>),
    /// The edit does not compile. Holds the first error from the warm JVM's compiler.
    DoesNotCompile(String),
}

pub(crate) struct NewResults {
    pub run: TestRun,
    pub snapshot: Arc<Snapshot>,
    /// The tests that failed under coverage, and then passed without it.
    pub flaky: BTreeSet<TestName>,
    /// `None` if the cache has no run of this project.
    pub earlier: Option<EarlierResults>,
    /// Whether the results come from a warm JVM. If so, they include a failure that the user needs to fix.
    pub is_from_warm_jvm: bool,
}

/// The results of the project's latest cached run.
pub(crate) struct EarlierResults {
    pub run: TestRun,
    pub failing: BTreeSet<TestName>,
    pub age: Duration,
    /// Whether only main sources have changed since, so that the same tests should run.
    pub has_same_tests: bool,
}

impl Rerun {
    /// Runs the tests on the current files. As in a first run, this is the user's own code, so its writes are not
    /// restricted.
    pub fn of(folder: &Path, mut options: ProjectOptions, monitor: &Monitor) -> Result<Self> {
        crate::secrets::hide_keys_around(folder);
        if let Some(commands) = &mut options.commands {
            commands.failing = None;
            return Self::first(folder, options, monitor);
        }
        let build = Build::find(folder, &options, monitor)?;
        let snapshot = build.snapshot(None)?;
        let Some(cached) = CachedRun::latest(&snapshot) else {
            return Self::first(folder, options, monitor);
        };
        let (fingerprint, record) = (Fingerprint::of(&snapshot, &build), cached.record.clone());
        let edit = cached.edit_to(&snapshot, &fingerprint).filter(|_| fingerprint.set_up == record.fingerprint.set_up);
        let may_use_warm_jvm = record.has_all_tests && !options.is_fresh && !options.without_warm_jvm;
        let quick = match edit.as_ref().filter(|_| may_use_warm_jvm) {
            Some(edit) => in_warm_jvm(cached, edit, &options.targets, monitor)?,
            None => AfterEdit::NeedsRealBuild,
        };
        let is_from_warm_jvm = matches!(quick, AfterEdit::Red(_));
        let run = match quick {
            AfterEdit::Red(suite) => record.run.clone().with_results_of(&suite),
            AfterEdit::DoesNotCompile(complaint) => return Ok(Self::DoesNotCompile(complaint)),
            AfterEdit::NeedsRealBuild => by_real_build(build, &snapshot, &record, edit.is_some())?,
        };
        let (failing, age) = (record.failing(), record.age());
        let earlier = Some(EarlierResults { run: record.run, failing, age, has_same_tests: edit.is_some() });
        Ok(Self::Finished(NewResults { run, snapshot, flaky: BTreeSet::new(), earlier, is_from_warm_jvm }.into()))
    }

    fn first(folder: &Path, options: ProjectOptions, monitor: &Monitor) -> Result<Self> {
        let project = Project::open_with(folder, ProjectOptions { is_fresh: true, ..options }, None, monitor)?;
        let (snapshot, flaky) = (project.snapshot().clone(), project.flaky().clone());
        let results = NewResults { run: project.first.run, snapshot, flaky, earlier: None, is_from_warm_jvm: false };
        Ok(Self::Finished(results.into()))
    }
}

fn in_warm_jvm(cached: CachedRun, edit: &Change, typed: &[String], monitor: &Monitor) -> Result<AfterEdit> {
    let failing = cached.record.failing();
    let Ok(Some(pool)) = cached.into_warm_pool(WriteAccess::default(), monitor) else {
        return Ok(AfterEdit::NeedsRealBuild);
    };
    monitor.emit(Event::Stage("Running the failing tests, and those that your edit can affect"));
    let is_target = |test: &TestName| test.is_among(typed);
    match pool.after_edit(edit, &failing, &is_target, monitor) {
        _ if monitor.is_cancelled() => Err(Error::Cancelled),
        Ok(result) => Ok(result),
        Err(doubt) => {
            monitor.emit(Event::Stage(&format!("Running the full build, because {doubt}")));
            Ok(AfterEdit::NeedsRealBuild)
        }
    }
}

fn by_real_build(
    build: Build,
    snapshot: &Arc<Snapshot>,
    earlier: &BuildRecord,
    has_same_tests: bool,
) -> Result<TestRun> {
    let longest_test = (has_same_tests && earlier.has_all_tests).then(|| earlier.run.time.max(SHORTEST_TEST_LIMIT));
    let options = &ProjectOptions { longest_test, ..build.options.clone() };
    let watched = Build { options, has_coverage: false, ..build }.run(snapshot, &cache::new_log_folder()?)?;
    if !earlier.not_run.is_empty() {
        let (classes, command) = (earlier.not_run.clone(), build.tool.all_tests_command());
        build.monitor.warn(Warning::IntegrationTestsNotRun { classes, command });
    }
    Ok(watched.run)
}
