//! The planner's beliefs about one bug, as tools fail on it one after another.

use std::sync::Arc;

use super::planner::{PastBug, Planner, Profile, Sums};
use super::strategy::{Strategy, rounded};
use crate::features::Bug;
use crate::history::Run;

/// A tool's rate starts as this many attempts at its family's rate, and a family's likewise at the overall rate.
const RATE_PRIOR: f64 = 10.0;
/// The fixes it takes to believe that a family does better or worse on bugs like this one.
const FAMILY_PRIOR: f64 = 30.0;
const EASE_PRIOR: f64 = 0.5;
/// What is left of a past bug's weight, for telling tools apart, once an earlier step fixes it.
const KEPT: f64 = 0.1;
/// How much better than the oldest tool of a family the newest is expected to be, in log-odds.
const PROGRESS: f64 = 3.0;
/// Free tools are ordered among themselves by chance.
const LEAST_COST: f64 = 1e-9;

/// The past bugs that the open bug could still be like, with each tool's weighted counts over them.
#[derive(Clone)]
struct Remainder {
    weights: Vec<f64>,
    overall: Vec<Sums>,
    nearby: Vec<Sums>,
}

pub(crate) struct Forecast<'p> {
    planner: &'p Planner,
    compared: Vec<&'p PastBug>,
    similarity: Vec<f64>,
    /// For each compared bug, the fixes that its tools' rates predict.
    expected_fixes: Vec<f64>,
    first_rates: Vec<f64>,
    /// Each tool's first chance on this bug, over its rate on any bug.
    pub(super) lifts: Vec<f64>,
    /// Each tool's rate on all past bugs, over its rate on the compared ones.
    scales: Vec<f64>,
    /// Says how the tools compare. Few fixes are left after some steps, so it keeps some weight on the covered bugs.
    for_shares: Remainder,
    /// Says how much chance is left for the best of them.
    for_level: Remainder,
    has_failed: Vec<bool>,
    /// The last step's chance for each unit of cost.
    last_worth: f64,
}

impl<'p> Forecast<'p> {
    pub(super) fn new(planner: &'p Planner, bug: &Bug, compared: Vec<&'p PastBug>) -> Self {
        let similarity = similarities(bug, &compared, planner.tuning.sharpness);
        let sums = vec![Sums::default(); planner.families.len()];
        let mut all = Remainder { weights: vec![0.0; compared.len()], overall: sums.clone(), nearby: sums };
        compared.iter().enumerate().for_each(|(index, bug)| all.reweigh(index, 1.0, similarity[index], &bug.results));
        let has_failed = vec![false; planner.families.len()];
        let first_rates = rates(planner, &all.overall, &has_failed);
        let over_first_rates = |values: Vec<f64>| values.iter().zip(&first_rates).map(|(a, b)| a / b).collect();
        let expected =
            |bug: &&PastBug| EASE_PRIOR + bug.results.iter().map(|result| first_rates[result.0]).sum::<f64>();
        Self {
            expected_fixes: compared.iter().map(expected).collect(),
            lifts: over_first_rates(all.chances(planner, &has_failed)),
            scales: over_first_rates(rates(planner, &planner.totals, &has_failed)),
            has_failed,
            for_shares: all.clone(),
            for_level: all,
            last_worth: f64::INFINITY,
            planner,
            compared,
            similarity,
            first_rates,
        }
    }

    /// Each tool's chance, given the failures so far.
    pub fn chances(&self) -> Vec<f64> {
        let rates = rates(self.planner, &self.for_shares.overall, &self.has_failed);
        let shares: Vec<_> = rates.iter().zip(&self.lifts).map(|(rate, lift)| rate * lift).collect();
        let best = |values: &[f64]| untried(values, &self.has_failed).copied().fold(f64::MIN_POSITIVE, f64::max);
        let level = best(&self.for_level.chances(self.planner, &self.has_failed)) / best(&shares);
        let chance = |(share, scale): (&f64, &f64)| (share * scale * level).clamp(f64::MIN_POSITIVE, 1.0);
        shares.iter().zip(&self.scales).map(chance).collect()
    }

    fn cost(&self, tool: usize) -> f64 {
        self.planner.costs[tool].map_or(f64::MAX, |cost| cost.max(LEAST_COST))
    }

    /// Grows with a tool's chance for each unit of cost.
    fn worth(&self, tool: usize, chances: &[f64]) -> f64 {
        rounded(chances[tool].ln() - self.cost(tool).ln())
    }

    /// The next step is from another kind of tool, so it may well have a better chance than the last.
    pub fn start_stage(&mut self) {
        self.last_worth = f64::INFINITY;
    }

    /// Removes the best next try from `left` and supposes that it fails. Returns it with the chance it had.
    pub fn take_best(&mut self, left: &mut Vec<usize>) -> Option<(usize, f64)> {
        let chances = self.chances();
        let worth = |place: &usize| self.worth(left[*place], &chances);
        let best = (0..left.len()).rev().max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        let tool = left.remove(best);
        // A failure may raise another tool's estimate a little. The plan claims no more for it than for the step before.
        let chance = chances[tool].min(self.last_worth * self.cost(tool));
        self.last_worth = chance / self.cost(tool);
        self.fail(tool);
        Some((tool, chance))
    }

    pub fn fail(&mut self, tool: usize) {
        self.has_failed[tool] = true;
        let rate = self.first_rates[tool];
        for (index, bug) in self.compared.iter().enumerate() {
            // Where the tool was never tried, the bug's ease for other tools stands in.
            let would_fix = bug.result(tool).unwrap_or_else(|| {
                let fixes = EASE_PRIOR + bug.results.iter().map(|result| result.1).sum::<f64>();
                let expected = &mut self.expected_fixes[index];
                let guess = rate * fixes / ((1.0 - rate) * *expected + rate * fixes);
                *expected += rate;
                guess
            });
            for (remainder, kept) in [(&mut self.for_shares, KEPT), (&mut self.for_level, 0.0)] {
                let weight = remainder.weights[index] * (1.0 - (1.0 - kept) * would_fix);
                remainder.reweigh(index, weight, self.similarity[index], &bug.results);
            }
        }
    }
}

/// Their mean is 1, which is also what a bug of unknown code gets.
fn similarities(bug: &Bug, others: &[&PastBug], sharpness: f64) -> Vec<f64> {
    let own = Profile::of(bug);
    let closeness =
        |other: &&PastBug| Some((-sharpness * own.as_ref()?.distance(other.profile.as_ref()?)).exp().max(1e-100));
    let closeness: Vec<_> = others.iter().map(closeness).collect();
    let mean = closeness.iter().flatten().sum::<f64>() / closeness.iter().flatten().count() as f64;
    closeness.iter().map(|closeness| closeness.map_or(1.0, |closeness| closeness / mean)).collect()
}

impl Remainder {
    fn reweigh(&mut self, bug: usize, weight: f64, similarity: f64, results: &[(usize, f64)]) {
        let change = weight - std::mem::replace(&mut self.weights[bug], weight);
        if change == 0.0 {
            return;
        }
        for &(tool, result) in results {
            self.overall[tool].add(result, change);
            self.nearby[tool].add(result, change * similarity);
        }
    }

    /// On this bug: a tool's record on similar bugs, shrunk to its rate times its family's lift on them.
    fn chances(&self, planner: &Planner, has_failed: &[bool]) -> Vec<f64> {
        let rates = rates(planner, &self.overall, has_failed);
        let families = by_family(
            planner,
            self.nearby.iter().zip(&rates).map(|(sums, rate)| Sums { tried: sums.tried * rate, ..*sums }),
        );
        let chance = |((own, rate), &family): ((&Sums, f64), &usize)| {
            let lift = (families[family].fixed + FAMILY_PRIOR) / (families[family].tried + FAMILY_PRIOR);
            let prior = rate * lift / (1.0 - rate + rate * lift);
            ((own.fixed + planner.tuning.caution * prior) / (own.tried + planner.tuning.caution)).clamp(0.0, 1.0)
        };
        self.nearby.iter().zip(rates).zip(&planner.families).map(chance).collect()
    }
}

/// Whatever the bug: a tool's own record, shrunk to its family's, shrunk to all tools'.
fn rates(planner: &Planner, by_tool: &[Sums], has_failed: &[bool]) -> Vec<f64> {
    let families = by_family(planner, by_tool.iter().copied());
    // A tool that has failed fixes none of the bugs that are left, which says nothing about an unrelated one.
    let (fixed, tried) =
        untried(by_tool, has_failed).fold((0.0, 0.0), |sum, sums| (sum.0 + sums.fixed, sum.1 + sums.tried));
    let shrunk = |sums: Sums, prior: f64| (sums.fixed.max(0.0) + RATE_PRIOR * prior) / (sums.tried + RATE_PRIOR);
    let rate = |tool: usize| {
        let of_family = shrunk(families[planner.families[tool]], (fixed + 0.5) / (tried + 1.0));
        let odds = of_family / (1.0 - of_family) * (PROGRESS * (planner.recency[tool] - 0.5)).exp();
        shrunk(by_tool[tool], odds / (1.0 + odds))
    };
    (0..by_tool.len()).map(rate).collect()
}

fn untried<'a, T>(by_tool: &'a [T], has_failed: &'a [bool]) -> impl Iterator<Item = &'a T> {
    by_tool.iter().zip(has_failed).filter(|(_, has_failed)| !**has_failed).map(|(value, _)| value)
}

fn by_family(planner: &Planner, by_tool: impl Iterator<Item = Sums>) -> Vec<Sums> {
    let mut families = vec![Sums::default(); planner.families.len()];
    for (sums, &family) in by_tool.zip(&planner.families) {
        families[family].fixed += sums.fixed;
        families[family].tried += sums.tried;
    }
    families
}

/// Overall rates count every past bug. Likeness and overlap are read from this many, so that a replay grows linearly.
pub(super) const MOST_COMPARED: usize = 600;

impl Strategy for Planner {
    fn learn(&mut self, bug: &Arc<Bug>, runs: &[Run]) {
        let mut attempts: Vec<_> =
            runs.iter().filter_map(|run| Some((run.tool, self.goal.is_met(run.outcome)?))).collect();
        attempts.sort_unstable();
        let share = |own: &[(usize, bool)]| own.iter().filter(|attempt| attempt.1).count() as f64 / own.len() as f64;
        let results: Vec<_> = attempts.chunk_by(|a, b| a.0 == b.0).map(|own| (own[0].0, share(own))).collect();
        results.iter().for_each(|&(tool, result)| self.totals[tool].add(result, 1.0));
        self.past.push(PastBug { profile: Profile::of(bug), results });
    }

    fn order(&mut self, bug: &Bug, tools: &[usize], wanted: usize) -> Vec<(usize, f64)> {
        let (mut forecast, mut left) = (self.forecast(bug), tools.to_vec());
        std::iter::from_fn(|| forecast.take_best(&mut left)).take(wanted).collect()
    }

    fn fork(&self) -> Box<dyn Strategy> {
        Box::new(self.clone())
    }
}

impl Planner {
    pub fn forecast(&self, bug: &Bug) -> Forecast<'_> {
        let count = self.past.len().min(MOST_COMPARED);
        Forecast::new(self, bug, (0..count).map(|place| &self.past[place * self.past.len() / count]).collect())
    }
}
