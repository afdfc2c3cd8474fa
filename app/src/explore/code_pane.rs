//! The left half: the bug, its files, the editor, and the faulty lines.

use fixpick_core::line_ranges;
use leptos::prelude::*;

use super::bug_bar::BugBar;
use super::case::{TestsOfLine, case_button};
use super::dropped::take_files;
use super::editor_view::EditorView;
use super::failure_panel::{ErrorField, FailurePanel};
use super::file_tabs::FileTabs;
use crate::state::{Pane, State, Wish, examples};
use crate::widgets::{Problem, on_drop};

#[component]
pub fn CodePane() -> impl IntoView {
    let state = State::get();
    view! {
        <section class="code" aria-label="Code" on:drop=on_drop(move |files| take_files(state, files))>
            <BugBar />
            <MissingFiles />
            <FileTabs />
            <EditorView />
            <div class="inputs">
                <Guide />
                <TestsOfLine />
                <div class="row fields">
                    <LinesField />
                    <ErrorField />
                </div>
                <FailurePanel />
            </div>
        </section>
    }
}

/// What to try, in a worked example.
#[component]
fn Guide() -> impl IntoView {
    let State { store, pane, .. } = State::get();
    let guide = Memo::new(move |_| {
        let mut own = examples().iter().filter(|example| example.pane == Some(pane.get()));
        own.find(|example| example.is_open_as(&store.bug.get())).map(|example| example.guide.as_str())
    });
    move || guide.get().map(|guide| view! { <p class="guide"><b>"Worked example. "</b> {guide}</p> })
}

#[component]
fn MissingFiles() -> impl IntoView {
    let state = State::get();
    let State { store, project, pane, .. } = state;
    let lacks_case = Memo::new(move |_| store.bug.read().case.is_some() && project.case_id.read().is_none());
    let missing = Memo::new(move |_| {
        let bug = store.bug.get();
        let both = [("sources", &bug.sources, project.sources_id), ("coverage", &bug.coverage, project.coverage_id)];
        let absent = both.into_iter().filter(|(_, _, present)| present.read().is_none());
        Vec::from_iter(absent.filter_map(|(what, brought, _)| Some(format!("{what} ({})", brought.as_ref()?.label))))
    });
    view! {
        <Show when=move || lacks_case.get()>
            <p class="banner missing">
                <span class="grow">"This case’s other files and its coverage are not stored. Open it again to get them back."</span>
                {case_button(state)}
            </p>
        </Show>
        <Show when=move || !missing.read().is_empty() && !lacks_case.get()>
            <p class="banner missing">
                <span class="grow">
                    {move || {
                        format!(
                            "This bug’s {} did not outlast the reload, or came in another tab. Its open files and your edits are here.",
                            missing.get().join(" and "),
                        )
                    }}
                </span>
                <button hidden=move || pane.get() == Pane::Locate on:click=move |_| pane.set(Pane::Locate)>
                    "Choose them again"
                </button>
            </p>
        </Show>
    }
}

#[component]
fn LinesField() -> impl IntoView {
    let State { store, workspace, .. } = State::get();
    let (typed, problem) = (RwSignal::new(String::new()), RwSignal::new(None::<String>));
    let marks = Memo::new(move |_| {
        workspace.with_active(|file| (store.bug_id.get(), file.id, file.open.text.len(), file.open.lines.clone()))
    });
    // The field is rewritten only when the file or its lines change by other means, never under the user's fingers.
    Effect::new(move || {
        let (.., lines) = marks.get();
        if line_ranges::parse(&typed.get_untracked(), usize::MAX).ok().as_ref() != Some(&lines) {
            typed.set(line_ranges::format(&lines));
            problem.set(None);
        }
    });
    let take = move |text: String| {
        let taken = workspace.change_active(|file| file.set_typed_lines(&text).map(|()| file.lines.last().copied()));
        if let Some(Ok(Some(last))) = taken {
            workspace.wish.set(Some(Wish::Scroll(last)));
        }
        problem.set(taken.and_then(Result::err).map(|error| error.to_string()));
        typed.set(text);
    };
    view! {
        <label class="field lines">
            <span>"Faulty lines"</span>
            <input
                type="text"
                placeholder="3-4,7"
                autocomplete="off"
                prop:value=typed
                aria-invalid=move || problem.get().is_some().to_string()
                on:input:target=move |event| take(event.target().value())
            />
        </label>
        <Problem message=problem />
    }
}
