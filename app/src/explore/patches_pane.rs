//! The Patches pane: Fixpick's untested suggestions for the faulty lines.

use fixpick_core::change::{ShownChange, grouped_by};
use fixpick_core::history::ToolKind;
use fixpick_core::java::decode_source;
use fixpick_core::session::{OpenCase, Rewrite};
use leptos::prelude::*;

use super::changes::{ApplyCommand, apply_rewrites, download_with};
use crate::state::State;
use crate::widgets::{Busy, answer, diff, patch_group, sentence};
use crate::worker::{OfferedPatch, Suggestions};

fn rewrites(state: State, offered: &OfferedPatch) -> Vec<Rewrite> {
    let bug = state.store.bug.get_untracked();
    let patched = bug.file(offered.file).map(|file| offered.patch.edit.applied_to(&decode_source(&file.open.bytes())));
    patched.into_iter().map(|text| Rewrite { path: offered.path.clone(), text }).collect()
}

/// Applies a suggested patch to the editor's copy of the file.
pub fn apply(state: State, offered: &OfferedPatch) {
    apply_rewrites(state, ToolKind::Fixpick, &rewrites(state, offered));
}

#[component]
pub fn PatchesPane() -> impl IntoView {
    let state = State::get();
    let State { store, project, suggesting, .. } = state;
    let is_current = suggesting.is_current;
    let was_repaired = Memo::new(move |_| store.bug.read().case.as_ref().is_some_and(OpenCase::was_repaired));
    let list = move |Suggestions { patches: suggestions, .. }| {
        let Some(first) = suggestions.first() else {
            return view! { <p class="empty">"Fixpick has no patch for these lines. Mark a line with a statement on it."</p> }
                .into_any();
        };
        let path = first.path.clone();
        let shown = |own: &OfferedPatch| ShownChange::between(&own.patch.before, &own.patch.after);
        let numbered = suggestions.into_iter().zip(1..).map(|(own, number)| (shown(&own), own, number)).collect();
        let groups = grouped_by(numbered, |(shown, own, _)| {
            format!("{} {} {}", own.path, own.patch.span.from.line, shown.shape)
        });
        let cards = groups.into_iter().map(|group| {
            patch_group(group.into_iter().map(|(shown, own, number)| card(state, own, diff(&shown), number)).collect())
        });
        view! {
            <div hidden=move || store.bug.read().files.iter().any(|file| file.is_edited())>
                <ApplyCommand diff="fixpick-1.diff" path />
            </div>
            <fieldset class="outcome" disabled=move || !is_current.get() aria-busy=move || (!is_current.get()).to_string()>
                <ol class="patches" aria-label="Patches">
                    {cards.collect_view()}
                </ol>
            </fieldset>
        }
        .into_any()
    };
    view! {
        <h2>"Fixpick’s patches " <span class="quiet">"the likeliest first"</span></h2>
        <p class="quiet" hidden=was_repaired>
            "These patches are not tested. Fixpick’s command-line program, " <code>"fixpick repair"</code> ", tries them against your tests. "
            <span hidden=move || project.sources_id.read().is_some()>
                "For better patches, add your project’s sources and test output in the Locate tab."
            </span>
        </p>
        <p class="warning" hidden=move || !was_repaired.get()>
            "The command line may have rejected these already. Its saved results list every patch that passed, but only the first ones that failed."
        </p>
        <Busy queue=suggesting.queue />
        {answer(suggesting.suggestions, list)}
    }
}

fn card(state: State, offered: OfferedPatch, diff: AnyView, number: usize) -> AnyView {
    let OfferedPatch { patch, path, .. } = offered.clone();
    let cautions: Vec<_> = patch.cautions.iter().map(ToString::to_string).collect();
    let tested = untrack(|| {
        let bug = state.store.bug.get();
        let patches = &bug.case.as_ref()?.group().patches;
        let same = patches.iter().find(|tested| offered.diff.as_deref() == Some(tested.diff.bytes()))?;
        Some(format!("{} on the command line", same.verdict))
    });
    let place = format!("{}:{}", untrack(|| state.workspace.name_of(&path)), patch.span.from.line);
    let offered = StoredValue::new(offered);
    let save = move |_| download_with(state, &format!("fixpick-{number}.diff"), &rewrites(state, &offered.get_value()));
    view! {
        <article class="stack patch">
            <div class="row">
                <b>{format!("{number}. {}", sentence(&patch.schema.to_string().replace('-', " ")))}</b>
                <span class="quiet grow" title=path>{format!("{place} · {}", tested.unwrap_or("not tested".into()))}</span>
                <span class="row">
                    <button aria-label=format!("Apply patch {number}") on:click=move |_| apply(state, &offered.get_value())>"Apply"</button>
                    <button aria-label=format!("Download patch {number}") on:click=save>"Download"</button>
                </span>
            </div>
            {diff}
            <p class="quiet">{sentence(&patch.reasons.join("; "))} ". " {cautions.join(" ")}</p>
        </article>
    }
    .into_any()
}
