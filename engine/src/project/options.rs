//! How a project is to be tested.

use std::path::PathBuf;
use std::time::Duration;

use crate::{MarkedBug, TestCommands};

const LONGEST_TEST: Duration = Duration::from_secs(300);

/// The default finds the Maven or Gradle build, and takes every failing test as a target.
#[derive(Debug, Clone, Default)]
pub struct ProjectOptions {
    /// The user's own commands. With them, there is no coverage and no warm JVM.
    pub commands: Option<TestCommands>,
    /// The failing tests that a patch must mend, as `Class`, `Class#method` or `pkg.Class#method`.
    pub targets: Vec<String>,
    /// Whether a discovered build's first run may leave out the test classes that hold no target. No patch can then be judged.
    pub runs_only_targets: bool,
    /// Further arguments for Maven or Gradle.
    pub build_arguments: Vec<String>,
    /// Whether the tests run although the cache has their results.
    pub is_fresh: bool,
    /// The faulty lines, if the user knows them. Otherwise they are located.
    pub bug: Option<MarkedBug>,
    /// For each run of the build or of a command. `None` takes a limit from how long the unpatched run takes.
    pub timeout: Option<Duration>,
    /// In the first run of a discovered build, a test that takes longer than this is taken to hang. A `timeout` replaces it.
    pub longest_test: Option<Duration>,
    /// Whether the real build tests every patch, although a warm JVM could reject most of them first.
    pub without_warm_jvm: bool,
    /// Folders in which patched code may write, besides its copy and the temporary folder. The root lifts the limit.
    pub writable: Vec<PathBuf>,
    /// Gets the output of the user's own commands without a patch.
    pub unpatched_log: Option<PathBuf>,
}

impl ProjectOptions {
    pub(super) fn test_limit(&self) -> Duration {
        self.timeout.or(self.longest_test).unwrap_or(LONGEST_TEST)
    }
}
