//! What to try first, what next, what it costs and when to stop.

use fixpick_core::features::Analysis;
use fixpick_core::history::{Listing, Tool};
use fixpick_core::rank::{Cost, Plan, Step, Subset, plan};
use leptos::prelude::*;

use super::ranking_pane::{GoalChoice, RunnableTools};
use super::record::RecordButtons;
use crate::browser::today;
use crate::state::State;
use crate::widgets::{AmountField, Choice, EvidencePicker, Warnings, chart, link, percent, sentence, tool_name};

pub fn cost_title(cost: Cost) -> String {
    match cost {
        Cost::Runs => "Runs",
        Cost::Usd => "Dollars",
        Cost::Seconds => "Seconds",
    }
    .into()
}

#[component]
pub fn PlanPane() -> impl IntoView {
    let state = State::get();
    let is_case = Memo::new(move |_| state.store.bug.read().case.is_some());
    let plan = Memo::new(move |_| {
        let (evidence, mut options) = (state.scores.evidence.get(), state.scores.plan_options.get());
        if is_case.get() {
            let tools = evidence.tools.iter().map(|(name, _)| name.clone());
            options.excluded_tools.extend(tools.filter(|name| Listing::is_for_benchmarks(name)));
        }
        state.scores.planned.read().as_ref().map(|planned| plan(&planned.bug, &evidence, &options)).unwrap_or_default()
    });
    let shows_all = RwSignal::new(false);
    let later = Memo::new(move |_| plan.with(|plan| plan.steps.len().saturating_sub(plan.worthwhile_steps.max(1))));
    let steps = move || {
        plan.with(|plan| {
            plan.steps
                .iter()
                .take(if shows_all.get() { usize::MAX } else { plan.worthwhile_steps.max(1) })
                .map(|step| step_row(state, step, plan))
                .collect_view()
        })
    };
    let tried = move || {
        plan.get().tried.into_iter().map(|(tool, outcome)| view! { <span class="row tried">{format!("{tool}: {outcome}")} <RecordButtons tool analysis=state.scores.planned /></span> }).collect_view()
    };
    view! {
        <div class="tuning">
            <div class="row fields">
                <GoalChoice />
                <Choice<Cost>
                    label="Count cost in"
                    title=cost_title
                    value=state.setting(|settings| settings.options.cost)
                    set=move |cost| state.set(|settings| (settings.options.cost, settings.options.budget) = (cost, None))
                />
                <AmountField
                    label="Budget, in that unit"
                    value=state.setting(|settings| settings.options.budget)
                    set=move |budget| state.set(|settings| settings.options.budget = budget)
                />
            </div>
            <EvidencePicker />
            <RunnableTools />
        </div>
        <Warnings list=Signal::derive(move || plan.read().warning_texts()) />
        <div class="row">{tried}</div>
        <div class="stack" hidden=move || plan.read().steps.is_empty()>
            <div class="heading">
                <h2>"Try these in order"</h2>
                <span class="quiet" hidden=move || !plan.read().has_chances()>"each chance supposes that the earlier steps failed"</span>
            </div>
            <p class="quiet" hidden=move || !is_case.get()>
                "This case is from your own project, so tools that run on benchmark bugs only are left out."
            </p>
            <ol class="steps" aria-label="Plan">
                {steps}
            </ol>
            <Show when=move || later.get() != 0>
                <p class="row stop">
                    <span class="grow">
                        {move || format!("Stop here: each of the other {} tools adds under half a point.", later.get())}
                    </span>
                    <button on:click=move |_| {
                        shows_all.update(|shows_all| *shows_all ^= true)
                    }>{move || if shows_all.get() { "Hide them" } else { "Show them" }}</button>
                </p>
            </Show>
            <Show when=move || plan.read().has_chances()>
                {chart(move |width| plan.read().chart().to_svg_at(width))}
            </Show>
            <button on:click=move |_| {
                state.notices.copy("the plan as JSON", serde_json::to_string_pretty(&*plan.read()).unwrap_or_default())
            }>"Copy as JSON"</button>
        </div>
    }
}

/// An empty price means the published one: with none, the tool would drop out of the plan, and its field with it.
fn set_price(state: State, name: &str, about: &Tool, usd: Option<f64>) {
    let published =
        state.store.settings.get().built_in_histories().iter().find_map(|history| history.tools.get(name).cloned());
    let (tool, label) = match (usd, &published) {
        (Some(_), _) => (Tool { usd, priced: today(), ..about.clone() }, format!("Changed the price of {name}.")),
        (None, Some(Tool { usd: usd @ Some(_), priced, .. })) => (
            Tool { usd: *usd, priced: priced.clone(), ..about.clone() },
            format!("{name} has its published price again."),
        ),
        (None, _) => return state.notices.error(format!("{name} has no published price to go back to. Enter one.")),
    };
    state.change_history(&label, |history, now| {
        if Some(&tool) != published.as_ref() {
            return history.describe_tool(name, tool, now);
        }
        if history.tools.get(name).is_some() {
            history.tools.set(name.to_string(), None, now);
        }
        Ok(())
    });
}

fn so_far(step: &Step, unit: Cost) -> impl IntoView + use<> {
    view! {
        <div class="row">
            <span class="bar">
                <i class="part-0" style:width=format!("{}%", step.cumulative_chance * 100.0)></i>
            </span>
            <span class="quiet sofar">
                {format!("{} after {}", percent(step.cumulative_chance), unit.format(step.cumulative_cost))}
            </span>
        </div>
    }
}

fn where_it_runs(listing: &'static Listing) -> impl IntoView {
    let source = if listing.model_labelled { "Model-labelled, unchecked" } else { "Model-labelled, from its docs" };
    view! {
        <p class="quiet" title=source>
            <b>{sentence(&listing.runs_on.to_string())}</b>
            {format!(" · needs: {}", listing.needs)}
        </p>
    }
}

fn step_row(state: State, step: &Step, plan: &Plan) -> AnyView {
    let Step { tool, about, .. } = step.clone();
    let price = (plan.unit == Cost::Usd).then(|| {
        let (name, dated) =
            (tool.clone(), (!about.priced.is_empty()).then(|| format!("dollars a run, as of {}", about.priced)));
        let reprice = move |usd| set_price(state, &name, &about, usd);
        view! {
            <div class="row">
                <AmountField label=format!("Price of {tool}") bare=true value=Some(step.cost) set=reprice />
                <span class="quiet">{dated}</span>
            </div>
        }
    });
    let failed =
        plan.tried.iter().filter(|(_, outcome)| plan.goal.is_met(*outcome) == Some(false)).map(|(tool, _)| tool);
    let before = plan.steps.iter().map(|other| &other.tool).take_while(|other| **other != tool);
    let (name, earlier) = (tool.clone(), Vec::from_iter(failed.chain(before).cloned()));
    let show_bugs = move || {
        let Some(Analysis { bug, .. }) = state.scores.planned.get_untracked() else { return };
        state.show_past_bugs(
            &bug,
            name.clone(),
            Subset::of_step(&bug, &state.scores.evidence.get_untracked(), earlier.clone()),
        );
    };
    view! {
        <li data-tool=tool.clone()>
            <div class="grow">
                <p>
                    <b>{tool_name(&tool)}</b>
                    " "
                    <span class="quiet">{step.reason.clone()} " " {link("Past bugs".into(), "List these bugs", show_bugs)}</span>
                </p>
                {plan.has_chances().then(|| so_far(step, plan.unit))}
                {Listing::of(&tool).map(where_it_runs)}
                {price}
                {step.cautions.iter().map(|caution| view! { <p class="caution">{caution.clone()}</p> }).collect_view()}
            </div>
            <b class="chance">{plan.has_chances().then(|| percent(step.chance))}</b>
            <RecordButtons tool=tool.clone() analysis=state.scores.planned />
        </li>
    }
    .into_any()
}
