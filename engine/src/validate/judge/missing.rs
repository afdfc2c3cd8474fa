//! Finds the tests that had to pass with a patch, and did not. Tests are matched by name.

use std::collections::{BTreeSet, HashMap};

use crate::TestName;
use crate::runner::TestRun;
use crate::validate::Unpatched;

/// The targets and previously passing tests that did not pass in `run`. `None` unless both runs name their passing
/// tests.
pub(crate) fn required_tests(unpatched: &Unpatched, run: &TestRun) -> Option<BTreeSet<TestName>> {
    let (before, now) = (unpatched.passed.as_ref()?, run.passed.as_ref()?);
    let has_run_before = |test: &TestName| {
        before.contains(test) || unpatched.targets.contains(test) || unpatched.already_red.contains(test)
    };
    let newly_run: Vec<_> = now.iter().filter(|test| !has_run_before(test)).collect();

    // A set-up that fails is reported under a name of its own. That name is gone once the set-up works.
    let is_mended_set_up = |target: &TestName| {
        let is_in_class = |test: &TestName| test.is_under(&target.whole_class());
        if target.stands_for_class() {
            return now.iter().any(is_in_class);
        }
        // TestNG reports a failed set-up under the name of the set-up method, and skips all tests of the class.
        !before.iter().any(is_in_class) && newly_run.iter().copied().any(is_in_class)
    };

    // A name with a hash or the time in it differs from run to run. So each name that was never seen before may stand
    // in for one missing name that is otherwise the same.
    let mut stand_ins: HashMap<TestName, usize> = HashMap::new();
    for test in newly_run.iter().filter(|test| !unpatched.skipped.contains(test)) {
        *stand_ins.entry(test.without_varying_parts()).or_default() += 1;
    }
    let mut take_stand_in = |test: &TestName| match stand_ins.get_mut(&test.without_varying_parts()) {
        Some(count @ 1..) => {
            *count -= 1;
            true
        }
        _ => false,
    };

    let mut missing = &(before | &unpatched.targets) - now;
    missing.retain(|test| {
        let is_mended_set_up = unpatched.targets.contains(test) && is_mended_set_up(test);
        run.skipped.contains(test) || !(is_mended_set_up || take_stand_in(test))
    });
    Some(missing)
}
