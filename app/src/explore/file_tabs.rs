//! The tabs of the open files, and the "Go to file" field that opens any other source file.

use leptos::prelude::*;

use crate::state::{State, examples};

const MOST_FILES_OFFERED: usize = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
struct FileTab {
    id: u32,
    path: String,
    name: String,
    marks: usize,
    is_edited: bool,
}

#[component]
pub fn FileTabs() -> impl IntoView {
    let state = State::get();
    let State { store, workspace, project, .. } = state;
    let tabs = Memo::new(move |_| {
        store
            .bug
            .get()
            .files
            .iter()
            .map(|file| FileTab {
                id: file.id,
                path: file.open.name.clone(),
                name: workspace.name_of(&file.open.name),
                marks: file.open.lines.len(),
                is_edited: file.is_edited(),
            })
            .collect::<Vec<_>>()
    });
    let strip = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        let (_, _, strip) = (workspace.active.get(), tabs.track(), strip.get());
        request_animation_frame(move || strip.iter().for_each(scroll_to_current));
    });
    let tab = move |FileTab { id, path, name, marks, is_edited }| {
        let is_current = move || workspace.active.get() == id;
        view! {
            <span class="file" class:current=is_current>
                <button
                    class="plain"
                    title=path
                    aria-current=move || is_current().to_string()
                    on:click=move |_| workspace.activate(id)
                >
                    {name.clone()}
                    {is_edited.then(|| view! { <span title="Differs from the file that you loaded">" •"</span> })}
                    {(marks > 0).then(|| view! { <span class="count" title="Faulty lines">{marks}</span> })}
                </button>
                <button class="plain" aria-label=format!("Close {name}") on:click=move |_| close(state, id, name.clone())>
                    "×"
                </button>
            </span>
        }
    };
    view! {
        <div class="file-bar">
            <div class="files" node_ref=strip>
                <For each=move || tabs.get() key=Clone::clone children=tab />
                <button class="plain" aria-label="Add a file" title="Add a file" on:click=move |_| workspace.add_blank()>
                    "+"
                </button>
            </div>
            <Show when=move || project.sources_id.read().is_some()>
                <FileFinder />
            </Show>
        </div>
    }
}

/// Closes a file. Asks for confirmation first if that would lose pasted code or edits.
fn close(state: State, id: u32, name: String) {
    let bug = state.store.bug.get();
    let Some(file) = bug.file(id) else { return };
    let is_examples = examples().iter().flat_map(|example| example.code().files).any(|own| own.text == file.open.text);
    let is_pasted = file.open.saved_as.is_none() && !file.open.text.trim().is_empty() && !is_examples;
    let detail = match (is_pasted, file.is_edited()) {
        (true, _) => "This file was pasted or typed here, so closing it deletes its code.",
        (_, true) => "Your edits to this file will be lost. To keep them, first download them from the Patches tab.",
        _ => return state.workspace.close(id, &name),
    };
    state
        .notices
        .ask(format!("Close {name}?"), detail.into(), "Close the file", move || state.workspace.close(id, &name));
}

/// Scrolls the tab strip to show the current tab, without scrolling the page.
fn scroll_to_current(strip: &web_sys::HtmlDivElement) {
    use wasm_bindgen::JsCast;
    let Ok(Some(current)) = strip.query_selector(".current") else { return };
    let current: web_sys::HtmlElement = current.unchecked_into();
    let (left, right) = (current.offset_left(), current.offset_left() + current.offset_width());
    strip.set_scroll_left(strip.scroll_left().max(right - strip.client_width()).min(left));
}

#[component]
fn FileFinder() -> impl IntoView {
    let State { project, notices, .. } = State::get();
    let typed = RwSignal::new(String::new());
    let matches = Memo::new(move |_| {
        let (wanted, sources) = (typed.read().trim().to_lowercase(), project.sources());
        let names = sources.iter().flat_map(|sources| sources.files()).map(|file| &file.name);
        names.filter(|name| name.to_lowercase().contains(&wanted)).take(MOST_FILES_OFFERED).cloned().collect::<Vec<_>>()
    });
    let open = move |name: &str| {
        project.open_source(name);
        typed.set(String::new());
    };
    let open_best = move || {
        let (wanted, matches) = (typed.get().trim().trim_end_matches(".java").to_lowercase(), matches.get());
        let is_named = |name: &&String| fixpick_core::text::file_name(name).to_lowercase() == format!("{wanted}.java");
        match matches.iter().find(is_named).or(matches.first()) {
            _ if wanted.is_empty() => {}
            Some(name) => open(name),
            None => notices.error(format!("No source file has “{wanted}” in its path.")),
        }
    };
    view! {
        <input
            type="text"
            list="source-files"
            aria-label="Go to a file of the sources"
            placeholder="Go to file…"
            autocomplete="off"
            spellcheck="false"
            prop:value=typed
            on:input:target=move |event| {
                let text = event.target().value();
                typed.set(text.clone());
                if matches.get().contains(&text) {
                    open(&text);
                }
            }
            on:keydown=move |event| {
                if event.key() == "Enter" {
                    open_best();
                }
            }
        />
        <datalist id="source-files">
            {move || matches.get().into_iter().map(|name| view! { <option value=name></option> }).collect_view()}
        </datalist>
    }
}
