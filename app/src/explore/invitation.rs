//! The hint above the editor, which tells the user to paste code and mark the faulty line.

use fixpick_core::limits;
use fixpick_core::session::Typing;
use leptos::prelude::*;

use super::bug_bar::start_bug;
use crate::state::{Page, State, examples};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Example,
    Blank,
    Unmarked,
    Marked,
}

#[component]
pub fn Invitation() -> impl IntoView {
    let state = State::get();
    let stage = Memo::new(move |_| match state.store.bug.get() {
        bug if examples().iter().any(|example| example.is_open_as(&bug)) => Stage::Example,
        bug if bug.is_blank() => Stage::Blank,
        bug if bug.main_file().open.lines.is_empty() => Stage::Unmarked,
        _ => Stage::Marked,
    });
    // If nothing has the focus, send pasted text to the editor, provided that it is empty or shows an example.
    window_event_listener(leptos::ev::paste, move |event| {
        let is_stray = document().active_element().is_none_or(|focused| focused.tag_name() == "BODY");
        let is_free = state.page.get_untracked() == Page::Explore
            && matches!(stage.get_untracked(), Stage::Example | Stage::Blank);
        let text = event.clipboard_data().and_then(|data| data.get_data("text").ok()).unwrap_or_default();
        if is_stray
            && is_free
            && !text.trim().is_empty()
            && state.notices.check(limits::SOURCE.check(text.len() as u64))
        {
            event.prevent_default();
            let typing = Typing {
                text: text.replace("\r\n", "\n").replace('\r', "\n").into(),
                replaces_most: true,
                ..Typing::default()
            };
            let file = state.workspace.active.get_untracked();
            state.store.act(|session| session.edit(file, typing));
        }
    });
    let words = move || {
        let (lead, rest) = match stage.get() {
            Stage::Example => ("This is an example.", "Paste your own Java, then click the number of the faulty line."),
            Stage::Blank => ("Paste your Java below.", "Then click the number of the faulty line."),
            Stage::Unmarked => {
                ("Now click the number of the faulty line.", "Your best guess will do, and you can mark several.")
            }
            Stage::Marked => ("", "The faulty lines are red. Click a line’s number to mark or unmark it."),
        };
        view! { <b>{lead}</b> " " {rest} }
    };
    view! {
        <div class="invitation" class:done=move || stage.get() == Stage::Marked>
            <p class="grow">{words}</p>
            <button class="primary" hidden=move || stage.get() != Stage::Example on:click=move |_| start_bug(state)>"Use my own code"</button>
        </div>
    }
}
