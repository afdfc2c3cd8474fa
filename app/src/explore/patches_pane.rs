//! Suggested patches for the faulty lines.

use fixpick_core::change::{ShownChange, grouped_by};
use fixpick_core::java::decode_source;
use fixpick_core::session::{NamedBug, OpenCase};
use fixpick_core::suggest::Patch;
use leptos::prelude::*;

use super::ask_model::AskModel;
use super::changes::ApplyCommand;
use crate::browser::files::download;
use crate::state::State;
use crate::widgets::{Busy, answer, diff, patch_group, percent, sentence};
use crate::worker::{OfferedPatch, Request, SuggestInput};

#[component]
pub fn PatchesPane() -> impl IntoView {
    let state = State::get();
    let State { store, project, locating, .. } = state;
    let input = Memo::new(move |_| {
        let NamedBug { files, errors, report, test_output, .. } = &*store.bug.get();
        SuggestInput {
            files: files.clone(),
            errors: errors.clone(),
            report: report.clone(),
            test_output: test_output.clone(),
            sources: project.sources_id.get(),
        }
    });
    let (suggestions, answered) = (RwSignal::new(None::<Result<Vec<OfferedPatch>, String>>), RwSignal::new(None));
    Effect::new(move || {
        let input = input.get();
        let files = project.files_for_worker(&input.sources);
        locating.lane.ask(&Request::Suggest(input.clone()), &files, move |answer| {
            suggestions.try_set(Some(answer));
            answered.try_set(Some(input));
        });
    });
    let is_current = Memo::new(move |_| answered.read().as_ref() == Some(&*input.read()));
    let was_repaired = Memo::new(move |_| store.bug.read().case.as_ref().is_some_and(OpenCase::was_repaired));
    let list = move |suggestions: Vec<OfferedPatch>| {
        let Some(first) = suggestions.first() else {
            return view! { <p class="empty">"No schema applies to these lines. Pick a line with a statement on it."</p> }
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
            <fieldset class="outcome" disabled=move || !is_current.get()>
                <ol class="patches" aria-label="Patches">
                    {cards.collect_view()}
                </ol>
            </fieldset>
        }
        .into_any()
    };
    view! {
        <p class="warning" hidden=was_repaired>
            "These patches are not tested. " <code>"fixpick repair"</code> " tries them against your tests."
        </p>
        <p class="warning" hidden=move || !was_repaired.get()>
            "The case’s run may have rejected these too. It keeps all that pass, and only the first that do not."
        </p>
        <p class="quiet" hidden=move || project.sources_id.read().is_some()>
            "Sources, test output and a bug report given in Locate sharpen the types and the order."
        </p>
        <AskModel input />
        <Busy lane=locating.lane />
        {answer(suggestions, list)}
    }
}

fn card(
    state: State,
    OfferedPatch { patch, file, path, diff: bytes }: OfferedPatch,
    diff: AnyView,
    number: usize,
) -> AnyView {
    let State { store, workspace, notices, .. } = state;
    let Patch { schema, span, edit, score, reasons, cautions, .. } = patch;
    let cautions: Vec<_> = cautions.iter().map(ToString::to_string).collect();
    let tested = untrack(|| {
        let bug = store.bug.get();
        let patches = &bug.case.as_ref()?.group().patches;
        let same = patches.iter().find(|tested| bytes.as_deref() == Ok(tested.diff.bytes()))?;
        Some(format!("{} in the case", same.verdict))
    });
    let label = if tested.is_some() { "Applied the patch." } else { "Applied the patch. It is still untested." };
    let verdict = tested.unwrap_or("not tested".into());
    let apply = move |_| {
        let patch = |bug: &mut NamedBug| {
            if let Some(file) = bug.file_mut(file) {
                file.rewrite(&edit.applied_to(&decode_source(&file.open.bytes())));
            }
            Ok(())
        };
        store.act(|desk| desk.change_bug(label, patch));
        workspace.reveal(file, span.from.line);
    };
    let save = move |_| _ = notices.check(bytes.as_ref().map(|diff| download(&format!("fixpick-{number}.diff"), diff)));
    view! {
        <article class="stack patch">
            <div class="row">
                <b>{format!("{number}. {}", sentence(&schema.to_string().replace('-', " ")))}</b>
                <span class="quiet grow" title=path.clone()>
                    {format!("{}:{} · score {} · {verdict}", untrack(|| workspace.name_of(&path)), span.from.line, percent(score))}
                </span>
                <span class="row">
                    <button aria-label=format!("Apply patch {number}") on:click=apply>"Apply"</button>
                    <button aria-label=format!("Download patch {number}") on:click=save>"Download"</button>
                </span>
            </div>
            {diff}
            <p class="quiet">{sentence(&reasons.join("; "))} ". " {cautions.join(" ")}</p>
        </article>
    }
    .into_any()
}
