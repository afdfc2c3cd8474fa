//! How long tests may take in the warm JVM.

use std::time::Duration;

use super::test_jvm::Limits;
use super::{Depth, WarmJudge};

/// The limits for runs without a patch, whose duration in the warm JVM is not known yet.
pub(super) const UNPATCHED: Limits = Limits { busy: Duration::from_secs(120), total: Duration::from_secs(120) };

/// The limits for tests that normally take `usual`. Many patches in a search loop for ever, so a search waits less long
/// than `check` does.
pub(super) fn for_usual_time(usual: Duration, depth: Depth) -> Limits {
    let (least_busy, least_total) = if depth == Depth::FirstRedTest { (500, 5_000) } else { (10_000, 20_000) };
    Limits {
        busy: Duration::from_millis(least_busy) + usual * 3,
        total: Duration::from_millis(least_total) + usual * 6,
    }
}

impl WarmJudge {
    pub(super) fn limits(&self, tests: &[usize], depth: Depth) -> Limits {
        let all = &self.pool.suite.tests;
        let time_of = |&test: &usize| {
            if !self.targets.contains(&test) {
                return all[test].time;
            }
            // Without the fix a target stops early, so estimate its time from the slowest test of its class.
            let neighbours = all.iter().filter(|other| other.name.is_of_same_class(&all[test].name));
            neighbours.map(|other| other.time).max().unwrap_or_default()
        };
        for_usual_time(self.overhead + tests.iter().map(time_of).sum::<Duration>(), depth)
    }
}
