//! One run of a Maven or Gradle build, with Fixpick's agent watching the tests.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fixpick_core::change::{Change, Tree};

use super::ProjectOptions;
use super::diagnosis::{self, Problem};
use super::first_run::snapshot_of;
use super::followed::has_followed;
use crate::build::{self, BuildTool};
use crate::jvm::{AgentJars, jdk_program};
use crate::process::{self, Ending};
use crate::runner::TestRun;
use crate::suite::{MainSources, Suite};
use crate::workspace::{GitRepository, LeftOut, Snapshot, WorkingCopy};
use crate::{Command, Error, Event, Monitor, Result, TestName, Warning, files};

pub(super) const LONGEST_BUILD: Duration = Duration::from_secs(3_600);
/// The file in the log folder that receives the build's output without a patch.
pub(super) const BUILD_LOG: &str = "build.log";

/// A project's build, and how it is to be run.
#[derive(Clone, Copy)]
pub(super) struct Build<'a> {
    /// The user's project folder.
    pub folder: &'a Path,
    pub tool: &'static dyn BuildTool,
    pub options: &'a ProjectOptions,
    /// The only test classes to run. Empty for all.
    pub classes: &'a [String],
    pub has_coverage: bool,
    pub monitor: &'a Monitor,
}

/// The results of one build run, and the working copy that it ran in.
pub(super) struct WatchedRun {
    /// The command for running the tests again.
    pub command: Command,
    pub run: TestRun,
    pub suite: Suite,
    /// The agent's jars. `None` if the agent was unavailable, or did not see every test.
    pub agent_jars: Option<AgentJars>,
    pub main_sources: MainSources,
    pub built: WorkingCopy,
    pub snapshot: Arc<Snapshot>,
    /// Whether the build works only with a copy of the git repository.
    pub needs_git: bool,
    /// The classes on which the test runner crashed. The build counts them as errors, but none of their tests failed.
    crashed_classes: Vec<String>,
}

impl<'a> Build<'a> {
    /// Finds the project's build, set up to run all tests with coverage. Fails without a build file or a JDK.
    pub fn find(folder: &'a Path, options: &'a ProjectOptions, monitor: &'a Monitor) -> Result<Self> {
        let tool = build::tool_of(folder)?;
        jdk_program("javac")?;
        Ok(Self { folder, tool, options, classes: &[], has_coverage: true, monitor })
    }

    pub fn snapshot(&self, git: Option<&GitRepository>) -> Result<Arc<Snapshot>> {
        let left_out = LeftOut::for_arguments([self.tool.program().to_string()].iter());
        let mut snapshot = snapshot_of(self.folder, &left_out, self.options, self.monitor)?;
        git.map(|git| snapshot.add_git(git)).transpose()?;
        Ok(Arc::new(snapshot))
    }

    /// Runs the build, and retries with adjustments if Fixpick's own setup broke it. The error says what the user has
    /// to fix.
    pub fn run(&self, snapshot: &Arc<Snapshot>, logs: &Path) -> Result<WatchedRun> {
        let (Self { folder, tool, options, monitor, .. }, log) = (*self, &logs.join(BUILD_LOG));
        let mut limit = options.timeout.unwrap_or(LONGEST_BUILD);
        let mut watched = self.run_once(snapshot.clone(), limit, log)?;
        // Some builds ask git for their version.
        let git = GitRepository::around(folder).filter(|_| diagnosis::misses_git(&watched.run));
        if git.is_some() {
            watched = self.run_once(self.snapshot(git.as_ref())?, limit, log)?;
        }
        // `--timeout` limits both one test and the whole build, so the build times out before the agent can stop an
        // endless test. Run again with the limit on each test only.
        if watched.run.ending == Ending::TimedOut && limit < LONGEST_BUILD && watched.suite.hanging_trace.is_some() {
            monitor.emit(Event::Stage(
                "A test was still running at the timeout. Running again, with the timeout applied to each test",
            ));
            limit = LONGEST_BUILD;
            watched = self.run_once(watched.snapshot.clone(), limit, log)?;
        }
        if !monitor.is_cancelled()
            && let Some(mended) = tool.adjusted_after(&watched.run.output)
        {
            watched = Self { tool: mended, ..*self }.run_once(watched.snapshot.clone(), limit, log)?;
        }
        self.check(&watched, log)?;
        Ok(WatchedRun { needs_git: git.is_some(), ..watched })
    }

    /// Fails unless the tests ran to completion.
    fn check(&self, watched: &WatchedRun, log: &Path) -> Result<()> {
        let WatchedRun { run, suite, main_sources, built, crashed_classes, .. } = watched;
        if run.ending == Ending::Cancelled {
            return Err(Error::Cancelled);
        }
        if !crashed_classes.is_empty() {
            self.monitor.warn(Warning::RunnerCrashed(crashed_classes.clone()));
        }
        if let Some(Problem { message, compile_error }) =
            diagnosis::problem(run, suite, main_sources, self.options.test_limit())
        {
            let relative = |text: String| text.replace(&format!("{}/", files::name(built.folder())), "");
            let around = if suite.tests.is_empty() { build::build_around(self.folder) } else { None };
            let advice = around.as_ref().map_or(String::new(), |root| {
                format!("this may be one module of {root}: if so, run Fixpick there. Built on its own, ")
            });
            let (tool, log) = (self.tool.name(), files::name(log));
            let message = format!("{advice}{}\n{tool}'s whole output is in {log}", relative(message));
            return Err(match compile_error {
                Some(complaint) => Error::DoesNotCompile { message, complaint: relative(complaint) },
                None => Error::Harness(message),
            });
        }
        if let Some(test) = suite.unfinished.first() {
            self.monitor.warn(Warning::JvmEnded(test.clone()));
        }
        Ok(())
    }

    fn command(&self, program: &Command, agent_jars: Option<&AgentJars>) -> Command {
        let mut command = self.tool.test(program, agent_jars);
        if !self.classes.is_empty() {
            command.arguments.extend(self.tool.only_classes(self.classes));
        }
        command.arguments.extend(self.options.build_arguments.iter().cloned());
        command
    }

    fn run_once(&self, snapshot: Arc<Snapshot>, limit: Duration, log: &Path) -> Result<WatchedRun> {
        let Self { tool, options, monitor, .. } = *self;
        let (mut built, main_sources) = (WorkingCopy::new(&snapshot)?, MainSources::of(&snapshot));
        built.prepare(&Change::default())?;
        let program = build::program_for(tool, &built, monitor)?;
        let mut agent_jars = match build::agent_jars_for(tool, &program.without_gradle_daemon(), &built, monitor) {
            Err(Error::Harness(problem)) => {
                monitor.warn(Warning::NoAgent(problem));
                None
            }
            other => Some(other?),
        };
        if self.has_coverage {
            files::write(&built.notes_folder().join("includes"), main_sources.jacoco_includes().as_bytes())?;
        }
        built.set_test_time_limit(options.test_limit())?;

        let tests = if self.classes.is_empty() { "the tests" } else { "the targets' test classes" };
        monitor.emit(Event::Stage(&format!("Running {tests} with {}, in a copy of the project", tool.name())));
        let watched = self.command(&program, agent_jars.as_ref()).without_gradle_daemon();
        let finished = process::run(&watched, &built, limit.into(), Some(log), monitor);
        let suite = Suite::read(&built.notes_folder());
        let mut run = TestRun::from_reports(finished, &built);
        let crashed_classes = run.failed.iter().filter_map(TestName::crashed_class).map(String::from).collect();
        let noted = suite.tests.iter().map(|test| &test.name);
        if has_followed(noted, run.passed.iter().flatten().chain(&run.failed), snapshot.paths(), &main_sources.paths())
        {
            run = run.with_results_of(&suite);
        } else if agent_jars.take().is_some() && run.passed.as_ref().is_some_and(|passed| !passed.is_empty()) {
            monitor.warn(Warning::TestsNotFollowed);
        }
        let command = self.command(&program, agent_jars.as_ref());
        Ok(WatchedRun {
            command,
            run,
            suite,
            agent_jars,
            main_sources,
            built,
            snapshot,
            needs_git: false,
            crashed_classes,
        })
    }
}
