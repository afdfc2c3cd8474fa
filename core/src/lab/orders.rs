//! Scores a researcher's own strategy, given as a table of the order in which it tries tools on each bug.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::bootstrap::{compare, resample};
use super::folds::{replicates, runs_of};
use super::replay::Replay;
use super::report::{RESAMPLES_FOR_COMPARISONS, mean_over_k, play};
use super::{Experiment, Metric, Metrics, Protocol, StrategyName};
use crate::error::{Result, bail};
use crate::history::{Case, Evidence, bug_id};
use crate::sheet::{self, Column};
use crate::text::{counted, excerpt};

const BUG: Column = &["bug", "bug_id", "bugid", "bug_name"];
const TOOL: Column = &["tool", "tool_name", "model"];
const RANK: Column = &["rank", "place", "position", "step", "order"];

/// The results of the given tool orders, compared with the lab's strategies on the same bugs.
#[derive(Debug, Clone, PartialEq)]
pub struct OrdersReport {
    pub bugs: usize,
    /// The orders' metrics for K = 1, 2, 3, ...
    pub by_k: Vec<Metrics>,
    /// Whether every tool has a price. Otherwise the dollars in `by_k` mean nothing.
    pub has_dollars: bool,
    pub rivals: Vec<Rival>,
    pub warnings: Vec<String>,
}

/// One of the lab's strategies, scored with each project held out. Scripts rely on its JSON keys.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rival {
    pub against: StrategyName,
    /// The number of bugs on which it meets the goal, for K = 1, 2, 3, ...
    pub fixed: Vec<f64>,
    /// How many more bugs the given orders fix, averaged over K up to 9.
    /// `low` and `high` bound the 95% paired bootstrap interval.
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

/// The tools for each bug's id, in order.
type Orders = HashMap<String, Vec<usize>>;

/// Scores the tool orders in `csv`, which has a row for each bug and tool.
/// A bug's tools are ordered by the `rank` column, or by row order if there is none.
pub fn score_orders(csv: &str, evidence: &Evidence, experiment: &Experiment) -> Result<OrdersReport> {
    let experiment = &Experiment { protocol: Protocol::ByProject, ..experiment.clone() };
    let replay = Replay::new(evidence, experiment)?;
    let (orders, mut warnings) = read(csv, evidence)?;
    let folds = replicates(&replay.cases, experiment)?.remove(0);
    let scored: Vec<_> = folds.iter().flat_map(|fold| &fold.test).map(|&case| &replay.cases[case]).collect();
    let order_of = |case: &Case| orders.get(&bug_id(&case.name));
    let listed: Vec<_> = scored.iter().filter_map(|case| Some((*case, order_of(case)?))).collect();
    if listed.is_empty() {
        bail!("the history holds none of these bugs. Use --history to name the history that they come from.");
    }
    warnings.extend(about_gaps(&listed, orders.len(), scored.len()));

    let longest = listed.iter().map(|(_, order)| order.len()).max().unwrap_or(1);
    let ks = Vec::from_iter(1..=longest.min(experiment.max_k.max(1)));
    let first_runs = |case: &Case, order: &[usize], k: usize| {
        let tried = order.iter().map(|&tool| runs_of(case, tool)).filter(|runs| !runs.is_empty());
        replay.metrics(&tried.take(k).flatten().copied().collect::<Vec<_>>())
    };
    let own: Vec<_> =
        ks.iter().map(|&k| listed.iter().map(|(case, order)| first_runs(case, order, k)).collect()).collect();
    let (metric, resamples) = (Metric::of(replay.goal), resample(listed.len(), RESAMPLES_FOR_COMPARISONS));
    let rival = |&against: &StrategyName| {
        let mut theirs = play(&replay, against, &folds, &ks, 0, &mut None);
        for bugs in &mut theirs {
            *bugs =
                scored.iter().zip(&*bugs).filter(|(case, _)| order_of(case).is_some()).map(|pair| *pair.1).collect();
        }
        let lead = compare(against, against, &mean_over_k(&own, metric), &mean_over_k(&theirs, metric), &resamples);
        let fixed = theirs.iter().map(|bugs| Metrics::sum(bugs)[metric]).collect();
        Rival { against, fixed, difference: lead.difference, low: lead.low, high: lead.high }
    };
    let all_tools = Metrics::sum(&listed.iter().map(|(case, _)| replay.metrics(&case.runs)).collect::<Vec<_>>());
    Ok(OrdersReport {
        has_dollars: replay.has_dollars(),
        bugs: listed.len(),
        rivals: experiment.strategies.iter().map(rival).collect(),
        by_k: own.iter().map(|bugs| Metrics::sum(bugs).with_savings(&all_tools, replay.goal)).collect(),
        warnings,
    })
}

fn read(csv: &str, evidence: &Evidence) -> Result<(Orders, Vec<String>)> {
    let mut ranked: BTreeMap<String, Vec<(f64, usize)>> = BTreeMap::new();
    let (mut ignored, mut seen) = (None, HashSet::new());
    sheet::read(csv, &[BUG, TOOL], |row| {
        ignored.get_or_insert_with(|| row.notes_on_other_columns(&[BUG, TOOL, RANK]));
        let (bug, name) = (bug_id(row.filled(BUG)?), row.filled(TOOL)?);
        let Some(tool) = evidence.tool_named(name) else {
            bail!("the history has no tool called \"{}\". Run fixpick history show to list its tools.", excerpt(name))
        };
        if !seen.insert((bug.clone(), tool)) {
            bail!("{name} is listed twice for {bug}. Keep one row.");
        }
        ranked.entry(bug).or_default().push((row.number(RANK)?.unwrap_or(f64::MAX), tool));
        Ok(())
    })?;
    let in_order = |(bug, mut tools): (String, Vec<(f64, usize)>)| {
        tools.sort_by(|a, b| a.0.total_cmp(&b.0));
        (bug, tools.into_iter().map(|(_, tool)| tool).collect())
    };
    Ok((ranked.into_iter().map(in_order).collect(), ignored.unwrap_or_default()))
}

fn about_gaps(listed: &[(&Case, &Vec<usize>)], in_file: usize, in_history: usize) -> Vec<String> {
    let mut warnings = vec![
        "Fixpick cannot check that these orders were chosen without seeing the outcomes that they are scored on."
            .into(),
    ];
    if listed.len() < in_file {
        warnings.push(format!(
            "Skipped {} that the table lists but the history lacks.",
            counted(in_file - listed.len(), "bug")
        ));
    }
    if listed.len() < in_history {
        let bugs = listed.len();
        warnings.push(format!(
            "The table names {bugs} of the history's {in_history} bugs. Every strategy is scored on those bugs only."
        ));
    }
    let untried =
        |(case, order): &(&Case, &Vec<usize>)| order.iter().filter(|&&tool| runs_of(case, tool).is_empty()).count();
    let untried: usize = listed.iter().map(untried).sum();
    if untried > 0 {
        warnings.push(format!("Skipped {} whose tool was never tried on that bug.", counted(untried, "row")));
    }
    warnings
}
