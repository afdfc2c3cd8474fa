//! What the user has changed in the files, and how to take it to their repository.

use fixpick_core::session::NamedBug;
use fixpick_core::text::{counted, decode};
use leptos::prelude::*;

use crate::browser::files::download;
use crate::state::State;

const CHANGES_FILE: &str = "fixpick-changes.diff";
const MOST_LINES_SHOWN: usize = 40;

/// Says where a downloaded diff applies.
#[component]
pub fn ApplyCommand(diff: &'static str, path: String) -> impl IntoView {
    let first = path.split('/').next().unwrap_or_default().to_string();
    view! {
        <p class="quiet command">
            "A download changes " <code>{path}</code> ". In the folder that holds " <code>{first}</code> ", run "
            <code>{format!("git apply {diff}")}</code> "."
        </p>
    }
}

fn diff_of(bug: &NamedBug) -> Result<Vec<u8>, String> {
    let diffs = bug.files.iter().filter(|file| file.is_edited()).map(|file| file.diff_to(&file.open.bytes()));
    Ok(diffs.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?.concat())
}

fn shown_lines(diff: &[u8]) -> Vec<AnyView> {
    let text = decode(diff);
    let changed: Vec<_> =
        text.lines().filter(|line| line.starts_with(['+', '-']) && !line.starts_with("--- a/")).collect();
    let line = |line: &&str| {
        let code = line[1..].trim().to_string();
        match line.strip_prefix("+++ b/") {
            Some(path) => view! { <span class="quiet">{path.to_string()}</span> }.into_any(),
            None if line.starts_with('+') => view! { <ins>"+ " {code}</ins> }.into_any(),
            None => view! { <del>"- " {code}</del> }.into_any(),
        }
    };
    let mut lines: Vec<_> = changed.iter().take(MOST_LINES_SHOWN).map(line).collect();
    if changed.len() > MOST_LINES_SHOWN {
        let rest = counted(changed.len() - MOST_LINES_SHOWN, "more line");
        lines.push(view! { <span class="quiet">{format!("… and {rest} in the download")}</span> }.into_any());
    }
    lines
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
                <pre class="diff">{move || shown_lines(&diff.get().unwrap_or_default())}</pre>
                <ApplyCommand diff=CHANGES_FILE path />
                <p class="quiet">"Further patches build on these changes, and their downloads include them."</p>
            </section>
        })
    }
}
