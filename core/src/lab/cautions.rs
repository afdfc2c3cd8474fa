//! What to know before trusting a replay.

use std::collections::BTreeSet;

use super::folds::{replayed_origin, tools_of};
use super::replay::Replay;
use super::{Metric, Protocol, Report, Row, StrategyName};
use crate::history::bug_id;
use crate::text::counted;

/// Numbers of runs that differ by less than this share count as equal.
const EQUAL_COST: f64 = 0.02;

pub(super) fn is_equal_cost(runs: f64, other_runs: f64) -> bool {
    (runs - other_runs).abs() <= EQUAL_COST * runs.max(other_runs)
}

pub(super) fn about_replay(replay: &Replay) -> Vec<String> {
    let Replay { evidence, experiment, cases, .. } = replay;
    let mut warnings = Vec::new();
    match replayed_origin(evidence, experiment) {
        None => warnings.extend(evidence.mixed_settings()),
        Some(_) if evidence.origins.len() > 1 => {
            warnings.push("The published protocol replays the paper's attempts alone. The others are left out.".into())
        }
        Some(_) => {}
    }
    let dropped: BTreeSet<_> = experiment.dropped_bugs.iter().map(|name| bug_id(name)).collect();
    let left_out = evidence.cases.iter().filter(|case| dropped.contains(&bug_id(&case.name))).count();
    if left_out > 0 {
        warnings.push(format!("This replay leaves out {}.", counted(left_out, "overlapping bug")));
    }
    let tried: BTreeSet<_> = cases.iter().flat_map(|case| &case.runs).map(|run| run.tool).collect();
    if cases.iter().any(|case| tools_of(case).len() < tried.len()) {
        warnings.push(
            "Not every tool was tried on every bug. A gap is no failure: each bug is replayed with the tools tried on it."
                .into(),
        );
    }
    if experiment.protocol != Protocol::ByProject && experiment.dynamic_update {
        warnings.push(
            "Here a project is in both training and test data: its earlier bugs teach its later ones. Only holding \
             each project out (by-project) keeps them apart."
                .into(),
        );
    }
    warnings
}

/// Running every tie buys a strategy more runs at the same K. This says so, and compares at equal cost where it can.
pub(super) fn about_cost(report: &Report) -> Option<String> {
    let runs = |row: &Row| row.mean[Metric::Tit];
    let at_first_k = || report.rows.iter().filter(|row| row.k == 1 && !row.strategy.is_bound());
    let dearest = at_first_k().max_by(|a, b| runs(a).total_cmp(&runs(b)))?;
    let cheapest = at_first_k().min_by(|a, b| runs(a).total_cmp(&runs(b)))?;
    let baseline = report.row(StrategyName::BestFirst, 1).filter(|row| !is_equal_cost(runs(row), runs(dearest)));
    let baseline = baseline.unwrap_or(cheapest);
    if is_equal_cost(runs(dearest), runs(baseline)) {
        return None;
    }
    let (ours, theirs) = (dearest.strategy.title(), baseline.strategy.title());
    let mut warning = format!(
        "The costs are unequal, because {ours} runs every tool that ties: at K = 1 it makes {:.0} runs, and {theirs} {:.0}.",
        runs(dearest),
        runs(baseline)
    );
    let affordable = report.rows.iter().filter(|row| row.strategy == baseline.strategy && runs(row) <= runs(dearest));
    if let Some(rival) = affordable.max_by_key(|row| row.k) {
        let metric = Metric::of(report.goal);
        warning += &format!(
            " For no more runs ({:.0}, at K = {}), {theirs} has {:.0} {}, against {:.0}.",
            runs(rival),
            rival.k,
            rival.mean[metric],
            metric.title().to_lowercase(),
            dearest.mean[metric]
        );
    }
    Some(warning)
}
