//! Which tests a change can affect, and in what order to run them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;
use fixpick_core::change::{Change, FileChange};

use super::{Depth, WarmPool};
use crate::suite::{CoveredLine, LineCoverage, Suite, TestStatus};

/// Each batch loads the project's classes anew, so they grow fast.
const BATCH_GROWTH: usize = 8;

fn lines_of(bytes: &Option<Vec<u8>>) -> Vec<&[u8]> {
    bytes.as_deref().unwrap_or_default().split(|&byte| byte == b'\n').collect()
}

/// The old lines from the last that is kept before the edit to the first that is kept after it.
fn edited_span(file: &FileChange) -> RangeInclusive<usize> {
    let (old, new) = (lines_of(&file.old), lines_of(&file.new));
    let before = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(|(old, new)| old == new).count();
    before..=old.len() - after + 1
}

/// Whether it only edits the code of sources whose classes are known, and are the only ones of their names.
/// A changed annotation may make a processor generate other classes.
pub(super) fn is_plain_edit(change: &Change, coverage: &LineCoverage) -> bool {
    let class_of = |lines: &BTreeMap<usize, CoveredLine>| lines.values().next().map(|line| line.class.clone());
    change.files().all(|(path, file)| {
        let (Some(lines), Some(_)) = (coverage.files.get(path), &file.new) else { return false };
        let annotations =
            |bytes| Vec::from_iter(lines_of(bytes).into_iter().filter(|line| line.trim_ascii().starts_with(b"@")));
        let name = fixpick_core::text::file_name(path);
        let namesakes =
            coverage.files.iter().filter(|(other, its)| other.ends_with(name) && class_of(its) == class_of(lines));
        namesakes.count() == 1 && annotations(&file.old) == annotations(&file.new)
    })
}

/// Whether one of the tests runs a line of one of the changed files.
pub(super) fn is_run_by(tests: &[usize], change: &Change, coverage: &LineCoverage) -> bool {
    let mut lines = change.files().flat_map(|(path, _)| coverage.files[path].values());
    lines.any(|line| tests.iter().any(|&test| line.tests[test]))
}

/// The green tests that run the changed methods, or for a full account, the changed files.
pub(super) fn affected_tests(change: &Change, pool: &WarmPool, depth: Depth) -> Vec<usize> {
    let mut tests = FixedBitSet::with_capacity(pool.suite.tests.len());
    for (path, file) in change.files() {
        let (lines, span) = (&pool.coverage.files[path], edited_span(file));
        // The edit may be in a line without code of its own, or a later line of a statement.
        let nearest = lines.range(..*span.start()).next_back().into_iter().chain(lines.range(span.end() + 1..).next());
        let edited = Vec::from_iter(lines.range(span.clone()).chain(nearest).map(|(_, line)| line));
        // A static value reaches tests that run none of its class's lines.
        if edited.iter().any(|line| line.is_static_set_up()) {
            tests.insert_range(..);
        }
        for line in lines.values() {
            if depth == Depth::EveryRedTest || edited.iter().any(|edited| edited.method == line.method) {
                tests.union_with(&line.tests);
            }
        }
    }
    pool.suite.with_status(TestStatus::Passed).filter(|&test| tests[test]).collect()
}

/// First the tests that rejected most changes, then the targets' neighbours, then the quick ones.
pub(super) fn likely_failures_first(
    mut tests: Vec<usize>,
    suite: &Suite,
    targets: &[usize],
    rejections: &HashMap<usize, usize>,
) -> Vec<Vec<usize>> {
    tests.sort_by_cached_key(|test| {
        let is_neighbour =
            targets.iter().any(|&target| suite.tests[target].name.is_of_same_class(&suite.tests[*test].name));
        (Reverse(rejections.get(test)), !is_neighbour, suite.tests[*test].time)
    });
    let (mut batches, mut size) = (Vec::new(), 1);
    while !tests.is_empty() {
        batches.push(tests.drain(..size.min(tests.len())).collect());
        size *= BATCH_GROWTH;
    }
    batches
}
