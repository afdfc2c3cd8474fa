use leptos::ev::DragEvent;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::browser::files::{Picked, receive};
use crate::state::{Notices, State};

fn take_or_complain(notices: Notices, source: &JsValue, take: impl FnOnce(Vec<Picked>) + 'static) {
    receive(source, move |files| match files {
        Ok(files) => take(files),
        Err(message) => notices.error(message),
    });
}

pub fn on_drop(take: impl Fn(Vec<Picked>) + Copy + 'static) -> impl Fn(DragEvent) {
    let notices = State::get().notices;
    move |event| {
        if let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            event.stop_propagation();
            take_or_complain(notices, &data, take);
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
    let notices = State::get().notices;
    let input = view! {
        <input
            type="file"
            class="unseen"
            multiple
            aria-label=name
            on:change:target=move |event| {
                take_or_complain(notices, &event.target(), move |files| take.run((files,)));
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
    /// What it holds, in words.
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
