//! The Lab's Replay section: a chart and tables of the results, and a list of the bugs behind any point.

use fixpick_core::archive;
use fixpick_core::lab::{BugDetail, LabReport, Metric, PUBLISHED_TABLE_4, Protocol, StrategyName, aslib_scenario};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{LabState, live};
use crate::browser::files::download;
use crate::widgets::{AmountField, Busy, Choice, Warnings, answer, chart, fold, percent, table};
use crate::worker::LabJob;

const LAST_K_IN_TABLES: usize = 9;

#[component]
pub fn Results() -> impl IntoView {
    let lab = LabState::get();
    let report = live::<LabReport>(lab.queue, move || Some((lab.in_force(), LabJob::Replay)));
    let metric = Memo::new(move |_| {
        let goal = report.read().as_ref().and_then(|report| Some(report.as_ref().ok()?.goal));
        lab.metric.get().unwrap_or(Metric::of(goal.unwrap_or_default()))
    });
    let point = RwSignal::new(None::<(StrategyName, usize)>);
    let pick = move |event: leptos::ev::MouseEvent| {
        let data = |name| event.target()?.dyn_into::<web_sys::Element>().ok()?.get_attribute(name);
        let clicked = || Some((data("data-series")?.parse().ok()?, data("data-x")?.parse().ok()?));
        clicked().into_iter().for_each(|clicked| point.set(Some(clicked)));
    };
    let shown = move |report: LabReport| {
        let (metric, csv) = (metric.get(), report.to_csv());
        let (lines, sentences) = (report.chart(metric), report.comparison_sentences());
        view! {
            <Warnings list=report.warnings.clone() />
            <div on:click=pick>
                {chart(move |width| lines.to_svg_at(width))}
            </div>
            <p class="quiet">{format!("Bands are the {}. Click a point to see its bugs.", report.intervals)}</p>
            {(lab.experiment.read_untracked().protocol == Protocol::Published).then(|| table_4(&report))}
            {by_k(&report, metric)}
            <div class="row">
                <button on:click=move |_| download("fixpick-lab.csv", csv.as_bytes())>"Export CSV"</button>
                <button on:click=move |_| {
                    point.set(Some((lab.experiment.get().strategies.first().copied().unwrap_or(StrategyName::Pepr), 1)))
                }>"List the bugs"</button>
            </div>
            {fold("lab-statistics", "Advanced: paired comparisons and ASlib", move || advanced(lab, &sentences))}
        }
        .into_any()
    };
    view! {
        <div class="row fields">
            <Choice<Metric>
                label="Metric"
                title=|metric| metric.title().to_string()
                value=metric
                set=move |metric| lab.metric.set(Some(metric))
            />
            <div class="grow">
                <Busy queue=lab.queue />
            </div>
        </div>
        <p class="quiet">{move || metric.get().explanation()}</p>
        {answer(report, shown)}
        <Bugs point />
    }
}

/// Shows the paired comparisons and the ASlib export. The comparisons use the goal's metric, not the selected one, so
/// each sentence names it.
fn advanced(lab: LabState, sentences: &[String]) -> AnyView {
    let scenario =
        move |_| download("fixpick-aslib.zip", &archive::zip(&aslib_scenario(&lab.evidence.get(), &lab.in_force())));
    view! {
        <ul class="stack comparisons">{sentences.iter().map(|sentence| view! { <li>{sentence.clone()}</li> }).collect_view()}</ul>
        <p class="row">
            <button on:click=scenario>"Export ASlib scenario"</button>
            <span class="quiet">"ASlib is the format of algorithm-selection benchmarks."</span>
        </p>
    }
    .into_any()
}

fn value(metric: Metric, value: f64) -> String {
    match metric {
        Metric::Tisp | Metric::Hvsp => percent(value),
        Metric::Usd => format!("${value:.2}"),
        _ => ((value * 10.0).round() / 10.0).to_string(),
    }
}

fn k_header(first: &str, last_k: usize) -> Vec<String> {
    [first.to_string()].into_iter().chain((1..=last_k).map(|k| format!("K = {k}"))).collect()
}

fn by_k(report: &LabReport, metric: Metric) -> AnyView {
    let last_k = report.rows.iter().map(|row| row.k).max().unwrap_or(0).min(LAST_K_IN_TABLES);
    let groups = || report.rows.chunk_by(|a, b| a.strategy == b.strategy).map(|rows| &rows[..last_k]);
    let values = groups().map(|rows| {
        [rows[0].strategy.title().to_string()]
            .into_iter()
            .chain(rows.iter().map(|row| row.value(metric).map_or("unknown".into(), |mean| value(metric, mean))))
            .collect()
    });
    table("Results by K", k_header(metric.title(), last_k), values.collect())
}

fn table_4(report: &LabReport) -> AnyView {
    let rows = PUBLISHED_TABLE_4.iter().map(|&(metric, printed)| {
        let ours = |k| report.row(StrategyName::Pepr, k).map_or("–".into(), |row| value(metric, row.mean[metric]));
        [metric.title().to_string()]
            .into_iter()
            .chain(printed.iter().zip(1..).map(|(&printed, k)| format!("{} ({})", ours(k), value(metric, printed))))
            .collect()
    });
    table("Table 4", k_header("Table 4: replayed (published)", LAST_K_IN_TABLES), rows.collect())
}

#[component]
fn Bugs(point: RwSignal<Option<(StrategyName, usize)>>) -> impl IntoView {
    let lab = LabState::get();
    let details = live::<Vec<BugDetail>>(lab.side_queue, move || {
        point.get().map(|(strategy, k)| (lab.in_force(), LabJob::Details(strategy, k)))
    });
    let is_shown = Memo::new(move |_| point.get().is_some());
    let heading = NodeRef::<leptos::html::H3>::new();
    Effect::new(move || {
        details.read().as_ref().and(heading.get()).iter().for_each(|heading| heading.scroll_into_view())
    });
    let list = |mut details: Vec<BugDetail>| {
        details.sort_by_key(|detail| (!detail.is_fixed, detail.missed.is_empty()));
        let row = |detail: BugDetail| {
            let ran = detail
                .ran
                .iter()
                .map(|run| format!("{} {:.2} ({})", run.tool, run.score, run.outcome))
                .collect::<Vec<_>>()
                .join(", ");
            let result = if detail.is_fixed {
                "fixed"
            } else if detail.missed.is_empty() {
                "no tool fixes it"
            } else {
                "missed"
            };
            vec![detail.bug, result.into(), ran, detail.missed.join(", ")]
        };
        table(
            "Bugs",
            ["Bug", "Result", "Tools run, with their scores", "Other tools that fix it"].map(String::from).into(),
            details.into_iter().map(row).collect(),
        )
    };
    view! {
        <Show when=move || is_shown.get()>
            <h3 node_ref=heading>"The bugs behind this point"</h3>
            <div class="row fields">
                <Choice<StrategyName>
                    label="Strategy"
                    title=|name| name.title().to_string()
                    value=Signal::derive(move || point.get().map_or(StrategyName::Pepr, |point| point.0))
                    set=move |name| point.update(|point| *point = point.map(|point| (name, point.1)))
                />
                <AmountField
                    label="K"
                    whole=true
                    value=Signal::derive(move || point.get().map(|point| point.1 as f64))
                    set={move |k: Option<f64>| {
                        point.update(|point| *point = point.map(|point| (point.0, k.unwrap_or(1.0) as usize)))
                    }}
                />
                <button on:click=move |_| point.set(None)>"Hide"</button>
                <div class="grow">
                    <Busy queue=lab.side_queue />
                </div>
            </div>
            {answer(details, list)}
        </Show>
    }
}
