//! A chart of the top tools' places at every value of the pattern bonus (EMα).

use std::sync::Arc;

use fixpick_core::rank::Options;
use leptos::prelude::*;

use super::Benchmark;
use super::benchmark::{ALPHAS, Contrast, Side, bugs};
use crate::state::State;
use crate::widgets::{chart_with, fold, term, terms};

/// The slider's maximum. A shared link can set a higher value, and the chart then extends to it.
const END: f64 = 2.0;

#[component]
pub fn AlphaSweep(benchmark: Benchmark) -> impl IntoView {
    fold("sweep", "Chart: the ranking at each bonus", move || content(benchmark))
}

fn content(benchmark: Benchmark) -> AnyView {
    let state = State::get();
    benchmark.follow();
    let alpha = state.setting(|settings| settings.options.alpha);
    let end = Memo::new(move |_| alpha.get().ceil().max(END));
    let options = state.setting(|settings| Options { alpha: 0.0, ..settings.options.clone() });
    let sweep =
        Memo::new(move |_| state.scores.ranker.get().map(|ranker| ranker.sweep(&options.read())).unwrap_or_default());
    let places = Memo::new(move |_| sweep.read().chart(end.get()));
    let marker = move |width: Signal<f64>| {
        let left = Memo::new(move |_| format!("translateX({}px)", places.read().x_of(alpha.get(), width.get())));
        view! { <i class="marker" style:transform=left></i> }.into_any()
    };
    let fixed_at = move |alpha: f64| {
        let contrast = Contrast::Alpha(alpha);
        let fixed = move || {
            benchmark.answer(contrast).and_then(Result::ok).map_or("–".into(), |effect| bugs(effect.after.fixed))
        };
        view! { <td>{benchmark.link(contrast, Side::After, format!("Open the Lab at EMα {alpha}"), fixed)}</td> }
    };
    let crossings = Memo::new(move |_| {
        let shown: Vec<_> = places.read().swaps.iter().map(|swap| swap.title.clone()).collect();
        shown.join(" ")
    });
    view! {
        <div class="stack sweep">
            {chart_with(Arc::new(move |width| places.read().to_svg(width)), Box::new(marker))}
            <p>{move || sweep.read().summary(end.get())}</p>
            <details class="fold quiet" hidden=move || crossings.read().is_empty()>
                <summary>"Where tools change places (the dots)"</summary>
                <p>{crossings}</p>
            </details>
            <table class="ablations on-benchmark" class:stale=benchmark.is_stale>
                <thead><tr><th>"Pattern bonus"</th> {ALPHAS.map(|alpha| view! { <th scope="col">{alpha}</th> })}</tr></thead>
                <tbody><tr><th scope="row">{term("Benchmark", terms::BENCHMARK)} " bugs fixed"</th> {ALPHAS.map(fixed_at)}</tr></tbody>
            </table>
        </div>
    }
    .into_any()
}
