//! Runs a project's commands on a change, each time in a copy that nothing else is using.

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

/// What all of a project's validators share.
pub(crate) struct Harness {
    pub commands: TestCommands,
    /// The user's limit for each command.
    pub timeout: Option<Duration>,
    /// `None` if the user gave the commands.
    pub(super) build: Option<DiscoveredBuild>,
    /// `None` if the user lets patched code write everywhere.
    confinement: Option<Arc<Confinement>>,
    /// `None` unless the commands run Maven.
    pub maven_repository: Option<MavenRepository>,
    /// After how long the agent stops a test. It is set if some test never ends without a patch.
    pub test_time_limit: Option<Duration>,
    /// It is made when it is first needed, by the thread that holds the lock.
    pub(super) confined_run: OnceLock<ConfinedRun>,
    making_confined_run: Mutex<()>,
    /// Copies that no thread is using. They come before the snapshot, which must outlast them.
    idle: Mutex<Vec<WorkingCopy>>,
    pub snapshot: Arc<Snapshot>,
}

/// A Maven or Gradle build that Fixpick runs itself.
pub(super) struct DiscoveredBuild {
    /// Gets the build's output with each patch.
    pub log: PathBuf,
    /// How long it has run with patches. The lock is held while it runs, since tests may need a port or a file for themselves.
    pub time_spent: Mutex<Duration>,
}

impl Harness {
    /// `build_log` is given for a discovered build, and gets its output with each patch.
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
        // Otherwise a test that the confinement hinders would hide the tests of later modules.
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

    /// The same with any change, which is not judged.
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

    /// How long a discovered build has run with patches.
    pub fn build_time(&self) -> Duration {
        self.build.as_ref().map_or(Duration::ZERO, |build| *build.time_spent.lock().expect("no holder panics"))
    }

    /// Lends `work` a copy of the snapshot that holds the change.
    pub fn in_copy<T>(&self, change: &Change, work: impl FnOnce(&WorkingCopy) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut copy = idle.map_or_else(|| WorkingCopy::new(&self.snapshot), Ok)?;
        copy.prepare(change)?;
        self.test_time_limit.iter().try_for_each(|&test_time_limit| copy.set_test_time_limit(test_time_limit))?;
        let result = work(&copy);
        self.idle.lock().expect("no holder panics").push(copy);
        result
    }

    /// Runs the commands once, up to the first that the judge objects to. Their output is appended to `log`.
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

    /// Whether the user's commands could find a class of this source file without compiling it. This looks in the user's
    /// own folder, since a script that changes into it builds there.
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

/// A jar holds the names of its entries uncompressed.
fn jar_lists(jar: &Path, class: &str) -> bool {
    std::fs::read(jar).is_ok_and(|bytes| memchr::memmem::find(&bytes, class.as_bytes()).is_some())
}
