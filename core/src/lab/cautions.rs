//! What to know before trusting a replay.

use std::collections::BTreeSet;

use super::Protocol;
use super::folds::{replayed_origin, tools_of};
use super::replay::Replay;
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
