//! The Lab's controls for setting up an experiment. A control that has no effect on the open section is hidden.

use fixpick_core::history::Goal;
use fixpick_core::lab::{Experiment, Figure, Protocol, StrategyName, Ties, goal_of};
use fixpick_core::rank::{Cost, Formula};
use leptos::prelude::*;
use strum::VariantArray;

use super::{LabSection, LabState};
use crate::explore::{cost_title, formula_title, goal_title};
use crate::widgets::{AlphaSlider, AmountField, Choice, EvidencePicker, Toggle, ToolFilter, fold};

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

fn what_it_decides(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::ByProject => "Strategies learn from all other projects, and are scored on the one that is held out.",
        Protocol::Online => "Strategies start knowing nothing, and learn from each bug in turn.",
        Protocol::Splits => {
            "Strategies learn from half of the projects, and go on learning while they are scored on the rest."
        }
        Protocol::Math => "Strategies learn from the other projects, and are scored on Commons Math.",
        Protocol::Published => {
            "Replays the P-EPR paper’s attempts, starting with no history and using the formula of its authors’ program. \
             P-EPR runs every tool that ties; other strategies run only K tools."
        }
    }
}

/// A section's title, and the question that it answers.
fn introduction(section: LabSection) -> [&'static str; 2] {
    match section {
        LabSection::Combine => ["Combine tools", "Which tools should run, in what order, and what does that cost?"],
        LabSection::Replay => {
            ["Replay strategies", "How many known bugs would each strategy have fixed, running K tools on each?"]
        }
        LabSection::Figures => ["The paper’s figures", "Figures 4 to 6 of the P-EPR paper, computed afresh."],
        LabSection::Calibration => ["Calibration", "Can the plan’s chances be trusted?"],
        LabSection::Overlap => ["Tool overlap", "Which tools fix the same bugs?"],
        LabSection::Audit => ["Audit", "Are the studies comparable, and are any of their bugs duplicates?"],
    }
}

impl LabState {
    /// Whether the open section lets the user choose the protocol and the strategies.
    fn has_protocol_choice(self) -> bool {
        matches!(self.section.get(), LabSection::Replay | LabSection::Audit)
    }

    fn shows(self, figure: Figure) -> bool {
        self.section.get() == LabSection::Figures && self.figure.get() == figure
    }

    fn runs(self, strategy: StrategyName) -> bool {
        match self.section.get() {
            LabSection::Figures => strategy == StrategyName::Pepr,
            _ => self.has_protocol_choice() && self.experiment.read().strategies.contains(&strategy),
        }
    }
}

#[component]
pub fn Controls() -> impl IntoView {
    let lab = LabState::get();
    let LabState { experiment, evidence, .. } = lab;
    let goal = Memo::new(move |_| goal_of(&evidence.read(), &lab.in_force()));
    let aim = move |goal| {
        experiment.write().options.goal = Some(goal);
        lab.metric.set(None);
    };
    view! {
        <h2>{move || introduction(lab.section.get())[0]}</h2>
        <p class="quiet">{move || introduction(lab.section.get())[1]}</p>
        {studies(lab)}
        <div class="row fields">
            <Choice<Goal> label="Goal" title=goal_title value=goal set=aim />
            <Show when=move || lab.has_protocol_choice()>
                <Choice<Cost>
                    label="Count cost in"
                    title=cost_title
                    value=lab.read(|experiment| experiment.options.cost)
                    set=move |cost| experiment.write().options.cost = cost
                />
            </Show>
        </div>
        <Show when=move || lab.has_protocol_choice()>{replay(lab)}</Show>
        <Show when=move || lab.runs(StrategyName::Pepr)>{parts_of_pepr(lab)}</Show>
        <Show when=move || !lab.shows(Figure::TenTools)>
            <ToolFilter
                label="Tool set"
                only_tried=true
                evidence
                excluded=lab.read(|experiment| experiment.options.excluded_tools.clone())
                set=move |excluded| experiment.write().options.excluded_tools = excluded
            />
        </Show>
        <Show when=move || lab.has_protocol_choice() || lab.runs(StrategyName::Pepr)>
            {fold("lab-advanced", "Advanced settings", move || advanced(lab))}
        </Show>
    }
}

fn studies(lab: LabState) -> AnyView {
    let names = move || lab.focused.get().into_iter().collect::<Vec<_>>().join(", ");
    view! {
        <Show when=move || lab.protocol.get().overrides().history.is_none()>
            <Show when=move || !lab.focused.read().is_empty() fallback=|| view! { <EvidencePicker /> }>
                <p class="row">
                    <span class="grow">"Only your study " <b>{names}</b></span>
                    <button on:click=move |_| lab.focus.write().clear()>"Choose other studies"</button>
                </p>
            </Show>
        </Show>
    }
    .into_any()
}

fn replay(lab: LabState) -> AnyView {
    let experiment = lab.experiment;
    let strategy = move |&name: &StrategyName| {
        let set = move |on: bool| {
            experiment.update(|experiment| {
                let is_chosen =
                    |other: &StrategyName| if *other == name { on } else { experiment.strategies.contains(other) };
                experiment.strategies = StrategyName::VARIANTS.iter().copied().filter(is_chosen).collect();
                // The first strategy is compared with the others.
                experiment.strategies.sort_by_key(|other| *other != StrategyName::Planner);
            });
        };
        view! {
            <div>
                <Toggle label=name.title() on=lab.read(move |experiment| experiment.strategies.contains(&name)) set />
                " "
                <span class="quiet">{name.explanation()}</span>
            </div>
        }
    };
    view! {
        <Choice<Protocol>
            label="Protocol"
            title=protocol_title
            value=lab.protocol
            set=move |protocol| experiment.write().protocol = protocol
        />
        <p class="quiet">{move || what_it_decides(lab.protocol.get())}</p>
        <fieldset class="stack">
            <legend>"Strategies"</legend>
            {StrategyName::VARIANTS.iter().map(strategy).collect_view()}
        </fieldset>
    }
    .into_any()
}

/// The switches for the paper's ablations, and the EMα slider. Figure 6 runs every ablation itself, so it has no
/// switches.
fn parts_of_pepr(lab: LabState) -> AnyView {
    let experiment = lab.experiment;
    let ablation = move |label: &'static str, hint: &'static str, part: fn(&mut Experiment) -> &mut bool| {
        let on = Signal::derive(move || *part(&mut experiment.get()));
        view! { <Toggle label hint=hint.to_string() on set=move |on| *part(&mut experiment.write()) = on /> }.into_any()
    };
    let overrides = move || lab.protocol.get().overrides();
    view! {
        <Show when=move || !lab.shows(Figure::Ablations)>
            <fieldset class="row">
                <legend>"Parts of the method (ablations)"</legend>
                {ablation("Patterns", "P-EPR gives a bonus to tools that have a pattern for the faulty line.", |experiment| &mut experiment.options.use_patterns)}
                {ablation("Test error", "The error of the failing test counts.", |experiment| &mut experiment.options.use_error)}
                <Show when=move || overrides().initial_history.is_none()>
                    {ablation("Initial history", "Strategies learn from the training bugs first.", |experiment| &mut experiment.initial_history)}
                </Show>
                <Show when=move || overrides().dynamic_update.is_none()>
                    {ablation("Dynamic update", "Strategies go on learning from each bug that they are scored on.", |experiment| &mut experiment.dynamic_update)}
                </Show>
            </fieldset>
        </Show>
        <AlphaSlider
            value=lab.read(|experiment| experiment.options.alpha)
            set=move |alpha| experiment.write().options.alpha = alpha
        />
    }
    .into_any()
}

fn advanced(lab: LabState) -> AnyView {
    let (experiment, overrides) = (lab.experiment, move || lab.protocol.get().overrides());
    let ties_title = |ties| if ties == Ties::Cut { "Cut at exactly K" } else { "Run all that tie" }.to_string();
    let uses_seeds = move || match lab.protocol.get() {
        Protocol::Online | Protocol::Math => true,
        Protocol::Splits => false,
        Protocol::ByProject | Protocol::Published => !lab.has_protocol_choice() || lab.runs(StrategyName::Random),
    };
    view! {
        <div class="row fields">
            <Show when=move || overrides().formula.is_none() && lab.runs(StrategyName::Pepr)>
                <Choice<Formula>
                    label="Formula"
                    title=formula_title
                    value=lab.read(|experiment| experiment.options.formula)
                    set=move |formula| experiment.write().options.formula = formula
                />
            </Show>
            <Show when=move || overrides().ties.is_none()>
                <Choice<Ties>
                    label="Ties"
                    title=ties_title
                    value=lab.read(|experiment| experiment.ties)
                    set=move |ties| experiment.write().ties = ties
                />
            </Show>
            <Show when=uses_seeds>
                <AmountField
                    label="Seeds"
                    whole=true
                    value=lab.read(|experiment| Some(experiment.seeds as f64))
                    set={move |seeds: Option<f64>| experiment.write().seeds = seeds.unwrap_or(1.0) as usize}
                />
            </Show>
        </div>
    }
    .into_any()
}
