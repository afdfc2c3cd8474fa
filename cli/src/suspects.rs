//! Suspicious lines with their code, as `locate` and `repair` show them.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{Fusion, Location, SpectrumFormula, Stream, locate};
use fixpick_core::text::{self, counted};
use fixpick_engine::{Monitor, Project, TestName};
use serde::Serialize;

use crate::output;

/// How many located lines a model or an outside tool is pointed to.
pub const LINES_OF_A_BUG: usize = 3;
const LONGEST_CODE: usize = 70;

#[derive(Serialize, Clone)]
pub struct Suspect {
    #[serde(flatten)]
    pub place: Location,
    pub code: String,
    /// Its score before any patch was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub located_score: Option<f64>,
}

/// How to weigh the evidence.
#[derive(Default)]
pub struct Method {
    pub formula: SpectrumFormula,
    pub fusion: Option<Fusion>,
    pub without: Vec<Stream>,
}

impl Suspect {
    pub fn short_code(&self) -> String {
        match self.code.char_indices().nth(LONGEST_CODE) {
            Some((end, _)) => format!("{}...", &self.code[..end]),
            None => self.code.clone(),
        }
    }
}

pub fn with_code(lines: Vec<Location>, sources: &[SourceFile]) -> Vec<Suspect> {
    let texts: HashMap<_, _> = sources.iter().map(|source| (source.name.as_str(), source.text.as_str())).collect();
    let mut split = HashMap::new();
    let suspect = |place: Location| {
        let text = texts.get(place.file.as_str()).copied().unwrap_or_default();
        let lines = split.entry(place.file.clone()).or_insert_with(|| Vec::from_iter(text::lines(text)));
        let code = lines.get(place.line - 1).map_or("", |line| line.trim());
        Suspect { code: code.to_string(), place, located_score: None }
    };
    lines.into_iter().map(suspect).collect()
}

/// The lines behind these failing tests, the most suspicious first.
pub fn of_targets(
    project: &Project,
    targets: &BTreeSet<TestName>,
    report: &str,
    method: &Method,
    monitor: &Monitor,
) -> Result<Vec<Suspect>> {
    // Words alone could still point to a line, but would crowd out the lines of tests that have coverage.
    if !project.runs_main_code(targets) && project.runs_main_code(&project.failing()) {
        return Ok(Vec::new());
    }
    let (signals, files) = project.signals(targets, report, method.formula, monitor)?;
    Ok(with_code(locate(&signals, &files, method.fusion, &method.without).lines, &files))
}

/// The targets in groups by their cause. Those that the user chose stay together.
pub fn groups(project: &Project, typed: &[String], monitor: &Monitor) -> Result<Vec<BTreeSet<TestName>>> {
    let targets = project.targets(typed)?;
    output::note(format!("{} passed, and {} failed.", counted(project.green_count(), "test"), project.failing().len()));
    let groups = if typed.is_empty() { project.by_cause(&targets) } else { vec![targets] };
    if groups.len() > 1 {
        monitor.warn(&format!(
            "the failing tests seem to have unrelated causes, so they are taken in {} groups. --target picks tests yourself.",
            groups.len()
        ));
    }
    Ok(groups)
}

/// Several groups' lines in one list: each group's first, then each group's second, and so on.
pub fn merged<'a>(groups: impl Iterator<Item = &'a Vec<Suspect>>) -> Vec<&'a Suspect> {
    let mut ranked: Vec<_> = groups.flat_map(|suspects| suspects.iter().enumerate()).collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.place.score.total_cmp(&a.1.place.score)));
    let mut seen = HashSet::new();
    let suspects = ranked.into_iter().map(|(_, suspect)| suspect);
    suspects.filter(|suspect| seen.insert((&suspect.place.file, suspect.place.line))).collect()
}

pub fn table(suspects: &[Suspect]) -> String {
    if suspects.is_empty() {
        return "It runs no line of the main sources, so the fault may be in the test, a resource or an annotation."
            .into();
    }
    let rows = suspects.iter().zip(1..).map(|(suspect, number)| {
        let Location { file, line, score, .. } = &suspect.place;
        vec![number.to_string(), format!("{file}:{line}"), format!("{score:.3}"), suspect.short_code()]
    });
    output::table_text(&[">#", "Line", ">Score", "Code"], rows)
}
