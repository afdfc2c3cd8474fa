//! Exports the user's history, shows how much storage is in use, and deletes the history.

use std::collections::BTreeSet;

use fixpick_core::archive;
use fixpick_core::history::{Evidence, History};
use fixpick_core::rank::toolranker_files;
use leptos::prelude::*;

use crate::browser::files::download;
use crate::browser::storage::{Area, QUOTA};
use crate::state::State;
use crate::widgets::Toggle;

/// The warning in the dialog that confirms deleting or replacing the whole history.
pub fn what_will_go(contents: &str) -> String {
    format!(
        "This will delete {contents}, in every browser tab. You can undo it only until you close or reload this tab."
    )
}

#[component]
pub fn Exports() -> impl IntoView {
    let State { store, notices, .. } = State::get();
    let with_built_in = RwSignal::new(false);
    let exported = move || {
        let mut history = History::clone(&store.history.get());
        if with_built_in.get() {
            store.settings.get().built_in_histories().iter().for_each(|other| history.merge(History::clone(other)));
        }
        history
    };
    let used = Memo::new(move |_| {
        store.saved.track();
        Area::Shared.used()
    });
    let contents = Memo::new(move |_| store.history.get().contents());
    let delete = move |_| {
        let detail = what_will_go(&contents.get().unwrap_or_default());
        notices.ask("Delete your history?".into(), detail, "Delete the history", move || {
            store.act(|session| session.replace_history("Deleted your history.", History::default()));
        });
    };
    let as_csv = move |_| {
        let history = exported();
        download("fixpick-history.csv", history.to_csv().as_bytes());
        history.lost_in_csv().into_iter().for_each(|note| notices.tell(note));
    };
    let for_toolranker = move || archive::zip(&toolranker_files(&Evidence::new(&[&exported()], &BTreeSet::new())));
    view! {
        <h3>"Export"</h3>
        <div class="row">
            <button on:click=move |_| download("fixpick-history.json", exported().to_json().as_bytes())>
                "Fixpick JSON"
            </button>
            <button on:click=as_csv>"CSV"</button>
            <button on:click=move |_| download("toolranker.zip", &for_toolranker())>"ToolRanker files"</button>
            <Toggle label="With the built-in studies" on=with_built_in set=move |on| with_built_in.set(on) />
        </div>
        <p class="quiet">"Fixpick’s JSON holds everything, CSV only the attempts, and ToolRanker’s files only counts. None holds code."</p>
        <h3>"Local storage"</h3>
        <div class="row">
            <meter class="grow" aria-label="Local storage in use" max=QUOTA.to_string() value=move || used.get().to_string()></meter>
            <span class="quiet">{move || format!("{} kB of about {} MB", used.get().div_ceil(1000), QUOTA / 1_000_000)}</span>
            <button disabled=move || contents.read().is_none() on:click=delete>
                "Delete my history"
            </button>
        </div>
    }
}
