//! Banners that report data which cannot be saved or read, and offer it as a download.

use fixpick_core::archive;
use fixpick_core::session::{NamedBug, Storage, StorageProblem, Subject};
use fixpick_core::text::java_file_stem;
use leptos::prelude::*;

use crate::browser::files::download;
use crate::browser::storage::Area;
use crate::state::State;

#[component]
pub fn StorageAlerts() -> impl IntoView {
    let state = State::get();
    let storage_problems = Memo::new(move |_| state.store.read(|session| session.storage_problems()));
    let alerts = move || {
        if !Area::Shared.is_blocked() {
            return storage_problems.get().into_iter().map(|trouble| alert(state, trouble)).collect_view().into_any();
        }
        view! {
            <p class="banner">
                <span>"This browser blocks local storage. Your work lasts only until you close this tab."</span>
                {download_history(state)}
                {move || download_bug(state, state.store.bug_id.get())}
            </p>
        }
        .into_any()
    };
    view! { <div role="alert">{alerts}</div> }
}

fn download_history(state: State) -> impl IntoView {
    let save = move |_| download("fixpick-history.json", state.store.history.get().to_json().as_bytes());
    view! { <button on:click=save>"Download my history"</button> }
}

fn zip_of(bug: &NamedBug) -> Vec<u8> {
    let mut names = fixpick_core::text::FileNames::default();
    let sources = bug.files.iter().map(|file| {
        let stem = java_file_stem(&file.open.name);
        (names.next(stem, "java"), file.open.text.to_string())
    });
    let texts = [("test-output.txt".into(), bug.test_output.clone()), ("report.txt".into(), bug.report.clone())];
    archive::zip(&sources.chain(texts).filter(|(_, text)| !text.is_empty()).collect::<Vec<_>>())
}

fn download_bug(state: State, id: String) -> impl IntoView {
    let save = move |_| {
        if let Some(bug) = state.store.read(|session| session.bug_with_id(&id).cloned()) {
            download("fixpick-bug.zip", &zip_of(&bug));
        }
    };
    view! { <button on:click=save>"Download the bug’s files"</button> }
}

fn unreadable(state: State, key: String) -> impl IntoView {
    let key = StoredValue::new(key);
    let save = move |_| {
        let key = key.get_value();
        download(&format!("{key}.txt"), Area::Shared.get(&key).unwrap_or_default().as_bytes());
    };
    let discard = move |_| {
        let (key, detail) = (key.get_value(), "This cannot be undone. A newer Fixpick may be able to read it.");
        state.notices.ask("Delete the unreadable data?".into(), detail.into(), "Delete it for good", move || {
            state.store.change(|session| session.discard(&key));
            state.store.save_soon();
        });
    };
    view! {
        <button on:click=save>"Download the stored data"</button>
        <button on:click=discard>"Discard it"</button>
    }
}

fn alert(state: State, StorageProblem { subject, message, unreadable_key, .. }: StorageProblem) -> impl IntoView {
    let in_memory = match subject {
        Subject::History => download_history(state).into_any(),
        Subject::Bug(id) => download_bug(state, id).into_any(),
        _ => ().into_any(),
    };
    view! {
        <p class="banner">
            <span>{message}</span>
            {in_memory}
            {unreadable_key.map(|key| unreadable(state, key))}
        </p>
    }
}
