//! A table that compares the open bug's ranking with each part of P-EPR switched off in turn.

use fixpick_core::rank::Standing;
use leptos::prelude::*;
use strum::VariantArray;

use super::benchmark::{Contrast, PeprPart, Side, bugs, signed};
use super::{Benchmark, moved};
use crate::state::{ByPointer, State};
use crate::widgets::{fold, term, terms, tool_name};

const FIRST_TOOLS: usize = 5;

#[component]
pub fn Ablations(benchmark: Benchmark) -> impl IntoView {
    fold("ablations", "Table: the ranking without each part", move || content(benchmark))
}

/// The part that each column switches off. `None` is the first column, which has all parts on.
fn columns() -> impl Iterator<Item = Option<PeprPart>> {
    [None].into_iter().chain(PeprPart::VARIANTS.iter().copied().map(Some))
}

fn title(left_out: Option<PeprPart>) -> String {
    left_out.map_or("All on".into(), |part| format!("{part} off"))
}

/// The table's rows: the top tools with all parts on, plus any tool that an ablation ranks first. Each row has the
/// tool's name and its place in each column.
fn rows(rankings: &[Vec<Standing>]) -> Vec<(String, Vec<String>)> {
    let is_scored = |ranking: &[Standing]| ranking.first().is_some_and(|first| first.score > 0.0);
    let leads = |tool: &str| rankings.iter().any(|ranking| is_scored(ranking) && ranking[0].tool == tool);
    let shown = rankings[0].iter().enumerate().filter(|(at, own)| *at < FIRST_TOOLS || leads(&own.tool));
    let cell = |whole: &Standing, ranking: &[Standing]| match ranking.iter().find(|own| own.tool == whole.tool) {
        Some(own) if is_scored(ranking) => format!("{} {}", own.place, moved(Some(whole.place), own.place)),
        _ => "–".to_string(),
    };
    shown
        .map(|(_, whole)| (whole.tool.clone(), rankings.iter().map(|ranking| cell(whole, ranking)).collect()))
        .collect()
}

fn content(benchmark: Benchmark) -> AnyView {
    let state = State::get();
    benchmark.follow();
    let whole = state.setting(|settings| PeprPart::all_but(None, settings.clone()));
    let table = Memo::new(move |_| {
        let standings =
            |part| state.scores.standings(&PeprPart::all_but(part, whole.get()), ByPointer(state.store.history.get()));
        rows(&columns().map(standings).collect::<Vec<_>>())
    });
    let heading = move |part: Option<PeprPart>| {
        let is_in_force = state.setting(move |settings| PeprPart::all_but(part, settings.clone()) == *settings);
        view! { <th scope="col" class:in-force=is_in_force>{title(part)}</th> }
    };
    let row = move |index: usize| {
        let tool = Memo::new(move |_| table.read().get(index).map(|row| row.0.clone()));
        let cell = move |column: usize| {
            let text = Memo::new(move |_| table.read().get(index).map(|row| row.1[column].clone()).unwrap_or_default());
            view! { <td class:up=move || text.read().contains('▲') class:down=move || text.read().contains('▼')>{text}</td> }
        };
        view! {
            <tr>
                <th scope="row">{move || tool.get().map(|tool| tool_name(&tool))}</th>
                {(0..columns().count()).map(cell).collect_view()}
            </tr>
        }
    };
    let count = Memo::new(move |_| table.read().len());
    view! {
        <div class="stack">
            <div class="scroll" role="region" aria-label="Ablations" tabindex="0">
                <table class="ablations">
                    <thead>
                        <tr><th>"Tool"</th>{columns().map(heading).collect_view()}</tr>
                    </thead>
                    <tbody><For each=move || 0..count.get() key=|index| *index children=row /></tbody>
                    <tfoot class="on-benchmark" class:stale=benchmark.is_stale>
                        <tr>
                            <th scope="row">{term("Benchmark", terms::BENCHMARK)}</th>
                            {columns().map(|part| on_benchmark(benchmark, part)).collect_view()}
                        </tr>
                    </tfoot>
                </table>
            </div>
            <p class="quiet">
                "A dash means that every score is 0. The last row shows how many benchmark bugs the highlighted tools fix, and how that number changes without each part. "
                "The last two columns are measured on half of the projects. In the others, each bug is ranked using only results from other projects."
            </p>
        </div>
    }
    .into_any()
}

fn on_benchmark(benchmark: Benchmark, part: Option<PeprPart>) -> AnyView {
    let contrast = Contrast::Without(part.unwrap_or(PeprPart::Patterns));
    let text = move || match benchmark.answer(contrast) {
        Some(Ok(effect)) if part.is_some() => signed(effect.gain()),
        Some(Ok(effect)) => bugs(effect.before.fixed),
        _ => "–".into(),
    };
    let label = format!("Open the Lab with {}", title(part).to_lowercase());
    let side = if part.is_some() { Side::After } else { Side::Before };
    // The History and Update ablations are measured on other bugs than the first column, so they show their own
    // starting count.
    let base = move || {
        let effect = benchmark.answer(contrast)?.ok()?;
        matches!(part?, PeprPart::History | PeprPart::Update).then(|| format!("from {}", bugs(effect.before.fixed)))
    };
    view! { <td>{benchmark.link(contrast, side, label, text)} <small class="quiet">{base}</small></td> }.into_any()
}
