//! Shows the user's edits to the open files, and downloads them as a diff to apply in their repository.

use fixpick_core::change::ShownChange;
use fixpick_core::history::ToolKind;
use fixpick_core::java::decode_source;
use fixpick_core::session::{NamedBug, Rewrite};
use leptos::prelude::*;

use crate::browser::files::download;
use crate::browser::focus;
use crate::state::State;
use crate::widgets::{self, breakable};

const CHANGES_FILE: &str = "fixpick-changes.diff";

/// Tells the user which `git apply` command applies a downloaded diff, and in which folder to run it.
#[component]
pub fn ApplyCommand(diff: &'static str, path: String) -> impl IntoView {
    let first = path.split('/').next().unwrap_or_default().to_string();
    view! {
        <p class="quiet command">
            "The downloaded diff changes " <code>{breakable(&path)}</code> ". In the folder that holds " <code>{first}</code> ", run "
            <code>{format!("git apply {diff}")}</code> "."
        </p>
    }
}

/// Applies a patch to the editor's files as one undoable step, and shows a line that changed.
pub fn apply_rewrites(state: State, by: ToolKind, rewrites: &[Rewrite]) {
    let (sources, marked) = (untrack(|| state.project.sources()), state.scores.analysis.get_untracked());
    let changed = state.store.act(|session| session.apply_patch(by, rewrites, sources.as_deref(), marked.as_ref()));
    if let Some(Some((file, line))) = changed {
        state.workspace.reveal(file, line);
    }
}

/// Downloads a patch together with the user's changes, so that it applies to their files as they are on disk.
pub fn download_with(state: State, name: &str, rewrites: &[Rewrite]) {
    let sources = untrack(|| state.project.sources());
    let diff = state.store.bug.get_untracked().changes_with(rewrites, sources.as_deref());
    state.notices.check(diff.map(|diff| download(name, &diff)));
}

pub fn download_changes(state: State) {
    download_with(state, CHANGES_FILE, &[]);
}

fn discard_changes(state: State) {
    let restore = |bug: &mut NamedBug| {
        for file in &mut bug.files {
            let loaded = file.as_loaded().to_string();
            file.rewrite(&loaded);
        }
        Ok(())
    };
    state.store.act(|session| session.change_bug("Discarded your changes.", restore));
    // Discarding the changes removes this button, so move the focus.
    focus(".results > .tabs [aria-current]");
}

#[component]
pub fn Changes() -> impl IntoView {
    let state = State::get();
    let store = state.store;
    let first_edited = Memo::new(move |_| {
        store.bug.read().files.iter().find(|file| file.is_edited()).map(|file| file.open.name.clone())
    });
    let diff = Memo::new(move |_| store.bug.get().changes().unwrap_or_default());
    move || {
        let path = first_edited.get()?;
        Some(view! {
            <section class="preview changes" aria-label="Your changes">
                <div class="row">
                    <h2 class="grow">"Your changes"</h2>
                    <button class="primary" on:click=move |_| download_changes(state)>"Download your changes"</button>
                    <button on:click=move |_| discard_changes(state)>"Discard them"</button>
                </div>
                {move || widgets::diff(&ShownChange::of_diff(&decode_source(&diff.get())))}
                <ApplyCommand diff=CHANGES_FILE path />
                <p class="quiet">"Suggestions in the Patches tab build on these changes, and their downloads include them. Patches from the command line stay as they were tested."</p>
            </section>
        })
    }
}
