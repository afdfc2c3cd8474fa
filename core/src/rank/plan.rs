//! The plan for one bug: steps, chances, costs and reasons.

use serde::Serialize;

use super::planner::Planner;
use super::strategy::Strategy;
use super::{Cost, Options, notices};
use crate::chart::{LineChart, Series};
use crate::features::Bug;
use crate::history::{Evidence, Goal, Outcome, Tool};
use crate::text::counted;

/// Below this chance for the whole plan, the user is told that no tool is likely to help.
const UNLIKELY: f64 = 0.2;
/// A step that adds less than this is past the point of stopping.
const NEGLIGIBLE_GAIN: f64 = 0.005;
/// With fewer of all tool and bug pairs tried, too much of the tools' overlap is guessed.
const SPARSE: f64 = 0.7;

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
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Step {
    pub tool: String,
    /// Given that the steps before it failed.
    pub chance: f64,
    pub cumulative_chance: f64,
    pub cost: f64,
    pub cumulative_cost: f64,
    pub reason: String,
    /// False for a tool that rewrites one function when the bug is not within one.
    pub applies: bool,
    pub cautions: Vec<String>,
    #[serde(skip)]
    pub about: Tool,
}

pub fn plan(bug: &Bug, evidence: &Evidence, options: &Options) -> Plan {
    let mut bug = notices::with_known_error_names(bug, evidence);
    bug.errors.retain(|_| options.use_error);
    let mut warnings = notices::about_evidence(&bug, evidence, options);
    let goal = options.goal_for(evidence);
    let mut planner = Planner::untrained(evidence, options);
    let evidence = &*evidence.without_peeking(&bug);
    evidence.cases.iter().for_each(|case| planner.learn(&case.bug, &case.runs));
    let name = |tool: usize| evidence.tools[tool].0.clone();

    let mut forecast = planner.forecast(&bug);
    let own: Vec<_> =
        evidence.runs_on(&bug).map(|(_, run)| run).filter(|run| run.outcome != Outcome::Crashed).collect();
    let mut earlier: Vec<_> =
        own.iter().filter(|run| goal.is_met(run.outcome) == Some(false)).map(|run| run.tool).collect();
    earlier.iter().for_each(|&tool| forecast.fail(tool));
    let untried = options.tools_in(evidence).into_iter().filter(|&tool| own.iter().all(|run| run.tool != tool));
    let (priced, unpriced): (Vec<_>, Vec<_>) = untried.partition(|&tool| planner.costs[tool].is_some());
    let (mut left, mut unfit): (Vec<_>, Vec<_>) =
        priced.iter().partition(|&&tool| evidence.tools[tool].1.applies_to(&bug));

    let mut steps: Vec<Step> = Vec::new();
    let (mut all_fail, mut spent) = (1.0, 0.0);
    loop {
        let is_affordable = |tool: &usize| {
            options.budget.is_none_or(|budget| spent + planner.costs[*tool].unwrap_or(0.0) <= budget + 1e-9)
        };
        left.retain(is_affordable);
        unfit.retain(is_affordable);
        let Some((tool, chance)) =
            forecast.take_best(&mut left).or_else(|| (!unfit.is_empty()).then(|| (unfit.remove(0), 0.0)))
        else {
            break;
        };
        let (about, cost) = (evidence.tools[tool].1.clone(), planner.costs[tool].unwrap_or(0.0));
        (all_fail, spent) = (all_fail * (1.0 - chance), spent + cost);
        steps.push(Step {
            tool: name(tool),
            chance,
            cumulative_chance: 1.0 - all_fail,
            cost,
            cumulative_cost: spent,
            reason: reason(&planner, evidence, tool, &earlier),
            applies: about.applies_to(&bug),
            cautions: about.cautions(&bug),
            about,
        });
        earlier.push(tool);
    }

    let (what, source) = options.cost.noun_and_source();
    if !unpriced.is_empty() {
        warnings.push(format!(
            "Left out, with no {what} on record: {}.",
            Vec::from_iter(unpriced.into_iter().map(name)).join(", ")
        ));
    }
    if priced.is_empty() && options.cost != Cost::Runs {
        warnings.push(format!("Add the built-in {source} history, which has such costs, or give your tools theirs."));
    }
    if let Some(run) = own.iter().find(|run| goal.is_met(run.outcome) != Some(false)) {
        warnings.push(format!("{} already has a {} patch for this bug.", name(run.tool), run.outcome));
    }
    warnings.extend(outlook(&steps, &planner, priced.is_empty()));
    let gain = |step: &Step| step.chance * (1.0 - step.cumulative_chance) / (1.0 - step.chance).max(f64::EPSILON);
    let worthwhile_steps = steps.iter().rposition(|step| gain(step) >= NEGLIGIBLE_GAIN).map_or(0, |last| last + 1);
    Plan {
        steps,
        worthwhile_steps,
        tried: own.iter().map(|run| (name(run.tool), run.outcome)).collect(),
        goal,
        unit: options.cost,
        warnings,
    }
}

fn reason(planner: &Planner, evidence: &Evidence, tool: usize, earlier: &[usize]) -> String {
    let tried: Vec<_> = planner.past.iter().filter(|bug| bug.result(tool).is_some()).collect();
    let fixed: Vec<_> = tried.iter().filter(|bug| bug.result(tool) > Some(0.0)).collect();
    let is_missed = |results: Vec<f64>| !results.is_empty() && results.iter().all(|&result| result == 0.0);
    let beyond =
        fixed.iter().filter(|bug| is_missed(earlier.iter().filter_map(|&other| bug.result(other)).collect())).count();
    let name = |other: usize| &evidence.tools[other].0;
    let beyond = if beyond == 0 { "no bug".to_string() } else { counted(beyond, "bug") };
    match *earlier {
        _ if tried.is_empty() => "has no history yet, so it gets the chance of tools like it".into(),
        [] => format!("fixed {} of {}", fixed.len(), counted(tried.len(), "bug")),
        [only] => format!("fixes {beyond} that {} misses", name(only)),
        [first, second] => format!("fixes {beyond} that {} and {} miss", name(first), name(second)),
        _ => format!("fixes {beyond} that the {} tools before it miss", earlier.len()),
    }
}

fn outlook(steps: &[Step], planner: &Planner, has_no_tools: bool) -> Vec<String> {
    let Some(last) = steps.last() else {
        return vec![if has_no_tools { "There is no tool left to plan." } else { "No tool fits the budget." }.into()];
    };
    let mut warnings = Vec::new();
    if last.cumulative_chance < UNLIKELY {
        let chance = last.cumulative_chance * 100.0;
        warnings.push(format!("No tool is likely to help: all of these steps together have a {chance:.0}% chance. Fixing it by hand may be quicker."));
    }
    let pairs: usize = planner.past.iter().map(|bug| bug.results.len()).sum();
    if (pairs as f64) < SPARSE * (planner.past.len().max(10) * planner.families.len()) as f64 {
        warnings.push(
            "Few bugs were tried by all of these tools, so the cumulative chance of later steps is likely too high."
                .into(),
        );
    }
    warnings
}

impl Plan {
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
