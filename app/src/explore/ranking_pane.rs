//! P-EPR's ranking, and the controls that tune and ablate it.

use fixpick_core::history::Goal;
use fixpick_core::rank::{Formula, Ranking};
use leptos::prelude::*;

use super::effects::{Ablations, AlphaSweep, BaselineBar, Benchmark};
use super::inspector::Inspector;
use super::ranking_list::RankingList;
use crate::state::State;
use crate::widgets::{AlphaSlider, AmountField, Choice, EvidencePicker, Toggle, ToolFilter, Warnings, table};

pub fn formula_title(formula: Formula) -> String {
    if formula == Formula::Paper { "As in the paper" } else { "As in ToolRanker" }.into()
}

pub fn goal_title(goal: Goal) -> String {
    if goal == Goal::Correct { "A correct patch" } else { "A test-passing patch" }.into()
}

/// It decides what counts as a success, in the ranking and in the plan.
#[component]
pub fn GoalChoice() -> impl IntoView {
    let state = State::get();
    view! {
        <Choice<Goal>
            label="Aim for"
            title=goal_title
            value=Signal::derive(move || state.scores.ranking.read().goal)
            set=move |goal| state.set(|settings| settings.options.goal = Some(goal))
        />
    }
}

#[component]
pub fn RankingPane() -> impl IntoView {
    let state = State::get();
    let scores = state.scores;
    let warnings = Signal::derive(move || {
        [
            scores.analysis.read().as_ref().map(|analysis| analysis.warnings.clone()).unwrap_or_default(),
            scores.ranking.read().warnings.clone(),
        ]
        .concat()
    });
    let copy = move |what, text: fn(&Ranking, &_) -> String| {
        scores
            .analysis
            .get()
            .iter()
            .for_each(|analysis| state.notices.copy(what, text(&scores.ranking.read(), analysis)))
    };
    let benchmark = Benchmark::new(state);
    view! {
        <Tuning benchmark />
        <div class="ranked">
            <div class="list">
                <Warnings list=warnings />
                <div class="heading">
                    <h2>"P-EPR’s scores"</h2>
                    <span class="quiet record-title">"Record result"</span>
                </div>
                <ul class="legend">
                    <li class="part-0">"Kind of line"</li>
                    <li class="part-1">"Test error"</li>
                    <li class="part-2">"Pattern bonus"</li>
                    <li class="part-0 thin">"Few bugs"</li>
                    <li class="pinned">"Baseline"</li>
                </ul>
                <RankingList />
                <KnownOutcomes />
                <div class="row">
                    <button on:click=move |_| copy("the ranking as Markdown", Ranking::to_markdown)>"Copy as Markdown"</button>
                    <button on:click=move |_| copy(
                        "the ranking as JSON",
                        |ranking, analysis| format!("{:#}", ranking.to_json(analysis)),
                    )>"Copy as JSON"</button>
                </div>
            </div>
            <div class="side">
                <AlphaSweep benchmark />
                <Ablations benchmark />
                <Inspector />
            </div>
        </div>
    }
}

#[component]
fn Tuning(benchmark: Benchmark) -> impl IntoView {
    let state = State::get();
    let set_alpha = move |alpha| state.set(|settings| settings.options.alpha = alpha);
    view! {
        <div class="tuning" role="group" aria-label="Controls">
            <div class="row fields">
                <div class="grow">
                    <AlphaSlider value=state.setting(|settings| settings.options.alpha) set=set_alpha />
                </div>
                <Choice<Formula>
                    label="Formula"
                    title=formula_title
                    value=state.setting(|settings| settings.options.formula)
                    set=move |formula| state.set(|settings| settings.options.formula = formula)
                />
                <GoalChoice />
                <AmountField
                    label="Top K"
                    whole=true
                    value=state.setting(|settings| Some(settings.top_k as f64))
                    set={move |k: Option<f64>| {
                        state.set(|settings| settings.top_k = k.unwrap_or(0.0) as usize)
                    }}
                />
            </div>
            <div class="row switches">
                <Toggle
                    label="Patterns"
                    hint="The bonus for tools whose repair patterns match"
                    on=state.setting(|settings| settings.options.use_patterns)
                    set=move |on| state.set(|settings| settings.options.use_patterns = on)
                />
                <Toggle
                    label="Test error"
                    hint="How tools did on bugs with this error (BF4)"
                    on=state.setting(|settings| settings.options.use_error)
                    set=move |on| state.set(|settings| settings.options.use_error = on)
                />
                <Toggle
                    label="Initial history"
                    hint="Built-in and imported outcomes: the paper’s history initialization"
                    on=state.setting(|settings| settings.use_built_in)
                    set=move |on| state.set(|settings| settings.use_built_in = on)
                />
                <RunnableTools />
            </div>
            <EvidencePicker />
            <BaselineBar benchmark />
        </div>
    }
}

#[component]
pub fn RunnableTools() -> impl IntoView {
    let state = State::get();
    let set = move |excluded| state.set(|settings| settings.options.excluded_tools = excluded);
    view! {
        <ToolFilter
            label="Tools I can run"
            evidence=state.scores.evidence
            excluded=state.setting(|settings| settings.options.excluded_tools.clone())
            set
        />
    }
}

#[component]
fn KnownOutcomes() -> impl IntoView {
    let ranking = State::get().scores.ranking;
    let known = Memo::new(move |_| ranking.read().known.clone());
    move || {
        let rows = Vec::from_iter(
            known.get().into_iter().map(|known| vec![known.tool, known.outcome.to_string(), known.bug, known.origin]),
        );
        (!rows.is_empty()).then(|| {
            view! {
                <details class="fold">
                    <summary>
                        "Published outcomes on this very bug " <span class="quiet">"not used in the scores"</span>
                    </summary>
                    {table("Published outcomes", ["Tool", "Outcome", "Bug", "Study"].map(String::from).into(), rows)}
                </details>
            }
        })
    }
}
