//! The test results without a patch: the baseline that every patched run is compared with.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::effect::FailureKey;
use crate::TestName;
use crate::process::{Ending, TimeLimit};
use crate::runner::TestRun;

/// The default timeout for a run of the user's own commands.
pub(crate) const LONGEST_RUN: Duration = Duration::from_secs(600);
/// The lower bound of the default limit on how long a run may print nothing.
const SHORTEST_SILENCE: Duration = Duration::from_secs(20);

/// The results without a patch, for one set of targets.
#[derive(Debug, Clone)]
pub(crate) struct Unpatched {
    /// The failing tests that a change must turn green. Empty if the output names none: then the command must succeed.
    pub targets: BTreeSet<TestName>,
    /// The other failing tests, which may stay red.
    pub already_red: BTreeSet<TestName>,
    /// Whether the user or Fixpick picked specific targets. If so, a test that the run did not reach is not a target.
    pub(super) are_targets_chosen: bool,
    /// The tests that pass. `None` if the runner does not name them.
    pub(super) passed: Option<BTreeSet<TestName>>,
    pub(super) skipped: BTreeSet<TestName>,
    pub(super) count: Option<usize>,
    /// How long the run took. `None` if it did not finish: the bug may be an endless loop, or the timeout too short.
    pub(super) time: Option<Duration>,
    /// Whether the command's exit code shows that tests failed.
    pub(super) exits_red: bool,
    /// Whether this is a Maven or Gradle build that Fixpick has told not to fail for a red test.
    pub(super) is_discovered: bool,
    /// Whether the output mentions a full disk or the like even without a patch, as a test of error handling may.
    pub(super) mentions_machine_trouble: bool,
    /// Whether a refused write is in the output without a patch too, as when a log file cannot be opened.
    pub(super) mentions_refused_write: bool,
    /// The failing tests whose writes are refused even without the confinement.
    pub(super) refused_anyway: BTreeSet<TestName>,
    /// The files that passing tests try to remove even without a patch. Only a confined run shows them.
    pub(super) refused_removals: BTreeSet<String>,
    /// The paths that the tests are not allowed to write even without a patch. Only a confined run shows them.
    pub(super) refused_paths: BTreeSet<PathBuf>,
    /// The green tests that fail or skip themselves under the confinement, so that no verdict covers them.
    pub(super) unchecked: BTreeSet<TestName>,
    /// Whether patched code is confined.
    pub(super) is_confined: bool,
    /// How each red test failed.
    pub(super) failures: BTreeSet<FailureKey>,
}

impl Unpatched {
    /// `time` is that of the slowest command, or `None` if one timed out.
    pub fn new(run: &TestRun, time: Option<Duration>, targets: BTreeSet<TestName>, are_targets_chosen: bool) -> Self {
        Self {
            already_red: &run.failed - &targets,
            targets,
            are_targets_chosen,
            passed: run.passed.clone(),
            skipped: run.skipped.clone(),
            count: run.count,
            time,
            exits_red: run.ending != Ending::Exited(0),
            is_discovered: false,
            mentions_machine_trouble: run.machine_trouble().is_some(),
            mentions_refused_write: run.refused_write().is_some(),
            refused_anyway: run.refusals().into_keys().collect(),
            refused_removals: run.refused_removals.keys().cloned().collect(),
            refused_paths: run.refused_paths.clone(),
            unchecked: BTreeSet::new(),
            is_confined: false,
            failures: FailureKey::all_of(&run.failures),
        }
    }

    /// Whether a failure with a patch is evidence against it. It is not if the tests never finished without a patch.
    pub fn can_show_failure(&self) -> bool {
        self.time.is_some()
    }

    /// The time limit for a patched run: the user's `timeout`, if they gave one. Otherwise the main limit is on how
    /// long the run prints nothing, since a fixed build may get much further than the broken one did.
    pub(super) fn time_limit(&self, timeout: Option<Duration>) -> TimeLimit {
        match (timeout, self.time) {
            (Some(timeout), _) => timeout.into(),
            (None, Some(time)) => {
                TimeLimit { total: LONGEST_RUN.max(time * 5), silence: SHORTEST_SILENCE.max(time * 5) }
            }
            (None, None) => LONGEST_RUN.into(),
        }
    }

    /// Whether a run timed out in tests that the unpatched run never reached. The default limit, which comes from that
    /// run's time, does not allow for them.
    pub(super) fn timed_out_in_new_tests(&self, run: &TestRun) -> bool {
        let is_past_the_old_end = self.count.is_some() && run.count >= self.count;
        run.ending == Ending::TimedOut && is_past_the_old_end && run.failed.is_disjoint(&self.targets)
    }
}
