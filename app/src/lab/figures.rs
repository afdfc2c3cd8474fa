//! Three sections of the Lab: the P-EPR paper's figures, the planner's calibration, and the overlap between tools.

use fixpick_core::lab::{Calibration, Figure, FigureData, ToolOverlap};
use fixpick_core::rank::Subset;
use leptos::prelude::*;

use super::{LabState, live};
use crate::state::{Dialog, State};
use crate::widgets::{Busy, Choice, HeatCell, HeatTable, answer, chart};
use crate::worker::LabJob;

fn panels(data: FigureData) -> AnyView {
    let lines = data.lines.into_iter().map(|lines| chart(move |width| lines.to_svg_at(width)));
    let boxes = data.boxes.into_iter().map(|boxes| chart(move |width| boxes.to_svg_at(width)));
    view! { <div class="pair">{lines.chain(boxes).collect_view()}</div> }.into_any()
}

#[component]
pub fn PaperFigures() -> impl IntoView {
    let lab = LabState::get();
    let figure = lab.figure;
    let data = live::<FigureData>(lab.queue, move || Some((lab.in_force(), LabJob::Figure(figure.get()))));
    Effect::watch(move || figure.get(), move |_, _, _| data.set(None), false);
    view! {
        <div class="row fields">
            <Choice<Figure> label="Figure" title=|figure| format!("Figure {figure}") value=figure set=move |chosen| figure.set(chosen) />
            <div class="grow">
                <Busy queue=lab.queue />
            </div>
        </div>
        <p class="quiet">{move || figure.get().caption()}</p>
        {answer(data, panels)}
    }
}

#[component]
pub fn Reliability() -> impl IntoView {
    let lab = LabState::get();
    let calibration = live::<Calibration>(lab.queue, move || Some((lab.in_force(), LabJob::Calibration)));
    let shown = |calibration: Calibration| {
        let brier = format!(
            "Brier score {:.4}, against {:.4} for each tool’s overall rate. Lower is better.",
            calibration.brier, calibration.baseline_brier
        );
        view! {
            {chart(move |width| calibration.chart().to_svg_at(width))}
            <p>{brier}</p>
        }
        .into_any()
    };
    view! {
        <p class="quiet">
            "This compares the plan’s predicted chances with the actual fix rates on held-out projects. Points on the dashed line are perfect predictions."
        </p>
        <Busy queue=lab.queue />
        {answer(calibration, shown)}
    }
}

#[component]
pub fn Overlap() -> impl IntoView {
    let lab = LabState::get();
    let detail = State::get().detail;
    let matrix = move || {
        let ToolOverlap { tools, shared } = ToolOverlap::new(&lab.evidence.get(), &lab.in_force());
        let rows = shared.iter().enumerate().map(|(row, counts)| {
            let cell = |(&both, other): (&usize, &String)| HeatCell {
                text: both.to_string(),
                hint: format!("{other} fixes {both} of the {} that {} fixes", counts[row], tools[row]),
                heat: both as f64 / counts[row].max(1) as f64,
                is_thin: false,
            };
            (tools[row].clone(), counts.iter().zip(&tools).map(cell).collect())
        });
        let columns = tools.iter().zip(1..).map(|(tool, number)| (format!("{number}"), tool.clone())).collect();
        let table = HeatTable { label: "Tool overlap", columns, rows: rows.collect(), has_numbers: true };
        table.view(Callback::new(move |(row, column): (usize, usize)| {
            let (tool, subsets) = (tools[column].clone(), vec![Subset::FixedBy(tools[row].clone())]);
            let (evidence, options) = (lab.evidence.get_untracked(), lab.experiment.get_untracked().options);
            detail.set(Some(Dialog::PastBugs { tool, subsets, evidence, options }));
        }))
    };
    view! {
        <p class="quiet">
            "Each cell counts the bugs that both tools fix. The columns are the same tools, by number. A strong colour means that the column’s tool fixes most of the row’s bugs, so running both adds little."
        </p>
        {matrix}
    }
}
