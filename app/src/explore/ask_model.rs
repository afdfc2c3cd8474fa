//! A prompt to copy to any language model, and its answer as a patch. The page itself sends nothing.

use fixpick_core::session::NamedBug;
use leptos::prelude::*;

use crate::browser::files::download;
use crate::state::State;
use crate::widgets::answer;
use crate::worker::{Asked, Request, Rewritten, SuggestInput};

#[component]
pub fn AskModel(input: Memo<SuggestInput>) -> impl IntoView {
    let state = State::get();
    let (is_open, pasted, lane) = (RwSignal::new(false), RwSignal::new(String::new()), state.locating.model_lane);
    let prompt = RwSignal::new(None::<Result<String, String>>);
    let rewrites = RwSignal::new(None::<Result<Vec<Rewritten>, String>>);
    Effect::new(move || {
        let (input, pasted) = (input.get(), pasted.get());
        rewrites.set(None);
        if is_open.get() {
            let files = state.project.files_for_worker(&input.sources);
            lane.ask(&Request::Model(input, pasted), &files, move |asked: Result<Asked, String>| {
                rewrites.try_set(asked.as_ref().ok().and_then(|asked| asked.rewrites.clone()));
                prompt.try_set(Some(asked.map(|asked| asked.prompt)));
            });
        }
    });
    let copy = move |prompt: String| {
        let copied = prompt.clone();
        view! {
            <pre class="diff prompt" tabindex="0" aria-label="Prompt">{prompt}</pre>
            <button on:click=move |_| state.notices.copy("the prompt", copied.clone())>"Copy the prompt"</button>
        }
        .into_any()
    };
    view! {
        <details class="fold" on:toggle:target=move |event| is_open.set(event.target().has_attribute("open"))>
            <summary>"Ask a language model " <span class="quiet">"copy a prompt, and paste the answer"</span></summary>
            <Show when=move || is_open.get()>
                <div class="stack">
                    {answer(prompt, copy)} <label class="field wide">
                        <span>"Its answer"</span>
                        <textarea rows="3" spellcheck="false" placeholder="Paste all of it" bind:value=pasted></textarea>
                    </label> {answer(rewrites, move |rewrites| patch(state, rewrites))}
                </div>
            </Show>
        </details>
    }
}

fn patch(state: State, rewrites: Vec<Rewritten>) -> AnyView {
    let line = |line: &str| match line.chars().next() {
        Some('+') if !line.starts_with("+++") => view! { <ins>{line.to_string()}</ins> }.into_any(),
        Some('-') if !line.starts_with("---") => view! { <del>{line.to_string()}</del> }.into_any(),
        _ => view! { <div>{line.to_string()}</div> }.into_any(),
    };
    let lines = rewrites.iter().flat_map(|file| file.shown.lines()).map(line).collect_view();
    let diff = Vec::from_iter(rewrites.iter().flat_map(|file| file.diff.clone()));
    let texts: Option<Vec<_>> = rewrites.into_iter().map(|file| file.open).collect();
    let are_open = texts.is_some();
    let apply = move |_| {
        let rewrite = |bug: &mut NamedBug| {
            for (file, text) in texts.iter().flatten() {
                bug.file_mut(*file).into_iter().for_each(|file| file.rewrite(text));
            }
            Ok(())
        };
        state.store.act(|desk| desk.change_bug("Applied the model's patch. It is still untested.", rewrite));
    };
    view! {
        <div class="row">
            <span class="quiet grow">"The model's patch, not tested"</span>
            <button hidden=!are_open on:click=apply>
                "Apply the model's patch"
            </button>
            <button on:click=move |_| download("fixpick-model.diff", &diff)>"Download it"</button>
        </div>
        <pre class="diff" aria-label="The model's patch">{lines}</pre>
    }
    .into_any()
}
