//! What the page and its worker say to each other. Files travel beside a request as handles.

use std::sync::Arc;

use fixpick_core::case::CaseLine;
use fixpick_core::features::Analysis;
use fixpick_core::java::Problem;
use fixpick_core::lab::{Experiment, Figure, StrategyName};
use fixpick_core::locate::{Fusion, Located, SpectrumFormula, Stream};
use fixpick_core::session::{AdviceQuestion, BugFile, Rewrite, Settings};
use fixpick_core::suggest::Patch;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Each open file's name and faulty lines; the texts that have changed travel beside it.
    /// Answered with [`Analysed`].
    Analyse(Vec<(String, Vec<usize>)>),
    /// Answered with [`LocateResult`]. The first `source_files` files are the sources, and the rest the coverage.
    Locate {
        input: LocateInput,
        source_files: usize,
    },
    /// Answered with [`Suggestions`]. The files are the sources.
    Suggest(SuggestInput),
    /// With a model's answer. Answered with a [`ModelPatch`] for each reading of it.
    Model(SuggestInput, String),
    /// Answered with an `Advice`.
    Advise {
        question: Box<AdviceQuestion>,
        own_history: String,
    },
    Lab {
        sources: Settings,
        own_history: String,
        experiment: Box<Experiment>,
        job: LabJob,
    },
    /// Answered with an `Effect`, or why there is none, for each pair.
    Effects {
        pairs: Vec<[Setup; 2]>,
        own_history: String,
        k: usize,
    },
    /// Answered with a `CodeOverlap`. The first `ours` files are checked against the rest.
    Audit {
        ours: usize,
    },
}

/// A replay, with the choice of evidence that it is on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub sources: Settings,
    pub experiment: Experiment,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LocateInput {
    /// The open files that are not, or not as they are here, among the sources: each one's name and text.
    pub files: Vec<(String, Arc<str>)>,
    pub test_output: String,
    pub report: String,
    pub recent_diff: String,
    /// Their ids, so that the worker knows when to read again.
    pub sources: Option<String>,
    pub coverage: Option<String>,
    /// If the coverage is a case's, the group to take from it.
    pub case_group: Option<usize>,
    /// Unless it is empty, the list is these lines. The command line ranked them with the patches that it tried in mind.
    pub case_lines: Vec<CaseLine>,
    pub formula: SpectrumFormula,
    pub fusion: Fusion,
    pub off: Vec<Stream>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SuggestInput {
    pub files: Vec<BugFile>,
    pub errors: String,
    pub test_output: String,
    pub report: String,
    pub sources: Option<String>,
}

impl SuggestInput {
    /// Whether the two differ only in what a click changes, and not in what is typed.
    pub fn has_text_of(&self, other: &Self) -> bool {
        self.files.iter().map(|file| &file.open.text).eq(other.files.iter().map(|file| &file.open.text))
            && (&self.errors, &self.test_output, &self.report) == (&other.errors, &other.test_output, &other.report)
    }
}

#[derive(Serialize, Deserialize)]
pub enum LabJob {
    /// Without a unit of cost, the data decides.
    Combine(Option<fixpick_core::rank::Cost>),
    Replay,
    Figure(Figure),
    Calibration,
    Details(StrategyName, usize),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysed {
    pub analysis: Analysis,
    /// For each file.
    pub problems: Vec<Vec<Problem>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LocateResult {
    /// Only the first lines.
    pub located: Located,
    pub candidates: usize,
    /// The code of each line that is listed.
    pub excerpts: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestions {
    /// The best first.
    pub patches: Vec<OfferedPatch>,
    /// For a language model, or why there is none.
    pub prompt: Result<String, String>,
}

/// What a model's answer changes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelPatch {
    pub rewrites: Vec<Rewrite>,
    pub diff: String,
    pub cautions: Vec<fixpick_core::suggest::Caution>,
}

/// A line of code, short enough for a row of a list.
pub fn excerpt(text: &str, line: usize) -> String {
    let mut lines = text.lines().flat_map(|line| line.split('\r'));
    lines.nth(line.saturating_sub(1)).unwrap_or_default().trim().chars().take(160).collect()
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OfferedPatch {
    pub patch: Patch,
    /// The id and the name of the file that it changes.
    pub file: u32,
    pub path: String,
    /// From the file on the user's disk, as a case has its patches.
    pub diff: Option<Vec<u8>>,
}
