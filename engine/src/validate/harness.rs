//! Runs a project's commands on a change, each time in a working copy that no other thread is using.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use fixpick_core::change::Change;
use fixpick_core::text::file_name;

use super::confined_run::ConfinedRun;
use super::judge::{PatchedRun, judge};
use super::unpatched::LONGEST_RUN;
use super::{Unpatched, Validation};
use crate::confinement::{Confinement, MavenRepository};
use crate::process::{Ending, TimeLimit};
use crate::runner::{TestCommands, TestRun};
use crate::workspace::{Snapshot, WorkingCopy};
use crate::{Error, Monitor, Result, Verdict, files, process};

/// The commands, confinement and working copies that all of a project's validators share.
pub(crate) struct Harness {
    pub commands: TestCommands,
    /// The user's timeout for each command.
    pub timeout: Option<Duration>,
    /// The Maven or Gradle build that Fixpick found. `None` if the user gave the commands.
    pub(super) build: Option<DiscoveredBuild>,
    /// `None` if the user lets patched code write everywhere.
    confinement: Option<Arc<Confinement>>,
    /// `None` unless the commands run Maven.
    pub maven_repository: Option<MavenRepository>,
    /// How long a test may run before the agent stops it. It is set if some test never ends without a patch.
    pub test_time_limit: Option<Duration>,
    /// The confined run without a patch. The first thread that needs it makes it, holding `making_confined_run`.
    pub(super) confined_run: OnceLock<ConfinedRun>,
    making_confined_run: Mutex<()>,
    /// The working copies that no thread is using. This field comes before `snapshot`, so that it is dropped first.
    idle: Mutex<Vec<WorkingCopy>>,
    pub snapshot: Arc<Snapshot>,
}

/// A Maven or Gradle build that Fixpick runs itself.
pub(super) struct DiscoveredBuild {
    /// The file that receives the build's output for each patch.
    pub log: PathBuf,
    /// The total time that the build has spent on patches. The lock is held during each build, so that builds run one
    /// at a time: tests may need a port or a file for themselves.
    pub time_spent: Mutex<Duration>,
}

impl Harness {
    /// `build_log` is `Some` for a Maven or Gradle build that Fixpick found. That file receives the build's output for
    /// each patch.
    pub fn new(
        snapshot: Arc<Snapshot>,
        commands: TestCommands,
        timeout: Option<Duration>,
        build_log: Option<PathBuf>,
        confinement: Option<Arc<Confinement>>,
    ) -> Self {
        let build = build_log.map(|log| DiscoveredBuild { log, time_spent: Mutex::default() });
        let (maven_repository, test_time_limit, confined_run, making_confined_run, idle) = Default::default();
        Self {
            commands,
            timeout,
            build,
            confinement,
            maven_repository,
            test_time_limit,
            confined_run,
            making_confined_run,
            idle,
            snapshot,
        }
    }

    pub(super) fn is_confined(&self) -> bool {
        self.confinement.is_some()
    }

    /// The commands as they run on patched code in this copy.
    fn confined_commands(&self, copy: &WorkingCopy) -> Result<TestCommands> {
        let Some(confinement) = &self.confinement else { return Ok(self.commands.clone()) };
        let mut commands = self.commands.clone();
        for command in commands.each_mut() {
            *command = command.confined_by(confinement, copy, self.maven_repository.as_ref())?;
        }
        // Go on after failures. Otherwise a test that the confinement breaks would hide the tests of later modules.
        if self.confined_run.get().is_some_and(|run| run.is_hindered) {
            commands.all.keep_going();
        }
        Ok(commands)
    }

    /// The commands as they run on the user's own code.
    pub fn unconfined_commands(&self) -> TestCommands {
        let mut commands = self.commands.clone();
        commands.each_mut().for_each(|command| *command = command.without_gradle_daemon());
        commands
    }

    /// The confined run without a patch. The first call makes it, and compares it with `first`.
    pub(super) fn confined_run_beside(&self, first: &Unpatched, monitor: &Monitor) -> Result<&ConfinedRun> {
        let _making = self.making_confined_run.lock().expect("no holder panics");
        if let Some(run) = self.confined_run.get() {
            return Ok(run);
        }
        let run = ConfinedRun::new(self, first, monitor)?;
        Ok(self.confined_run.get_or_init(|| run))
    }

    /// Runs all tests without a patch. If the compile command fails, the result is that command's.
    pub fn run_unpatched(&self, is_confined: bool, limit: TimeLimit, monitor: &Monitor) -> Result<TestRun> {
        self.run_with(&Change::default(), is_confined, limit, monitor)
    }

    /// Like [`Self::run_unpatched`], but with a change applied. The result is not judged.
    pub fn run_with(&self, change: &Change, is_confined: bool, limit: TimeLimit, monitor: &Monitor) -> Result<TestRun> {
        let log = self.build.as_ref().map(|build| build.log.as_path());
        let run = self.in_copy(change, |copy| {
            let commands = if is_confined { self.confined_commands(copy)? } else { self.unconfined_commands() };
            let compiled = commands.compile.map(|compile| process::run(&compile, copy, limit, log, monitor));
            Ok(match compiled.filter(|compiled| compiled.ending != Ending::Exited(0)) {
                Some(failed) => TestRun::from_output(failed),
                None => TestRun::of(&commands.all, copy, limit, log, monitor),
            })
        })?;
        if monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(run) }
    }

    /// The total time that a discovered build has spent on patches.
    pub fn build_time(&self) -> Duration {
        self.build.as_ref().map_or(Duration::ZERO, |build| *build.time_spent.lock().expect("no holder panics"))
    }

    /// Calls `work` with a working copy to which the change has been applied.
    pub fn in_copy<T>(&self, change: &Change, work: impl FnOnce(&WorkingCopy) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut copy = idle.map_or_else(|| WorkingCopy::new(&self.snapshot), Ok)?;
        copy.prepare(change)?;
        self.test_time_limit.iter().try_for_each(|&test_time_limit| copy.set_test_time_limit(test_time_limit))?;
        let result = work(&copy);
        self.idle.lock().expect("no holder panics").push(copy);
        result
    }

    /// Runs the commands once on a change, and returns the verdict. It stops at the first command that does not pass.
    /// The commands' output is appended to `log`.
    pub(super) fn test(
        &self,
        unpatched: &Unpatched,
        change: &Change,
        log: Option<&Path>,
        monitor: &Monitor,
    ) -> Result<Validation> {
        let validation = self.in_copy(change, |copy| {
            let (commands, mut limit) = (self.confined_commands(copy)?, unpatched.time_limit(self.timeout));
            let objection = |run| Some(judge(unpatched, change, run)).filter(|found| found.verdict != Verdict::Passes);
            let compiled = commands.compile.as_ref().map(|compile| process::run(compile, copy, limit, log, monitor));
            if let Some(objection) = compiled.as_ref().and_then(|run| objection(PatchedRun::Compile(run))) {
                return Ok(objection);
            }
            let targets = commands.failing.as_ref().map(|failing| TestRun::of(failing, copy, limit, log, monitor));
            if let Some(objection) = targets.as_ref().and_then(|run| objection(PatchedRun::Targets(run, limit))) {
                return Ok(objection);
            }
            let mut all = TestRun::of(&commands.all, copy, limit, log, monitor);
            if self.timeout.is_none() && unpatched.timed_out_in_new_tests(&all) {
                limit.silence = limit.silence.max(LONGEST_RUN);
                all = TestRun::of(&commands.all, copy, limit, log, monitor);
            }
            Ok(judge(unpatched, change, PatchedRun::AllTests(&all, limit)))
        })?;
        if monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(validation) }
    }

    /// Whether the user's commands could use an existing class of this source file instead of compiling it. This
    /// searches the user's own folder, since a script may `cd` there and build in it.
    pub(super) fn may_find_old_class(&self, source: &str) -> bool {
        if self.build.is_some() {
            return false;
        }
        let project = &self.snapshot.project;
        if self.commands.arguments().any(|argument| argument.contains(&files::name(project))) {
            return true;
        }
        let class = file_name(source).replace(".java", ".class");
        let entries = walkdir::WalkDir::new(project).into_iter().filter_entry(|entry| entry.file_name() != ".git");
        entries.flatten().any(|entry| {
            let name = entry.file_name().to_string_lossy();
            name == class || (name.ends_with(".jar") && jar_lists(entry.path(), &class))
        })
    }
}

/// Whether the jar seems to contain this class. Entry names are not compressed, so a byte search is enough.
fn jar_lists(jar: &Path, class: &str) -> bool {
    std::fs::read(jar).is_ok_and(|bytes| memchr::memmem::find(&bytes, class.as_bytes()).is_some())
}
