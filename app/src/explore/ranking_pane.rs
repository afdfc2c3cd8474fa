//! The Ranking pane: P-EPR's ranking, with the controls for its pattern bonus and ablations.

use fixpick_core::history::CatalogEntry;
use fixpick_core::rank::{Formula, Ranking};
use leptos::prelude::*;
use strum::VariantArray;

use super::effects::{Ablations, AlphaSweep, BaselineBar, Benchmark, PeprPart};
use super::inspector::Inspector;
use super::ranking_list::RankingList;
use super::settings::{GoalChoice, RunnableTools, formula_title};
use crate::state::State;
use crate::widgets::{
    AlphaSlider, AmountField, Choice, EvidencePicker, Notes, Toggle, Warnings, fold, table, term, terms,
};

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
        <Tuning />
        <div class="ranked">
            <div class="list">
                <h2>{term("Repair tools", terms::REPAIR_TOOL)} ", ranked by " {term("P-EPR", terms::PEPR)}</h2>
                <WhyFirst />
                <Warnings list=warnings />
                <Legend />
                <RankingList />
                <div class="row">
                    <button on:click=move |_| copy("the ranking as Markdown", Ranking::to_markdown)>"Copy as Markdown"</button>
                    <button on:click=move |_| copy(
                        "the ranking as JSON",
                        |ranking, analysis| format!("{:#}", ranking.to_json(analysis)),
                    )>"Copy as JSON"</button>
                </div>
            </div>
            <div class="side">
                <Inspector />
                <div class="more">
                    <AlphaSweep benchmark />
                    <Ablations benchmark />
                    <BaselineBar benchmark />
                    {fold("ranking-settings", "More settings", move || more_settings(state))}
                    <KnownOutcomes />
                    <Notes about="the studies" list=Signal::derive(move || scores.ranking.read().notes.clone()) />
                </div>
            </div>
        </div>
    }
}

#[component]
fn WhyFirst() -> impl IntoView {
    let State { scores, advising, .. } = State::get();
    let is_for_own_code =
        Memo::new(move |_| advising.advice.read().iter().flatten().all(|advice| !advice.is_for_benchmark));
    let why = Memo::new(move |_| {
        let (ranking, bug) = (scores.ranking.read(), scores.bug.read());
        let mut why = ranking.why_first(bug.as_ref()?)?;
        if is_for_own_code.get() && CatalogEntry::is_for_benchmarks(&ranking.tools[0].name) {
            why += " It runs only on research benchmarks, so for your own code, follow the steps above.";
        }
        Some(why)
    });
    view! { <p class="why-first">{why}</p> }
}

#[component]
fn Legend() -> impl IntoView {
    let parts = [
        ("part-0", "Kind of line", "The share of past bugs on the same kind of line that the tool fixed."),
        ("part-1", "Test error", "The share of past bugs with the same test error that the tool fixed."),
        ("part-2", "Pattern bonus", "What the tool gains because one of its repair patterns fits the line."),
        ("part-0 thin", "Few bugs", "A hatched share rests on fewer than 10 past bugs, so it is unreliable."),
    ];
    let state = State::get();
    let has_moves = Memo::new(move |_| {
        let (ranking, pinned) = (state.scores.ranking.read(), state.baseline.standings.read());
        !ranking.tools.iter().map(|tool| tool.score).eq(pinned.iter().map(|before| before.score))
    });
    let before =
        "The tick on a bar marks the score before your changes. ▲ and ▼ count the places that a tool has moved.";
    view! {
        <ul class="legend">
            {parts.map(|(class, word, meaning)| view! { <li class=class>{term(word, meaning)}</li> })}
            <li class="pinned" class:unused=move || !has_moves.get()>{term("Old", before)}</li>
        </ul>
    }
}

#[component]
fn Tuning() -> impl IntoView {
    let state = State::get();
    let set_alpha = move |alpha| state.set(|settings| settings.options.alpha = alpha);
    let switch = move |&part: &PeprPart| {
        view! {
            <Toggle
                label=part.to_string()
                hint=part.explanation()
                on=state.setting(move |settings| *part.switch(&mut settings.clone()))
                set=move |on| state.set(|settings| *part.switch(settings) = on)
            />
        }
    };
    view! {
        <div class="tuning" role="group" aria-label="Controls">
            <AlphaSlider value=state.setting(|settings| settings.options.alpha) set=set_alpha />
            <fieldset class="row switches">
                <legend>"What the ranking uses"</legend>
                {PeprPart::VARIANTS.iter().map(switch).collect_view()}
            </fieldset>
        </div>
    }
}

fn more_settings(state: State) -> AnyView {
    view! {
        <div class="stack">
            <div class="row fields">
                <Choice<Formula>
                    label="Formula"
                    title=formula_title
                    value=state.setting(|settings| settings.options.formula)
                    set=move |formula| state.set(|settings| settings.options.formula = formula)
                />
                <GoalChoice value=Signal::derive(move || state.scores.ranking.read().goal) />
                <AmountField
                    label="Tools to highlight (top K)"
                    whole=true
                    value=state.setting(|settings| Some(settings.top_k as f64))
                    set={move |k: Option<f64>| state.set(|settings| settings.top_k = k.unwrap_or(0.0) as usize)}
                />
            </div>
            <EvidencePicker without_own=true />
            <RunnableTools evidence=state.scores.evidence />
        </div>
    }
    .into_any()
}

#[component]
fn KnownOutcomes() -> impl IntoView {
    let ranking = State::get().scores.ranking;
    let known = Memo::new(move |_| ranking.read().known.clone());
    move || {
        let rows: Vec<_> = known
            .get()
            .into_iter()
            .map(|known| vec![known.tool, known.outcome.to_string(), known.bug, known.origin])
            .collect();
        (!rows.is_empty()).then(|| {
            view! {
                <details class="fold">
                    <summary>
                        "Published outcomes on this same bug " <span class="quiet">"not used in the scores"</span>
                    </summary>
                    {table("Published outcomes", ["Tool", "Outcome", "Bug", "Study"].map(String::from).into(), rows)}
                </details>
            }
        })
    }
}
