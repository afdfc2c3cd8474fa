//! What the tests do without a patch. Every verdict is a comparison with this.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::effect::FailureKey;
use crate::TestName;
use crate::process::{Ending, TimeLimit};
use crate::runner::TestRun;

/// For a run of the user's own commands, unless they give a time-out.
pub(crate) const LONGEST_RUN: Duration = Duration::from_secs(600);
const SHORTEST_SILENCE: Duration = Duration::from_secs(20);

/// The results without a patch, seen from one set of targets.
#[derive(Debug, Clone)]
pub(crate) struct Unpatched {
    /// The failing tests that a change must turn green. Empty if the output names none: then the command must succeed.
    pub targets: BTreeSet<TestName>,
    /// The other failing tests, which may stay red.
    pub already_red: BTreeSet<TestName>,
    /// Whether the user or Fixpick picked the targets, so that a test which the run did not reach is not one of them.
    pub(super) are_targets_chosen: bool,
    /// `None` if the runner does not name the tests that pass.
    pub(super) passed: Option<BTreeSet<TestName>>,
    pub(super) skipped: BTreeSet<TestName>,
    pub(super) count: Option<usize>,
    /// `None` if the run did not finish. The bug may be an endless loop, or the limit too short.
    pub(super) time: Option<Duration>,
    /// Whether the command's exit code shows that tests failed.
    pub(super) exits_red: bool,
    /// Whether this is a Maven or Gradle build that Fixpick has told not to fail for a red test.
    pub(super) is_discovered: bool,
    /// Whether the tests speak of a full disk or the like without a patch too, as a test of error handling does.
    pub(super) mentions_machine_trouble: bool,
    /// Whether a refused write is in the output without a patch too, as when a log file cannot be opened.
    pub(super) mentions_refused_write: bool,
    /// The red tests that are refused a write also without the confinement.
    pub(super) refused_anyway: BTreeSet<TestName>,
    /// The files that green tests try to remove without a patch too. They are known only of a confined run.
    pub(super) refused_removals: BTreeSet<String>,
    /// The paths that the tests are refused without a patch too. They are known only of a confined run.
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

    /// Whether a failure with a patch says anything: not if the tests never finished without one.
    pub fn can_show_failure(&self) -> bool {
        self.time.is_some()
    }

    /// The user's limit holds. Without one, a run ends when it has long been silent: with the fix, a build may get much
    /// further than it did without.
    pub(super) fn time_limit(&self, timeout: Option<Duration>) -> TimeLimit {
        match (timeout, self.time) {
            (Some(timeout), _) => timeout.into(),
            (None, Some(time)) => {
                TimeLimit { total: LONGEST_RUN.max(time * 5), silence: SHORTEST_SILENCE.max(time * 5) }
            }
            (None, None) => LONGEST_RUN.into(),
        }
    }

    /// Whether a run timed out among tests that the unpatched run never reached. The default limit says nothing of those.
    pub(super) fn timed_out_in_new_tests(&self, run: &TestRun) -> bool {
        let is_past_the_old_end = self.count.is_some() && run.count >= self.count;
        run.ending == Ending::TimedOut && is_past_the_old_end && run.failed.is_disjoint(&self.targets)
    }
}
