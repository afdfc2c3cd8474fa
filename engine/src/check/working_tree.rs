//! Tests the user's working tree, and compares the results with the project's latest cached test run.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use crate::output::tail;
use crate::process::Ending;
use crate::project::{EarlierResults, NewResults, Rerun, check_targets_exist};
use crate::runner::TestRun;
use crate::test_name::listed;
use crate::validate::{Unpatched, required_tests};
use crate::{Conclusion, Error, FailedTest, Monitor, ProjectOptions, Result, TestName, Verdict, Warning};

/// The result of [`check_working_tree`]. The JSON keys are a public interface and must not change.
#[derive(Debug, Serialize)]
pub struct TreeReport {
    pub verdict: Verdict,
    /// An explanation of the verdict. Empty if the lists of tests explain it.
    pub reason: String,
    /// The tests that failed in the earlier run, and pass now.
    pub mended: BTreeSet<TestName>,
    /// Every test that fails now.
    pub failures: Vec<FailedTest>,
    /// The failing tests that passed in the earlier run.
    pub broken_tests: BTreeSet<TestName>,
    /// The failing tests that are allowed to keep failing, because the user named other targets.
    pub already_red: BTreeSet<TestName>,
    /// False if a warm JVM gave the results.
    pub by_real_build: bool,
    pub warnings: Vec<Warning>,
    /// How old the earlier run is. `None` if there is none.
    #[serde(skip)]
    pub age_of_earlier_run: Option<Duration>,
    /// How many tests pass, if the runner names them.
    #[serde(skip)]
    pub passed_count: Option<usize>,
}

impl TreeReport {
    fn new(verdict: Verdict, reason: String) -> Self {
        Self {
            verdict,
            reason,
            mended: BTreeSet::new(),
            failures: Vec::new(),
            broken_tests: BTreeSet::new(),
            already_red: BTreeSet::new(),
            by_real_build: true,
            warnings: Vec::new(),
            age_of_earlier_run: None,
            passed_count: None,
        }
    }

    pub fn conclusion(&self) -> Conclusion {
        Conclusion::of([Some(self.verdict)])
    }
}

/// Runs the tests on the user's current files, and compares the results with the earlier run. Only the real build can
/// give the verdict `Passes`. The earlier run is not replaced, so later checks compare with it too.
pub fn check_working_tree(folder: &Path, options: ProjectOptions, monitor: &Monitor) -> Result<TreeReport> {
    let typed_targets = options.targets.clone();
    let report = match Rerun::of(folder, options, monitor) {
        Ok(Rerun::Finished(results)) => judged(&results, &typed_targets)?,
        Ok(Rerun::DoesNotCompile(complaint)) => {
            TreeReport { by_real_build: false, ..TreeReport::new(Verdict::NoCompile, complaint) }
        }
        Err(Error::NothingToRepair) => TreeReport::new(Verdict::Passes, String::new()),
        Err(Error::DoesNotCompile { complaint, .. }) => TreeReport::new(Verdict::NoCompile, complaint.trim().into()),
        Err(error) => return Err(error),
    };
    Ok(TreeReport { warnings: monitor.warnings(), ..report })
}

fn judged(results: &NewResults, typed_targets: &[String]) -> Result<TreeReport> {
    let NewResults { run, earlier, flaky, .. } = results;
    let failing = &run.failed - flaky;
    let failing_before = earlier.as_ref().map_or(&failing, |earlier| &earlier.failing);
    // A target that failed in the earlier run is not a typo, even if it no longer exists.
    let is_new = |typed: &&String| !failing_before.iter().any(|test| test.is_meant_by(typed));
    check_targets_exist(&typed_targets.iter().filter(is_new).cloned().collect::<Vec<_>>(), run)?;
    let may_stay_red = |test: &&TestName| !test.is_among(typed_targets);
    let set_aside: BTreeSet<_> = failing_before.iter().filter(may_stay_red).cloned().collect();
    let not_run = earlier.as_ref().map(|earlier| tests_not_run(earlier, run)).unwrap_or_default();
    let lost = &not_run - &set_aside;

    let (verdict, reason) = if !failing.is_subset(&set_aside) {
        (Verdict::Fails, String::new())
    } else if run.ending == Ending::TimedOut {
        (Verdict::Inconclusive, "the tests time out. If they are only slow, raise --timeout.".into())
    } else if !run.is_green() && (run.failed.is_empty() || run.is_partial) {
        (Verdict::Fails, format!("the test command fails, and does not name every failed test.{}", tail(&run.output)))
    } else if !lost.is_empty() {
        let reason = format!(
            "no test fails, but these ran before and do not run now: {}. If that is intended, run fixpick locate \
             once, and later checks will compare with the project as it is now.",
            listed(&lost)
        );
        (Verdict::Inconclusive, reason)
    } else {
        (Verdict::Passes, String::new())
    };
    let has_passed_before = |test: &&TestName| {
        earlier.as_ref().and_then(|earlier| earlier.run.passed.as_ref()).is_some_and(|passed| passed.contains(test))
    };
    Ok(TreeReport {
        mended: &(failing_before - &failing) - &not_run,
        failures: FailedTest::all_of(&run.failures_of(&failing), &failing, results.snapshot.test_sources()),
        broken_tests: failing.iter().filter(has_passed_before).cloned().collect(),
        already_red: &failing & &set_aside,
        by_real_build: !results.is_from_warm_jvm,
        age_of_earlier_run: earlier.as_ref().map(|earlier| earlier.age),
        passed_count: run.passed.as_ref().map(BTreeSet::len),
        ..TreeReport::new(verdict, reason)
    })
}

/// The tests that failed in the earlier run and have no result in this one. Tests that passed earlier count too, if
/// only main sources have changed.
fn tests_not_run(earlier: &EarlierResults, run: &TestRun) -> BTreeSet<TestName> {
    let unpatched = Unpatched::new(&earlier.run, None, earlier.failing.clone(), true);
    let not_run = &required_tests(&unpatched, run).unwrap_or_default() - &run.failed;
    if earlier.has_same_tests { not_run } else { &not_run & &earlier.failing }
}
