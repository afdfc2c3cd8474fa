//! Finds a cost-effective sequence of tools for a whole set of bugs. It needs only outcomes, not the bugs' code.
//!
//! Each step greedily adds the tool that fixes the most remaining bugs for its cost.
//! A bug is passed to the next tool only if it is still unfixed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::folds::by_tool;
use super::replay::Replay;
use super::{Experiment, Protocol, SettingsUsed, cautions};
use crate::error::{Result, bail};
use crate::history::{Evidence, Goal, Run};
use crate::rank::{Cost, Options};
use crate::text::counted;

const MOST_STEPS: usize = 30;
const MOST_FOLDS: usize = 20;
/// The fewest bugs that a step must add. With repetitions, a tool can nearly always add a tiny fraction of a bug.
const LEAST_GAIN: f64 = 0.01;

/// A sequence of tools, with running totals of fixes and cost over all bugs. Scripts rely on its JSON keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Combination {
    /// The tools in order. They are chosen and scored on the same bugs, so these totals are optimistic.
    pub steps: Vec<CombinedStep>,
    pub best_single: CombinedStep,
    /// The cross-validated totals of the first k steps, on bugs that were not used to choose them.
    pub held_out: Vec<HeldOutStep>,
    /// The cross-validated totals of the best single tool.
    pub held_out_best_single: Option<HeldOutStep>,
    /// A description of the folds, such as "each of 6 projects".
    pub held_out_by: String,
    pub bugs: usize,
    pub goal: Goal,
    pub cost_unit: Cost,
    pub settings: SettingsUsed,
    pub warnings: Vec<String>,
}

/// One tool in a [`Combination`], with the total fixes and cost up to and including it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CombinedStep {
    pub tool: String,
    pub fixed: f64,
    pub cost: f64,
}

/// The total fixes and cost of the first `k` steps, on held-out bugs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HeldOutStep {
    pub k: usize,
    pub fixed: f64,
    pub cost: f64,
}

/// For each tool, its attempts: the bug, the share of repetitions that fix it, and their mean cost.
struct Attempts(Vec<Vec<(usize, f64, f64)>>);

/// Bugs fixed, and their cost.
type Totals = (f64, f64);

impl Attempts {
    /// The expected fixes and cost of running a tool.
    /// `open` holds the chance that each bug is still unfixed, or 0 for a bug that is excluded.
    fn totals(&self, tool: usize, open: &[f64]) -> Totals {
        self.0[tool]
            .iter()
            .fold((0.0, 0.0), |(fixed, spent), &(bug, rate, cost)| (fixed + open[bug] * rate, spent + open[bug] * cost))
    }

    fn run(&self, tool: usize, open: &mut [f64]) -> Totals {
        let totals = self.totals(tool, open);
        self.0[tool].iter().for_each(|&(bug, rate, _)| open[bug] *= 1.0 - rate);
        totals
    }

    /// The tool whose totals `merit` rates highest, among those that fix something. The first one wins a tie.
    fn best(&self, tools: impl Iterator<Item = usize>, open: &[f64], merit: fn(Totals) -> (f64, f64)) -> Option<usize> {
        let useful = tools.map(|tool| (tool, self.totals(tool, open))).filter(|(_, totals)| totals.0 >= LEAST_GAIN);
        useful.reduce(|best, next| if merit(next.1) > merit(best.1) { next } else { best }).map(|(tool, _)| tool)
    }

    fn best_single(&self, bugs: &[f64]) -> Option<usize> {
        self.best(0..self.0.len(), bugs, |(fixed, cost)| (rounded(fixed), -cost))
    }

    fn order(&self, bugs: &[f64]) -> Vec<usize> {
        let (mut open, mut order) = (bugs.to_vec(), Vec::new());
        let fixes_for_cost = |(fixed, cost): Totals| (-rounded(cost / fixed), fixed);
        while order.len() < MOST_STEPS
            && let Some(tool) = self.best((0..self.0.len()).filter(|tool| !order.contains(tool)), &open, fixes_for_cost)
        {
            self.run(tool, &mut open);
            order.push(tool);
        }
        order
    }

    /// The totals after each of the first `steps` steps. They stay constant once `order` runs out.
    fn running_totals(&self, order: &[usize], steps: usize, bugs: &[f64]) -> Vec<Totals> {
        let (mut open, mut sum) = (bugs.to_vec(), (0.0, 0.0));
        let next = |step| {
            let (fixed, cost) = order.get(step).map_or((0.0, 0.0), |&tool| self.run(tool, &mut open));
            sum = (sum.0 + fixed, sum.1 + cost);
            sum
        };
        (0..steps).map(next).collect()
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9
}

/// Chooses and cross-validates a sequence of tools. Only the goal and the choice of tools and bugs are taken from
/// `base`. The default `cost` is dollars if every tool has a price, and otherwise runs.
pub fn combine(evidence: &Evidence, base: &Experiment, cost: Option<Cost>) -> Result<Combination> {
    let (prices, tools) = (Cost::Usd.of_each_tool(evidence), base.options.tools_in(evidence));
    let has_prices = evidence.runs().all(|run| prices[run.tool].is_some() || tools.binary_search(&run.tool).is_err());
    let cost = cost.unwrap_or(if has_prices && evidence.runs().next().is_some() { Cost::Usd } else { Cost::Runs });
    let options = Options { cost, ..base.options.clone() };
    let experiment =
        Experiment { options, dropped_bugs: base.dropped_bugs.clone(), ..Experiment::new(Protocol::ByProject, &[]) };
    let replay = Replay::new(evidence, &experiment)?;

    let mut attempts = Attempts(vec![Vec::new(); evidence.tools.len()]);
    for (bug, case) in replay.cases.iter().enumerate() {
        for runs in by_tool(&case.runs) {
            let mean_cost = runs.iter().map(|run: &Run| replay.cost_of(run)).sum::<f64>() / runs.len() as f64;
            attempts.0[runs[0].tool].push((bug, replay.rate(case, runs[0].tool), mean_cost));
        }
    }
    let all = vec![1.0; replay.cases.len()];
    let Some(best) = attempts.best_single(&all) else {
        bail!("no tool meets the goal \"{}\" on any of these bugs, so there is nothing to combine.", replay.goal)
    };
    let order = attempts.order(&all);
    let step = |(&tool, (fixed, cost)): (&usize, Totals)| CombinedStep {
        tool: evidence.tools[tool].0.clone(),
        fixed: rounded(fixed),
        cost: rounded(cost),
    };
    let (folds, held_out_by) = folds(&replay);
    let mut held_out = held_out(&attempts, &folds, order.len());
    Ok(Combination {
        steps: order.iter().zip(attempts.running_totals(&order, order.len(), &all)).map(step).collect(),
        best_single: step((&best, attempts.totals(best, &all))),
        held_out_best_single: held_out.pop().map(|single| HeldOutStep { k: 1, ..single }),
        held_out,
        held_out_by,
        bugs: all.len(),
        goal: replay.goal,
        cost_unit: cost,
        settings: SettingsUsed::of_data(evidence, replay.goal, cost),
        warnings: cautions::about_replay(&replay),
    })
}

/// Assigns each bug to a fold, and describes the folds.
/// A project's bugs share a fold, unless there is only one project.
fn folds(replay: &Replay) -> (Vec<usize>, String) {
    let projects: Vec<_> = replay.cases.iter().map(|case| &case.project).collect::<BTreeSet<_>>().into_iter().collect();
    let bugs = replay.cases.len();
    if projects.len() < 2 {
        return (
            (0..bugs).map(|bug| bug % MOST_FOLDS).collect(),
            format!("each of {} groups of bugs", bugs.min(MOST_FOLDS)),
        );
    }
    let folds =
        replay.cases.iter().map(|case| projects.partition_point(|project| **project < case.project) % MOST_FOLDS);
    let by = if projects.len() > MOST_FOLDS {
        format!("{MOST_FOLDS} groups of projects")
    } else {
        counted(projects.len(), "project")
    };
    (folds.collect(), format!("each of {by}"))
}

/// The held-out totals after each step, followed by those of the best single tool. Empty if there is only one bug.
fn held_out(attempts: &Attempts, folds: &[usize], steps: usize) -> Vec<HeldOutStep> {
    let mut sums = vec![(0.0, 0.0); if folds.len() > 1 { steps + 1 } else { 0 }];
    for fold in folds.iter().collect::<BTreeSet<_>>() {
        let (taught, scored): (Vec<_>, Vec<_>) =
            folds.iter().map(|own| (f64::from(own != fold), f64::from(own == fold))).unzip();
        let mut totals = attempts.running_totals(&attempts.order(&taught), steps, &scored);
        totals.extend(attempts.best_single(&taught).map(|tool| attempts.totals(tool, &scored)));
        sums.iter_mut().zip(totals).for_each(|(sum, totals)| *sum = (sum.0 + totals.0, sum.1 + totals.1));
    }
    sums.into_iter()
        .zip(1..)
        .map(|((fixed, cost), k)| HeldOutStep { k, fixed: rounded(fixed), cost: rounded(cost) })
        .collect()
}
