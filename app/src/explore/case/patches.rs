//! Lists a case's tested patches. Judging a patch as right or wrong records an outcome for the tool that made it.

use fixpick_core::case::{CaseAttempt, CaseGroup, TestedPatch};
use fixpick_core::change::{ShownChange, grouped_by};
use fixpick_core::history::Outcome;
use fixpick_core::java::decode_source;
use fixpick_core::session::NamedBug;
use leptos::prelude::*;

use crate::browser::files::download;
use crate::explore::changes::Changes;
use crate::explore::record::meaning;
use crate::state::State;
use crate::widgets::{breakable, diff, link, patch_group, sentence};

pub fn tested_patches(state: State, group: &CaseGroup) -> AnyView {
    if group.attempts.is_empty() && group.patches.is_empty() {
        return view! { <p class="quiet">"No patch was tested. Run " <code>"fixpick repair"</code> " to search for patches and test them."</p> }
            .into_any();
    }
    let (passing, others): (Vec<_>, Vec<_>) = group.patches.iter().enumerate().partition(|(_, patch)| patch.passes());
    let is_whole = group.attempts.iter().map(|attempt| attempt.tried).sum::<usize>() <= group.patches.len();
    let rejected = (!others.is_empty()).then(|| {
        view! {
            <details class="fold">
                <summary>{format!("Patches that do not pass ({}{})", if is_whole { "" } else { "the first " }, others.len())}</summary>
                {list(state, "Patches that do not pass", others)}
            </details>
        }
    });
    let title = match passing.len() {
        0 => "No patch passes".to_string(),
        1 => "1 patch passes".to_string(),
        many => format!("{many} patches pass"),
    };
    let work = group.attempts.iter().map(work).collect::<Vec<_>>().join(" ");
    let advice = if passing.is_empty() {
        ""
    } else {
        " A patch that passes can still be wrong: read it, then mark it as right or wrong."
    };
    view! {
        <Changes />
        <section class="stack" aria-label="Tested patches">
            <h2>{title}</h2>
            <p class="quiet">{work} {advice}</p>
            {(!passing.is_empty()).then(|| list(state, "Patches that pass", passing))}
            {rejected}
        </section>
    }
    .into_any()
}

/// A sentence on how many patches one tool tried, and how long that took.
fn work(attempt: &CaseAttempt) -> String {
    let time = attempt.seconds.map(|seconds| format!(" in {seconds:.0} s")).unwrap_or_default();
    let ending = if attempt.outcome.is_none() { ", and was inconclusive" } else { "" };
    format!("{} tried {}{time}{ending}.", attempt.tool, attempt.tried)
}

fn list(state: State, label: &'static str, patches: Vec<(usize, &TestedPatch)>) -> AnyView {
    let shown = |patch: &TestedPatch| ShownChange::of_diff(&decode_source(patch.diff.bytes()));
    let patches = patches.into_iter().map(|(index, patch)| (index, patch, shown(patch))).collect();
    let groups = grouped_by(patches, |(_, patch, shown)| format!("{} {} {}", patch.tool, patch.verdict, shown.shape));
    let cards = |group: Vec<(usize, &TestedPatch, ShownChange)>| {
        patch_group(group.into_iter().map(|(index, patch, shown)| card(state, index, patch, &shown)).collect())
    };
    view! { <ol class="patches" aria-label=label>{groups.into_iter().map(cards).collect_view()}</ol> }.into_any()
}

fn card(state: State, index: usize, patch: &TestedPatch, shown: &ShownChange) -> AnyView {
    let (number, bytes) = (index + 1, StoredValue::new(patch.diff.clone()));
    let is_applied =
        Memo::new(move |_| state.store.bug.get().changes().is_ok_and(|own| own == bytes.read_value().bytes()));
    let apply = move |_| {
        if is_applied.get_untracked() {
            return;
        }
        let sources = untrack(|| state.project.sources());
        let apply = |bug: &mut NamedBug| bug.apply_diff(bytes.read_value().bytes(), sources.as_deref());
        let label = format!("Applied patch {number} to the editor’s copy.");
        let applied = state.store.act(|session| {
            let is_edited = session.bug().files.iter().any(|file| file.is_edited());
            let advice = if is_edited { ". Discard your changes first" } else { "" };
            session
                .change_bug(&label, apply)
                .map_err(|error| error.within(format!("Patch {number} does not apply to the editor’s copy{advice}")))
        });
        if let Some(Some((file, line))) = applied {
            state.workspace.reveal(file, line);
        }
    };
    let save = move |_| download(&format!("fixpick-{number}.diff"), bytes.read_value().bytes());
    let place = shown.first_place.clone().map(|(path, line)| {
        link("Show the line".into(), "Show it in the editor", move || state.project.reveal(&path, line))
    });
    let judgements = patch
        .passes()
        .then(|| [(Outcome::Correct, "Right"), (Outcome::Overfit, "Wrong")].map(|own| judge(state, index, own)));
    view! {
        <article class="stack patch">
            <div class="row">
                <b class="verdict" class:passes=patch.passes()>{format!("{number}. {}", sentence(&patch.verdict.to_string()))}</b>
                <span class="quiet grow">{format!("by {} ", patch.tool)} {place}</span>
                <span class="row">
                    {judgements}
                    <button aria-label=format!("Apply patch {number}") aria-disabled=move || is_applied.get().to_string() on:click=apply>
                        {move || if is_applied.get() { "Applied" } else { "Apply" }}
                    </button>
                    <button aria-label=format!("Download patch {number}") on:click=save>"Download"</button>
                </span>
            </div>
            {diff(shown)}
            {(!patch.reason.is_empty()).then(|| view! { <p class="quiet">{breakable(&sentence(&patch.reason))}</p> })}
            {patch.cautions.iter().map(|caution| view! { <p class="warning">{breakable(caution)}</p> }).collect_view()}
        </article>
    }
    .into_any()
}

/// The "Right" or "Wrong" button of a patch. Pressing the selected button again clears the judgement.
fn judge(state: State, patch: usize, (outcome, word): (Outcome, &'static str)) -> AnyView {
    let is_chosen = Memo::new(move |_| {
        state.store.bug.read().case.as_ref().is_some_and(|case| case.judgement(patch) == Some(outcome))
    });
    let press = move |_| {
        let judgement = if is_chosen.get_untracked() { None } else { Some(outcome) };
        let sources = untrack(|| state.project.sources());
        state.store.act(|session| session.judge(patch, judgement, sources.as_deref()));
    };
    view! {
        <button
            class="judge"
            aria-label=format!("Judge patch {} {}", patch + 1, word.to_lowercase())
            title=sentence(meaning(outcome))
            aria-pressed=move || is_chosen.get().to_string()
            on:click=press
        >
            {word}
        </button>
    }
    .into_any()
}
