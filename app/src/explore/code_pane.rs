//! The left half of the Explore page: the bug toolbar, the file tabs, the editor and the fields below it.

use fixpick_core::line_ranges;
use fixpick_core::session::StoredFiles;
use leptos::prelude::*;

use super::bug_bar::BugBar;
use super::case::{TestsOfLine, case_button};
use super::dropped::take_files;
use super::editor_view::EditorView;
use super::failure_panel::{ErrorField, FailurePanel};
use super::file_tabs::FileTabs;
use super::invitation::Invitation;
use crate::state::{EditorCommand, Pane, State, examples};
use crate::widgets::{Problem, on_drop};

#[component]
pub fn CodePane() -> impl IntoView {
    let state = State::get();
    view! {
        <section class="code" aria-label="Code" on:drop=on_drop(move |files| take_files(state, files))>
            <BugBar />
            <MissingFiles />
            <Invitation />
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

/// Tells the user what to try, while a worked example is open on its pane.
#[component]
fn Guide() -> impl IntoView {
    let State { store, pane, .. } = State::get();
    let guide = Memo::new(move |_| {
        let mut own = examples().iter().filter(|example| example.pane == Some(pane.get()));
        own.find(|example| example.is_open_as(&store.bug.get())).map(|example| example.guide.as_str())
    });
    move || guide.get().map(|guide| view! { <p class="guide"><b>"Worked example. "</b> {guide}</p> })
}

/// A banner for when the browser no longer has the bug's sources, coverage or case.
#[component]
fn MissingFiles() -> impl IntoView {
    let state = State::get();
    let State { store, project, pane, .. } = state;
    let lacks_case =
        Memo::new(move |_| store.bug.read().case.as_ref().is_some_and(|case| project.kept.is_lost(&case.id)));
    let missing = Memo::new(move |_| {
        let bug = store.bug.get();
        let lost = |(what, brought): (&str, &Option<StoredFiles>)| {
            let brought = brought.as_ref().filter(|brought| project.kept.is_lost(&brought.id))?;
            Some(format!("{what} ({})", brought.label))
        };
        [("sources", &bug.sources), ("coverage", &bug.coverage)].into_iter().filter_map(lost).collect::<Vec<_>>()
    });
    view! {
        <Show when=move || lacks_case.get()>
            <p class="banner missing">
                <span class="grow">"This browser does not have the other files and the coverage of these results. Open the saved results again."</span>
                {case_button(state)}
            </p>
        </Show>
        <Show when=move || !missing.read().is_empty() && !lacks_case.get()>
            <p class="banner missing">
                <span class="grow">
                    {move || {
                        format!(
                            "This browser does not have this bug’s {}. Its open files and your edits are here.",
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
    // The marks from before the user began to type. They are restored while the text is invalid. Otherwise, typing an
    // out-of-range "34" would leave line 3 marked.
    let before = StoredValue::new(Vec::new());
    // The marks that this field last set. The field's text is rewritten only when something else changes the file or
    // its marks, never while the user is typing in it.
    let set_here = StoredValue::new(None);
    Effect::new(move || {
        let marks = marks.get();
        if set_here.write_value().take().as_ref() == Some(&marks) {
            return;
        }
        let (.., lines) = marks;
        if line_ranges::parse(&typed.get_untracked(), usize::MAX).ok().as_ref() != Some(&lines) {
            typed.set(line_ranges::format(&lines));
            problem.set(None);
        }
        before.set_value(lines);
    });
    let take = move |text: String| {
        let taken = workspace.change_active(|file| {
            let taken = file.set_typed_lines(&text).inspect_err(|_| file.lines = before.get_value());
            taken.map(|()| file.lines.last().copied())
        });
        set_here.set_value(Some(marks.get_untracked()));
        if let Some(Ok(Some(last))) = taken {
            workspace.pending_command.set(Some(EditorCommand::Scroll(last)));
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
                on:change=move |_| before.set_value(marks.get_untracked().3)
            />
        </label>
        <Problem message=problem />
    }
}
