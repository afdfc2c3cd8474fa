//! Which failing tests are likely to share a cause.

use fixedbitset::FixedBitSet;

use super::{LineCoverage, Status, Suite};

/// How many of a test's lines stand for it: those that the fewest passing tests run.
const TELLING_LINES: usize = 10;

/// Groups of indices into the suite's tests, the largest first.
///
/// One fault lies on the path of every test that it fails. So a test joins a group if it runs most of the lines that
/// tell the group's first test from the passing ones, or the other way round.
pub(crate) fn by_cause(suite: &Suite, coverage: &LineCoverage, failing: &[usize]) -> Vec<Vec<usize>> {
    let passing: FixedBitSet = suite.with_status(Status::Passed).collect();
    let mut lines: Vec<_> = coverage.lines().map(|(.., line)| &line.tests).collect();
    lines.sort_by_cached_key(|tests| tests.intersection_count(&passing));
    let telling_lines =
        |test: usize| Vec::from_iter(lines.iter().copied().filter(|tests| tests[test]).take(TELLING_LINES));
    let runs_most_of =
        |test: usize, lines: &[&FixedBitSet]| 2 * lines.iter().filter(|tests| tests[test]).count() > lines.len();
    let mut groups: Vec<(Vec<&FixedBitSet>, Vec<usize>)> = Vec::new();
    for &test in failing {
        let own = telling_lines(test);
        let is_related = |(lines, tests): &&mut (Vec<_>, Vec<usize>)| {
            let is_same_method = suite.tests[tests[0]].name.is_run_of_same_method(&suite.tests[test].name);
            is_same_method
                || (own.is_empty() && lines.is_empty())
                || runs_most_of(test, lines)
                || runs_most_of(tests[0], &own)
        };
        match groups.iter_mut().find(is_related) {
            Some((_, tests)) => tests.push(test),
            None => groups.push((own, vec![test])),
        }
    }
    groups.sort_by_key(|(lines, tests)| (lines.is_empty(), std::cmp::Reverse(tests.len())));
    groups.into_iter().map(|(_, tests)| tests).collect()
}
