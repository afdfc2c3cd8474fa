//! The notice at the foot of the page, the confirmation dialog, and the Undo and Redo buttons.

use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;

use crate::state::{State, Tone};
use crate::widgets::sentence;

#[component]
pub fn NoticeBar() -> impl IntoView {
    let state = State::get();
    let current = state.notices.current;
    let notice = move || {
        let notice = current.get()?;
        Some(view! {
            <div class="notice" class:error=notice.tone == Tone::Error>
                <span>{sentence(&notice.text)}</span>
                {(notice.tone == Tone::OffersUndo).then(|| view! { <button on:click=move |_| state.undo()>"Undo"</button> })}
                <button class="plain" aria-label="Dismiss" on:click=move |_| current.set(None)>
                    "×"
                </button>
            </div>
        })
    };
    view! {
        <div class="notices" role="status">
            {notice}
        </div>
    }
}

#[component]
pub fn Confirmation() -> impl IntoView {
    let question = State::get().notices.question;
    move || {
        let asked = question.get()?;
        let dialog = NodeRef::<html::Dialog>::new();
        dialog.on_load(|dialog| _ = dialog.show_modal());
        // Close the dialog before it is removed, so that the browser restores the previous focus.
        let close = move || dialog.get_untracked().iter().for_each(|dialog| dialog.close());
        let confirm = move |_| {
            close();
            (asked.confirmed)();
        };
        Some(view! {
            <dialog node_ref=dialog role="alertdialog" aria-labelledby="question" on:close=move |_| question.set(None)>
                <h2 id="question">{asked.title}</h2>
                <p>{asked.detail}</p>
                <div class="row">
                    <button autofocus on:click=move |_| close()>
                        "Cancel"
                    </button>
                    <button class="danger" on:click=confirm>
                        {asked.button}
                    </button>
                </div>
            </dialog>
        })
    }
}

/// Whether the key was pressed in the editor, a text field or a dialog. The page leaves Ctrl+Z to those.
fn is_typing(event: &ev::KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|target| matches!(target.closest("input[type=text], textarea, .cm-editor, dialog"), Ok(Some(_))))
}

#[component]
pub fn UndoButtons() -> impl IntoView {
    let state = State::get();
    let undo =
        Memo::new(move |_| state.store.read(|session| session.next_undo().map(|label| format!("Undo: {label}"))));
    let redo =
        Memo::new(move |_| state.store.read(|session| session.next_redo().map(|label| format!("Redo: {label}"))));
    window_event_listener(ev::keydown, move |event| {
        if (event.ctrl_key() || event.meta_key()) && event.key().eq_ignore_ascii_case("z") && !is_typing(&event) {
            event.prevent_default();
            if event.shift_key() { state.redo() } else { state.undo() }
        }
    });
    view! {
        <button
            class="icon"
            data-repeats
            aria-label="Undo the last step"
            title=move || undo.get().unwrap_or("Nothing to undo".into())
            disabled=move || undo.read().is_none()
            on:click=move |_| state.undo()
        >
            "↶"
            <span>" Undo"</span>
        </button>
        <button
            class="icon"
            data-repeats
            aria-label="Redo"
            title=move || redo.get().unwrap_or("Nothing to redo".into())
            disabled=move || redo.read().is_none()
            on:click=move |_| state.redo()
        >
            "↷"
        </button>
    }
}
