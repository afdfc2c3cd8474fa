//! Suggested patches for the faulty lines.

use fixpick_core::session::NamedBug;
use fixpick_core::suggest::Patch;
use fixpick_core::text::decode;
use leptos::prelude::*;

use super::ask_model::AskModel;
use super::changes::ApplyCommand;
use crate::browser::files::download;
use crate::state::State;
use crate::widgets::{Busy, answer, percent, sentence};
use crate::worker::{Request, SuggestInput, Suggestion};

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
    let (suggestions, answered) = (RwSignal::new(None::<Result<Vec<Suggestion>, String>>), RwSignal::new(None));
    Effect::new(move || {
        let input = input.get();
        let files = project.files_for_worker(&input.sources);
        locating.lane.ask(&Request::Suggest(input.clone()), &files, move |answer| {
            suggestions.try_set(Some(answer));
            answered.try_set(Some(input));
        });
    });
    let is_current = Memo::new(move |_| answered.read().as_ref() == Some(&*input.read()));
    let list = move |suggestions: Vec<Suggestion>| {
        let Some(first) = suggestions.first() else {
            return view! { <p class="empty">"No schema applies to these lines. Pick a line with a statement on it."</p> }
                .into_any();
        };
        let path = first.path.clone();
        let cards = suggestions.into_iter().zip(1..).map(|(suggestion, number)| card(state, suggestion, number));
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
        <p class="warning">
            "These patches are not tested. " <code>"fixpick repair"</code> " tries them against your tests."
        </p>
        <p class="quiet" hidden=move || project.sources_id.read().is_some()>
            "Sources, test output and a bug report given in Locate sharpen the types and the order."
        </p>
        <AskModel input />
        <Busy lane=locating.lane />
        {answer(suggestions, list)}
    }
}

/// Lines without the indentation that they share.
fn unindented(patch: &Patch) -> [Vec<String>; 2] {
    let lines = |text: &str| Vec::from_iter(text.lines().flat_map(|line| line.split('\r')).map(String::from));
    let indentation = patch.before.len() - patch.before.trim_start_matches([' ', '\t']).len();
    [&patch.before, &patch.after].map(|text| {
        lines(text)
            .iter()
            .map(|line| line.strip_prefix(&patch.before[..indentation]).unwrap_or(line).to_string())
            .collect()
    })
}

fn card(
    state: State,
    Suggestion { patch, schema, cautions, file, path, diff }: Suggestion,
    number: usize,
) -> impl IntoView {
    let State { store, workspace, notices, .. } = state;
    let [before, after] = unindented(&patch);
    let Patch { span, edit, score, reasons, .. } = patch;
    let apply = move |_| {
        let patch = |bug: &mut NamedBug| {
            if let Some(file) = bug.file_mut(file) {
                file.rewrite(&edit.applied_to(&decode(&file.open.bytes())));
            }
            Ok(())
        };
        store.act(|desk| desk.change_bug("Applied the patch. It is still untested.", patch));
        workspace.reveal(file, span.from.line);
    };
    let save = move |_| _ = notices.check(diff.as_ref().map(|diff| download(&format!("fixpick-{number}.diff"), diff)));
    view! {
        <li>
            <div class="row">
                <b>{sentence(&schema.replace('-', " "))}</b>
                <span class="quiet grow" title=path.clone()>
                    {format!("{}:{} · score {} · not tested", untrack(|| workspace.name_of(&path)), span.from.line, percent(score))}
                </span>
                <button aria-label=format!("Apply patch {number}") on:click=apply>
                    "Apply"
                </button>
                <button aria-label=format!("Download patch {number}") on:click=save>
                    "Download"
                </button>
            </div>
            <pre class="diff">
                {before.into_iter().map(|line| view! { <del>"- " {line}</del> }).collect_view()}
                {after.into_iter().map(|line| view! { <ins>"+ " {line}</ins> }).collect_view()}
            </pre>
            <p class="quiet">{sentence(&reasons.join("; "))} ". " {cautions.join(" ")}</p>
        </li>
    }
}
