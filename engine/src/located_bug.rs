//! What is known of one bug before any patch is tried: how it fails, and where it may be.

use std::collections::{BTreeSet, HashMap};

use fixpick_core::failure::{Failure, error_classes};
use fixpick_core::features::{Bug, analyse_texts};
use fixpick_core::java::SourceFile;
use fixpick_core::locate::Location;
use fixpick_core::text;
use serde::Serialize;

use crate::{FaultyLines, TestName};

/// A line that may hold the fault. Its JSON keys are a contract.
#[derive(Debug, Clone, Serialize)]
pub struct Suspect {
    #[serde(flatten)]
    pub place: Location,
    pub code: String,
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
            Self { code: code.to_string(), place, located_score: None }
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
        Self { targets, failures, errors, lines, faulty: first.into_iter().collect(), features }
    }

    /// Ranks the lines anew. `factor_of` says by how much the patches that were tried have changed a line's chance.
    pub(crate) fn revise(&mut self, factor_of: impl Fn(&Location) -> f64) {
        for suspect in &mut self.lines {
            suspect.located_score = Some(suspect.place.score);
            suspect.place.score *= factor_of(&suspect.place);
        }
        let total = self.lines.iter().map(|suspect| suspect.place.score).sum::<f64>().max(f64::MIN_POSITIVE);
        self.lines.iter_mut().for_each(|suspect| suspect.place.score /= total);
        self.lines.sort_by(|a, b| b.place.score.total_cmp(&a.place.score));
    }
}
