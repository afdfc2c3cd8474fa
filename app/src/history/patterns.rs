//! The form for defining custom repair patterns. They are stored in the history, so adding one needs no rebuild.

use fixpick_core::failure::typed_errors;
use fixpick_core::features::KINDS;
use fixpick_core::history::CustomPattern;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{Problem, TextField};

#[component]
pub fn PatternForm() -> impl IntoView {
    let state = State::get();
    let [name, kinds, children, errors] = [(); 4].map(|()| RwSignal::new(String::new()));
    let list = |typed: RwSignal<String>| {
        typed.get().split([',', ' ']).filter(|kind| !kind.is_empty()).map(String::from).collect()
    };
    let problem = RwSignal::new(None);
    let save = move |_| {
        let pattern =
            CustomPattern { kinds: list(kinds), children: list(children), errors: typed_errors(&errors.get()) };
        let name = name.get();
        let verb = if state.store.history.get().patterns.get(name.trim()).is_some() { "Replaced" } else { "Saved" };
        let label = format!(
            "{verb} the pattern {}. Under “Add or edit a tool”, tick it for each tool that implements it.",
            name.trim()
        );
        let saved = state.store.try_act(|session| {
            session.change_history(&label, |history, now| history.describe_pattern(&name, pattern, now))
        });
        problem.set(saved.err().map(|error| error.to_string()));
    };
    let delete = move |name: &str| {
        state.change_history(&format!("Deleted the pattern {name}."), |history, now| {
            history.patterns.set(name.to_string(), None, now);
            Ok(())
        });
    };
    let row = move |(name, pattern): (&String, &CustomPattern)| {
        let parts = [("is", &pattern.kinds), ("holds", &pattern.children), ("fails with", &pattern.errors)];
        let rule = parts
            .iter()
            .filter(|part| !part.1.is_empty())
            .map(|(verb, any)| format!("{verb} {}", any.join(" or ")))
            .collect::<Vec<_>>()
            .join(", ");
        let id = name.clone();
        view! {
            <li class="row">
                <b>{name.clone()}</b>
                <span class="quiet grow">{format!("the line {rule}")}</span>
                <button
                    aria-label=format!("Delete {name}")
                    on:click=move |_| delete(&id)
                >
                    "Delete"
                </button>
            </li>
        }
    };
    view! {
        <p class="quiet">
            "A line matches if it has at least one item from each list that you fill in. Tools that implement the pattern then get the bonus."
        </p>
        <div class="row fields" on:input=move |_| problem.set(None)>
            <TextField label="Pattern name" value=name set=move |typed| name.set(typed) placeholder="Guard a call" />
            <TextField label="Kinds of line" value=kinds set=move |typed| kinds.set(typed) list="node-kinds" placeholder="Invocation, Return" />
            <TextField label="Child kinds" value=children set=move |typed| children.set(typed) list="node-kinds" placeholder="FieldRead" />
            <TextField label="Errors" value=errors set=move |typed| errors.set(typed) list="error-classes" placeholder="NullPointerException" />
        </div>
        <datalist id="node-kinds">
            {KINDS.iter().map(|&kind| view! { <option value=kind></option> }).collect_view()}
        </datalist>
        <button class="primary" on:click=save>
            "Save pattern"
        </button>
        <Problem message=problem />
        <ul class="stack">{move || state.store.history.get().patterns.iter().map(row).collect_view()}</ul>
    }
}
