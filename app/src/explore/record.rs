//! The button and the form for recording how a tool did on the open bug.

use fixpick_core::history::{Attempt, Outcome, ToolKind};
use leptos::prelude::*;

use crate::state::{Dialog, State};
use crate::widgets::{AmountField, sentence};

const OUTCOMES: [Outcome; 5] =
    [Outcome::Correct, Outcome::Plausible, Outcome::Overfit, Outcome::Failed, Outcome::Crashed];

/// Explains an outcome, as a clause about the tool.
pub fn meaning(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Correct => "its patch fixes the bug",
        Outcome::Plausible => "its patch passes the tests, and nobody has checked it yet",
        Outcome::Overfit => "its patch passes the tests, but is wrong",
        Outcome::Failed => "it gave no patch that passes the tests",
        Outcome::Crashed => "it could not run, so this does not count against it",
    }
}

/// The attempt that the user has recorded for this tool on the open bug, if any.
pub fn own_attempt(state: State, tool: &str) -> Option<Attempt> {
    state.store.history.read().own_attempt(&state.scores.filed.read().as_ref()?.features, tool).cloned()
}

/// A button that shows the tool's recorded outcome, and opens the form for recording one.
pub fn record_button(tool: String) -> AnyView {
    let (state, tool) = (State::get(), StoredValue::new(tool));
    let outcome = Memo::new(move |_| own_attempt(state, &tool.read_value()).map(|attempt| attempt.outcome.to_string()));
    let label = move || {
        let recorded = outcome.get().map(|outcome| format!(": {outcome}")).unwrap_or_default();
        format!("Record how {} did{recorded}", tool.read_value())
    };
    view! {
        <button
            class="record"
            aria-label=label
            aria-haspopup="dialog"
            data-outcome=outcome
            on:click=move |_| state.detail.set(Some(Dialog::Record(tool.get_value())))
        >
            {move || sentence(outcome.get().as_deref().unwrap_or("record")) + "…"}
        </button>
    }
    .into_any()
}

/// The form for recording a tool's outcome, time and cost. Choosing an outcome saves it and calls `close`.
pub fn record_form(state: State, tool: String, close: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let earlier = untrack(|| own_attempt(state, &tool));
    let recorded = earlier.as_ref().map(|attempt| attempt.outcome);
    let draft = RwSignal::new(earlier.unwrap_or(Outcome::Failed.into()));
    let (tool, problems) = (StoredValue::new(tool), [RwSignal::new(None), RwSignal::new(None)]);
    let save = move |label: String, attempt: Option<Attempt>| {
        let marked = state.scores.analysis.get_untracked();
        let tool = tool.get_value();
        let kind = if untrack(|| state.suggesting.model()) == tool { ToolKind::Model } else { ToolKind::of(&tool, "") };
        state.store.act(|session| session.record(&label, marked.as_ref(), (&tool, kind), attempt));
    };
    let set_cost = move |change: &dyn Fn(&mut Attempt)| {
        draft.update(change);
        if recorded.is_some() {
            save(format!("Changed what the run of {} cost.", tool.read_value()), Some(draft.get_untracked()));
        }
    };
    let choice = move |outcome: Outcome| {
        let choose = move |_| {
            if problems.iter().all(|problem| problem.read_untracked().is_none()) {
                let label = format!("Recorded {} as {outcome}: {}.", tool.read_value(), meaning(outcome));
                save(label, Some(Attempt { outcome, ..draft.get_untracked() }));
                close();
            }
        };
        view! {
            <button aria-pressed=(recorded == Some(outcome)).to_string() on:click=choose>
                <b>{sentence(&outcome.to_string())}</b> " " <span>{meaning(outcome)}</span>
            </button>
        }
    };
    let take_back = move |_| {
        save(format!("Removed the recorded outcome of {}.", tool.read_value()), None);
        close();
    };
    view! {
        <p class="quiet">"Once you have tried this tool on the bug, say what happened. The next steps and later rankings learn from that."</p>
        <div class="row fields">
            <AmountField
                label="Time taken, in seconds (optional)"
                value=Signal::derive(move || draft.read().seconds)
                set=move |seconds| set_cost(&|attempt| attempt.seconds = seconds)
                problem=problems[0]
            />
            <AmountField
                label="Cost, in dollars (optional)"
                value=Signal::derive(move || draft.read().usd)
                set=move |usd| set_cost(&|attempt| attempt.usd = usd)
                problem=problems[1]
            />
        </div>
        <div class="outcomes" role="group" aria-label="Outcome">{OUTCOMES.map(choice)}</div>
        <div class="row" hidden=recorded.is_none()><button on:click=take_back>"Take the outcome back"</button></div>
    }
    .into_any()
}
