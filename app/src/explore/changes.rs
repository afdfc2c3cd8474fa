//! What the user has changed in the files, and how to take it to their repository.

use fixpick_core::change::ShownChange;
use fixpick_core::java::decode_source;
use fixpick_core::session::NamedBug;
use leptos::prelude::*;

use crate::browser::files::download;
use crate::browser::focus;
use crate::state::State;
use crate::widgets::{self, breakable};

const CHANGES_FILE: &str = "fixpick-changes.diff";

/// Says where a downloaded diff applies.
#[component]
pub fn ApplyCommand(diff: &'static str, path: String) -> impl IntoView {
    let first = path.split('/').next().unwrap_or_default().to_string();
    view! {
        <p class="quiet command">
            "A download changes " <code>{breakable(&path)}</code> ". In the folder that holds " <code>{first}</code> ", run "
            <code>{format!("git apply {diff}")}</code> "."
        </p>
    }
}

pub fn diff_of(bug: &NamedBug) -> Result<Vec<u8>, String> {
    let diffs = bug.files.iter().filter(|file| file.is_edited()).map(|file| file.diff_to(&file.open.bytes()));
    Ok(diffs.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?.concat())
}

#[component]
pub fn Changes() -> impl IntoView {
    let State { store, notices, .. } = State::get();
    let first_edited = Memo::new(move |_| {
        store.bug.read().files.iter().find(|file| file.is_edited()).map(|file| file.open.name.clone())
    });
    let diff = Memo::new(move |_| diff_of(&store.bug.get()));
    let discard = move |_| {
        let restore = |bug: &mut NamedBug| {
            for file in &mut bug.files {
                let loaded = file.as_loaded().to_string();
                file.rewrite(&loaded);
            }
            Ok(())
        };
        store.act(|desk| desk.change_bug("Discarded your changes.", restore));
        // The button is gone.
        focus(".results > .tabs [aria-current]");
    };
    move || {
        let path = first_edited.get()?;
        Some(view! {
            <section class="preview changes" aria-label="Your changes">
                <div class="row">
                    <h2 class="grow">"Your changes"</h2>
                    <button
                        class="primary"
                        on:click=move |_| _ = notices.check(diff.get().map(|diff| download(CHANGES_FILE, &diff)))
                    >
                        "Download your changes"
                    </button>
                    <button on:click=discard>"Discard them"</button>
                </div>
                {move || widgets::diff(&ShownChange::of_diff(&decode_source(&diff.get().unwrap_or_default())))}
                <ApplyCommand diff=CHANGES_FILE path />
                <p class="quiet">"Suggestions in Patches build on these changes, and their downloads include them. A case’s patches stay as they were tested."</p>
            </section>
        })
    }
}
