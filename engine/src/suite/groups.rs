//! Groups failing tests that are likely to share a cause, by comparing their coverage.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::{LineCoverage, Suite, TestStatus};

/// How many lines characterise a failing test. Its telling lines are those, among the lines that it runs, that the
/// fewest passing tests run.
const DISTINCTIVE_LINES: usize = 10;
/// With this many groups or more, one fault in shared code is likelier than a separate fault for each group.
const MANY_GROUPS: usize = 3;

/// How much coverage two failing tests must share to be grouped. A fault is run by every test that it makes fail.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Similarity {
    /// At least one of the two tests runs most of the other's telling lines.
    Loose,
    /// Each of the two tests runs most of the other's telling lines.
    Close,
}

/// The tests that run a line, and the line's weight. The fewer passing tests run it, the higher the weight.
type WeightedLine<'a> = (&'a FixedBitSet, f64);

fn runs_most_of(test: usize, lines: &[WeightedLine]) -> bool {
    let run: f64 = lines.iter().filter(|(tests, _)| tests[test]).map(|(_, weight)| weight).sum();
    2.0 * run > lines.iter().map(|(_, weight)| weight).sum()
}

/// Groups the `failing` tests, given as indices into the suite's tests, by their likely cause. The largest group comes
/// first, and tests that run no line come last.
pub(crate) fn by_cause(
    suite: &Suite,
    coverage: &LineCoverage,
    failing: &[usize],
    similarity: Similarity,
) -> Vec<Vec<usize>> {
    let passing: FixedBitSet = suite.with_status(TestStatus::Passed).collect();
    let weight = |tests: &FixedBitSet| (1.0 + tests.intersection_count(&passing) as f64).powi(-2);
    let mut lines: Vec<WeightedLine> = coverage.lines().map(|(.., line)| (&line.tests, weight(&line.tests))).collect();
    lines.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Each group holds the telling lines of its first test, and its tests.
    let mut groups: Vec<(Vec<WeightedLine>, Vec<usize>)> = Vec::new();
    for &test in failing {
        let own: Vec<_> = lines.iter().copied().filter(|(tests, _)| tests[test]).take(DISTINCTIVE_LINES).collect();
        let is_related = |(theirs, tests): &&mut (Vec<WeightedLine>, Vec<usize>)| {
            let shares_lines = match similarity {
                Similarity::Loose => runs_most_of(test, theirs) || runs_most_of(tests[0], &own),
                Similarity::Close => runs_most_of(test, theirs) && runs_most_of(tests[0], &own),
            };
            let is_same_method = suite.tests[tests[0]].name.is_run_of_same_method(&suite.tests[test].name);
            shares_lines || is_same_method || (own.is_empty() && theirs.is_empty())
        };
        match groups.iter_mut().find(is_related) {
            Some((_, tests)) => tests.push(test),
            None => groups.push((own, vec![test])),
        }
    }
    groups.sort_by_key(|(lines, tests)| (lines.is_empty(), Reverse(tests.len())));
    let with_lines = groups.iter().take_while(|(lines, _)| !lines.is_empty()).count();
    let mut groups: Vec<_> = groups.into_iter().map(|(_, tests)| tests).collect();
    let together = groups[..with_lines].concat();
    let is_common_cause = |(tests, _): &WeightedLine| {
        together.iter().all(|&test| tests[test]) && 2 * tests.intersection_count(&passing) <= passing.count_ones(..)
    };
    if similarity == Similarity::Loose && with_lines >= MANY_GROUPS && lines.iter().any(is_common_cause) {
        groups.splice(..with_lines, [together]);
    }
    groups
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::jvm::fields::{self, Fields};
    use crate::suite::{CoveredLine, TestResult};

    /// A test is a row such as `-110`: it fails, and runs the first two of three lines.
    fn groups(rows: &[&str], similarity: Similarity) -> Vec<Vec<usize>> {
        let (mut suite, mut coverage) = (Suite::default(), LineCoverage::default());
        let lines = coverage.files.entry("Cart.java".into()).or_default();
        for (test, row) in rows.iter().enumerate() {
            let (word, name) = (if row.starts_with('-') { "failed" } else { "passed" }, format!("test{test}"));
            suite.tests.extend(TestResult::of(&Fields::read(&fields::line(word, [&name, "CartTest", &name])).unwrap()));
            for (number, cell) in row.chars().enumerate().skip(1) {
                let tests = FixedBitSet::with_capacity(rows.len());
                let line =
                    lines.entry(number).or_insert(CoveredLine { class: "Cart".into(), method: "m()".into(), tests });
                line.tests.set(test, cell == '1');
            }
        }
        by_cause(&suite, &coverage, &Vec::from_iter(suite.with_status(TestStatus::Failed)), similarity)
    }

    #[test]
    fn a_set_up_that_every_test_runs_does_not_join_two_failures() {
        let rows = ["-111110", "-111101", "+111100", "+111100", "+111100"];
        assert_eq!(groups(&rows, Similarity::Loose), [[0], [1]]);
    }

    #[test]
    fn a_test_whose_lines_lie_within_another_s_is_only_loosely_related() {
        let rows = ["-1111", "-1100", "+1100"];
        assert_eq!(groups(&rows, Similarity::Loose), [[0, 1]]);
        assert_eq!(groups(&rows, Similarity::Close), [[0], [1]]);
    }

    #[test]
    fn many_failures_that_share_a_line_which_most_passing_tests_miss_are_one_group() {
        let failing = ["-1110000", "-1001100", "-1000011"];
        assert_eq!(groups(&[&failing[..], &["+1000000", "+0000000"]].concat(), Similarity::Loose), [[0, 1, 2]]);
        assert_eq!(groups(&[&failing[..], &["+1000000", "+1000000"]].concat(), Similarity::Loose), [[0], [1], [2]]);
    }

    #[test]
    fn tests_that_run_no_line_come_last() {
        assert_eq!(groups(&["-00", "-00", "-11"], Similarity::Loose), [vec![2], vec![0, 1]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_failing_test_is_in_one_group(rows in prop::collection::vec(prop::collection::vec(any::<bool>(), 14), 0..12)) {
            let row = |cells: &Vec<bool>| cells.iter().enumerate().map(|(at, &cell)| if at == 0 { ['+', '-'] } else { ['0', '1'] }[cell as usize]).collect::<String>();
            let texts: Vec<_> = rows.iter().map(row).collect();
            for similarity in [Similarity::Loose, Similarity::Close] {
                let mut grouped = groups(&texts.iter().map(String::as_str).collect::<Vec<_>>(), similarity).concat();
                grouped.sort_unstable();
                prop_assert_eq!(grouped, (0..rows.len()).filter(|&test| rows[test][0]).collect::<Vec<_>>());
            }
        }
    }
}
