//! The frame around the three pages: the header, notices and dialogs.

mod detail;
mod help;
mod messages;
mod storage_alerts;

use fixpick_core::session::Settings;
use leptos::ev;
use leptos::prelude::*;

use crate::browser::files::Picked;
use crate::explore::{Explore, take_files};
use crate::history::HistoryPage;
use crate::lab::{LabPage, LabState};
use crate::state::{Page, State};
use crate::widgets::{Tabs, on_drop};

#[component]
pub fn App() -> impl IntoView {
    let state = State::provide();
    provide_context(LabState::new(state));
    let theme = state.setting(|settings| settings.theme.clone());
    Effect::new(move || drop(document().document_element().map(|root| root.set_attribute("data-theme", &theme.get()))));
    // Stop the browser from navigating to a file that is dropped outside a drop zone.
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, |event| event.prevent_default());
    window_event_listener(ev::drop, on_drop(move |files| take_stray_files(state, files)));
    let page = Memo::new(move |_| state.page.get());
    view! {
        <header class="top">
            <h1>"Fixpick"</h1>
            <p class="tagline">"What to try on a Java bug. Your code stays on this machine."</p>
            <Tabs label="Pages" current=state.page />
            <div class="row actions">
                <messages::UndoButtons />
                <button title="Copy a link to this bug, with its code, failures and settings" on:click=move |_| share(state)>
                    "Share"
                </button>
                <button title="Switch between light and dark" on:click=move |_| state.set(switch_theme)>
                    "Theme"
                </button>
                <help::Help />
            </div>
        </header>
        <storage_alerts::StorageAlerts />
        <main>
            // Explore stays mounted to keep the editor's undo history. Its result pane is drawn only while it is
            // visible.
            <div class="explore" hidden=move || page.get() != Page::Explore>
                <Explore />
            </div>
            {move || match page.get() {
                Page::Explore => ().into_any(),
                Page::History => HistoryPage().into_any(),
                Page::Lab => LabPage().into_any(),
            }}
        </main>
        <messages::NoticeBar />
        <messages::Confirmation />
        <detail::DetailDialog />
    }
}

fn take_stray_files(state: State, files: Vec<Picked>) {
    if state.page.get_untracked() == Page::Explore {
        take_files(state, files);
    }
}

fn share(state: State) {
    let address = location().href().unwrap_or_default();
    let what = if state.store.settings.get().uses(&state.store.history.get()) {
        "a link. Anyone who has it can read your open files, the failed tests’ messages and traces, and the bug report. \
         Your own history is not in it, so they may see another ranking"
    } else {
        "a link. Anyone who has it can read your open files, the failed tests’ messages and traces, and the bug report"
    };
    match state.store.read(|session| session.link()) {
        Ok(fragment) => {
            state.notices.copy(what, format!("{}#{fragment}", address.split('#').next().unwrap_or_default()))
        }
        Err(error) => state.notices.error(error),
    }
}

fn switch_theme(settings: &mut Settings) {
    let is_system_dark =
        window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
    let is_dark = settings.theme == "dark" || (settings.theme.is_empty() && is_system_dark);
    settings.theme = if is_dark { "light" } else { "dark" }.into();
}
