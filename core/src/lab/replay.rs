//! Runs one strategy through the bugs of a fold. A strategy never sees the outcomes of the bug it is ordering for.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::folds::{Fold, by_tool, check_replayable, goal_of, replayable, replicates, runs_of, tools_of};
use super::{Experiment, Metrics, Protocol, StrategyName, Ties};
use crate::error::{Result, bail};
use crate::history::{Case, Evidence, Goal, Outcome, Run};
use crate::rank::{BestFirst, Cost, Eapr, GreedyCover, Options, Pepr, Random, Strategy};

/// An experiment that is ready to run, with its replayable bugs, its goal and the tools' costs.
pub(super) struct Replay<'a> {
    pub evidence: &'a Evidence,
    pub experiment: &'a Experiment,
    pub cases: Vec<Case>,
    pub goal: Goal,
    /// What a run of each tool usually costs, in dollars and in the experiment's unit.
    prices: Vec<Option<f64>>,
    costs: Vec<Option<f64>>,
}

/// A callback for one scored bug. It gets the index into `ks`, the bug, the ordered tools with their scores, and the
/// runs of the tools that were chosen.
type Visit<'v> = dyn FnMut(usize, &Case, &[(usize, f64)], &[Run]) + 'v;

impl<'a> Replay<'a> {
    pub fn new(evidence: &'a Evidence, experiment: &'a Experiment) -> Result<Self> {
        experiment.options.check()?;
        check_replayable(evidence, experiment)?;
        if experiment.strategies.contains(&StrategyName::Eapr)
            && matches!(experiment.protocol, Protocol::Online | Protocol::Published)
        {
            bail!(
                "E-APR is trained once, and {} has no training bugs. Use by-project, splits or math.",
                experiment.protocol
            );
        }
        Ok(Self {
            evidence,
            experiment,
            cases: replayable(evidence, experiment),
            goal: goal_of(evidence, experiment),
            prices: Cost::Usd.of_each_tool(evidence),
            costs: experiment.options.cost.of_each_tool(evidence),
        })
    }

    pub fn metrics(&self, runs: &[Run]) -> Metrics {
        Metrics::of_runs(runs, |run| self.price_of(run).unwrap_or(0.0))
    }

    /// Whether every replayed run has a price. Otherwise no total in dollars may be shown.
    pub fn has_dollars(&self) -> bool {
        self.cases.iter().flat_map(|case| &case.runs).all(|run| self.price_of(run).is_some())
    }

    fn price_of(&self, run: &Run) -> Option<f64> {
        run.usd.or(self.prices[run.tool])
    }

    /// A run's cost in the experiment's unit. Falls back to the tool's usual cost if the run has none recorded.
    pub fn cost_of(&self, run: &Run) -> f64 {
        let own = match self.experiment.options.cost {
            Cost::Runs => None,
            Cost::Usd => run.usd,
            Cost::Seconds => run.seconds,
        };
        own.or(self.costs[run.tool]).expect("tools without a cost are not replayed")
    }

    /// Marks unjudged patches as overfit when the goal is `correct`, because they score nothing.
    /// Strategies must learn by the same rule, or they would favour tools whose patches are seldom judged.
    fn as_scored<'r>(&self, runs: &'r [Run]) -> Cow<'r, [Run]> {
        let is_unjudged = |run: &Run| self.goal.is_met(run.outcome).is_none();
        let scored = |run: &Run| if is_unjudged(run) { Run { outcome: Outcome::Overfit, ..*run } } else { *run };
        if runs.iter().any(is_unjudged) { runs.iter().map(scored).collect() } else { runs.into() }
    }

    /// The share of a tool's repetitions on a bug that meet the goal.
    pub fn rate(&self, case: &Case, tool: usize) -> f64 {
        let runs = runs_of(case, tool);
        runs.iter().filter(|run| self.goal.is_met(run.outcome) == Some(true)).count() as f64 / runs.len() as f64
    }

    pub fn options(&self) -> Options {
        Options { goal: Some(self.goal), ..self.experiment.options.clone() }
    }

    /// Trains the strategy on the fold's training bugs, unless the experiment turns the initial history off.
    pub fn teach(&self, strategy: &mut dyn Strategy, fold: &Fold) {
        self.teach_from(strategy, fold, |runs| runs.into());
    }

    fn teach_from(&self, strategy: &mut dyn Strategy, fold: &Fold, lessons: impl Fn(&[Run]) -> Cow<[Run]>) {
        if self.experiment.initial_history {
            for &case in &fold.train {
                strategy.learn(&self.cases[case].bug, &lessons(&self.cases[case].runs));
            }
        }
        strategy.prepare();
    }

    /// Builds a strategy and trains it on the fold. `None` for `Optimal` and `AllTools`, which need no model.
    pub fn trained(&self, name: StrategyName, fold: &Fold, seed: u64) -> Option<Box<dyn Strategy>> {
        let (evidence, options, tools) = (self.evidence, &self.options(), self.evidence.tools.len());
        let mut strategy: Box<dyn Strategy> = match name {
            StrategyName::Pepr if self.experiment.protocol == Protocol::Published => {
                Box::new(Pepr::replica(evidence, options))
            }
            StrategyName::Pepr => Box::new(Pepr::untrained(evidence, options)),
            StrategyName::Planner => Box::new(self.planner(fold)),
            StrategyName::Eapr => Box::new(Eapr::new(tools, self.goal)),
            StrategyName::BestFirst => Box::new(BestFirst::new(tools, self.goal)),
            StrategyName::GreedyCover => Box::new(GreedyCover::new(tools, self.goal)),
            StrategyName::Random => Box::new(Random::new(seed)),
            StrategyName::Optimal | StrategyName::AllTools => return None,
        };
        self.teach_from(strategy.as_mut(), fold, |runs| self.as_scored(runs));
        Some(strategy)
    }

    /// The runs of the tool that does best on the bug. Of equally good tools, the cheapest is chosen.
    fn best_runs<'c>(&self, case: &'c Case) -> &'c [Run] {
        let merit = |runs: &[Run]| {
            let mean = |cost: &dyn Fn(&Run) -> f64| runs.iter().map(cost).sum::<f64>() / runs.len() as f64;
            let (cost, price) = (mean(&|run| self.cost_of(run)), mean(&|run| self.price_of(run).unwrap_or(f64::MAX)));
            (self.rate(case, runs[0].tool), -cost, best_outcome(runs), -price)
        };
        let better = |a: &&[Run], b: &&[Run]| merit(a).partial_cmp(&merit(b)).expect("a rate is a number");
        by_tool(&case.runs).rev().max_by(better).unwrap_or_default()
    }

    /// Visits each scored bug of the fold once for each of `ks`, with the index into `ks`.
    pub fn play(
        &self,
        name: StrategyName,
        trained: Option<&dyn Strategy>,
        fold: &Fold,
        ks: &[usize],
        visit: &mut Visit,
    ) {
        let Experiment { protocol, dynamic_update, ties, .. } = *self.experiment;
        let cases = || fold.test.iter().map(|&case| &self.cases[case]);
        let Some(trained) = trained else {
            for case in cases() {
                let runs = if name == StrategyName::Optimal { self.best_runs(case) } else { &case.runs };
                let order: Vec<_> = by_tool(runs).map(|runs| (runs[0].tool, 0.0)).collect();
                (0..ks.len()).for_each(|at| visit(at, case, &order, runs));
            }
            return;
        };
        let runs_ties = ties == Ties::All || (protocol == Protocol::Published && name == StrategyName::Pepr);
        let order_for = |strategy: &mut dyn Strategy, case: &Case, k: usize| {
            let tools = tools_of(case);
            strategy.order(&case.bug, &tools, if runs_ties { tools.len() } else { k })
        };
        let first = |case: &Case, order: &[(usize, f64)], k: usize| -> Vec<Run> {
            let ties_with_last = |place: usize| runs_ties && order[place].1 == order[k - 1].1;
            let chosen = (0..order.len()).take_while(|&place| place < k || ties_with_last(place));
            chosen.flat_map(|place| runs_of(case, order[place].0)).copied().collect()
        };
        let learns = dynamic_update
            && protocol != Protocol::ByProject
            && !matches!(name, StrategyName::Eapr | StrategyName::Random);
        if learns {
            for (at, &k) in ks.iter().enumerate() {
                let mut strategy = trained.fork();
                for case in cases() {
                    let order = order_for(strategy.as_mut(), case, k);
                    let runs = first(case, &order, k);
                    strategy.learn(&case.bug, &self.as_scored(&runs));
                    visit(at, case, &order, &runs);
                }
            }
        } else {
            let mut strategy = trained.fork();
            for case in cases() {
                let order = order_for(strategy.as_mut(), case, ks.iter().copied().max().unwrap_or(0));
                ks.iter().enumerate().for_each(|(at, &k)| visit(at, case, &order, &first(case, &order, k)));
            }
        }
    }
}

fn best_outcome(runs: &[Run]) -> Outcome {
    runs.iter().map(|run| run.outcome).fold(Outcome::Crashed, Outcome::max)
}

/// What happened to one bug in a replay.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BugDetail {
    pub bug: String,
    /// The tools that ran, in order.
    pub ran: Vec<RanTool>,
    /// The tools that fix it and did not run.
    pub missed: Vec<String>,
    pub is_fixed: bool,
}

/// One tool that ran on a bug in a replay. If it has repetitions, `outcome` is the best of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RanTool {
    pub tool: String,
    pub score: f64,
    pub outcome: Outcome,
}

/// The per-bug results behind one point of a chart. If there are several orders or splits, only the first is used.
pub fn details(evidence: &Evidence, experiment: &Experiment, name: StrategyName, k: usize) -> Result<Vec<BugDetail>> {
    let replay = Replay::new(evidence, experiment)?;
    let tool_name = |run: &Run| evidence.tools[run.tool].0.clone();
    let is_fix = |run: &&Run| replay.goal.is_met(run.outcome) == Some(true);
    let mut details = Vec::new();
    for (fold, seed) in replicates(&replay.cases, experiment)?[0].iter().zip(0..) {
        replay.play(
            name,
            replay.trained(name, fold, seed).as_deref(),
            fold,
            &[k.max(1)],
            &mut |_, case, order, runs| {
                let ran = by_tool(runs).zip(order).map(|(runs, &(_, score))| RanTool {
                    tool: tool_name(&runs[0]),
                    score,
                    outcome: best_outcome(runs),
                });
                let fixers = by_tool(&case.runs).filter_map(|runs| runs.iter().find(is_fix));
                details.push(BugDetail {
                    bug: case.name.clone(),
                    ran: ran.collect(),
                    missed: fixers.filter(|run| !runs.contains(run)).map(tool_name).collect(),
                    is_fixed: runs.iter().any(|run| is_fix(&run)),
                });
            },
        );
    }
    Ok(details)
}
