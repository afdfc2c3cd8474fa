//! The first run: the results of running a project's tests without a patch, however the project is built.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::ProjectOptions;
use crate::runner::TestRun;
use crate::validate::{Harness, WarmPool};
use crate::workspace::{LeftOut, Snapshot};
use crate::{Monitor, Result, TestName};

pub(super) struct FirstRun {
    /// The harness for running the tests again.
    pub harness: Harness,
    pub run: TestRun,
    /// The time of the slowest command. `None` if one timed out.
    pub time: Option<Duration>,
    /// The failing tests that a patch must fix, unless the user names others.
    pub default_targets: BTreeSet<TestName>,
    /// The tests that failed under coverage, and then passed in a run without it.
    pub flaky: BTreeSet<TestName>,
    /// The integration test classes that the build's `test` goal or task does not run.
    pub not_run: Vec<String>,
    /// The coverage and the warm JVMs. `None` for the user's own commands, and if the agent could not observe the
    /// tests.
    pub warm: Option<Arc<WarmPool>>,
    /// How long it took to convert JaCoCo's data to line coverage.
    pub coverage_time: Duration,
    /// The log folder, if Fixpick ran Maven or Gradle itself.
    pub logs: Option<PathBuf>,
    /// When the Maven or Gradle build ran. For a cached run, that is before this process started.
    pub made: Option<SystemTime>,
}

/// Takes a snapshot of the project. Fails if the user named a faulty file that a patch may not change.
pub(super) fn snapshot_of(
    folder: &Path,
    left_out: &LeftOut,
    options: &ProjectOptions,
    monitor: &Monitor,
) -> Result<Snapshot> {
    let faulty = options.bug.as_ref().map(|bug| bug.lines_in(folder)).transpose()?;
    let mut snapshot = Snapshot::take(folder, left_out, monitor)?;
    snapshot.named_faulty = faulty.into_iter().flatten().map(|faulty| faulty.file).collect();
    snapshot.check_faulty_may_be_patched()?;
    Ok(snapshot)
}
