//! The "Test error" field, and the panel that reads failures from pasted test output.

use fixpick_core::failure::{
    Failure, Reading, about_trimmed_traces, by_cause, known_errors, lead_failure, simple_name, typed_errors,
};
use fixpick_core::java::SourceFile;
use fixpick_core::session::NamedBug;
use fixpick_core::text::counted;
use leptos::prelude::*;

use super::case::short_name;
use super::text_boxes::TestOutputBox;
use crate::state::{Pane, State};
use crate::widgets::{Problem, Warnings, breakable, help, terms};

const MOST_FAILURES_LISTED: usize = 30;
/// Up to this many failures, the user can see unrelated causes in the list, so no warning about them is given.
const FEW_FAILURES: usize = 5;

#[component]
pub fn ErrorField() -> impl IntoView {
    let State { workspace, scores, .. } = State::get();
    // The suggested error names are rebuilt when the field gets the focus, not each time the evidence changes.
    let had_focus = RwSignal::new(false);
    let names = Memo::new(move |_| {
        if !had_focus.get() {
            return Vec::new();
        }
        let common = known_errors().map(|class| simple_name(&class).to_string());
        let recorded: Vec<_> = scores
            .evidence
            .read_untracked()
            .errors()
            .into_iter()
            .filter(|class| !class.starts_with("java."))
            .map(String::from)
            .collect();
        common.chain(recorded).collect::<Vec<_>>()
    });
    let on_paste = move |event: leptos::ev::ClipboardEvent| {
        if let Some(text) =
            event.clipboard_data().and_then(|data| data.get_data("text").ok()).filter(|text| text.trim().contains('\n'))
        {
            event.prevent_default();
            workspace.set_test_output(text);
        }
    };
    view! {
        <div class="field grow">
            <span>"Test error (optional) " {help(terms::TEST_ERROR)}</span>
            <input
                type="text"
                aria-label="Test error"
                list="error-classes"
                placeholder="Such as NullPointerException"
                autocomplete="off"
                spellcheck="false"
                prop:value=workspace.errors
                on:input:target=move |event| workspace.type_in(|bug| bug.errors = event.target().value())
                on:paste=on_paste
                on:focus=move |_| had_focus.set(true)
            />
        </div>
        <datalist id="error-classes">
            {move || names.get().into_iter().map(|name| view! { <option value=name></option> }).collect_view()}
        </datalist>
    }
}

#[component]
pub fn FailurePanel() -> impl IntoView {
    let State { store, workspace, pane, .. } = State::get();
    let has_output = Memo::new(move |_| {
        let output = workspace.test_output.read();
        !output.trim().is_empty()
            && store.bug.read().case.is_none()
            && crate::state::examples().iter().all(|example| example.code().test_output != *output)
    });
    let details = NodeRef::<leptos::html::Details>::new();
    Effect::new(move || {
        // Open the panel when there is test output, unless the Locate pane is already showing that text.
        if let (Some(details), true) = (details.get(), has_output.get() && pane.get_untracked() != Pane::Locate) {
            details.set_open(true);
        }
    });
    view! {
        <details class="fold" node_ref=details>
            <summary>"Paste test output " <span class="quiet">"to find the line and the error"</span></summary>
            <Proposal />
            <TestOutputBox label="Test output" placeholder="From JUnit, Maven, Gradle, Ant, TestNG or your IDE" />
            {move || {
                workspace
                    .failures
                    .get()
                    .map(|failures| match failures {
                        Ok(reading) => view! { <Failures reading /> }.into_any(),
                        Err(message) => view! { <Problem message=Some(message) /> }.into_any(),
                    })
            }}
        </details>
    }
}

#[component]
fn Failures(reading: Reading) -> impl IntoView {
    let Reading { failures, mut warnings, .. } = reading;
    warnings.extend(about_trimmed_traces(&failures));
    let causes = by_cause(&failures).len();
    if causes > 1 && failures.len() > FEW_FAILURES {
        warnings.push(format!(
            "These tests seem to have {causes} unrelated causes. Keep only the output of the tests that you want to fix."
        ));
    }
    let state = State::get();
    let workspace = state.workspace;
    let formula = state.setting(|settings| settings.options.formula);
    let errors = Memo::new(move |_| typed_errors(&workspace.errors.read()));
    let chosen = Memo::new(move |_| formula.get().error(&errors.read()).map(String::from));
    let row = |failure: &Failure| {
        let error = StoredValue::new(failure.error.clone());
        let is_chosen = move || chosen.get() == Some(error.get_value());
        let has_error = failure.has_error();
        let is_unscored = move || !has_error || (chosen.read().is_none() && errors.read().contains(&error.get_value()));
        view! {
            <li>
                <code>{if failure.has_error() { simple_name(&failure.error) } else { "unknown" }.to_string()}</code>
                <span class="quiet grow">{failure.test.clone()}</span>
                <button
                    aria-pressed=move || is_chosen().to_string()
                    disabled=is_unscored
                    on:click=move |_| workspace.type_in(|bug| bug.errors = error.get_value())
                >
                    {move || if is_chosen() { "In use" } else if is_unscored() { "Not scored" } else { "Use this error" }}
                </button>
            </li>
        }
    };
    let (rows, count) =
        (failures.iter().take(MOST_FAILURES_LISTED).map(row).collect_view(), counted(failures.len(), "failed test"));
    let more =
        (failures.len() > MOST_FAILURES_LISTED).then(|| format!("The first {MOST_FAILURES_LISTED} are listed. "));
    view! {
        <p class="quiet">
            {count} ". " {more} {move || chosen.get().map(|error| format!("Using {}. ", simple_name(&error)))}
            {move || formula.get().error_reason(&errors.read())}
        </p>
        <Warnings list=warnings />
        <ul class="failures">{rows}</ul>
    }
}

/// A proposed faulty line and test error. Both come from the same failed test.
#[derive(Clone, PartialEq)]
struct Proposed {
    test: String,
    error: Option<String>,
    file: u32,
    line: usize,
    /// The file and line for display, such as `Cart.java:15`.
    place: String,
}

fn proposed(state: State, failures: &[Failure], scored_error: Option<&str>) -> Option<Proposed> {
    let bug = state.store.bug.get();
    let loaded =
        bug.files.iter().map(|file| SourceFile { name: file.open.name.clone(), text: file.as_loaded().to_string() });
    let (failure, (index, line)) = lead_failure(failures, &loaded.collect::<Vec<_>>(), scored_error)?;
    let file = &bug.files[index];
    let line = file.lines_now(&[line])[0]?;
    Some(Proposed {
        test: failure.test.as_deref().map_or("The test", short_name).into(),
        error: failure.has_error().then(|| failure.error.clone()),
        file: file.id,
        line,
        place: format!("{}:{line}", state.workspace.name_of(&file.open.name)),
    })
}

#[component]
fn Proposal() -> impl IntoView {
    let state = State::get();
    let workspace = state.workspace;
    let formula = state.setting(|settings| settings.options.formula);
    let proposal = Memo::new(move |_| {
        let (failures, errors) = (workspace.failures.read(), typed_errors(&workspace.errors.read()));
        Some(proposed(state, &failures.as_ref()?.as_ref().ok()?.failures, formula.get().error(&errors)))
    });
    move || {
        let Some(Proposed { test, error, file, line, place }) = proposal.get()? else {
            let text = "No stack trace points into the open files. The Locate tab can still match the tests’ names.";
            return Some(view! { <p class="quiet">{text}</p> }.into_any());
        };
        let text = format!("{test} failed here with {}.", error.as_deref().map_or("an unknown error", simple_name));
        let label = format!("Marked {place} as faulty.");
        let mark = move |_| {
            workspace.mark(&label, |bug: &mut NamedBug| {
                error.iter().for_each(|error| bug.errors = error.clone());
                Ok(vec![(file, line)])
            });
        };
        let row = view! {
            <div class="row proposal">
                <button class="primary" on:click=mark>{format!("Mark {place} as faulty")}</button>
                <span class="quiet grow">{breakable(&text)}</span>
            </div>
        };
        Some(row.into_any())
    }
}
