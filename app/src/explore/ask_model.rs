//! The "Ask a language model" box. It shows a prompt to copy to any model, and turns the answer that the user pastes
//! into a patch. The page itself sends nothing.

use fixpick_core::change::ShownChange;
use fixpick_core::history::{CatalogEntry, ToolKind};
use leptos::prelude::*;

use super::changes::{apply_rewrites, download_with};
use super::record::record_button;
use crate::browser::focus;
use crate::state::{Pane, State};
use crate::widgets::{Problem, TextField, answer, diff};
use crate::worker::{ModelPatch, Request};

fn prompt(state: State) -> Option<Result<String, String>> {
    let suggestions = state.suggesting.suggestions.read();
    Some(suggestions.as_ref()?.as_ref().map_err(String::clone).and_then(|suggestions| suggestions.prompt.clone()))
}

/// A button that copies the prompt, and opens the box for the model's answer.
pub fn copy_prompt_button(state: State) -> AnyView {
    let copy = move |_| {
        match untrack(|| prompt(state)) {
            Some(Ok(prompt)) => {
                state.notices.copy("the prompt. Give it to a language model, then paste its answer here", prompt)
            }
            Some(Err(message)) => state.notices.error(message),
            None => return,
        }
        state.suggesting.is_model_box_open.set(true);
        state.pane.set(Pane::Patches);
        focus(".ask-model textarea");
    };
    view! { <button disabled=move || !state.suggesting.is_current.get() on:click=copy>"Copy a prompt"</button> }
        .into_any()
}

#[component]
pub fn AskModel() -> impl IntoView {
    let state = State::get();
    let is_open = state.suggesting.is_model_box_open;
    let pasted = Memo::new(move |_| state.store.bug.read().model_answer.clone());
    let has_answer = Memo::new(move |_| !pasted.read().trim().is_empty());
    Effect::new(move || {
        if has_answer.get() {
            is_open.set(true);
        }
    });
    let shown_prompt = move || {
        prompt(state).map(|prompt| match prompt {
            Ok(prompt) => view! { <pre class="diff prompt" tabindex="0" aria-label="Prompt">{prompt}</pre> }.into_any(),
            Err(message) => view! { <Problem message=Some(message) /> }.into_any(),
        })
    };
    view! {
        <details
            class="fold ask-model"
            open=is_open
            on:toggle:target=move |event| is_open.set(event.target().has_attribute("open"))
        >
            <summary>"Ask a language model " <span class="quiet">"copy a prompt, and paste the answer"</span></summary>
            <Show when=move || is_open.get()>
                <div class="stack">
                    <div class="stack" hidden=has_answer>{shown_prompt} {copy_prompt_button(state)}</div>
                    <label class="field wide">
                        <span>"The model’s answer"</span>
                        <textarea
                            rows="3"
                            spellcheck="false"
                            placeholder="Paste the whole answer"
                            prop:value=pasted
                            on:input:target=move |event| state.workspace.type_in(|bug| bug.set_model_answer(event.target().value()))
                        ></textarea>
                    </label>
                    <Show when=move || has_answer.get()>{patch_in(state, pasted)} {recording(state)}</Show>
                </div>
            </Show>
        </details>
    }
}

/// Shows the patches found in the pasted answer, or the model's patch that is already applied.
fn patch_in(state: State, pasted: Memo<String>) -> AnyView {
    let applied = Memo::new(move |_| {
        state
            .store
            .bug
            .read()
            .applied_patch()
            .filter(|patch| patch.by == ToolKind::Model)
            .map(|patch| patch.diff.clone())
    });
    let read = RwSignal::new(None::<Result<Vec<ModelPatch>, String>>);
    let is_current = RwSignal::new(false);
    Effect::new(move || {
        is_current.set(false);
        let (Some(input), None) = (state.suggesting.input.get(), applied.get()) else {
            read.set(None);
            return;
        };
        let files = state.project.files_for_worker(&input.sources);
        state.suggesting.model_queue.ask(&Request::Model((*input).clone(), pasted.get()), &files, move |patch| {
            read.try_set(Some(patch));
            is_current.try_set(true);
        });
    });
    let offer_one = move |title: String, ModelPatch { rewrites, diff: change, cautions }| {
        let rewrites = StoredValue::new(rewrites);
        view! {
            <p class="quiet">{title}</p>
            {diff(&ShownChange::of_diff(&change))}
            {cautions.iter().map(|caution| view! { <p class="warning">{caution.to_string()}</p> }).collect_view()}
            <fieldset class="row outcome" disabled=move || !is_current.get()>
                <button class="primary" on:click=move |_| apply_rewrites(state, ToolKind::Model, &rewrites.get_value())>
                    "Apply the model’s patch"
                </button>
                <button on:click=move |_| download_with(state, "fixpick-model.diff", &rewrites.get_value())>"Download it"</button>
            </fieldset>
        }
    };
    let offer = move |patches: Vec<ModelPatch>| {
        let count = patches.len();
        let title = |number: usize| match (count, number) {
            (1, _) => "The model’s patch, not tested".to_string(),
            (_, 1) => format!("The answer can be understood in {count} ways. This is the likeliest patch, not tested"),
            _ => format!("Possible patch {number} of {count}, not tested"),
        };
        patches.into_iter().zip(1..).map(|(patch, number)| offer_one(title(number), patch)).collect_view().into_any()
    };
    let as_applied = |change: String| {
        view! { <p class="quiet">"The model’s patch: applied, not tested"</p> {diff(&ShownChange::of_diff(&change))} }
    };
    view! {
        <section class="stack" aria-label="The model’s patch" tabindex="-1">{move || applied.get().map(as_applied)} {answer(read, offer)}</section>
    }
    .into_any()
}

/// The controls for naming the model and recording its outcome.
fn recording(state: State) -> AnyView {
    let typed = state.suggesting.typed_model;
    let models = CatalogEntry::all().iter().filter(|listing| ToolKind::of(&listing.tool, "") == ToolKind::Model);
    view! {
        <div class="row fields">
            <TextField label="Which model answered?" value=typed set=move |name| typed.set(name) placeholder=ToolKind::UNNAMED_MODEL list="models" />
            <datalist id="models">{models.map(|listing| view! { <option value=listing.tool.clone()></option> }).collect_view()}</datalist>
            {move || record_button(state.suggesting.model())}
        </div>
    }
    .into_any()
}
