//! The toolbar above the editor, for switching between bugs and for creating, renaming and deleting them.

use fixpick_core::session::{Code, NamedBug};
use fixpick_core::text::counted;
use leptos::html;
use leptos::prelude::*;

use crate::browser::focus;
use crate::state::{EditorCommand, Example, State, examples};
use crate::widgets::FileButton;

/// Lists what a bug holds, for the confirmation before it is deleted.
fn contents(bug: &NamedBug) -> String {
    let mut parts = vec![counted(bug.files.len(), "open file")];
    for (text, what) in [(&bug.test_output, "its test output"), (&bug.report, "its report")] {
        if !text.trim().is_empty() {
            parts.push(what.to_string());
        }
    }
    parts.join(", ")
}

fn example_options(are_worked: bool) -> impl IntoView {
    let option = |example: &Example| {
        let label = example.pane.map_or(example.title.clone(), |pane| format!("{pane}: {}", example.title));
        view! { <option value=example.title.clone()>{label}</option> }
    };
    examples().iter().filter(|example| example.pane.is_some() == are_worked).map(option).collect_view()
}

/// Starts a new, empty bug and focuses the editor, ready for a paste.
pub fn start_bug(state: State) {
    state.store.act(|session| session.open_code(Code::default()));
    state.workspace.pending_command.set(Some(EditorCommand::Focus));
}

#[component]
pub fn BugBar() -> impl IntoView {
    let state = State::get();
    let State { store, notices, .. } = state;
    let bugs = Memo::new(move |_| store.read(|session| session.bugs()));
    let title = move || {
        let open = store.bug_id.get();
        bugs.get().into_iter().find(|(id, _)| *id == open).map(|(_, title)| title).unwrap_or_default()
    };
    let is_renaming = RwSignal::new(false);
    let delete = move |_| {
        let (id, detail) = (store.bug_id.get(), contents(&store.bug.get()));
        let detail =
            format!("This deletes the bug with {detail}. The outcomes that you recorded stay in your history.");
        notices.ask(format!("Delete “{}”?", title()), detail, "Delete the bug", move || {
            store.act(|session| session.delete_bug(&id));
        });
    };
    let open_example = move |list: web_sys::HtmlSelectElement| {
        if let Some(example) = examples().iter().find(|example| example.title == list.value()) {
            state.open_example(example);
        }
    };
    let option = move |(id, title): (String, String)| {
        view! {
            <option value=id.clone() prop:selected=move || store.bug_id.get() == id>
                {title}
            </option>
        }
    };
    view! {
        <div class="row toolbar">
            <div class="row bug">
                <select
                    aria-label="Bug"
                    class="grow"
                    hidden=is_renaming
                    on:change:target=move |event| store.change(|session| session.switch_to(&event.target().value()))
                >
                    <For each=move || bugs.get() key=Clone::clone children=option />
                </select>
                <Show when=move || is_renaming.get()>
                    <NameField name=untrack(title) is_renaming />
                </Show>
                <button class="rename" aria-label="Rename this bug" on:click=move |_| is_renaming.set(true)>
                    "Rename"
                </button>
                <button aria-label="Delete this bug" on:click=delete>
                    "Delete"
                </button>
            </div>
            <div class="row">
                <button on:click=move |_| start_bug(state)>"New bug"</button>
                // The list keeps its selection while it has the focus, so the arrow keys continue from there.
                <select
                    class="examples"
                    aria-label="Examples"
                    on:change:target=move |event| open_example(event.target())
                    on:blur:target=move |event| event.target().set_value("")
                >
                    <option value="" disabled selected>
                        "Examples…"
                    </option>
                    <optgroup label="Worked examples">{example_options(true)}</optgroup>
                    <optgroup label="More bugs">{example_options(false)}</optgroup>
                </select>
                <FileButton label="Open files" take=move |files| super::take_files(state, files) />
            </div>
        </div>
    }
}

#[component]
fn NameField(name: String, is_renaming: RwSignal<bool>) -> impl IntoView {
    let store = State::get().store;
    let input = NodeRef::<html::Input>::new();
    input.on_load(|input| {
        _ = input.focus();
        input.select();
    });
    let old = StoredValue::new(name.clone());
    // Removing the field fires a blur event, which must not rename the bug a second time.
    let finish = move |typed: Option<String>| {
        if !is_renaming.get_untracked() {
            return;
        }
        is_renaming.set(false);
        if let Some(name) = typed.filter(|typed| *typed != old.get_value()) {
            let rename = |bug: &mut NamedBug| {
                bug.name = name.trim().to_string();
                Ok(())
            };
            store.act(|session| session.change_bug("Renamed the bug.", rename));
        }
    };
    view! {
        <input
            type="text"
            class="grow"
            aria-label="Name of the bug"
            maxlength="60"
            node_ref=input
            value=name
            on:blur:target=move |event| finish(Some(event.target().value()))
            on:keydown:target=move |event| {
                match event.key().as_str() {
                    "Enter" => finish(Some(event.target().value())),
                    "Escape" => finish(None),
                    _ => return,
                }
                focus(".bug .rename");
            }
        />
    }
}
