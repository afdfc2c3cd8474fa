//! What to replay.

use fixpick_core::history::Goal;
use fixpick_core::lab::{Experiment, Figure, Protocol, StrategyName, Ties};
use fixpick_core::rank::{Cost, Formula};
use leptos::prelude::*;
use strum::VariantArray;

use super::{LabSection, LabState};
use crate::explore::{cost_title, formula_title, goal_title};
use crate::widgets::{AlphaSlider, AmountField, Choice, EvidencePicker, Toggle, ToolFilter};

fn protocol_title(protocol: Protocol) -> String {
    match protocol {
        Protocol::ByProject => "Each project held out",
        Protocol::Online => "Online, from nothing",
        Protocol::Splits => "Three-project splits",
        Protocol::Math => "Math only (ablations)",
        Protocol::Published => "As published (Table 4)",
    }
    .into()
}

const LEARNING: &str = "Dynamic update";

/// Why some controls are disabled.
fn what_it_decides(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::ByProject => "The history is frozen while a project is scored.",
        Protocol::Online => "It starts with no history.",
        Protocol::Splits => "It takes up to 20 splits, in place of seeds.",
        Protocol::Math => "It trains on the other projects.",
        Protocol::Published => {
            "The paper’s own attempts, from no history, with the formula of its authors’ program. P-EPR runs every tool that ties; \
             the others are cut at K."
        }
    }
}

#[component]
pub fn Controls() -> impl IntoView {
    let lab = LabState::get();
    let LabState { experiment, evidence, .. } = lab;
    let overrides = Memo::new(move |_| lab.protocol.get().overrides());
    let is_given = Signal::derive(move || !matches!(lab.section.get(), LabSection::Replay | LabSection::Audit));
    let shows = move |figure| lab.section.get() == LabSection::Figures && lab.figure.get() == figure;
    // Figure 6 takes each part out in turn.
    let all_parts = move || shows(Figure::Ablations).then_some(true);
    let ablation = move |label, forced: Signal<Option<bool>>, part: fn(&mut Experiment) -> &mut bool| {
        view! {
            <Toggle
                label
                hint=(label == LEARNING).then_some("The replay learns from each bug’s outcomes as it goes, as the ranking learns from “My outcomes”.".to_string())
                on=Signal::derive(move || forced.get().unwrap_or_else(|| *part(&mut experiment.get())))
                disabled=Signal::derive(move || forced.get().is_some())
                set=move |on| *part(&mut experiment.write()) = on
            />
        }
    };
    let is_calibration = move || (lab.section.get() == LabSection::Calibration).then_some(true);
    let initial_history = Signal::derive(move || overrides.get().initial_history.or(all_parts()).or(is_calibration()));
    let dynamic_update = Signal::derive(move || overrides.get().dynamic_update.or(all_parts()));
    let strategy = move |&name: &StrategyName| {
        let set = move |on: bool| {
            experiment.update(|experiment| {
                let chosen = StrategyName::VARIANTS
                    .iter()
                    .copied()
                    .filter(|other| if *other == name { on } else { experiment.strategies.contains(other) });
                experiment.strategies = chosen.collect();
                // The first strategy is compared with the others.
                experiment.strategies.sort_by_key(|other| *other != StrategyName::Planner);
            });
        };
        view! { <Toggle label=name.title() on=lab.read(move |experiment| experiment.strategies.contains(&name)) set /> }
    };
    let ties_title = |ties| if ties == Ties::Cut { "Cut at exactly K" } else { "Run all that tie" }.to_string();
    let goal = Signal::derive(move || experiment.read().options.goal.unwrap_or_else(|| evidence.read().default_goal()));
    let aim = move |goal| {
        experiment.write().options.goal = Some(goal);
        lab.metric.set(None);
    };
    view! {
        <h2>"Replay the evidence"</h2>
        <p class="quiet">"How many known bugs would each strategy have fixed, running K tools on each?"</p>
        <EvidencePicker only=Signal::derive(move || overrides.get().history) />
        <Choice<Protocol>
            label="Protocol"
            title=protocol_title
            value=lab.protocol
            disabled=is_given
            set=move |protocol| experiment.write().protocol = protocol
        />
        <p class="quiet">{move || what_it_decides(lab.protocol.get())}</p>
        <fieldset class="row" disabled=is_given>
            <legend>"Strategies"</legend>
            {StrategyName::VARIANTS.iter().map(strategy).collect_view()}
        </fieldset>
        <fieldset class="row">
            <legend>"Ablations"</legend>
            {ablation("Patterns", Signal::derive(all_parts), |experiment| &mut experiment.options.use_patterns)}
            {ablation("Test error", Signal::derive(all_parts), |experiment| &mut experiment.options.use_error)}
            {ablation("Initial history", initial_history, |experiment| &mut experiment.initial_history)}
            {ablation(LEARNING, dynamic_update, |experiment| &mut experiment.dynamic_update)}
        </fieldset>
        <AlphaSlider
            value=lab.read(|experiment| experiment.options.alpha)
            set=move |alpha| experiment.write().options.alpha = alpha
        />
        <div class="row fields">
            <Choice<Formula>
                label="Formula"
                title=formula_title
                value=Signal::derive(move || overrides.get().formula.unwrap_or(experiment.read().options.formula))
                disabled=Signal::derive(move || overrides.get().formula.is_some())
                set=move |formula| experiment.write().options.formula = formula
            />
            <Choice<Ties>
                label="Ties"
                title=ties_title
                value=Signal::derive(move || overrides.get().ties.unwrap_or(experiment.read().ties))
                disabled=Signal::derive(move || overrides.get().ties.is_some())
                set=move |ties| experiment.write().ties = ties
            />
            <Choice<Goal> label="Goal" title=goal_title value=goal set=aim />
            <Choice<Cost>
                label="The planner saves"
                title=cost_title
                value=lab.read(|experiment| experiment.options.cost)
                set=move |cost| experiment.write().options.cost = cost
            />
            <AmountField
                label="Seeds"
                whole=true
                disabled=Signal::derive(move || lab.protocol.get() == Protocol::Splits)
                value=lab.read(|experiment| Some(experiment.seeds as f64))
                set={move |seeds: Option<f64>| experiment.write().seeds = seeds.unwrap_or(1.0) as usize}
            />
        </div>
        <fieldset disabled=move || shows(Figure::TenTools)>
            <ToolFilter
                label="Tool set"
                evidence
                excluded=lab.read(|experiment| experiment.options.excluded_tools.clone())
                set=move |excluded| experiment.write().options.excluded_tools = excluded
            />
        </fieldset>
    }
}
