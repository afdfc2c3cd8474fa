//! A Maven or Gradle project whose tests have run once, with each test's coverage.

mod coverage;
mod diagnosis;
mod first_run;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fixpick_core::change::Tree;
use fixpick_core::failure::Failure;
use fixpick_core::java::SourceFile;
use fixpick_core::text::decode;

use first_run::FirstRun;

use crate::generate::Schemas;
use crate::runner::TestRun;
use crate::suite::{Kinship, LineCoverage, MainSources, Status};
use crate::test_name::listed;
use crate::validate::{Baseline, Screen, WarmPool, chosen_targets};
use crate::workspace::{Built, Snapshot, Workspace};
use crate::{Error, Event, Monitor, Result, TestName, Tests, Validator, cache, suite};

/// How a build is run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Discovery {
    /// For each run of the build.
    pub timeout: Option<Duration>,
    /// Without a patch, a test that takes longer is taken to hang.
    pub longest_test: Duration,
    /// Otherwise the real build tests every patch.
    pub uses_warm_jvm: bool,
}

impl Default for Discovery {
    fn default() -> Self {
        Self { timeout: None, longest_test: Duration::from_secs(300), uses_warm_jvm: true }
    }
}

/// What one run of a project's own build showed.
#[non_exhaustive]
pub struct Project {
    /// Holds build.log, the output of that run.
    pub logs: PathBuf,
    pub build_time: Duration,
    /// For turning JaCoCo's data into lines.
    pub coverage_time: Duration,
    /// The tests that failed under coverage, and then passed in a run without it.
    pub flaky: BTreeSet<TestName>,
    tests: Tests,
    run: TestRun,
    /// `None` if the agent could not follow the tests.
    warm: Option<Arc<WarmPool>>,
    uses_warm_jvm: bool,
    main_sources: MainSources,
    snapshot: Arc<Snapshot>,
}

impl Project {
    /// Finds the build, and runs its tests in a private copy. It fails unless they run to their end.
    pub fn test(folder: &Path, discovery: &Discovery, monitor: &Monitor) -> Result<Self> {
        let start = Instant::now();
        let tool = crate::build::tool_of(folder)?;
        crate::jvm::jdk_program("javac")?;
        let logs = cache::new_log_folder()?;
        let FirstRun { snapshot, built, main_sources, command, run, noted, .. } =
            FirstRun::of(folder, tool, discovery, &logs.join("build.log"), monitor)?;
        let (build_time, start) = (start.elapsed(), Instant::now());
        let mut warm = None;
        if let Some((suite, toolkit)) = noted {
            monitor.tell(Event::Stage("Reading each test's coverage"));
            let coverage = LineCoverage::measure(&suite, &main_sources, &built, &toolkit, monitor)?;
            warm = Some(Arc::new(WarmPool::new(suite, coverage, toolkit, built, monitor)?));
        }
        let mut project = Self {
            logs,
            build_time,
            coverage_time: start.elapsed(),
            flaky: BTreeSet::new(),
            tests: Tests { timeout: discovery.timeout, ..Tests::new(command) },
            run,
            warm,
            uses_warm_jvm: discovery.uses_warm_jvm,
            main_sources,
            snapshot,
        };
        let start = Instant::now();
        project.find_flaky(monitor)?;
        project.build_time += start.elapsed();
        Ok(project)
    }

    /// A test may fail by chance, be slowed by JaCoCo, or count the members that it adds. No patch can mend that.
    fn find_flaky(&mut self, monitor: &Monitor) -> Result<()> {
        let is_time_out = |failure: &Failure| {
            ["TimeoutException", "TimedOutException"].iter().any(|name| failure.error.ends_with(name))
        };
        let is_doubtful =
            |warm: &Arc<WarmPool>| self.run.failures.iter().any(is_time_out) || warm.passes_a_failed_test(monitor);
        if !self.warm.as_ref().is_some_and(is_doubtful) {
            return Ok(());
        }
        monitor.tell(Event::Stage("Running the tests again, without coverage"));
        let mut workspace = Workspace::new(&self.snapshot)?;
        workspace.prepare(&Default::default())?;
        let limit = self.tests.timeout.unwrap_or(first_run::LONGEST_BUILD);
        let again = TestRun::of(&self.tests.all, &workspace, limit.into(), Some(&self.logs.join("build.log")), monitor);
        self.flaky = &self.run.failed & &again.passed.unwrap_or_default();
        if !self.flaky.is_empty() {
            monitor.warn(&format!(
                "flaky, or disturbed by coverage: {} failed and then passed without a patch, and is left out.",
                listed(&Vec::from_iter(self.flaky.iter().cloned()))
            ));
        }
        if monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Every test that fails without a patch.
    pub fn failing(&self) -> BTreeSet<TestName> {
        &self.run.failed - &self.flaky
    }

    /// The failing tests that the user means, or else all of them. It fails if there is none.
    pub fn targets(&self, typed: &[String]) -> Result<BTreeSet<TestName>> {
        let failing = self.failing();
        if failing.is_empty() {
            return Err(Error::Input(format!(
                "the tests pass without any patch ({} ran), so there is nothing to repair. Add a test that shows the bug.",
                self.run.count.unwrap_or(0)
            )));
        }
        if typed.is_empty() { Ok(failing) } else { chosen_targets(typed, &failing) }
    }

    /// Splits failing tests into those that are likely to share a cause. The most promising group comes first.
    pub fn by_cause(&self, failing: &BTreeSet<TestName>) -> Vec<BTreeSet<TestName>> {
        self.grouped(failing, Kinship::Loose)
    }

    /// Splits a group further, into tests that run much the same lines.
    pub fn by_close_likeness(&self, group: &BTreeSet<TestName>) -> Vec<BTreeSet<TestName>> {
        self.grouped(group, Kinship::Close)
    }

    fn grouped(&self, failing: &BTreeSet<TestName>, kinship: Kinship) -> Vec<BTreeSet<TestName>> {
        let Some(warm) = &self.warm else { return vec![failing.clone()] };
        let groups = suite::by_cause(&warm.suite, &warm.coverage, &warm.suite.failing_among(failing), kinship);
        groups.into_iter().map(|group| warm.suite.names(group)).collect()
    }

    /// Whether one of these tests runs a line of the main sources, as far as is known.
    pub fn runs_main_code(&self, targets: &BTreeSet<TestName>) -> bool {
        self.warm.as_ref().is_none_or(|warm| !coverage::lines_run_by(warm, targets).is_empty())
    }

    pub fn failures(&self, targets: &BTreeSet<TestName>) -> Vec<Failure> {
        match &self.warm {
            Some(warm) => {
                warm.suite.failing_among(targets).into_iter().map(|test| warm.suite.tests[test].failure()).collect()
            }
            None => self.run.failures_of(targets),
        }
    }

    /// The main sources as they were at the start, named relative to the project.
    pub fn sources(&self) -> Vec<SourceFile> {
        self.main_sources.paths().into_iter().filter_map(|path| self.source(path)).collect()
    }

    fn source(&self, path: &str) -> Option<SourceFile> {
        Some(SourceFile { name: path.into(), text: decode(&self.read(path)?).into() })
    }

    /// A file as it was at the start.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.snapshot.read(path)
    }

    /// Fixpick's schemas, with the main sources, the failing tests' and the types that the build compiles against.
    pub fn schemas(&self, top: usize) -> Schemas {
        let mut schemas = Schemas::new(top);
        schemas.sources = [self.sources(), self.sources_of_tests(&self.failing())].concat();
        schemas.class_path = self.warm.as_ref().and_then(|warm| warm.class_path()).map(Arc::new);
        schemas
    }

    pub(crate) fn built(&self) -> Option<Built> {
        self.warm.as_ref().map(|warm| warm.built())
    }

    /// Judges patches by these targets. The other failing tests may stay red.
    pub fn validator(&self, targets: &BTreeSet<TestName>, monitor: &Monitor) -> Result<Validator> {
        let baseline = Baseline::of_build(&self.run, targets.clone(), self.failures(targets));
        baseline.check_needs_nothing_outside(&self.snapshot.project)?;
        let mut screen = None;
        if let (true, Some(warm)) = (self.uses_warm_jvm, &self.warm) {
            monitor.tell(Event::Stage("Warming a JVM up"));
            screen = Screen::for_targets(warm, warm.suite.failing_among(targets), monitor);
        }
        let tests = Tests { targets: targets.iter().map(TestName::to_string).collect(), ..self.tests.clone() };
        Ok(Validator::of_build(self.snapshot.clone(), tests, baseline, screen, self.logs.join("patched-builds.log")))
    }

    /// How many tests passed.
    pub fn green_count(&self) -> usize {
        match &self.warm {
            Some(warm) => warm.suite.with_status(Status::Passed).count(),
            None => self.run.passed.as_ref().map_or(0, BTreeSet::len),
        }
    }
}
