//! Options for a repair: its limits, its models, and where its results go.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::Models;
use crate::{LocateOptions, Recording};

const BUDGET: Duration = Duration::from_secs(300);
/// The cap on the default number of parallel jobs. Each job runs two JVMs.
const MOST_JOBS: NonZeroUsize = NonZeroUsize::new(8).expect("it is not 0");
/// The default patch limit if there is no time budget, as with the user's own commands, where each patch costs a run of
/// all tests.
const PATCHES_WITHOUT_A_BUDGET: usize = 50;
const LINES_WITHOUT_A_BUDGET: usize = 3;
/// The lowest time limit for one test. That limit follows the budget, because a user with a short budget does not want
/// to wait long for a hanging test.
const SHORTEST_TEST_LIMIT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct RepairOptions {
    pub locate: LocateOptions,
    /// The time for trying patches. The default is 300 seconds if Fixpick runs Maven or Gradle itself, and unlimited
    /// otherwise.
    pub budget: Option<Duration>,
    /// How many patches are tested in parallel. The default is one per core, up to 8, if Fixpick runs Maven or Gradle
    /// itself, and otherwise 1.
    pub jobs: Option<NonZeroUsize>,
    /// The most located lines to patch. By default all, or 3 if the time is unlimited.
    pub most_lines: Option<usize>,
    /// The most patches to try for each group. By default all, or 50 if the time is unlimited.
    pub most_patches: Option<usize>,
    /// Whether every patch is tested, and not just a few more after the first that passes.
    pub tests_all: bool,
    /// The language models to ask about each group that Fixpick's own patches do not fix.
    pub models: Option<Models>,
    /// The best passing patch is written here as soon as it is known.
    pub output: Option<PathBuf>,
    pub recording: Option<Recording>,
}

/// The limits on Fixpick's own patches, with the defaults filled in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct SearchLimits {
    /// The time budget of the whole repair. `None` is unlimited.
    pub budget: Option<Duration>,
    pub jobs: NonZeroUsize,
    pub most_lines: Option<usize>,
    pub most_patches: Option<usize>,
}

impl RepairOptions {
    /// The value for [`ProjectOptions::longest_test`](crate::ProjectOptions::longest_test) that suits the budget.
    pub fn longest_test(&self) -> Option<Duration> {
        self.budget.map(|budget| budget.max(SHORTEST_TEST_LIMIT))
    }

    pub(super) fn limits(&self, is_discovered: bool, cores: NonZeroUsize) -> SearchLimits {
        let budget = self.budget.or(is_discovered.then_some(BUDGET));
        SearchLimits {
            budget,
            jobs: self.jobs.unwrap_or(if is_discovered { cores.min(MOST_JOBS) } else { NonZeroUsize::MIN }),
            most_lines: self.most_lines.or(budget.is_none().then_some(LINES_WITHOUT_A_BUDGET)),
            most_patches: self.most_patches.or(budget.is_none().then_some(PATCHES_WITHOUT_A_BUDGET)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_is_bounded_by_time_or_else_by_counts() {
        let limits = |budget: Option<u64>, is_discovered, cores| {
            let options = RepairOptions { budget: budget.map(Duration::from_secs), ..RepairOptions::default() };
            let limits = options.limits(is_discovered, NonZeroUsize::new(cores).unwrap());
            (limits.budget.map(|budget| budget.as_secs()), limits.jobs.get(), limits.most_lines, limits.most_patches)
        };
        assert_eq!(limits(None, true, 4), (Some(300), 4, None, None));
        assert_eq!(limits(Some(9), true, 64), (Some(9), 8, None, None));
        assert_eq!(limits(None, false, 4), (None, 1, Some(3), Some(50)));
        assert_eq!(limits(Some(9), false, 4), (Some(9), 1, None, None));
    }
}
