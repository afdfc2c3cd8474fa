//! The plan for one bug: steps, chances and costs.

use serde::Serialize;

use super::forecast::Forecast;
use super::planner::Planner;
use super::reasons::Reasons;
use super::strategy::{Strategy, by_score};
use super::{Cost, Options, notices, outlook};
use crate::chart::{LineChart, Series};
use crate::features::Bug;
use crate::history::{Evidence, Goal, Listing, Outcome, Run, Tool};

/// A warning names these many tools, and counts the rest.
const MOST_NAMES: usize = 4;

/// A step that adds less than this is past the point of stopping.
const NEGLIGIBLE_GAIN: f64 = 0.005;
/// A chance below this reads as 0.0%.
const NO_CHANCE: f64 = 0.0005;
/// With fewer other bugs, a chance would be little more than the prior's 50%.
const FEWEST_BUGS: usize = 3;

/// An order in which each tool is the best next try, given that those before it failed. Its JSON keys are a contract.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// How many steps are worth running: the later ones each add under half a point of chance.
    pub worthwhile_steps: usize,
    /// The user's own outcomes on this bug. Those tools are not planned again.
    pub tried: Vec<(String, Outcome)>,
    pub goal: Goal,
    pub unit: Cost,
    pub warnings: Vec<PlanWarning>,
}

/// What to know before following a plan. Both in JSON and displayed, it is just its sentence.
#[derive(Debug, Clone, PartialEq, Serialize, strum::Display)]
#[serde(untagged)]
pub enum PlanWarning {
    /// About the bug, the evidence, or which tools are planned.
    #[strum(to_string = "{0}")]
    General(String),
    /// It matters only to someone who is shown the steps' chances.
    #[strum(to_string = "{0}")]
    AboutChances(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub tool: String,
    /// Given that the steps before it failed. With no evidence both chances are 0, and null in JSON.
    pub chance: f64,
    pub cumulative_chance: f64,
    pub cost: f64,
    pub cumulative_cost: f64,
    pub reason: String,
    /// Always true, since a tool that does not apply to the bug is no step.
    pub applies: bool,
    pub cautions: Vec<String>,
    pub about: Tool,
}

/// With what the catalogue says of the tool.
impl Serialize for Step {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let listing = Listing::of(&self.tool);
        let known = |chance: f64| (chance > 0.0).then_some(chance);
        let keys = serde_json::json!({
            "tool": self.tool, "chance": known(self.chance), "cumulative_chance": known(self.cumulative_chance), "cost": self.cost,
            "cumulative_cost": self.cumulative_cost, "reason": self.reason, "applies": self.applies,
            "cautions": self.cautions, "runs_on": listing.map(|listing| listing.runs_on),
            "needs": listing.map(|listing| &listing.needs), "home": listing.map(|listing| &listing.home),
        });
        keys.serialize(serializer)
    }
}

struct Planning<'a> {
    bug: &'a Bug,
    evidence: &'a Evidence,
    planner: &'a Planner,
    /// The user's own runs on this bug.
    own: Vec<&'a Run>,
    plan: Plan,
}

pub fn plan(bug: &Bug, evidence: &Evidence, options: &Options) -> Plan {
    planned(bug, evidence, options, false)
}

/// Its steps are no order: each is a usable tool as the next try, the best first. The first is that of [`plan`].
pub(super) fn first_tries(bug: &Bug, evidence: &Evidence, options: &Options) -> Plan {
    planned(bug, evidence, options, true)
}

fn planned(bug: &Bug, evidence: &Evidence, options: &Options, only_first_tries: bool) -> Plan {
    let mut bug = notices::with_known_error_names(bug, evidence);
    bug.errors.retain(|_| options.use_error);
    let warnings = notices::about_evidence(&bug, evidence, options).into_iter().map(PlanWarning::General).collect();
    let plan = Plan { goal: options.goal_for(evidence), unit: options.cost, warnings, ..Plan::default() };
    let mut planner = Planner::untrained(evidence, options);
    let evidence = &*evidence.without_peeking(&bug);
    evidence.cases.iter().for_each(|case| planner.learn(&case.bug, &case.runs));
    let own = evidence.runs_on(&bug).map(|(_, run)| run).collect();

    let mut planning = Planning { bug: &bug, evidence, planner: &planner, own, plan };
    let tools = planning.usable(options.tools_in(evidence));
    let budget = options.budget.map_or(f64::INFINITY, |budget| planning.left_of(budget));
    if only_first_tries {
        planning.add_first_tries(tools, budget);
    } else {
        planning.add_steps(tools, budget);
    }
    planning.finish(!only_first_tries)
}

impl<'a> Planning<'a> {
    fn name(&self, tool: usize) -> String {
        self.evidence.tools[tool].0.clone()
    }

    fn real_runs(&self) -> impl Iterator<Item = &Run> {
        self.own.iter().copied().filter(|run| run.outcome != Outcome::Crashed)
    }

    fn leave_out(&mut self, tools: &[usize], why: &str) {
        if !tools.is_empty() {
            let names = Vec::from_iter(tools.iter().map(|&tool| self.name(tool)));
            let listed = match names.split_at_checked(MOST_NAMES) {
                Some((first, rest)) if rest.len() > 1 => format!("{} and {} more", first.join(", "), rest.len()),
                _ => names.join(", "),
            };
            self.plan.warnings.push(PlanWarning::General(format!("Left out, {why}: {listed}.")));
        }
    }

    fn usable(&mut self, mut tools: Vec<usize>) -> Vec<usize> {
        tools.retain(|&tool| self.real_runs().all(|run| run.tool != tool));
        let (priced, unpriced): (Vec<_>, Vec<_>) = tools.iter().partition(|&&tool| self.planner.costs[tool].is_some());
        let (what, source) = self.plan.unit.noun_and_source();
        self.leave_out(&unpriced, &format!("with no {what} on record"));
        if priced.is_empty() && self.plan.unit != Cost::Runs {
            let advice = format!("Add the built-in {source} history, which has such costs, or give your tools theirs.");
            self.plan.warnings.push(PlanWarning::General(advice));
        }
        let (fit, unfit): (Vec<_>, Vec<_>) =
            priced.iter().partition(|&&tool| self.evidence.tools[tool].1.applies_to(self.bug));
        self.leave_out(&unfit, "as they apply only to single-function bugs");
        if fit.is_empty() {
            self.plan.warnings.push(PlanWarning::General("There is no tool left to plan.".into()));
        }
        fit
    }

    /// A crash costs only what it is recorded to have cost.
    fn left_of(&mut self, budget: f64) -> f64 {
        let unit = self.plan.unit;
        let cost = |run: &&Run| {
            let usual = if run.outcome == Outcome::Crashed { None } else { self.planner.costs[run.tool] };
            match unit {
                Cost::Runs => usual,
                Cost::Usd => run.usd.or(usual),
                Cost::Seconds => run.seconds.or(usual),
            }
        };
        let spent: f64 = self.own.iter().filter_map(cost).sum();
        if spent > 0.0 {
            let (spent, budget) = (unit.format(spent), unit.format(budget));
            self.plan
                .warnings
                .push(PlanWarning::General(format!("Of the budget of {budget}, earlier attempts have spent {spent}.")));
        }
        budget - spent
    }

    /// With the tools that have failed on this bug already.
    fn forecast(&self) -> (Forecast<'a>, Vec<usize>) {
        let failed = self.real_runs().filter(|run| self.plan.goal.is_met(run.outcome) == Some(false));
        let earlier = Vec::from_iter(std::collections::BTreeSet::from_iter(failed.map(|run| run.tool)));
        let mut forecast = self.planner.forecast(self.bug);
        earlier.iter().for_each(|&tool| forecast.fail(tool));
        (forecast, earlier)
    }

    /// As if it were the first.
    fn step(&self, tool: usize, chance: f64) -> Step {
        let (about, cost) = (self.evidence.tools[tool].1.clone(), self.planner.costs[tool].unwrap_or(0.0));
        Step {
            tool: self.name(tool),
            chance,
            cumulative_chance: chance,
            cost,
            cumulative_cost: cost,
            reason: String::new(),
            applies: true,
            cautions: about.cautions(self.bug),
            about,
        }
    }

    fn add_first_tries(&mut self, mut tools: Vec<usize>, budget: f64) {
        let (forecast, has_tools) = (self.forecast().0, !tools.is_empty());
        let chances = forecast.chances();
        tools.retain(|&tool| self.planner.costs[tool].unwrap_or(0.0) <= budget + 1e-9);
        let hopeless = Vec::from_iter(tools.extract_if(.., |tool| chances[*tool] < NO_CHANCE));
        let order = by_score(&tools, |tool| forecast.worth(tool, &chances));
        self.plan.steps = order.into_iter().map(|(tool, _)| self.step(tool, chances[tool])).collect();
        if self.plan.steps.is_empty() && has_tools {
            self.explain_no_step(&hopeless);
        }
    }

    fn explain_no_step(&mut self, hopeless: &[usize]) {
        self.leave_out(hopeless, "with no chance");
        let why = if hopeless.is_empty() { "No tool fits the budget." } else { "No tool is likely to help." };
        self.plan.warnings.push(PlanWarning::General(why.into()));
    }

    fn add_steps(&mut self, mut left: Vec<usize>, budget: f64) {
        let (planner, has_tools) = (self.planner, !left.is_empty());
        let (mut forecast, mut earlier) = self.forecast();
        let reasons = Reasons::new(self.bug, planner, self.evidence);
        let cost = |tool: usize| planner.costs[tool].unwrap_or(0.0);
        let (mut all_fail, mut spent, mut hopeless) = (1.0, 0.0, Vec::new());
        loop {
            left.retain(|&tool| spent + cost(tool) <= budget + 1e-9);
            let chances = forecast.chances();
            hopeless.extend(left.extract_if(.., |tool| chances[*tool] < NO_CHANCE));
            let Some((tool, chance)) = forecast.take_best(&mut left) else { break };
            (all_fail, spent) = (all_fail * (1.0 - chance), spent + cost(tool));
            self.plan.steps.push(Step {
                cumulative_chance: 1.0 - all_fail,
                cumulative_cost: spent,
                reason: reasons.of(tool, &earlier, forecast.lifts[tool]),
                ..self.step(tool, chance)
            });
            earlier.push(tool);
        }
        if self.plan.steps.is_empty() && has_tools {
            self.explain_no_step(&hopeless);
        }
    }

    fn has_evidence(&self) -> bool {
        let is_telling = |run: &&Run| self.plan.goal.is_met(run.outcome).is_some();
        let bugs = self.evidence.cases.iter().filter(|case| case.runs.iter().any(|run| is_telling(&run))).count();
        bugs >= FEWEST_BUGS + usize::from(self.own.iter().any(is_telling))
    }

    fn finish(mut self, is_an_order: bool) -> Plan {
        self.plan.tried = self.real_runs().map(|run| (self.name(run.tool), run.outcome)).collect();
        let goal = self.plan.goal;
        if let Some((tool, outcome)) = self.plan.tried.iter().find(|tried| goal.is_met(tried.1) != Some(false)) {
            self.plan
                .warnings
                .push(PlanWarning::General(format!("{tool} already has a {outcome} patch for this bug.")));
        }
        if !self.has_evidence() {
            return self.plan.without_chances();
        }
        let mut plan = self.plan;
        if !is_an_order {
            return plan;
        }
        let gain = |step: &Step| step.chance * (1.0 - step.cumulative_chance) / (1.0 - step.chance).max(f64::EPSILON);
        plan.worthwhile_steps =
            plan.steps.iter().rposition(|step| gain(step) >= NEGLIGIBLE_GAIN).map_or(0, |last| last + 1);
        if let Some(last) = plan.steps.last() {
            let worthwhile = Vec::from_iter(plan.steps[..plan.worthwhile_steps].iter().map(|step| &step.tool));
            let outlook = outlook::of(last.cumulative_chance, &worthwhile, self.planner, self.evidence);
            plan.warnings.extend(outlook.into_iter().map(PlanWarning::AboutChances));
        }
        plan
    }
}

impl Plan {
    /// False if next to no evidence is in force. The steps are then only an order.
    pub fn has_chances(&self) -> bool {
        self.steps.iter().all(|step| step.chance > 0.0)
    }

    /// The warnings as sentences.
    pub fn warning_texts(&self) -> Vec<String> {
        self.warnings.iter().map(PlanWarning::to_string).collect()
    }

    fn without_chances(mut self) -> Self {
        for step in &mut self.steps {
            (step.chance, step.cumulative_chance) = (0.0, 0.0);
        }
        self.worthwhile_steps = self.steps.len();
        if !self.steps.is_empty() {
            let warning = "The evidence holds too few other bugs to give chances, so this is only an order.";
            self.warnings.push(PlanWarning::AboutChances(warning.into()));
        }
        self
    }

    /// Cumulative chance against cost, up to the last step that is worth running.
    pub fn chart(&self) -> LineChart {
        let steps = self.steps.iter().take(self.worthwhile_steps.max(3));
        let points =
            [(0.0, 0.0)].into_iter().chain(steps.map(|step| (step.cumulative_cost, step.cumulative_chance))).collect();
        LineChart {
            title: format!("Chance of a {} patch", if self.goal == Goal::Correct { "correct" } else { "test-passing" }),
            x_title: match self.unit {
                Cost::Runs => "Tool runs",
                Cost::Usd => "Dollars spent",
                Cost::Seconds => "Seconds spent",
            }
            .into(),
            is_share: true,
            series: vec![Series { name: "Plan".into(), points, ..Series::default() }],
        }
    }
}
