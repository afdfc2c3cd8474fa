//! Estimates each tool's chance of fixing one bug, and updates the estimates as tools fail on it.

use std::sync::Arc;

use super::planner::{PastBug, Planner, Profile, Sums};
use super::strategy::{Strategy, rounded};
use crate::features::Bug;
use crate::history::Run;

/// The weight of the prior, in attempts.
/// A tool's rate is shrunk towards its family's rate by this much, and a family's rate towards the overall rate.
const RATE_PRIOR: f64 = 10.0;
/// The weight of the prior, in fixes, that a family does no better or worse than usual on bugs like this one.
const FAMILY_PRIOR: f64 = 30.0;
/// Added to a past bug's actual and expected fixes, to smooth the estimate of how easy that bug is.
const EASE_PRIOR: f64 = 0.5;
/// The share of its weight that a past bug keeps in `for_shares` after a tool that fixes it has failed.
const KEPT: f64 = 0.1;
/// How much better than the oldest tool of a family the newest is expected to be, in log-odds.
const PROGRESS: f64 = 3.0;
/// The cost assumed for a free tool. It is not zero, so that free tools are still ordered by their chance of a fix.
const LEAST_COST: f64 = 1e-9;

/// The past bugs that the current bug may still resemble, as weights, with each tool's weighted counts over them.
/// `nearby` also weights each bug by its similarity.
#[derive(Clone)]
struct WeightedBugs {
    weights: Vec<f64>,
    overall: Vec<Sums>,
    nearby: Vec<Sums>,
}

/// Each tool's chance of fixing one bug, given the tools that have failed on it so far.
pub(crate) struct Forecast<'p> {
    planner: &'p Planner,
    compared: Vec<&'p PastBug>,
    similarity: Vec<f64>,
    /// For each compared bug, the number of fixes expected from the rates of the tools that were tried on it.
    expected_fixes: Vec<f64>,
    first_rates: Vec<f64>,
    /// Each tool's initial chance on this bug, divided by its rate on all compared bugs.
    pub(super) lifts: Vec<f64>,
    /// Each tool's rate on all past bugs, divided by its rate on the compared ones.
    scales: Vec<f64>,
    /// Gives the tools' chances relative to each other.
    /// Bugs that a failed tool fixes keep some weight here, because too few fixes would be left after several steps.
    for_shares: WeightedBugs,
    /// Gives the absolute chance of the best remaining tool. Bugs that a failed tool fixes lose all their weight here.
    for_level: WeightedBugs,
    has_failed: Vec<bool>,
    /// The previous step's chance per unit of cost, which caps the next step's.
    last_worth: f64,
}

impl<'p> Forecast<'p> {
    pub(super) fn new(planner: &'p Planner, bug: &Bug, compared: Vec<&'p PastBug>) -> Self {
        let similarity = similarities(bug, &compared, planner.tuning.sharpness);
        let sums = vec![Sums::default(); planner.families.len()];
        let mut all = WeightedBugs { weights: vec![0.0; compared.len()], overall: sums.clone(), nearby: sums };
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

    /// The logarithm of a tool's chance per unit of cost.
    fn worth(&self, tool: usize, chances: &[f64]) -> f64 {
        rounded(chances[tool].ln() - self.cost(tool).ln())
    }

    /// Lifts the cap set by the previous step. A new stage has another kind of tool, which may have a better chance.
    pub fn start_stage(&mut self) {
        self.last_worth = f64::INFINITY;
    }

    /// Removes the best next tool from `left` and assumes that it fails. Returns the tool and its chance before that.
    pub fn take_best(&mut self, left: &mut Vec<usize>) -> Option<(usize, f64)> {
        let chances = self.chances();
        let worth = |place: &usize| self.worth(left[*place], &chances);
        let best = (0..left.len()).rev().max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        let tool = left.remove(best);
        // A failure can raise another tool's estimate slightly. Cap its chance per unit of cost at the previous step's.
        let chance = chances[tool].min(self.last_worth * self.cost(tool));
        self.last_worth = chance / self.cost(tool);
        self.fail(tool);
        Some((tool, chance))
    }

    /// Records that the tool failed on this bug, which lowers the weight of the past bugs that it fixes.
    pub fn fail(&mut self, tool: usize) {
        self.has_failed[tool] = true;
        let rate = self.first_rates[tool];
        for (index, bug) in self.compared.iter().enumerate() {
            // If the tool was never tried on this past bug, estimate its result from how the other tools did on it.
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

/// How similar each of `others` is to the bug, scaled to a mean of 1. A bug with unknown code gets 1.
fn similarities(bug: &Bug, others: &[&PastBug], sharpness: f64) -> Vec<f64> {
    let own = Profile::of(bug);
    let closeness =
        |other: &&PastBug| Some((-sharpness * own.as_ref()?.distance(other.profile.as_ref()?)).exp().max(1e-100));
    let closeness: Vec<_> = others.iter().map(closeness).collect();
    let mean = closeness.iter().flatten().sum::<f64>() / closeness.iter().flatten().count() as f64;
    closeness.iter().map(|closeness| closeness.map_or(1.0, |closeness| closeness / mean)).collect()
}

impl WeightedBugs {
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

    /// Each tool's chance on this bug: its rate on similar bugs, shrunk towards a prior.
    /// The prior is its overall rate, adjusted by how its family does on similar bugs.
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

/// Each tool's rate regardless of the bug, shrunk towards its family's rate, which is shrunk towards all tools' rate.
fn rates(planner: &Planner, by_tool: &[Sums], has_failed: &[bool]) -> Vec<f64> {
    let families = by_family(planner, by_tool.iter().copied());
    // Leave failed tools out of the overall rate.
    // They fix none of the remaining bugs, but that says nothing about an unrelated tool.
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

/// The most past bugs that are sampled for similarity and tool overlap, which keeps a replay's time linear.
/// Overall rates still count every past bug.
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
