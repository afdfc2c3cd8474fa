//! The "CLI results" pane. It shows a case, the file that `fixpick repair --case` saves: failures, tested patches,
//! suspicious lines and the plan.

mod failures;
mod line_tests;
mod patches;
mod tree;

use fixpick_core::case::{CaseCause, CaseGroup, CaseLine, CaseStep};
use fixpick_core::cause::Hunk;
use fixpick_core::change::ShownChange;
use fixpick_core::session::Session;
use fixpick_core::text::{counted, file_name};
use leptos::prelude::*;

pub use failures::short_name;
pub use line_tests::TestsOfLine;

use super::record::record_button;
use crate::browser::files::Picked;
use crate::browser::focus;
use crate::state::{ByPointer, Pane, State, examples};
use crate::widgets::{FileButton, Warnings, breakable, diff, link, percent, tool_name};

const FIRST_LINES: usize = 5;

#[component]
pub fn CasePane() -> impl IntoView {
    let state = State::get();
    let shown = Memo::new(move |_| {
        state.store.bug.read().case.as_ref().map(|case| (ByPointer(case.findings.clone()), case.shown))
    });
    move || {
        let Some((findings, shown)) = shown.get() else { return no_case(state) };
        let group = &findings.groups[shown];
        let already_red = (!findings.already_red.is_empty())
            .then(|| view! { <p class="quiet">"Already red (these tests fail without a patch, and a patch need not fix them): " {breakable(&findings.already_red.join(", "))}</p> });
        view! {
            <Warnings list=findings.warnings.clone() />
            <section class="stack" aria-label="Failing tests">
                <h2>{format!("{} in {}", counted(findings.failure_count(), "failing test"), findings.project)}</h2>
                {(findings.groups.len() > 1).then(|| group_choice(state, &findings.groups, shown))}
                {failures::list(state, &group.failures)}
                {already_red}
            </section>
            {group.cause.as_ref().map(|cause| breaking_edit(state, cause))}
            {patches::tested_patches(state, group)}
            <div class="pair">
                {suspicious_lines(state, group)}
                {tree::files(state, group)}
            </div>
            {remaining_steps(state, group)}
        }
        .into_any()
    }
}

fn breaking_edit(state: State, CaseCause { base, hunks }: &CaseCause) -> AnyView {
    let hunk = |Hunk { file, line, diff: text, .. }: Hunk| {
        let place = format!("{}:{line}", file_name(&file));
        let is_held = untrack(|| state.project.sources())
            .is_none_or(|sources| sources.files().iter().any(|held| held.name == file));
        let place = if is_held {
            link(place, "Show it in the editor", move || state.project.reveal(&file, line))
        } else {
            place.into_any()
        };
        view! { <p>{place}</p> {diff(&ShownChange::of_diff(&text))} }
    };
    view! {
        <section class="stack" aria-label="The edit that broke them">
            <h2>"The edit that broke them"</h2>
            <p class="quiet">{format!("These tests pass at commit {base:.7}, and pass again if this edit is undone.")}</p>
            {hunks.iter().cloned().map(hunk).collect_view()}
        </section>
    }
    .into_any()
}

/// The button that opens a case file.
pub fn case_button(state: State) -> AnyView {
    view! { <FileButton label="Open saved results" take={move |files: Vec<Picked>| state.open_case(files[0].clone())} /> }
        .into_any()
}

fn no_case(state: State) -> AnyView {
    let example = move |_| {
        examples()
            .iter()
            .filter(|example| example.pane == Some(Pane::Case))
            .for_each(|example| state.open_example(example))
    };
    view! {
        <div class="empty">
            <h2>"See what the command line found"</h2>
            <p>"In a project with a failing test, run " <code>"fixpick repair --case bug.case.json"</code> ". It saves its results in that file. Drop the file here."</p>
            <div class="row">{case_button(state)} <button on:click=example>"Open the example"</button></div>
        </div>
    }
    .into_any()
}

/// The drop-down that selects which group of failing tests is shown.
fn group_choice(state: State, groups: &[CaseGroup], shown: usize) -> AnyView {
    let option = |(index, group): (usize, &CaseGroup)| {
        let first = group.failures.first().map_or("", |failure| failures::short_name(&failure.test));
        let title = format!("{}. {first} ({})", index + 1, counted(group.failures.len(), "test"));
        view! { <option value=index selected=index == shown>{title}</option> }
    };
    let choose = move |list: web_sys::HtmlSelectElement| {
        let (index, sources) = (list.selected_index() as usize, untrack(|| state.project.sources()));
        let change = |session: &mut Session| {
            session.change_bug("Went to another group of tests.", |bug| {
                bug.show_group(index, sources.as_deref()).map(|()| bug.main_file().clone())
            })
        };
        match state.store.act(change) {
            Some(file) => state.workspace.reveal(file.id, file.open.lines.first().copied().unwrap_or(1)),
            None => list.set_selected_index(shown as i32),
        }
        // The pane is redrawn, which loses the focus.
        focus("#case-group");
    };
    view! {
        <label class="field">
            <span>{format!("They seem to have {} causes. Choose which group of tests to show", groups.len())}</span>
            <select id="case-group" on:change:target=move |event| choose(event.target())>
                {groups.iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

fn suspicious_lines(state: State, group: &CaseGroup) -> AnyView {
    let (lines, shown) = (StoredValue::new(group.lines.clone()), RwSignal::new(FIRST_LINES));
    let count = group.lines.len();
    let numbers_now = Memo::new(move |_| {
        let lines = lines.read_value();
        let places: Vec<_> = lines.iter().take(shown.get()).map(|line| (line.file.as_str(), line.line)).collect();
        state.locating.lines_now(&places)
    });
    let row = move |(line, now): (&CaseLine, Option<usize>)| {
        let (file, number) = (line.file.clone(), line.line);
        let place = format!("{}:{}", file_name(&file), now.unwrap_or(number));
        view! {
            <li data-place=place.clone()>
                <button class="plain grow" title=file.clone() on:click=move |_| state.project.reveal(&file, number)>
                    <b>{place.clone()}</b>
                    <code>{line.code.clone()}</code>
                </button>
                <span class="score">{format!("{:.3}", line.score)}</span>
            </li>
        }
    };
    view! {
        <section class="stack" aria-label="Suspicious lines">
            <h2>"Suspicious lines"</h2>
            {(count == 0).then(|| view! { <p class="quiet">"These tests run no line of the main sources."</p> })}
            <ol class="suspects">{move || lines.read_value().iter().zip(numbers_now.get()).map(row).collect_view()}</ol>
            <button data-repeats hidden={move || shown.get() >= count} on:click=move |_| *shown.write() += 20>"Show more lines"</button>
        </section>
    }
    .into_any()
}

/// Lists the plan that the command line saved. A step is struck out once its tool has a recorded outcome.
fn remaining_steps(state: State, group: &CaseGroup) -> AnyView {
    let steps = group.plan.clone();
    if steps.is_empty() {
        return ().into_any();
    }
    let step = move |CaseStep { tool, chance, reason, .. }: CaseStep| {
        let name = tool.clone();
        let is_done = move || super::record::own_attempt(state, &name).is_some();
        view! {
            <li data-tool=tool.clone() class:done=is_done>
                <p class="grow"><b>{tool_name(&tool)}</b> " " <span class="quiet">{reason}</span></p>
                <b class="chance">{chance.map(percent)}</b>
                {record_button(tool.clone())}
            </li>
        }
    };
    view! {
        <section class="stack" aria-label="Remaining steps">
            <h2>"Remaining steps " <span class="quiet">"as the command line planned them. The Plan tab has the current plan."</span></h2>
            <ol class="steps">{steps.into_iter().map(step).collect_view()}</ol>
        </section>
    }
    .into_any()
}
