//! The state of fault localization: its settings, its input and the suspicious lines that it found.

use std::sync::Arc;

use fixpick_core::locate::{Fusion, Model, SpectrumFormula, Stream};
use leptos::prelude::*;

use super::{ProjectFiles, Store};
use crate::browser::storage::remembered;
use crate::worker::{LocateInput, LocateResult, WorkerQueue};

#[derive(Clone, Copy)]
pub struct Locating {
    store: Store,
    pub formula: RwSignal<SpectrumFormula>,
    pub fusion: RwSignal<Fusion>,
    /// The streams of signals that the user has switched off.
    pub off: RwSignal<Vec<Stream>>,
    /// The input for the worker. `None` while there is no test output, bug report or coverage.
    pub input: Memo<Option<Arc<LocateInput>>>,
    pub found: RwSignal<Option<Result<LocateResult, String>>>,
    /// The input that `found` was computed from.
    pub answered: RwSignal<Option<Arc<LocateInput>>>,
    /// Whether `found` was computed from the current input.
    pub is_current: Memo<bool>,
    pub queue: WorkerQueue,
}

impl Locating {
    pub fn new(store: Store, project: ProjectFiles) -> Self {
        let formula = remembered("locate-formula", SpectrumFormula::default());
        let fusion = remembered("locate-fusion", Model::shipped().default);
        let off = remembered("locate-off", Vec::new());
        let input = Memo::new(move |_| {
            let (bug, sources, coverage) = (store.bug.get(), project.sources_id.get(), project.coverage_id.get());
            if bug.test_output.trim().is_empty() && bug.report.trim().is_empty() && coverage.is_none() {
                return None;
            }
            // Leave out open files that come from the sources, which the worker already has. Opening or editing one
            // then does not change the input.
            let others = bug.files.iter().filter(|file| sources.is_none() || file.from_sources != sources);
            let files = others.map(|file| (file.open.name.clone(), file.as_loaded().clone()));
            let is_default = (formula.get(), fusion.get()) == (SpectrumFormula::default(), Model::shipped().default);
            let case_lines = bug.case_lines().filter(|_| is_default && off.read().is_empty() && sources.is_some());
            Some(Arc::new(LocateInput {
                case_lines: case_lines.map(<[_]>::to_vec).unwrap_or_default(),
                files: files.filter(|(_, text)| !text.trim().is_empty()).collect(),
                test_output: bug.test_output.clone(),
                report: bug.report.clone(),
                recent_diff: bug.recent_diff.clone(),
                sources,
                case_group: bug.case.as_ref().filter(|case| Some(&case.id) == coverage.as_ref()).map(|case| case.shown),
                coverage,
                formula: formula.get(),
                fusion: fusion.get(),
                off: off.get(),
            }))
        });
        let (found, answered) = (RwSignal::new(None), RwSignal::new(None));
        Effect::watch(move || store.bug_id.track(), move |_, _, _| (found.set(None), answered.set(None)), false);
        let is_current = Memo::new(move |_| answered.get().is_some_and(|answered| Some(answered) == input.get()));
        Self { store, formula, fusion, off, input, found, answered, is_current, queue: WorkerQueue::new() }
    }

    /// Maps line numbers in the files as they were loaded to line numbers after the user's edits. A line that no longer
    /// exists gives `None`.
    pub fn lines_now(self, places: &[(&str, usize)]) -> Vec<Option<usize>> {
        let mut lines: Vec<_> = places.iter().map(|&(_, line)| Some(line)).collect();
        for file in self.store.bug.read().files.iter().filter(|file| file.is_edited()) {
            let own: Vec<_> = (0..places.len()).filter(|&index| places[index].0 == file.open.name).collect();
            let now = file.lines_now(&own.iter().map(|&index| places[index].1).collect::<Vec<_>>());
            for (index, line) in own.into_iter().zip(now) {
                lines[index] = line;
            }
        }
        lines
    }

    /// The suspicious lines of a file, numbered as it was loaded, each with its score as a fraction of the highest
    /// score in any file. `None` if there is no up-to-date result.
    pub fn suspicion(self, file: &str) -> Option<Vec<(usize, f64)>> {
        let found = self.found.read();
        let Some(Ok(LocateResult { located, .. })) = &*found else { return None };
        if !self.is_current.get() {
            return None;
        }
        let highest = located.lines.first()?.score;
        let own = located.lines.iter().filter(|line| line.file == file && line.score > 0.0);
        Some(own.map(|line| (line.line, line.score / highest)).collect())
    }
}
