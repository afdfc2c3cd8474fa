//! Keeps patched code from writing anywhere but in the temporary folder, which holds its copy of the project.
//!
//! The operating system enforces that. Maven and Gradle write into the user's home as they work, so they get private
//! stand-ins for their folders there.

mod gradle_home;
mod maven_repository;
mod mirror;
mod rules;
#[cfg(target_os = "linux")]
mod seccomp;
#[cfg_attr(target_os = "linux", path = "landlock.rs")]
#[cfg_attr(not(target_os = "linux"), path = "seatbelt.rs")]
mod system;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gradle_home::GradleHome;
pub(crate) use maven_repository::MavenRepository;
use rules::WriteRules;
pub(crate) use rules::new_refusal;

use crate::error::refuse;
use crate::workspace::WorkingCopy;
use crate::{Error, Result, files};

/// The paths that confined code may always write. The JVM keeps its temporary files in `/tmp` whatever `TMPDIR` says.
/// The rest are shared memory, terminals and devices that store nothing.
const ALWAYS_WRITABLE: [&str; 11] = [
    "/tmp",
    "/dev/shm",
    "/dev/fd",
    "/dev/full",
    "/dev/null",
    "/dev/ptmx",
    "/dev/pts",
    "/dev/random",
    "/dev/tty",
    "/dev/urandom",
    "/dev/zero",
];

/// Where a process, and every process that it starts, may write. The default is everywhere.
#[derive(Debug, Clone, Default)]
pub(crate) struct WriteAccess(Option<Arc<WriteRules>>);

impl WriteAccess {
    pub fn is_limited(&self) -> bool {
        self.0.is_some()
    }

    /// Makes a command for `program`. It must be spawned through [`Self::start`], or it may run unconfined.
    pub fn command(&self, program: impl AsRef<OsStr>) -> std::process::Command {
        match &self.0 {
            Some(rules) => system::command(program.as_ref(), rules),
            None => std::process::Command::new(program),
        }
    }

    /// The environment variable that tells Fixpick's agent which folders are writable. `None` if all are.
    pub fn variable(&self) -> Option<(&'static str, String)> {
        let folders: Vec<_> = self.0.as_ref()?.writable.iter().map(|folder| files::name(folder)).collect();
        Some(("FIXPICK_WRITABLE", folders.join("\n")))
    }

    /// Calls `spawn`, which starts a command from [`Self::command`], under these limits. `marker` identifies the
    /// working copy that the command runs in.
    pub fn start<T: Send>(
        &self,
        marker: OsString,
        spawn: impl FnOnce() -> std::io::Result<T> + Send,
    ) -> std::io::Result<T> {
        match &self.0 {
            Some(rules) => system::start(rules, marker, spawn),
            None => spawn(),
        }
    }

    /// The paths that code in this copy was not allowed to write since the last call. Only Linux reports them.
    pub fn take_refused(&self, copy: &WorkingCopy) -> BTreeSet<PathBuf> {
        let take = |rules: &Arc<WriteRules>| rules.refused.lock().expect("no holder panics").remove(&copy.marker());
        self.0.as_ref().and_then(take).unwrap_or_default()
    }
}

/// The sandbox for one project's patched code: its write limits and its private Gradle home.
pub(crate) struct Confinement {
    pub access: WriteAccess,
    gradle_home: GradleHome,
}

impl Confinement {
    /// Sets up the confinement. `allowed` are the extra writable folders from `--allow-write`. Returns `None` if one of
    /// them is `/`, which turns confinement off.
    pub fn new(project: &Path, allowed: &[PathBuf]) -> Result<Option<Self>> {
        let mut writable = Vec::new();
        for folder in allowed {
            match folder.canonicalize() {
                Ok(real) if real.parent().is_none() => return Ok(None),
                Ok(real) => writable.push(real),
                Err(_) => refuse!("--allow-write {}: there is no such folder. Create it first.", files::name(folder)),
            }
        }
        let protected =
            project.canonicalize().ok().filter(|real| !writable.iter().any(|folder| real.starts_with(folder)));
        writable.extend(std::env::temp_dir().canonicalize());
        // Where `/dev/fd` is a link into `/proc`, it resolves to Fixpick's own open files, so it is left out.
        let always = ALWAYS_WRITABLE.iter().filter_map(|path| Path::new(path).canonicalize().ok());
        writable.extend(always.filter(|path| !path.starts_with("/proc")));
        let rules = Arc::new(WriteRules { writable, protected, ..WriteRules::default() });
        if let Err(cause) = system::check_works(&rules) {
            return Err(Error::Harness(format!(
                "this system cannot keep patched code from writing outside its copy of the project: {cause}. A wrong \
                 patch could then change or delete your files. To go on without that protection, add --allow-write /"
            )));
        }
        Ok(Some(Self { access: WriteAccess(Some(rules)), gradle_home: GradleHome::new()? }))
    }

    /// The environment variables that give a confined Gradle its private user home.
    pub fn gradle_variables(&self) -> Result<Vec<(String, String)>> {
        self.gradle_home.variables()
    }
}
