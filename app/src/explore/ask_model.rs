//! A prompt to copy to any language model, and its answer as a patch. The page itself sends nothing.

use fixpick_core::change::ShownChange;
use fixpick_core::features::Analysis;
use fixpick_core::history::{Listing, RunsOn};
use fixpick_core::session::NamedBug;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::record::RecordDetails;
use crate::browser::files::download;
use crate::browser::storage::remembered;
use crate::state::State;
use crate::widgets::{TextField, answer, diff};
use crate::worker::{ModelExchange, Request, Rewritten, SuggestInput};

const UNNAMED_MODEL: &str = "Language model";

/// It outlasts the pane and a reload, since the user leaves to test the patch.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct PastedAnswer {
    bug_id: String,
    pasted: String,
    /// Applying changes the faulty lines. The outcome is about the bug as it was.
    applied: Option<(Analysis, Vec<Rewritten>)>,
}

#[derive(Clone, Copy)]
pub struct Asking {
    exchange: RwSignal<PastedAnswer>,
    model: RwSignal<String>,
    pub is_open: RwSignal<bool>,
}

impl Asking {
    pub fn new() -> Self {
        let (exchange, model) =
            (remembered("model-answer", PastedAnswer::default()), remembered("model", String::new()));
        Self { exchange, model, is_open: RwSignal::new(false) }
    }
}

#[component]
pub fn AskModel(input: Memo<SuggestInput>) -> impl IntoView {
    let (state, Asking { exchange, model, is_open }) = (State::get(), expect_context());
    let own = Memo::new(move |_| {
        Some(exchange.get()).filter(|own| own.bug_id == state.store.bug_id.get()).unwrap_or_default()
    });
    let pasted = Memo::new(move |_| own.read().pasted.clone());
    // Until it is undone or discarded.
    let applied = Memo::new(move |_| {
        let bug = state.store.bug.get();
        let is_edited = |file: &Rewritten| {
            file.open.as_ref().and_then(|(id, _)| bug.file(*id)).is_some_and(|file| file.is_edited())
        };
        own.get().applied.filter(|(_, files)| files.iter().any(is_edited))
    });
    let analysis =
        Memo::new(move |_| applied.get().map(|(analysis, _)| analysis).or_else(|| state.scores.analysis.get()));
    if !pasted.get_untracked().is_empty() {
        is_open.set(true);
    }
    let prompt = RwSignal::new(None::<Result<String, String>>);
    let rewrites = RwSignal::new(None::<Result<Vec<Rewritten>, String>>);
    Effect::new(move || {
        let (input, applied) = (input.get(), applied.get().map(|(_, files)| Ok(files)));
        let pasted = if applied.is_some() { String::new() } else { pasted.get() };
        rewrites.set(applied.clone());
        if is_open.get() {
            let files = state.project.files_for_worker(&input.sources);
            state.locating.model_lane.ask(
                &Request::Model(input, pasted),
                &files,
                move |asked: Result<ModelExchange, String>| {
                    rewrites.try_set(applied.or(asked.as_ref().ok().and_then(|asked| asked.rewrites.clone())));
                    prompt.try_set(Some(asked.map(|asked| asked.prompt)));
                },
            );
        }
    });
    let copy = move |prompt: String| {
        let copied = prompt.clone();
        view! {
            <pre class="diff prompt" tabindex="0" aria-label="Prompt">{prompt}</pre>
            <button on:click=move |_| state.notices.copy("the prompt", copied.clone())>"Copy a prompt"</button>
        }
        .into_any()
    };
    let paste =
        move |pasted| exchange.set(PastedAnswer { bug_id: state.store.bug_id.get_untracked(), pasted, applied: None });
    view! {
        <details
            class="fold"
            open=is_open
            on:toggle:target=move |event| is_open.set(event.target().has_attribute("open"))
        >
            <summary>"Ask a language model " <span class="quiet">"copy a prompt, and paste the answer"</span></summary>
            <Show when=move || is_open.get()>
                <div class="stack">
                    {answer(prompt, copy)}
                    <label class="field wide">
                        <span>"Its answer"</span>
                        <textarea
                            rows="3"
                            spellcheck="false"
                            placeholder="Paste all of it"
                            prop:value=pasted
                            on:input:target=move |event| paste(event.target().value())
                        ></textarea>
                    </label>
                    {answer(rewrites, move |files| patch(state, exchange, files, applied.read().is_some()))}
                    <Show when=move || !pasted.read().trim().is_empty()>{recording(model, analysis)}</Show>
                </div>
            </Show>
        </details>
    }
}

fn recording(model: RwSignal<String>, analysis: Memo<Option<Analysis>>) -> AnyView {
    let models =
        Listing::all().iter().filter(|listing| matches!(listing.runs_on, RunsOn::Hosted | RunsOn::LocalWeights));
    let name = Memo::new(move |_| match model.get().trim() {
        "" => UNNAMED_MODEL.to_string(),
        typed => Listing::of(typed).map_or(typed, |listing| &listing.tool).to_string(),
    });
    view! {
        <div class="row fields">
            <TextField label="Which model answered?" value=model set=move |name| model.set(name) placeholder=UNNAMED_MODEL list="models" />
            <datalist id="models">{models.map(|listing| view! { <option value=listing.tool.clone()></option> }).collect_view()}</datalist>
            {move || view! { <RecordDetails tool=name.get() analysis /> }}
        </div>
    }
    .into_any()
}

fn patch(state: State, exchange: RwSignal<PastedAnswer>, files: Vec<Rewritten>, is_applied: bool) -> AnyView {
    let shown = ShownChange::of_diff(&String::from_iter(files.iter().map(|file| file.shown.as_str())));
    let whole = Vec::from_iter(files.iter().flat_map(|file| file.diff.clone()));
    let can_apply = !is_applied && files.iter().all(|file| file.open.is_some());
    let apply = move |_| {
        let Some(analysis) = state.scores.analysis.get_untracked() else { return };
        let rewrite = |bug: &mut NamedBug| {
            for (file, text) in files.iter().filter_map(|file| file.open.as_ref()) {
                bug.file_mut(*file).into_iter().for_each(|file| file.rewrite(text));
            }
            Ok(())
        };
        state.store.act(|desk| desk.change_bug("Applied the model's patch. It is still untested.", rewrite));
        exchange.write().applied = Some((analysis, files.clone()));
    };
    view! {
        <section class="stack" aria-label="The model's patch">
            <p class="quiet">{if is_applied { "The model's patch: applied, not tested" } else { "The model's patch, not tested" }}</p>
            {diff(&shown)}
            <div class="row">
                <button hidden=!can_apply on:click=apply>"Apply the model's patch"</button>
                <button on:click=move |_| download("fixpick-model.diff", &whole)>"Download it"</button>
            </div>
        </section>
    }
    .into_any()
}
