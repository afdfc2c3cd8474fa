//! Runs a project's commands on a change, each time in a copy that nothing else is using.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fixpick_core::change::Change;
use fixpick_core::text::file_name;

use super::judge::{PatchedRun, judge};
use super::unpatched::LONGEST_RUN;
use super::{Unpatched, Validation};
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
    ) -> Self {
        let build = build_log.map(|log| DiscoveredBuild { log, time_spent: Mutex::default() });
        Self { commands, timeout, build, idle: Mutex::default(), snapshot }
    }

    /// How long a discovered build has run with patches.
    pub fn build_time(&self) -> Duration {
        self.build.as_ref().map_or(Duration::ZERO, |build| *build.time_spent.lock().expect("no holder panics"))
    }

    /// Lends `work` a copy of the snapshot that holds the change.
    pub fn in_copy<T>(&self, change: &Change, work: impl FnOnce(&WorkingCopy) -> T) -> Result<T> {
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut copy = idle.map_or_else(|| WorkingCopy::new(&self.snapshot), Ok)?;
        copy.prepare(change)?;
        let result = work(&copy);
        self.idle.lock().expect("no holder panics").push(copy);
        Ok(result)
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
            let mut limit = unpatched.time_limit(self.timeout);
            let objection = |run| Some(judge(unpatched, change, run)).filter(|found| found.verdict != Verdict::Passes);
            let compiled =
                self.commands.compile.as_ref().map(|compile| process::run(compile, copy, limit, log, monitor));
            if let Some(objection) = compiled.as_ref().and_then(|run| objection(PatchedRun::Compile(run))) {
                return objection;
            }
            let targets = self.commands.failing.as_ref().map(|failing| TestRun::of(failing, copy, limit, log, monitor));
            if let Some(objection) = targets.as_ref().and_then(|run| objection(PatchedRun::Targets(run, limit))) {
                return objection;
            }
            let mut all = TestRun::of(&self.commands.all, copy, limit, log, monitor);
            if self.timeout.is_none() && unpatched.is_outrun_by(&all) {
                limit.silence = limit.silence.max(LONGEST_RUN);
                all = TestRun::of(&self.commands.all, copy, limit, log, monitor);
            }
            judge(unpatched, change, PatchedRun::AllTests(&all, limit))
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
