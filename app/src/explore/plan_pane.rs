//! The Plan pane: which tools to try in which order, what they cost, and when to stop.

use std::sync::Arc;

use fixpick_core::history::{Tool, ToolKind};
use fixpick_core::rank::{Cost, Options, Plan, Step, Subset};
use leptos::prelude::*;

use super::ask_model::copy_prompt_button;
use super::record::{meaning, record_button};
use super::settings::{GoalChoice, RunnableTools, cost_title};
use crate::browser::today;
use crate::state::{Dialog, Pane, State};
use crate::widgets::{
    AmountField, Choice, EvidencePicker, Notes, Warnings, chart, fold, link, percent, runs_on_in_words, term, terms,
    tool_name,
};

#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum PlanFor {
    Project,
    Benchmark,
}

#[component]
pub fn PlanPane() -> impl IntoView {
    let state = State::get();
    let advice = Memo::new(move |_| state.advising.advice.get().and_then(Result::ok).unwrap_or_default());
    let plan = Memo::new(move |_| advice.read().plan.clone());
    let has_steps = Memo::new(move |_| !plan.read().steps.is_empty());
    let warnings = move |are_folded: bool| {
        Signal::derive(move || if has_steps.get() == are_folded { plan.read().warning_texts() } else { Vec::new() })
    };
    let shows_all = RwSignal::new(false);
    let later = Memo::new(move |_| plan.with(|plan| plan.steps.len().saturating_sub(plan.worthwhile_steps.max(1))));
    let steps = move || {
        let Plan { steps, worthwhile_steps, .. } = plan.get();
        let shown = if shows_all.get() { usize::MAX } else { worthwhile_steps.max(1) };
        steps.iter().take(shown).map(|step| step_row(state, step, plan)).collect_view()
    };
    let tried = move || {
        let row = |(tool, outcome): (String, _)| {
            view! { <p class="row tried"><span class="grow"><b>{tool.clone()}</b> ": " {meaning(outcome)}</span> {record_button(tool)}</p> }
        };
        plan.get().tried.into_iter().map(row).collect_view()
    };
    view! {
        <PlanSettings plan />
        <Warnings list=warnings(false) />
        <div class="stack" hidden=move || plan.read().tried.is_empty()>
            <div class="heading">
                <h2>"Already tried"</h2>
                <button on:click=move |_| _ = state.store.act(|session| session.start_another_bug())>"Start another bug in this code"</button>
            </div>
            {tried}
        </div>
        <div class="stack" hidden=move || !has_steps.get() aria-busy=move || state.advising.is_busy.get().to_string()>
            <h2>"Try these in order"</h2>
            <p class="quiet" hidden=move || !plan.read().has_chances()>
                "Each chance assumes that the earlier steps failed. It comes from past results, mostly on a "
                {term("benchmark", terms::BENCHMARK)} "."
            </p>
            <ol class="steps" aria-label="Plan">
                {steps}
            </ol>
            <Show when=move || later.get() != 0>
                <p class="row stop">
                    <span class="grow">
                        "Stop here: no other tool that you can run adds even 0.5% to the chance."
                    </span>
                    <button on:click=move |_| {
                        shows_all.update(|shows_all| *shows_all ^= true)
                    }>{move || if shows_all.get() { "Hide them" } else { "Show them" }}</button>
                </p>
            </Show>
            <Show when=move || plan.read().has_chances()>
                {chart(move |width| plan.read().chart().to_svg_at(width))}
            </Show>
            <Notes about="this plan" list=warnings(true) />
            <button on:click=move |_| {
                state.notices.copy("the plan as JSON", serde_json::to_string_pretty(&*plan.read()).unwrap_or_default())
            }>"Copy as JSON"</button>
        </div>
    }
}

#[component]
fn PlanSettings(plan: Memo<Plan>) -> impl IntoView {
    let state = State::get();
    let plan_for = state.setting(|settings| if settings.for_benchmark { PlanFor::Benchmark } else { PlanFor::Project });
    let title = |choice| if choice == PlanFor::Project { "My own project" } else { "A benchmark’s bug" }.to_string();
    let jdk_of_case = Memo::new(move |_| state.store.bug.read().case.as_ref().and_then(|case| case.findings.jdk));
    let jdk = Signal::derive(move || jdk_of_case.get().or(state.store.settings.read().jdk).map(f64::from));
    let more = move || {
        let sources = state.setting(|settings| settings.for_advice().sources());
        let evidence =
            Memo::new_with_compare(move |_| Arc::new(sources.get().evidence(&state.store.history.get())), |_, _| true);
        view! {
            <div class="stack">
                <div class="row fields">
                    <GoalChoice value=Signal::derive(move || state.store.settings.read().options.goal.unwrap_or(plan.read().goal)) />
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
                <Show
                    when=move || plan_for.get() == PlanFor::Benchmark
                    fallback=|| view! { <p class="quiet">"A plan for your own project draws on the built-in studies of Defects4J, and on your history."</p> }
                >
                    <EvidencePicker without_own=true />
                </Show>
                <RunnableTools evidence />
            </div>
        }
        .into_any()
    };
    view! {
        <div class="tuning">
            <div class="row fields">
                <Choice<PlanFor>
                    label="Plan for"
                    title
                    value=plan_for
                    set=move |choice: PlanFor| state.set(|settings| settings.for_benchmark = choice == PlanFor::Benchmark)
                />
                <AmountField
                    label="Your JDK, such as 17"
                    whole=true
                    value=jdk
                    disabled=Signal::derive(move || plan_for.get() == PlanFor::Benchmark || jdk_of_case.get().is_some())
                    set={move |jdk: Option<f64>| state.set(|settings| settings.jdk = jdk.map(|jdk| jdk as u32))}
                />
            </div>
            {fold("plan-settings", "More settings", more)}
        </div>
    }
}

/// Saves the user's price for a tool. An empty field restores the published price, because a tool without a price would
/// drop out of the plan, along with the field for entering one.
fn set_price(state: State, name: &str, usd: Option<f64>) {
    let histories = state.store.settings.get().for_advice().built_in_histories();
    let published = histories.iter().find_map(|history| history.tools.get(name).cloned());
    let about = state.store.history.get().tools.get(name).cloned().or(published.clone()).unwrap_or_default();
    let (tool, label) = match (usd, &published) {
        (Some(_), _) => (Tool { usd, priced: today(), ..about }, format!("Changed the price of {name}.")),
        (None, Some(Tool { usd: usd @ Some(_), priced, .. })) => {
            (Tool { usd: *usd, priced: priced.clone(), ..about }, format!("{name} has its published price again."))
        }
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

/// Shows the cumulative chance and cost up to and including this step.
fn so_far(step: &Step, unit: Cost) -> impl IntoView + use<> {
    view! {
        <div class="row">
            <span class="bar">
                <i class="part-0" style:width=format!("{}%", step.cumulative_chance * 100.0)></i>
            </span>
            <span class="quiet sofar">
                {format!("{} by this step ({})", percent(step.cumulative_chance), unit.format(step.cumulative_cost))}
            </span>
        </div>
    }
}

fn show_past_bugs(state: State, tool: &str, plan: &Plan) {
    let Some(question) = state.advising.question.get_untracked() else { return };
    let failed =
        plan.tried.iter().filter(|(_, outcome)| plan.goal.is_met(*outcome) == Some(false)).map(|(tool, _)| tool);
    let before = plan.steps.iter().map(|other| &other.tool).take_while(|other| *other != tool);
    let evidence = state.advising.evidence();
    state.detail.set(Some(Dialog::PastBugs {
        tool: tool.into(),
        subsets: Subset::of_step(&question.bug, &evidence, failed.chain(before).cloned().collect()),
        evidence: Arc::new(evidence.without_peeking(&question.bug).into_owned()),
        options: Options { goal: Some(plan.goal), ..question.settings.options },
    }));
}

fn step_row(state: State, step: &Step, plan: Memo<Plan>) -> AnyView {
    let (tool, unit) = (StoredValue::new(step.tool.clone()), plan.read_untracked().unit);
    let price = (unit == Cost::Usd).then(|| {
        let dated = (!step.priced.is_empty()).then(|| format!("dollars a run, as of {}", step.priced));
        let reprice = move |usd| set_price(state, &tool.get_value(), usd);
        view! {
            <div class="row">
                <AmountField label=format!("Price of {}", step.tool) bare=true value=Some(step.cost) set=reprice />
                <span class="quiet">{dated}</span>
            </div>
        }
    });
    let mut facts: Vec<_> =
        step.runs_on.iter().map(|runs_on| format!("Runs on: {}", runs_on_in_words(*runs_on))).collect();
    facts.extend(step.needs.iter().map(|needs| format!("needs: {needs}")));
    facts.extend(step.price_in_words().filter(|_| unit != Cost::Usd));
    let action = match step.kind {
        ToolKind::Fixpick => {
            view! { <button on:click=move |_| state.pane.set(Pane::Patches)>"Show the patches"</button> }.into_any()
        }
        ToolKind::Model => copy_prompt_button(state),
        ToolKind::Tool => ().into_any(),
    };
    let past_bugs = link("Past bugs".into(), "List these bugs", move || {
        show_past_bugs(state, &tool.get_value(), &plan.get_untracked())
    });
    let has_chance = step.chance > 0.0;
    view! {
        <li data-tool=step.tool.clone()>
            <div class="grow">
                <p><b>{tool_name(&step.tool)}</b> " " <span class="quiet">{step.reason.clone()} " " {past_bugs}</span></p>
                {has_chance.then(|| so_far(step, unit))}
                <p class="quiet">{facts.join(" · ")}</p>
                {price}
                {step.cautions.iter().map(|caution| view! { <p class="caution">{caution.clone()}</p> }).collect_view()}
            </div>
            <b class="chance">{has_chance.then(|| percent(step.chance))}</b>
            <div class="actions">{action} {record_button(step.tool.clone())}</div>
        </li>
    }
    .into_any()
}
