//! Recording how a tool did on the open bug.

use fixpick_core::features::Analysis;
use fixpick_core::history::{Attempt, Outcome};
use leptos::prelude::*;
use strum::VariantArray;

use crate::state::State;
use crate::widgets::AmountField;

#[derive(Clone, Copy)]
struct Recorder {
    state: State,
    tool: StoredValue<String>,
    analysis: Memo<Option<Analysis>>,
    attempt: Memo<Option<Attempt>>,
}

fn meaning(outcome: Outcome) -> (&'static str, &'static str) {
    match outcome {
        Outcome::Correct => ("✓", "its patch is right"),
        Outcome::Overfit => ("≠", "its patch passes the tests, and is wrong"),
        Outcome::Plausible => ("?", "its patch passes the tests; not judged yet"),
        Outcome::Failed => ("✕", "no patch passed"),
        Outcome::Crashed => ("!", "it never really ran"),
    }
}

impl Recorder {
    fn new(tool: String, analysis: Option<Memo<Option<Analysis>>>) -> Self {
        let (state, tool) = (State::get(), StoredValue::new(tool));
        let analysis = analysis.unwrap_or(state.scores.analysis);
        let attempt = Memo::new(move |_| {
            state.store.history.get().own_attempt(&analysis.read().as_ref()?.bug, &tool.read_value()).cloned()
        });
        Self { state, tool, analysis, attempt }
    }

    fn record(self, outcome: Outcome) {
        let (Some(analysis), tool) = (self.analysis.get_untracked(), self.tool.get_value()) else {
            return;
        };
        let name = analysis
            .lines
            .first()
            .map(|first| format!("{}:{}", fixpick_core::text::file_name(&first.file), first.line));
        let attempt = Attempt { outcome, ..self.attempt.get_untracked().unwrap_or(outcome.into()) };
        let label = format!("Recorded {tool} as {outcome}: {}.", meaning(outcome).1);
        self.state
            .change_history(&label, |history, now| history.record(&analysis.bug, name, &tool, attempt.into(), now));
    }

    /// Changes the recorded attempt where it is filed, or with `None` takes it back.
    fn edit(self, label: &str, change: impl FnOnce(Attempt) -> Option<Attempt>) {
        let (Some(Analysis { bug, .. }), tool) = (self.analysis.get_untracked(), self.tool.get_value()) else { return };
        self.state.change_history(&format!("{label} of {tool}."), |history, now| {
            let Some((key, attempt)) = history.own_run(&bug, &tool) else { return Ok(()) };
            let key = key.clone();
            match change(attempt.clone()) {
                Some(changed) => history.edit_attempt(key, changed, now)?,
                None => history.attempts.set(key, None, now),
            }
            Ok(())
        });
    }

    /// Pressing the recorded outcome again takes it back.
    fn button(self, outcome: Outcome, has_word: bool) -> impl IntoView {
        let is_recorded = move || self.attempt.read().as_ref().is_some_and(|attempt| attempt.outcome == outcome);
        let button = NodeRef::<leptos::html::Button>::new();
        let press = move |_| {
            // The row may move, and a moved element loses the focus.
            request_animation_frame(move || drop(button.try_get_untracked().flatten().map(|button| button.focus())));
            if is_recorded() { self.edit("Took back the outcome", |_| None) } else { self.record(outcome) }
        };
        let (sign, hint) = meaning(outcome);
        let label = format!("Record {} as {outcome}", self.tool.get_value());
        view! {
            <button
                node_ref=button
                aria-label=label
                title=format!("Record {outcome}: {hint}")
                aria-pressed=move || is_recorded().to_string()
                on:click=press
            >
                {if has_word { outcome.to_string() } else { sign.into() }}
            </button>
        }
    }
}

#[component]
pub fn RecordButtons(
    tool: String,
    /// For another bug than the one that is marked now.
    #[prop(optional)]
    analysis: Option<Memo<Option<Analysis>>>,
) -> impl IntoView {
    let recorder = Recorder::new(tool, analysis);
    view! {
        <span class="record">
            {[Outcome::Correct, Outcome::Plausible, Outcome::Failed].map(|outcome| recorder.button(outcome, false))}
        </span>
    }
}

#[component]
pub fn RecordDetails(
    tool: String,
    /// For another bug than the one that is marked now.
    #[prop(optional)]
    analysis: Option<Memo<Option<Analysis>>>,
) -> impl IntoView {
    let recorder = Recorder::new(tool, analysis);
    let attempt = recorder.attempt;
    let is_recorded = Memo::new(move |_| attempt.read().is_some());
    view! {
        <div class="row fields">
            <div class="field">
                <span>"Record what it did"</span>
                <span class="row">
                    {Outcome::VARIANTS.iter().rev().map(|&outcome| recorder.button(outcome, true)).collect_view()}
                </span>
            </div>
            <Show when=move || is_recorded.get()>
                <AmountField
                    label="Seconds"
                    value=Signal::derive(move || attempt.get()?.seconds)
                    set=move |seconds| recorder.edit("Changed the time", |old| Some(Attempt { seconds, ..old }))
                />
                <AmountField
                    label="Dollars"
                    value=Signal::derive(move || attempt.get()?.usd)
                    set=move |usd| recorder.edit("Changed the cost", |old| Some(Attempt { usd, ..old }))
                />
            </Show>
        </div>
    }
}
