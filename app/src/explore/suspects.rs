//! The Locate pane's list of suspicious lines, with buttons that mark them as faulty.

use fixpick_core::session::NamedBug;
use fixpick_core::text::counted;
use leptos::prelude::*;

use crate::state::{Pane, State, short_name};
use crate::widgets::{Warnings, percent};
use crate::worker::LocateResult;

const MARKED_AT_ONCE: usize = 3;

/// A suspicious line. Its number and code reflect the user's edits.
#[derive(Clone, PartialEq)]
struct SuspectRow {
    file: String,
    line: usize,
    /// The file and line for display, such as `Cart.java:15`.
    place: String,
    code: String,
    score: f64,
    shares: [f64; 3],
    baseline: f64,
}

fn listed(state: State, found: &LocateResult) -> Vec<SuspectRow> {
    let (locations, bug) = (&found.located.lines[..found.excerpts.len()], state.store.bug.get());
    let places: Vec<_> = locations.iter().map(|location| (location.file.as_str(), location.line)).collect();
    let rows = locations.iter().zip(state.locating.lines_now(&places)).zip(&found.excerpts);
    let suspects = rows.filter_map(|((location, line), excerpt)| {
        let line = line?;
        let edited = bug.file_named(&location.file).filter(|file| file.is_edited());
        let name = short_name(&location.file, locations.iter().map(|other| other.file.as_str()));
        Some(SuspectRow {
            file: location.file.clone(),
            line,
            place: format!("{name}:{line}"),
            code: edited.map_or_else(|| excerpt.clone(), |file| crate::worker::excerpt(&file.open.text, line)),
            score: location.score,
            shares: location.shares,
            baseline: location.baseline,
        })
    });
    suspects.collect()
}

fn mark(state: State, suspects: &[SuspectRow]) {
    let sources = state.project.sources();
    let find = |bug: &mut NamedBug| {
        suspects.iter().map(|suspect| Ok((bug.open_source(&suspect.file, sources.as_deref())?, suspect.line))).collect()
    };
    let places = suspects.iter().map(|suspect| suspect.place.as_str()).collect::<Vec<_>>().join(", ");
    if state.workspace.mark(&format!("Marked {places} as faulty."), find) {
        state.pane.set(Pane::Ranking);
    }
}

fn row(state: State, suspect: SuspectRow, highest: f64) -> impl IntoView {
    let SuspectRow { file, line, place, code, score, shares, baseline } = suspect.clone();
    let parts = [0, 1, 2].map(|part| {
        view! { <i class=format!("part-{part}") style:width=format!("{}%", 100.0 * shares[part] * score / highest)></i> }
    });
    let [execution, structure, meaning] = shares.map(percent);
    let hint = format!(
        "Execution {execution}, structure {structure}, meaning {meaning}. Coverage alone (or the stack trace, without coverage) scores {baseline:.2}."
    );
    let path = file.clone();
    let reveal = move |_| {
        if let Some(file) = state.project.open_source(&file) {
            state.workspace.reveal(file, line);
        }
    };
    view! {
        <li data-place=place.clone()>
            <button class="plain grow" title=path on:click=reveal>
                <b>{place.clone()}</b>
                <code>{code}</code>
            </button>
            <span class="bar" role="img" aria-label=hint.clone() title=hint>
                {parts}
            </span>
            <span class="score">{format!("{score:.3}")}</span>
            <button
                aria-label=format!("Mark {place} as faulty")
                on:click=move |_| mark(state, std::slice::from_ref(&suspect))
            >
                "Mark"
            </button>
        </li>
    }
}

/// Lists the suspicious lines. The buttons are disabled while the list is out of date.
#[component]
pub fn Suspects(found: LocateResult) -> impl IntoView {
    let state = State::get();
    let (warnings, candidates) = (found.located.warnings.clone(), found.candidates);
    let highest = found.located.lines.first().map_or(0.0, |first| first.score).max(1e-12);
    let suspects = Memo::new(move |_| listed(state, &found));
    let top = move || suspects.read().len().min(MARKED_AT_ONCE);
    let is_of_case =
        Memo::new(move |_| state.locating.answered.read().as_ref().is_some_and(|input| !input.case_lines.is_empty()));
    let has_edits = Memo::new(move |_| state.store.bug.read().files.iter().any(|file| file.is_edited()));
    view! {
        <Warnings list=warnings />
        <fieldset class="stack outcome" disabled=move || !state.locating.is_current.get()>
            <div class="heading">
                <h2>"Most suspicious " <span class="quiet">{format!("of {}", counted(candidates, "line"))}</span></h2>
                <button hidden=move || top() == 0 on:click=move |_| mark(state, &suspects.get()[..top()])>
                    {move || format!("Mark the top {} as faulty", top())}
                </button>
            </div>
            <p class="quiet">
                "In the editor, a stronger amber on a line’s number means more suspicion."
                {move || is_of_case.get().then_some(" This is the command line’s list. If you change anything above, the page computes a new one.")}
                {move || has_edits.get().then_some(" Lines are located in the files as you loaded them, and follow your edits.")}
            </p>
            <ol class="suspects" aria-label="Suspicious lines">
                {move || suspects.get().into_iter().map(|suspect| row(state, suspect, highest)).collect_view()}
            </ol>
        </fieldset>
    }
}
