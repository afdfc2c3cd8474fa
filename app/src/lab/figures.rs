//! The paper's figures, the planner's calibration and the tools' overlap.

use fixpick_core::lab::{Calibration, Figure, FigureData, ToolOverlap};
use leptos::prelude::*;

use super::{LabState, live};
use crate::widgets::{Busy, Chart, Choice, HeatCell, answer, heat_table};
use crate::worker::LabJob;

#[component]
pub fn PaperFigures() -> impl IntoView {
    let lab = LabState::get();
    let figure = lab.figure;
    let data = live::<FigureData>(lab.lane, move || Some((lab.in_force(), LabJob::Figure(figure.get()))));
    Effect::watch(move || figure.get(), move |_, _, _| data.set(None), false);
    view! {
        <div class="row fields">
            <Choice<Figure> label="Figure" title=|figure| format!("Figure {figure}") value=figure set=move |chosen| figure.set(chosen) />
            <div class="grow">
                <Busy lane=lab.lane />
            </div>
        </div>
        <p class="quiet">{move || figure.get().caption()}</p>
        {answer(
            data,
            |data| {
                view! {
                    <div class="pair">
                        {data.to_svgs().into_iter().map(|svg| view! { <Chart svg /> }).collect_view()}
                    </div>
                }
                    .into_any()
            },
        )}
    }
}

#[component]
pub fn Reliability() -> impl IntoView {
    let lab = LabState::get();
    let calibration = live::<Calibration>(lab.lane, move || Some((lab.in_force(), LabJob::Calibration)));
    let shown = |calibration: Calibration| {
        let brier = format!(
            "Brier score {:.4}, against {:.4} for each tool’s overall rate. Lower is better.",
            calibration.brier, calibration.baseline_brier
        );
        view! {
            <Chart svg=calibration.chart().to_svg() />
            <p>{brier}</p>
        }
        .into_any()
    };
    view! {
        <p class="quiet">
            "Do the planner’s chances come true on projects that it has not seen? On the dashed line, they do."
        </p>
        <Busy lane=lab.lane />
        {answer(calibration, shown)}
    }
}

#[component]
pub fn Overlap() -> impl IntoView {
    let lab = LabState::get();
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
        heat_table("Tool overlap", tools.clone(), rows.collect())
    };
    view! {
        <p class="quiet">
            "Bugs that both tools fix. A strong colour means that the column’s tool fixes most of the row’s bugs, so running both adds little."
        </p>
        {matrix}
    }
}
