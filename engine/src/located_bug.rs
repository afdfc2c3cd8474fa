//! What is known of one bug before any patch is tried: how it fails, and where it may be.

use std::collections::BTreeSet;

use fixpick_core::failure::{Failure, error_classes};
use fixpick_core::features::{Bug, analyse_texts};
use fixpick_core::java::SourceFile;
use fixpick_core::locate::Location;

use crate::{Cause, FailedTest, FaultyLines, Suspect, TestName};

/// The numbers of failing and passing tests that a bug's coverage is based on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TestCounts {
    pub failing: usize,
    pub passing: usize,
}

/// One bug: its failing tests, its suspicious lines and, if known, the edits that caused it.
#[derive(Debug, Clone, Default)]
pub struct LocatedBug {
    /// The failing tests that a patch must fix. Empty if the test output names none.
    pub targets: BTreeSet<TestName>,
    pub failures: Vec<Failure>,
    /// How many target runs and passing tests have coverage. `None` unless Fixpick measured the coverage itself.
    pub test_counts: Option<TestCounts>,
    /// The error class of each failing test.
    pub errors: Vec<String>,
    /// The suspicious lines, most suspicious first. Empty if the targets run no line of the main sources.
    pub lines: Vec<Suspect>,
    /// The lines that identify the bug in a plan, a history and a case: those that the user named, or else the
    /// top-ranked line. Only one located line is used, because located lines are alternatives and not parts of one bug.
    pub faulty: Vec<FaultyLines>,
    /// The features of the `faulty` lines.
    pub features: Option<Bug>,
    /// The edits that broke the targets, if undoing them was shown to make the targets pass.
    pub cause: Option<Cause>,
}

impl LocatedBug {
    /// Builds a bug from lines that were located in `sources`. `typed_errors` are error classes that the user gave;
    /// they are listed before those of the failures.
    pub(crate) fn new(
        targets: BTreeSet<TestName>,
        failures: Vec<Failure>,
        typed_errors: &[String],
        lines: Vec<Location>,
        sources: &[SourceFile],
    ) -> Self {
        let errors = [typed_errors, &error_classes(&failures)].concat();
        let first = lines.first().map(|place| FaultyLines { file: place.file.clone(), lines: vec![place.line] });
        let features = first.as_ref().and_then(|FaultyLines { file, lines }| {
            let source = sources.iter().find(|source| source.name == *file)?;
            Some(analyse_texts(&[(file, &source.text, lines)], errors.clone()).ok()?.bug)
        });
        let lines = Suspect::all_of(lines, sources, &failures);
        let faulty = first.into_iter().collect();
        Self { targets, failures, errors, lines, faulty, features, cause: None, test_counts: None }
    }

    /// The bug's failures with their messages, sorted by test.
    pub fn failed_tests(&self) -> Vec<FailedTest> {
        FailedTest::all_of(&self.failures, &self.targets, &[])
    }

    /// Whether there is a line to patch or an edit to undo.
    pub(crate) fn can_be_patched(&self) -> bool {
        !self.lines.is_empty() || self.cause.as_ref().is_some_and(|cause| !cause.is_in_build_file && !cause.is_in_tests)
    }

    /// Re-ranks the lines after patches have been tested. `factor_of` gives the factor to multiply each line's score
    /// by.
    pub(crate) fn revise(&mut self, factor_of: impl Fn(&Location) -> f64) {
        for suspect in &mut self.lines {
            suspect.located_score = Some(suspect.place.score);
            suspect.place.score *= factor_of(&suspect.place);
        }
        let total = self.lines.iter().map(|suspect| suspect.place.score).sum::<f64>().max(f64::MIN_POSITIVE);
        self.lines.iter_mut().for_each(|suspect| suspect.place.score /= total);
        // The edit that broke the tests stays first, even if a patch on another line happens to pass.
        let is_cause = |line: &Suspect| {
            self.cause.as_ref().is_some_and(|cause| cause.lines.has(&line.place.file, line.place.line))
        };
        self.lines.sort_by(|a, b| is_cause(b).cmp(&is_cause(a)).then(b.place.score.total_cmp(&a.place.score)));
        self.order_hunks();
    }

    /// Sorts the cause's hunks by the rank of each hunk's most suspicious line.
    pub(crate) fn order_hunks(&mut self) {
        let Some(cause) = &mut self.cause else { return };
        cause.hunks.sort_by_cached_key(|hunk| {
            let is_its_line =
                |Suspect { place, .. }: &Suspect| place.file == hunk.file && hunk.lines.contains(&place.line);
            self.lines.iter().position(is_its_line).unwrap_or(usize::MAX)
        });
    }
}
