//! What the tests' run without a patch has left, however the project is built.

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
    /// What runs the tests again.
    pub harness: Harness,
    pub run: TestRun,
    /// The time of the slowest command. `None` if one timed out.
    pub time: Option<Duration>,
    /// The failing tests that a patch must mend, unless the user names others.
    pub default_targets: BTreeSet<TestName>,
    /// The tests that failed under coverage, and then passed in a run without it.
    pub flaky: BTreeSet<TestName>,
    /// The classes of integration tests that the build's `test` leaves out.
    pub not_run: Vec<String>,
    /// `None` for the user's own commands, and if the agent could not follow the tests.
    pub warm: Option<Arc<WarmPool>>,
    /// How long turning JaCoCo's data into lines took.
    pub coverage_time: Duration,
    /// The folder of a discovered build's logs.
    pub logs: Option<PathBuf>,
    /// When a discovered build ran. That may be before this process began.
    pub made: Option<SystemTime>,
}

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
