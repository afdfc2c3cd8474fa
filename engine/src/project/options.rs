//! Options for how a project is tested.

use std::path::PathBuf;
use std::time::Duration;

use crate::{MarkedBug, TestCommands};

const LONGEST_TEST: Duration = Duration::from_secs(300);

/// How to test a project. By default, Fixpick finds the Maven or Gradle build, and every failing test is a target.
#[derive(Debug, Clone, Default)]
pub struct ProjectOptions {
    /// The user's own commands. With them, there is no coverage and no warm JVM.
    pub commands: Option<TestCommands>,
    /// The failing tests that a patch must fix, as `Class`, `Class#method` or `pkg.Class#method`.
    pub targets: Vec<String>,
    /// Whether the first Maven or Gradle run may skip test classes that contain no target. Patches cannot be judged
    /// after such a run.
    pub runs_only_targets: bool,
    /// Further arguments for Maven or Gradle.
    pub build_arguments: Vec<String>,
    /// Whether to run the tests even if the cache has their results.
    pub is_fresh: bool,
    /// The faulty lines, if the user knows them. Otherwise they are located.
    pub bug: Option<MarkedBug>,
    /// The timeout for each run of the build or of a command. If `None`, it is derived from how long the unpatched run
    /// takes.
    pub timeout: Option<Duration>,
    /// The time after which a test in the first Maven or Gradle run counts as hanging. `timeout` overrides it.
    pub longest_test: Option<Duration>,
    /// Whether to test every patch with the real build, instead of screening patches in a warm JVM first.
    pub without_warm_jvm: bool,
    /// Folders in which patched code may write, besides its copy and the temporary folder. Listing the file system's
    /// root removes the restriction.
    pub writable: Vec<PathBuf>,
    /// The log file for the output of the user's own commands without a patch.
    pub unpatched_log: Option<PathBuf>,
}

impl ProjectOptions {
    /// The time limit for one test in the first run.
    pub(super) fn test_limit(&self) -> Duration {
        self.timeout.or(self.longest_test).unwrap_or(LONGEST_TEST)
    }
}
