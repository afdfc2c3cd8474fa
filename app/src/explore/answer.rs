//! The "What to do next" box above the result tabs, which shows the first steps to take on the open bug.

use fixpick_core::change::ShownChange;
use fixpick_core::history::{OWN_TOOL, Outcome, RunsOn, ToolKind};
use fixpick_core::rank::Step;
use fixpick_core::session::NamedBug;
use fixpick_core::text::counted;
use leptos::prelude::*;

use super::ask_model::copy_prompt_button;
use super::changes::download_changes;
use super::next_steps::{NextStep, NextSteps};
use super::patches_pane::apply;
use super::record::{meaning, record_button};
use crate::browser::focus;
use crate::state::{Pane, State};
use crate::widgets::{Problem, diff, help, link, terms, tool_name};
use crate::worker::OfferedPatch;

#[component]
pub fn Answer() -> impl IntoView {
    let state = State::get();
    let has_bug = Memo::new(move |_| state.scores.bug.read().is_some());
    let next = Memo::new(move |_| {
        let advice = state.advising.advice.get()?;
        Some(advice.map(|advice| NextSteps::new(state, &advice.plan)))
    });
    let content = move || {
        match next.get() {
        _ if !has_bug.get() => {
            view! {
                <p>"Mark the line that you suspect, by clicking its number in the editor. This box then says what to try on it."</p>
                <p>"If you do not know the line, " {link("let the Locate tab look for it".into(), "Open the Locate tab", move || state.pane.set(Pane::Locate))} "."</p>
            }.into_any()
        }
        None => view! { <p class="quiet">"Choosing the next steps…"</p> }.into_any(),
        Some(Err(message)) => view! { <Problem message=Some(message) /> }.into_any(),
        Some(Ok(next)) => untrack(|| steps(state, next)),
    }
    };
    view! {
        <section class="answer" aria-labelledby="answer-title" tabindex="-1">
            <h2 id="answer-title">"What to do next"</h2>
            {content}
        </section>
    }
}

fn steps(state: State, NextSteps { shown, has_more, why_none }: NextSteps) -> AnyView {
    let plan = has_more.then(|| {
        let open = link("See the whole plan".into(), "Open the Plan tab", move || state.pane.set(Pane::Plan));
        view! { <p class="quiet">"If neither works, there is more to try. " {open}</p> }
    });
    view! {
        {why_none.map(|reason| view! { <p>{reason}</p> })}
        <ol>{shown.into_iter().map(|step| row(state, step)).collect_view()}</ol>
        {plan}
    }
    .into_any()
}

/// One step in the list: a title with its buttons, and `detail` below them.
fn item(title: impl IntoView, buttons: impl IntoView, detail: impl IntoView) -> AnyView {
    view! {
        <li>
            <div class="row"><p class="grow">{title}</p> {buttons}</div>
            {detail}
        </li>
    }
    .into_any()
}

fn quiet(text: impl IntoView) -> AnyView {
    view! { <p class="quiet">{text}</p> }.into_any()
}

fn bold(text: impl Into<String>) -> AnyView {
    view! { <b>{text.into()}</b> " " }.into_any()
}

fn row(state: State, step: NextStep) -> AnyView {
    match step {
        NextStep::Done(tool, outcome) => {
            let download =
                state.store.bug.read().files.iter().any(|file| file.is_edited()).then(|| download_button(state));
            let title = if outcome == Outcome::Correct { "This bug is fixed." } else { "A patch passes the tests." };
            let detail = format!("You recorded {tool} as {outcome}: {}. Nothing is left to run.", meaning(outcome));
            item(bold(title), (download, record_button(tool)), quiet(detail))
        }
        NextStep::JudgeTested => {
            let show = move |_| {
                state.pane.set(Pane::Case);
                focus(".patch .judge");
            };
            let button = view! { <button class="primary" on:click=show>"Show the patch"</button> };
            item(
                bold("Read the patch that passes your tests."),
                button,
                quiet("It can still be wrong, so mark it as right or wrong."),
            )
        }
        NextStep::Judge(tool) => {
            let title = bold(format!("Check the patch from {tool}."));
            item(
                title,
                record_button(tool),
                quiet("It passes the tests, but can still be wrong. Record whether it is correct."),
            )
        }
        NextStep::TestApplied(tool) => test_applied(state, tool),
        NextStep::ReadModelAnswer => {
            let show = move |_| {
                state.pane.set(Pane::Patches);
                focus(".ask-model section");
            };
            let button = view! { <button class="primary" on:click=show>"Show it"</button> };
            item(bold("Read the model’s patch, and apply it if it looks right."), button, ())
        }
        NextStep::AskAnyModel => item(
            bold("Ask a language model."),
            copy_prompt_button(state),
            quiet("Fixpick has no past results for this kind of bug, so it cannot estimate the chance of a fix."),
        ),
        NextStep::SearchingForPatch => item(quiet("Looking for a patch…"), (), ()),
        NextStep::StrongPatch(offered) => strong_patch(state, *offered),
        NextStep::WeakPatches(count) => item(
            bold(format!("Look through Fixpick’s {} for this code.", counted(count, "suggestion"))),
            (
                view! { <button on:click=move |_| state.pane.set(Pane::Patches)>"Show the patches"</button> },
                record_button(OWN_TOOL.into()),
            ),
            quiet(
                "They are not tested, and none stands out. If none is right, record a failure and go on to the next step.",
            ),
        ),
        NextStep::Run(step, chance) => run(state, *step, chance),
    }
}

fn download_button(state: State) -> AnyView {
    view! { <button on:click=move |_| download_changes(state)>"Download the diff"</button> }.into_any()
}

/// The step that asks the user to test an applied patch. "Try another patch" rejects only this patch, because one
/// failure says little about Fixpick's other patches. Recording `failed` would give up on all of them.
fn test_applied(state: State, tool: String) -> AnyView {
    let reject = move |_| {
        let reject = |bug: &mut NamedBug| {
            bug.reject_patch();
            Ok(())
        };
        state.store.act(|session| {
            session.change_bug("Took the patch out of the editor. It will not be suggested again.", reject)
        });
        focus(".answer");
    };
    let next = (tool == OWN_TOOL).then(|| view! { <button on:click=reject>"Try another patch"</button> });
    item(
        bold("Run your tests on the patch."),
        (download_button(state), next, record_button(tool)),
        quiet("It is applied only in this editor. Make the same change in your project, then record what happened."),
    )
}

fn strong_patch(state: State, offered: OfferedPatch) -> AnyView {
    let place = format!("{}:{}", state.workspace.name_of(&offered.path), offered.patch.span.from.line);
    let change = diff(&ShownChange::between(&offered.patch.before, &offered.patch.after));
    let take = move |_| {
        apply(state, &offered);
        // Applying the patch removes this button, so move the focus.
        focus(".answer");
    };
    item(
        (bold(format!("Try Fixpick’s patch for {place}.")), "It is not tested."),
        view! { <button class="primary" disabled=move || !state.suggesting.is_current.get() on:click=take>"Apply"</button> },
        change,
    )
}

fn run(state: State, step: Step, chance: String) -> AnyView {
    let price = step.price_in_words().map(|price| format!(", {price}")).unwrap_or_default();
    let chance = (chance, step.from_benchmark.then(|| help(terms::CHANCE)));
    if step.kind == ToolKind::Model {
        let title = (bold("Ask a language model,"), "such as ", tool_name(&step.tool), price, ".");
        return item(title, copy_prompt_button(state), quiet(chance));
    }
    let limit = (step.runs_on == Some(RunsOn::BenchmarksOnly)).then_some("It runs only on benchmark bugs. ");
    let needs = step.needs.map(|needs| format!(" It needs: {needs}."));
    let title = (bold("Run the repair tool"), tool_name(&step.tool), price, ".", needs);
    item(title, record_button(step.tool), quiet((limit, chance)))
}
