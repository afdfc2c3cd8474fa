//! The Help dialog, and the keyboard shortcuts for opening it and for switching pages.

use leptos::prelude::*;
use leptos::{ev, html};
use strum::VariantArray;

use crate::state::{Page, Pane, State};
use crate::widgets::table;

const SHORTCUTS: [[&str; 2]; 8] = [
    ["Ctrl or ⌘ + Enter, F9", "Mark or unmark the selected lines as faulty"],
    ["Shift + click a line number", "Mark a range"],
    ["Alt + Shift + 1 to 4", "Ranking, Plan, Locate, Patches"],
    ["Alt + Shift + 5, 6, 7", "History, Lab, CLI results"],
    ["Arrow keys, in a heat map", "Move between cells; Enter lists a cell’s bugs"],
    ["Esc", "Close a dialog"],
    ["Ctrl or ⌘ + Z", "Undo the last step; with Shift, redo it"],
    ["F1", "This help"],
];

fn go_to(state: State, digit: usize) {
    let pane = match digit {
        5 => return state.page.set(Page::History),
        6 => return state.page.set(Page::Lab),
        7 => Pane::Case,
        _ => Pane::VARIANTS[digit - 1],
    };
    state.page.set(Page::Explore);
    state.pane.set(pane);
}

#[component]
pub fn Help() -> impl IntoView {
    let state = State::get();
    let dialog = NodeRef::<html::Dialog>::new();
    let open = move || drop(dialog.get_untracked().map(|dialog| dialog.show_modal()));
    let close = move || dialog.get_untracked().iter().for_each(|dialog| dialog.close());
    window_event_listener(ev::keydown, move |event| {
        let digit = event.code().strip_prefix("Digit").and_then(|digit| digit.parse::<usize>().ok());
        match digit.filter(|digit| (1..=7).contains(digit) && event.alt_key() && event.shift_key()) {
            Some(digit) => go_to(state, digit),
            None if event.key() == "F1" => open(),
            None => return,
        }
        event.prevent_default();
    });
    view! {
        <button on:click=move |_| open()>"Help"</button>
        <dialog node_ref=dialog aria-labelledby="help-title">
            <h2 id="help-title">"How Fixpick works"</h2>
            <ol>
                <li>"Paste Java and click the faulty lines’ numbers, or let " <b>"Locate"</b> " find them."</li>
                <li><b>"What to do next"</b> " gives the first steps that you can take on your own code."</li>
                <li>
                    <b>"Ranking"</b>
                    " scores each repair tool by how it did on similar bugs, by the published method P-EPR. "
                    <b>"Plan"</b>
                    " says what to try first, what next, and when to stop."
                </li>
                <li>
                    <b>"Patches"</b>
                    " proposes fixes for simple bugs."
                </li>
                <li>
                    <b>"CLI results"</b>
                    " shows what "
                    <code>"fixpick repair --case"</code>
                    " found in your project."
                </li>
                <li>"Record how a tool did, and the next ranking learns from it."</li>
            </ol>
            <p>
                "The browser forbids this page any network connection. Your history holds features of bugs, never their code."
            </p>
            {table(
                "Keyboard shortcuts",
                vec!["Keys".into(), "Action".into()],
                SHORTCUTS.iter().map(|row| row.map(String::from).into()).collect(),
            )}
            <div class="row">
                <button class="primary" autofocus on:click=move |_| close()>
                    "Close"
                </button>
                <button on:click=move |_| {
                    close();
                    state.store.act(|session| session.reset_settings());
                }>"Reset settings"</button>
                <a class="button" href="" download="fixpick.html">
                    "Download for offline use"
                </a>
            </div>
        </dialog>
    }
}
