//! Which tests a change can affect, and in what order to run them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;
use fixpick_core::change::{Change, FileChange};
use fixpick_core::java::SourceFile;
use fixpick_core::text::java_file_stem;

use super::{Depth, WarmPool};
use crate::suite::{CoveredLine, LineCoverage, Suite, TestStatus};

/// Each batch of tests is this many times larger than the last. Every batch reloads the project's classes, so there
/// should be few.
const BATCH_GROWTH: usize = 8;

fn lines_of(bytes: &Option<Vec<u8>>) -> Vec<&[u8]> {
    bytes.as_deref().unwrap_or_default().split(|&byte| byte == b'\n').collect()
}

/// The edit's range of line numbers in the old file, including one unchanged line on each side.
fn edited_span(file: &FileChange) -> RangeInclusive<usize> {
    let (old, new) = (lines_of(&file.old), lines_of(&file.new));
    let before = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(|(old, new)| old == new).count();
    before..=old.len() - after + 1
}

/// Whether a change is simple enough for the warm JVM: it only edits sources that have coverage and whose class names
/// are unique, and it changes no annotation. A changed annotation may make a processor generate other classes.
pub(super) fn is_plain_edit(change: &Change, coverage: &LineCoverage) -> bool {
    let class_of = |lines: &BTreeMap<usize, CoveredLine>| lines.values().next().map(|line| line.class.clone());
    change.files().all(|(path, file)| {
        let (Some(lines), Some(_)) = (coverage.files.get(path), &file.new) else { return false };
        let annotations =
            |bytes| lines_of(bytes).into_iter().filter(|line| line.trim_ascii().starts_with(b"@")).collect::<Vec<_>>();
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

/// The passing tests that run the changed methods. With [`Depth::EveryRedTest`], those that run the changed files.
pub(super) fn affected_tests(change: &Change, pool: &WarmPool, depth: Depth) -> Vec<usize> {
    let mut tests = FixedBitSet::with_capacity(pool.suite.tests.len());
    for (path, file) in change.files() {
        let (lines, span) = (&pool.coverage.files[path], edited_span(file));
        // The edit may be in a line without code of its own, or a later line of a statement.
        let nearest = lines.range(..*span.start()).next_back().into_iter().chain(lines.range(span.end() + 1..).next());
        let edited: Vec<_> = lines.range(span.clone()).chain(nearest).map(|(_, line)| line).collect();
        // A static initialiser can affect tests that run none of its class's lines, so select all tests.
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

/// The passing tests whose results a change can alter, as far as coverage can tell.
///
/// JaCoCo does not see that a test entered a method if the method's first line threw. So after an edit to a first line,
/// or outside a method, this includes every test that runs the file or whose source names its class.
pub(super) fn reachable_tests(change: &Change, pool: &WarmPool, test_sources: &[SourceFile]) -> Vec<usize> {
    let may_reach_more = |(path, file): &(&str, &FileChange)| {
        let (lines, span) = (&pool.coverage.files[*path], edited_span(file));
        let before = lines.range(..=*span.start()).next_back().map(|(_, line)| &line.method);
        let mut edited = lines.range(span.start() + 1..).take_while(|(number, _)| *number < span.end()).peekable();
        // An edit between lines of code is judged by the line that follows.
        let next = edited.peek().copied().or_else(|| lines.range(span.start() + 1..).next());
        // A constant has no code of its own, and may be declared among the fields that a constructor sets.
        let is_among_fields = before.is_some_and(|method| method.starts_with('<'));
        is_among_fields || next.into_iter().chain(edited).any(|(_, line)| Some(&line.method) != before)
    };
    let classes: Vec<_> = change.files().filter(may_reach_more).map(|(path, _)| java_file_stem(path)).collect();
    if classes.is_empty() {
        return affected_tests(change, pool, Depth::FirstRedTest);
    }
    let mut naming: Vec<_> = test_sources.iter().collect();
    naming.retain(|source| classes.iter().any(|class| source.text.contains(class)));
    let is_naming = |&test: &usize| naming.iter().any(|source| pool.suite.tests[test].name.is_in_file(&source.name));
    let mut tests: BTreeSet<_> = affected_tests(change, pool, Depth::EveryRedTest).into_iter().collect();
    tests.extend(pool.suite.with_status(TestStatus::Passed).filter(is_naming));
    tests.into_iter().collect()
}

/// The passing tests that seem to run no main code. They may still run it where coverage does not see it, as in a
/// program that they start.
pub(super) fn tests_without_coverage(pool: &WarmPool) -> impl Iterator<Item = usize> {
    let mut covering = FixedBitSet::with_capacity(pool.suite.tests.len());
    pool.coverage.lines().for_each(|(.., line)| covering.union_with(&line.tests));
    pool.suite.with_status(TestStatus::Passed).filter(move |&test| !covering[test])
}

/// Sorts the tests and splits them into growing batches. The tests that rejected the most changes come first, then
/// those in the targets' classes, then the quickest.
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
