//! File pickers and drop zones.

use fixpick_core::case::CaseFile;
use leptos::ev::DragEvent;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::browser::files::{Picked, receive};
use crate::state::State;

/// Passes the files of a drop or picker to `take`, or shows an error. A single case file is opened as a case instead,
/// wherever it was dropped.
fn take_or_complain(state: State, source: &JsValue, take: impl FnOnce(Vec<Picked>) + 'static) {
    receive(source, move |files| {
        leptos::task::spawn_local(async move {
            match files {
                Ok(files) if files.len() == 1 && CaseFile::starts_like_one(&files[0].first_bytes().await) => {
                    state.open_case(files[0].clone())
                }
                Ok(files) => take(files),
                Err(message) => state.notices.error(message),
            }
        })
    });
}

/// Creates a handler for drop events that passes the dropped files to `take`.
pub fn on_drop(take: impl Fn(Vec<Picked>) + Copy + 'static) -> impl Fn(DragEvent) {
    let state = State::get();
    move |event| {
        if let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            event.stop_propagation();
            take_or_complain(state, &data, take);
        }
    }
}

#[component]
pub fn FileButton(
    label: &'static str,
    #[prop(into)] take: Callback<(Vec<Picked>,)>,
    #[prop(optional)] folder: bool,
    #[prop(optional, into)] name: Option<String>,
) -> impl IntoView {
    let state = State::get();
    let input = view! {
        <input
            type="file"
            class="unseen"
            multiple
            aria-label=name
            on:change:target=move |event| {
                take_or_complain(state, &event.target(), move |files| take.run((files,)));
                event.target().set_value("");
            }
        />
    };
    view! { <label class="button">{label} {input.attr("webkitdirectory", folder)}</label> }
}

#[component]
pub fn DropZone(
    label: &'static str,
    #[prop(into)] status: Signal<String>,
    #[prop(into)] take: Callback<(Vec<Picked>,)>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="drop" role="group" aria-label=label on:drop=on_drop(move |files| take.run((files,)))>
            <p>
                <b>{label}</b>
                " "
                <span class="quiet">{status}</span>
            </p>
            <div class="row">
                <FileButton label="Choose files" name=format!("Choose files: {label}") take />
                <FileButton label="Choose a folder" name=format!("Choose a folder: {label}") take folder=true />
                {children.map(|children| children())}
            </div>
        </div>
    }
}

/// A drop zone that keeps its files until they are removed.
#[component]
pub fn Dropped(
    label: &'static str,
    hint: &'static str,
    /// A description of the files that it holds. With `None`, `hint` is shown.
    #[prop(into)]
    held: Signal<Option<String>>,
    #[prop(into)] take: Callback<(Vec<Picked>,)>,
    #[prop(into)] remove: Callback<()>,
) -> impl IntoView {
    view! {
        <DropZone label status=Signal::derive(move || held.get().unwrap_or(hint.into())) take>
            <Show when=move || held.read().is_some()>
                <button aria-label=format!("Remove: {label}") on:click=move |_| remove.run(())>
                    "Remove"
                </button>
            </Show>
        </DropZone>
    }
}
