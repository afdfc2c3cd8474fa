//! The requests that the page sends to a worker, and their results. Files are posted with a request as handles, outside
//! its JSON.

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
    /// Analyses the open files, given each one's name and faulty lines. Texts that have changed are attached. Answered
    /// with [`Analysed`].
    Analyse(Vec<(String, Vec<usize>)>),
    /// Locates the fault. The first `source_files` attached files are the sources, and the rest are the coverage.
    /// Answered with [`LocateResult`].
    Locate {
        input: LocateInput,
        source_files: usize,
    },
    /// Searches for patches. The attached files are the sources. Answered with [`Suggestions`].
    Suggest(SuggestInput),
    /// Parses a language model's answer. Answered with a [`ModelPatch`] for each way to interpret it.
    Model(SuggestInput, String),
    /// Plans which tools to try. Answered with an `Advice`.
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
    /// Compares pairs of settings on the benchmark. Answered with an `Effect` or an error for each pair.
    Effects {
        pairs: Vec<[Setup; 2]>,
        own_history: String,
        k: usize,
    },
    /// Looks for copies of the first `ours` attached files in the rest. Answered with a `CodeOverlap`.
    Audit {
        ours: usize,
    },
}

/// An experiment to replay, and the settings that select its evidence.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub sources: Settings,
    pub experiment: Experiment,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LocateInput {
    /// The name and text, as loaded, of each open file that does not come from the sources.
    pub files: Vec<(String, Arc<str>)>,
    pub test_output: String,
    pub report: String,
    pub recent_diff: String,
    /// The id of the sources. This and the id in `coverage` tell the worker when its cache is out of date.
    pub sources: Option<String>,
    pub coverage: Option<String>,
    /// If the coverage comes from a case, the index of the group of failing tests to use.
    pub case_group: Option<usize>,
    /// The lines from a case. If there are any, they replace the worker's own list, because the command line's ranking
    /// also used the results of the patches that it tried.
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
    /// Whether both inputs have the same code, errors, test output and report. They may still differ in what a click
    /// changes, such as the faulty lines.
    pub fn has_text_of(&self, other: &Self) -> bool {
        self.files.iter().map(|file| &file.open.text).eq(other.files.iter().map(|file| &file.open.text))
            && (&self.errors, &self.test_output, &self.report) == (&other.errors, &other.test_output, &other.report)
    }
}

#[derive(Serialize, Deserialize)]
pub enum LabJob {
    /// Finds the tools to combine. With `None`, the unit of cost is chosen from the data.
    Combine(Option<fixpick_core::rank::Cost>),
    Replay,
    Figure(Figure),
    Calibration,
    /// Lists each bug's result for this strategy at this K.
    Details(StrategyName, usize),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysed {
    pub analysis: Analysis,
    /// The syntax errors of each open file.
    pub problems: Vec<Vec<Problem>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LocateResult {
    /// The result, truncated to the most suspicious lines.
    pub located: Located,
    /// How many lines were scored before truncation.
    pub candidates: usize,
    /// The code of each line that is listed.
    pub excerpts: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestions {
    /// The suggested patches, best first.
    pub patches: Vec<OfferedPatch>,
    /// The prompt for a language model, or the reason why none can be built.
    pub prompt: Result<String, String>,
}

/// A patch parsed from a language model's answer.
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

/// One of Fixpick's suggested patches, with the open file that it applies to.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OfferedPatch {
    pub patch: Patch,
    /// The id and the name of the file that it changes.
    pub file: u32,
    pub path: String,
    /// The diff against the file on the user's disk. A case stores its patches in this form, so the two can be
    /// compared.
    pub diff: Option<Vec<u8>>,
}
