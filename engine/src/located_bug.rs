//! What is known of one bug before any patch is tried: how it fails, and where it may be.

use std::collections::{BTreeSet, HashMap};

use fixpick_core::failure::{Failure, error_classes};
use fixpick_core::features::{Bug, analyse_texts};
use fixpick_core::java::SourceFile;
use fixpick_core::locate::Location;
use fixpick_core::text;
use serde::Serialize;

use crate::{Cause, FaultyLines, TestName};

/// A line that may hold the fault. Its JSON keys are a contract.
#[derive(Debug, Clone, Serialize)]
pub struct Suspect {
    #[serde(flatten)]
    pub place: Location,
    pub code: String,
    /// Whether it differs from the base commit, or without one, is part of the last change.
    pub changed: bool,
    /// Its score before any patch was tried. `None` if none was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub located_score: Option<f64>,
}

#[derive(Debug, Clone, Default)]
pub struct LocatedBug {
    /// The failing tests that a patch must mend. Empty if the test output names none.
    pub targets: BTreeSet<TestName>,
    pub failures: Vec<Failure>,
    /// The error class of each failing test.
    pub errors: Vec<String>,
    /// The most suspicious first. Empty if the targets run no line of the main sources.
    pub lines: Vec<Suspect>,
    /// The lines that stand for the bug in a plan, a history and a case: those that the user named, or else the one that
    /// was located first. Located lines are alternatives, so several of them would not be one bug.
    pub faulty: Vec<FaultyLines>,
    /// The features of the `faulty` lines.
    pub features: Option<Bug>,
    /// The edits that broke the targets, if an experiment has shown them.
    pub cause: Option<Cause>,
}

impl Suspect {
    /// Each line with its code from `sources`.
    pub(crate) fn with_code(lines: Vec<Location>, sources: &[SourceFile]) -> Vec<Self> {
        let texts: HashMap<_, _> = sources.iter().map(|source| (source.name.as_str(), source.text.as_str())).collect();
        let mut split: HashMap<String, Vec<&str>> = HashMap::new();
        let suspect = |place: Location| {
            let text = texts.get(place.file.as_str()).copied().unwrap_or_default();
            let lines = split.entry(place.file.clone()).or_insert_with(|| text::lines(text).collect());
            let code = lines.get(place.line - 1).map_or("", |line| line.trim());
            Self { code: code.to_string(), place, changed: false, located_score: None }
        };
        lines.into_iter().map(suspect).collect()
    }
}

impl LocatedBug {
    /// From lines that were located in `sources`. `typed_errors` come before the failures' own.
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
        let lines = Suspect::with_code(lines, sources);
        Self { targets, failures, errors, lines, faulty: first.into_iter().collect(), features, cause: None }
    }

    /// Whether there is a line to patch or an edit to undo.
    pub(crate) fn can_be_patched(&self) -> bool {
        !self.lines.is_empty() || self.cause.as_ref().is_some_and(|cause| !cause.is_in_build_file && !cause.is_in_tests)
    }

    /// Ranks the lines anew. `factor_of` says by how much the patches that were tried have changed a line's chance.
    pub(crate) fn revise(&mut self, factor_of: impl Fn(&Location) -> f64) {
        for suspect in &mut self.lines {
            suspect.located_score = Some(suspect.place.score);
            suspect.place.score *= factor_of(&suspect.place);
        }
        let total = self.lines.iter().map(|suspect| suspect.place.score).sum::<f64>().max(f64::MIN_POSITIVE);
        self.lines.iter_mut().for_each(|suspect| suspect.place.score /= total);
        // No patch that happens to pass elsewhere takes the first place from the edit that broke the tests.
        let is_cause = |line: &Suspect| {
            self.cause.as_ref().is_some_and(|cause| cause.lines.has(&line.place.file, line.place.line))
        };
        self.lines.sort_by(|a, b| is_cause(b).cmp(&is_cause(a)).then(b.place.score.total_cmp(&a.place.score)));
        self.order_hunks();
    }

    /// Puts the cause's hunks in the order of their first suspicious lines.
    pub(crate) fn order_hunks(&mut self) {
        let Some(cause) = &mut self.cause else { return };
        cause.hunks.sort_by_cached_key(|hunk| {
            let is_its_line =
                |Suspect { place, .. }: &Suspect| place.file == hunk.file && hunk.lines.contains(&place.line);
            self.lines.iter().position(is_its_line).unwrap_or(usize::MAX)
        });
    }
}
