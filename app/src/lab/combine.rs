//! The Lab's "Combine tools" section: which tools to run one after another, and what that costs.

use fixpick_core::lab::Combination;
use fixpick_core::rank::Cost;
use leptos::prelude::*;

use super::{LabState, live};
use crate::browser::files::download;
use crate::explore::cost_title;
use crate::state::{Page, State};
use crate::widgets::{Busy, Choice, Warnings, answer, chart, link, table};
use crate::worker::LabJob;

#[component]
pub fn Combine() -> impl IntoView {
    let (state, lab) = (State::get(), LabState::get());
    let combination =
        live::<Combination>(lab.queue, move || Some((lab.in_force(), LabJob::Combine(lab.combined_cost.get()))));
    let cost = Signal::derive(move || {
        let found = combination.with(|found| Some(found.as_ref()?.as_ref().ok()?.cost_unit));
        lab.combined_cost.get().or(found).unwrap_or_default()
    });
    let shown = |combination: Combination| {
        let (lines, csv) = (combination.chart(), combination.to_csv());
        view! {
            <p class="combination">{combination.summary()}</p>
            <Warnings list=combination.warnings.clone() />
            {table("Tools to combine", Combination::COLUMNS.map(String::from).into(), combination.rows())}
            <p class="quiet">{combination.method()}</p>
            {chart(move |width| lines.to_svg_at(width))}
            <div class="row">
                <button on:click=move |_| download("fixpick-combination.csv", csv.as_bytes())>"Export CSV"</button>
            </div>
        }
        .into_any()
    };
    view! {
        <div class="row fields">
            <Choice<Cost> label="Count cost in" title=cost_title value=cost set=move |cost| lab.combined_cost.set(Some(cost)) />
            <div class="grow">
                <Busy queue=lab.queue />
            </div>
            {link("Import your own results".into(), "Opens the History page", move || state.page.set(Page::History))}
        </div>
        {answer(combination, shown)}
    }
}
