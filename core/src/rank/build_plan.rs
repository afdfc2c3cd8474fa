//! Orders the tools for one bug, so that each is the best next try if those before it fail.

use super::forecast::Forecast;
use super::planner::Planner;
use super::reasons::Reasons;
use super::strategy::Strategy;
use super::{Cost, Options, Plan, PlanWarning, Step, evidence_warnings, plan_warnings};
use crate::features::Bug;
use crate::history::{CatalogEntry, Evidence, Outcome, Run, ToolKind};

/// How many tool names a warning lists before it says "and N more".
const MOST_NAMES: usize = 4;

/// Trailing steps that each add less than this to the cumulative chance are not worth running.
const NEGLIGIBLE_GAIN: f64 = 0.005;
/// A chance below this would be displayed as 0.0%, so the tool is left out of the plan.
const NO_CHANCE: f64 = 0.0005;
/// How many other bugs are needed to show chances. With fewer, a chance would be little more than the 50% prior.
const FEWEST_BUGS: usize = 3;

/// A group of tools from which a plan takes up to `most_steps` steps before it moves on to the next group.
pub(super) struct Stage {
    pub tools: Vec<usize>,
    pub most_steps: usize,
}

struct Planning<'a> {
    bug: &'a Bug,
    evidence: &'a Evidence,
    planner: &'a Planner,
    /// The user's own runs on this bug.
    own: Vec<&'a Run>,
    plan: Plan,
}

/// Plans the order in which to try the allowed tools on a bug.
pub fn plan(bug: &Bug, evidence: &Evidence, options: &Options) -> Plan {
    plan_in_stages(bug, evidence, options, |tools| vec![Stage { tools, most_steps: usize::MAX }])
}

/// Builds a plan one stage at a time.
/// `stages_of` is given the tools that apply to the bug and have not been tried on it, and groups them into stages.
pub(super) fn plan_in_stages(
    bug: &Bug,
    evidence: &Evidence,
    options: &Options,
    stages_of: impl FnOnce(Vec<usize>) -> Vec<Stage>,
) -> Plan {
    let mut bug = evidence_warnings::with_known_error_names(bug, evidence);
    bug.errors.retain(|_| options.use_error);
    let warnings =
        evidence_warnings::about_evidence(&bug, evidence, options).into_iter().map(PlanWarning::General).collect();
    let plan = Plan { goal: options.goal_for(evidence), unit: options.cost, warnings, ..Plan::default() };
    let mut planner = Planner::untrained(evidence, options);
    let evidence = &*evidence.without_peeking(&bug);
    evidence.cases.iter().for_each(|case| planner.learn(&case.bug, &case.runs));
    let own = evidence.runs_on(&bug).map(|(_, run)| run).collect();

    let mut planning = Planning { bug: &bug, evidence, planner: &planner, own, plan };
    let tools = planning.usable(options.tools_in(evidence));
    let budget = options.budget.map_or(f64::INFINITY, |budget| planning.left_of(budget));
    planning.add_steps(stages_of(tools), budget);
    planning.finish()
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
            let names: Vec<_> = tools.iter().map(|&tool| self.name(tool)).collect();
            let listed = match names.split_at_checked(MOST_NAMES) {
                Some((first, rest)) if rest.len() > 1 => format!("{} and {} more", first.join(", "), rest.len()),
                _ => names.join(", "),
            };
            self.plan.warnings.push(PlanWarning::General(format!("Left out, {why}: {listed}.")));
        }
    }

    /// Keeps the tools that are untried, have a known cost and apply to the bug. Warns about the last two filters.
    fn usable(&mut self, mut tools: Vec<usize>) -> Vec<usize> {
        tools.retain(|&tool| self.real_runs().all(|run| run.tool != tool));
        let (priced, unpriced): (Vec<_>, Vec<_>) = tools.iter().partition(|&&tool| self.planner.costs[tool].is_some());
        let (what, source) = self.plan.unit.noun_and_source();
        self.leave_out(&unpriced, &format!("with no {what} on record"));
        if priced.is_empty() && self.plan.unit != Cost::Runs {
            let advice =
                format!("Add the built-in {source} history to the evidence, or enter a cost for each of your tools.");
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

    /// The budget that is left after the user's earlier runs on this bug.
    /// A run with no recorded cost is charged its tool's usual cost, unless it crashed.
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

    /// A forecast that accounts for the tools that have already failed on this bug, and a list of those tools.
    fn forecast(&self) -> (Forecast<'a>, Vec<usize>) {
        let failed = self.real_runs().filter(|run| self.plan.goal.is_met(run.outcome) == Some(false));
        let earlier = Vec::from_iter(failed.map(|run| run.tool).collect::<std::collections::BTreeSet<_>>());
        let mut forecast = self.planner.forecast(self.bug);
        earlier.iter().for_each(|&tool| forecast.fail(tool));
        (forecast, earlier)
    }

    /// Builds a step as if it were the plan's first. The caller fills in the running totals and the reasons.
    fn step(&self, tool: usize, chance: f64) -> Step {
        let ((name, about), cost) = (&self.evidence.tools[tool], self.planner.costs[tool].unwrap_or(0.0));
        let listing = CatalogEntry::of(name);
        Step {
            tool: name.clone(),
            chance,
            cumulative_chance: chance,
            basis: String::new(),
            from_benchmark: false,
            cost,
            cumulative_cost: cost,
            usd: about.usd,
            priced: about.priced.clone(),
            reason: String::new(),
            applies: true,
            cautions: about.cautions(self.bug),
            kind: ToolKind::of(name, &about.family),
            runs_on: listing.map(|listing| listing.runs_on),
            needs: listing.map(|listing| listing.needs.clone()),
            home: listing.map(|listing| listing.home.clone()),
        }
    }

    fn explain_no_step(&mut self, hopeless: &[usize]) {
        self.leave_out(hopeless, "with no chance");
        let why = if hopeless.is_empty() { "No tool fits the budget." } else { "No tool is likely to help." };
        self.plan.warnings.push(PlanWarning::General(why.into()));
    }

    fn add_steps(&mut self, stages: Vec<Stage>, budget: f64) {
        let (planner, has_tools) = (self.planner, stages.iter().any(|stage| !stage.tools.is_empty()));
        let (mut forecast, mut earlier) = self.forecast();
        let reasons = Reasons::new(self.bug, planner, self.evidence);
        let cost = |tool: usize| planner.costs[tool].unwrap_or(0.0);
        let (mut all_fail, mut spent, mut hopeless) = (1.0, 0.0, Vec::new());
        for Stage { tools: mut left, most_steps } in stages {
            forecast.start_stage();
            for _ in 0..most_steps {
                left.retain(|&tool| spent + cost(tool) <= budget + 1e-9);
                let chances = forecast.chances();
                hopeless.extend(left.extract_if(.., |tool| chances[*tool] < NO_CHANCE));
                let Some((tool, chance)) = forecast.take_best(&mut left) else { break };
                (all_fail, spent) = (all_fail * (1.0 - chance), spent + cost(tool));
                self.plan.steps.push(Step {
                    cumulative_chance: 1.0 - all_fail,
                    cumulative_cost: spent,
                    basis: reasons.basis(tool),
                    from_benchmark: reasons.has_runs(tool, true),
                    reason: reasons.of(tool, &earlier, forecast.lifts[tool]),
                    ..self.step(tool, chance)
                });
                earlier.push(tool);
            }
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

    fn finish(mut self) -> Plan {
        self.plan.tried = self.real_runs().map(|run| (self.name(run.tool), run.outcome)).collect();
        let goal = self.plan.goal;
        if let Some((tool, outcome)) = self.plan.tried.iter().find(|tried| goal.is_met(tried.1) != Some(false)) {
            let article = if *outcome == Outcome::Overfit { "an" } else { "a" };
            let warning = format!("{tool} already has {article} {outcome} patch for this bug.");
            self.plan.warnings.push(PlanWarning::General(warning));
        }
        if !self.has_evidence() {
            return self.plan.without_chances();
        }
        let mut plan = self.plan;
        let gain = |step: &Step| step.chance * (1.0 - step.cumulative_chance) / (1.0 - step.chance).max(f64::EPSILON);
        plan.worthwhile_steps =
            plan.steps.iter().rposition(|step| gain(step) >= NEGLIGIBLE_GAIN).map_or(0, |last| last + 1);
        if let Some(last) = plan.steps.last() {
            let worthwhile: Vec<_> = plan.steps[..plan.worthwhile_steps].iter().map(|step| &step.tool).collect();
            let outlook = plan_warnings::of(last.cumulative_chance, &worthwhile, self.planner, self.evidence);
            plan.warnings.extend(outlook.into_iter().map(PlanWarning::AboutChances));
        }
        // A tool with no attempts is estimated from its family. That is good enough to order it, but not to display.
        plan.steps.iter_mut().filter(|step| step.basis.is_empty()).for_each(Step::forget_chance);
        plan
    }
}
