//! Chooses the colours of the editor's line numbers, which show suspicion scores and a case's coverage.

use fixpick_core::case::Reach;
use leptos::prelude::*;

use crate::state::{Pane, State};

const HEAT: [&str; 4] = ["cm-heat cm-heat-1", "cm-heat cm-heat-2", "cm-heat cm-heat-3", "cm-heat cm-heat-4"];

fn suspicion_in_case(state: State, file: &str) -> Option<Vec<(usize, f64)>> {
    let bug = state.store.bug.get();
    let lines = &bug.case.as_ref()?.group().lines;
    let highest = lines.first()?.score;
    Some(lines.iter().filter(|line| line.file == file).map(|line| (line.line, line.score / highest)).collect())
}

/// The CSS classes for a file's line numbers. Lines are numbered as in the file when it was loaded, before any edits.
pub fn classes(state: State, file: &str) -> Vec<(usize, &'static str)> {
    let located = if state.pane.get() == Pane::Case { None } else { state.locating.suspicion(file) };
    let suspicion = located.or_else(|| suspicion_in_case(state, file)).unwrap_or_default();
    let heat = |(line, share): (usize, f64)| (line, HEAT[((4.0 * share.sqrt()).ceil() as usize).clamp(1, 4) - 1]);
    let mut classes: Vec<_> = suspicion.into_iter().map(heat).collect();
    if let Some(coverage) = state.project.case().as_ref().and_then(|case| case.coverage.as_ref()) {
        classes.extend(coverage.lines_of(file).into_iter().map(|ran| match ran {
            (line, Reach::FailingTest) => (line, "ran-failing"),
            (line, Reach::OnlyPassingTests) => (line, "ran-passing"),
            (line, _) => (line, "ran-none"),
        }));
    }
    classes
}
