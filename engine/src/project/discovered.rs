//! The first run of a Maven or Gradle build: the whole suite, with Fixpick's agent watching.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fixpick_core::change::{Change, Tree};
use fixpick_core::failure::Failure;

use super::first_run::{FirstRun, snapshot_of};
use super::followed::has_followed;
use super::{ProjectOptions, diagnosis, integration_tests};
use crate::build::{self, BuildTool};
use crate::confinement::{Confinement, MavenRepository};
use crate::jvm::{Toolkit, jdk_program};
use crate::process::{self, Ending};
use crate::runner::TestRun;
use crate::suite::{LineCoverage, MainSources, Suite};
use crate::validate::{Harness, WarmPool};
use crate::workspace::{GitRepository, LeftOut, Snapshot, WorkingCopy};
use crate::{Command, Error, Event, Monitor, Result, TestCommands, TestName, Warning, cache, files};

const LONGEST_BUILD: Duration = Duration::from_secs(3_600);
/// In the folder of logs, it gets the build's output without a patch.
pub(super) const BUILD_LOG: &str = "build.log";

/// Finds the build, and runs its tests in a private copy. It fails unless they run to their end.
pub(super) fn first_run(
    folder: &Path,
    options: &ProjectOptions,
    confinement: Option<Arc<Confinement>>,
    monitor: &Monitor,
) -> Result<FirstRun> {
    let tool = build::tool_of(folder)?;
    jdk_program("javac")?;
    let logs = cache::new_log_folder()?;
    let log = &logs.join(BUILD_LOG);
    let WatchedRun { command, run, suite, toolkit, main_sources, built, snapshot, .. } =
        WatchedRun::checked(folder, tool, options, log, monitor)?;

    let not_run = integration_tests::not_run(&snapshot, &run);
    if !not_run.is_empty() {
        monitor.warn(Warning::IntegrationTestsNotRun { classes: not_run.clone(), command: tool.all_tests_command() });
    }

    let (commands, patched_log) = (TestCommands::new(command), Some(logs.join("patched-builds.log")));
    let maven_repository = MavenRepository::used_by(&commands, &built, &*snapshot);
    let access = confinement.as_ref().map(|confinement| confinement.access.clone()).unwrap_or_default();

    let endless: Vec<_> = suite.tests.iter().filter(|test| test.is_endless()).map(|test| test.name.clone()).collect();
    let patience = (!endless.is_empty()).then(|| options.test_limit());
    if !endless.is_empty() {
        monitor.warn(Warning::TestsStopped(endless));
    }

    let (start, mut warm) = (Instant::now(), None);
    if let Some(toolkit) = toolkit {
        monitor.tell(Event::Stage("Reading each test's coverage"));
        let mut coverage = LineCoverage::measure(&suite, &main_sources, &built, &toolkit, monitor)?;
        forget_rewritten_sources(&mut coverage, &built, &snapshot, monitor);
        warm = Some(Arc::new(WarmPool::new(suite, coverage, toolkit, built, access, monitor)?));
    }
    let coverage_time = start.elapsed();

    let mut harness = Harness::new(snapshot, commands, options.timeout, patched_log, confinement);
    (harness.maven_repository, harness.patience) = (maven_repository, patience);
    let mut flaky = BTreeSet::new();
    if warm.as_ref().is_some_and(|warm| run.failures.iter().any(is_time_out) || warm.passes_a_failed_test(monitor)) {
        flaky = passing_in_second_run(&run.failed, &harness, monitor)?;
    }
    let (time, default_targets) = (Some(run.time), &run.failed - &flaky);
    Ok(FirstRun { harness, run, time, default_targets, flaky, not_run, warm, coverage_time, logs: Some(logs) })
}

/// Coverage is of the lines that were compiled. If the build has moved those, it says nothing about the user's lines.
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

/// A test may fail by chance, be slowed by JaCoCo, or count the members that JaCoCo adds. No patch can mend that.
fn passing_in_second_run(
    failed: &BTreeSet<TestName>,
    harness: &Harness,
    monitor: &Monitor,
) -> Result<BTreeSet<TestName>> {
    monitor.tell(Event::Stage("Running the tests again, without coverage"));
    let limit = harness.timeout.filter(|_| harness.patience.is_none()).unwrap_or(LONGEST_BUILD);
    let flaky = failed & &harness.run_unpatched(false, limit.into(), monitor)?.passed.unwrap_or_default();
    if !flaky.is_empty() {
        monitor.warn(Warning::Flaky(flaky.iter().cloned().collect()));
    }
    Ok(flaky)
}

/// One run of the build with the agent.
struct WatchedRun {
    /// What runs the tests again.
    command: Command,
    run: TestRun,
    suite: Suite,
    /// `None` if the agent did not hear of every test.
    toolkit: Option<Toolkit>,
    main_sources: MainSources,
    built: WorkingCopy,
    snapshot: Arc<Snapshot>,
    /// The build counts these as errors, but no test of theirs has failed.
    crashed_classes: Vec<String>,
}

impl WatchedRun {
    /// Runs the build again where Fixpick's own set-up broke it. The error says what the user has to mend.
    fn checked(
        folder: &Path,
        tool: &dyn BuildTool,
        options: &ProjectOptions,
        log: &Path,
        monitor: &Monitor,
    ) -> Result<Self> {
        let left_out = LeftOut::for_arguments([tool.program().to_string()].iter());
        let attempt = |git: Option<&GitRepository>, tool, limit| {
            let mut snapshot = snapshot_of(folder, &left_out, options, monitor)?;
            git.map(|git| snapshot.add_git(git)).transpose()?;
            Self::new(Arc::new(snapshot), tool, options, limit, log, monitor)
        };
        let mut limit = options.timeout.unwrap_or(LONGEST_BUILD);
        let mut watched = attempt(None, tool, limit)?;
        // Some builds ask git for their version.
        let git = GitRepository::around(folder).filter(|_| diagnosis::misses_git(&watched.run));
        if git.is_some() {
            watched = attempt(git.as_ref(), tool, limit)?;
        }
        // A test that never ends uses up a time-out that is also the whole build's, before the agent can stop it.
        if watched.run.ending == Ending::TimedOut && limit < LONGEST_BUILD && watched.suite.hanging_trace.is_some() {
            monitor.tell(Event::Stage(
                "A test was still running at the time-out. From now on, the time-out is for each test",
            ));
            limit = LONGEST_BUILD;
            watched = attempt(git.as_ref(), tool, limit)?;
        }
        if !monitor.is_cancelled()
            && let Some(mended) = tool.mended_for(&watched.run.output)
        {
            watched = attempt(git.as_ref(), mended, limit)?;
        }
        let Self { run, suite, main_sources, built, crashed_classes, .. } = &watched;
        if run.ending == Ending::Cancelled {
            return Err(Error::Cancelled);
        }
        if !crashed_classes.is_empty() {
            monitor.warn(Warning::RunnerCrashed(crashed_classes.clone()));
        }
        if let Some(problem) = diagnosis::problem(run, suite, main_sources, options.test_limit()) {
            let problem = problem.replace(&format!("{}/", files::name(built.folder())), "");
            let around = if suite.tests.is_empty() { build::build_around(folder) } else { None };
            let advice = around.map_or(String::new(), |root| {
                format!("this may be one module of {root}: if so, run Fixpick there. By itself, ")
            });
            let (tool, log) = (tool.name(), files::name(log));
            return Err(Error::Harness(format!("{advice}{problem}\n{tool}'s whole output is in {log}")));
        }
        if let Some(test) = suite.unfinished.first() {
            monitor.warn(Warning::JvmEnded(test.clone()));
        }
        Ok(watched)
    }

    fn new(
        snapshot: Arc<Snapshot>,
        tool: &dyn BuildTool,
        options: &ProjectOptions,
        limit: Duration,
        log: &Path,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (mut built, main_sources) = (WorkingCopy::new(&snapshot)?, MainSources::of(&snapshot));
        built.prepare(&Change::default())?;
        let program = build::program_for(tool, &built, monitor)?;
        let mut toolkit = match build::toolkit_for(tool, &program.without_gradle_daemon(), &built, monitor) {
            Err(Error::Harness(problem)) => {
                monitor.warn(Warning::NoAgent(problem));
                None
            }
            other => Some(other?),
        };
        files::write(&built.notes_folder().join("includes"), main_sources.jacoco_includes().as_bytes())?;
        built.set_patience(options.test_limit())?;

        monitor.tell(Event::Stage(&format!("Running the tests with {}, in a copy of the project", tool.name())));
        let watched = tool.test(&program, toolkit.as_ref()).without_gradle_daemon();
        let finished = process::run(&watched, &built, limit.into(), Some(log), monitor);
        let suite = Suite::read(&built.notes_folder());
        let mut run = TestRun::from_reports(finished, &built);
        let crashed_classes = run.failed.iter().filter_map(TestName::crashed_class).map(String::from).collect();
        let noted = suite.tests.iter().map(|test| &test.name);
        if has_followed(noted, run.passed.iter().flatten().chain(&run.failed), snapshot.paths(), &main_sources.paths())
        {
            run = run.with_results_of(&suite);
        } else if toolkit.take().is_some() && run.passed.as_ref().is_some_and(|passed| !passed.is_empty()) {
            monitor.warn(Warning::TestsNotFollowed);
        }
        let command = tool.test(&program, toolkit.as_ref());
        Ok(Self { command, run, suite, toolkit, main_sources, built, snapshot, crashed_classes })
    }
}
