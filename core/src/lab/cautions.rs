//! Warnings about the data and settings of a replay, which affect how far its results can be trusted.

use std::collections::BTreeSet;

use super::Protocol;
use super::folds::{replayed_origin, tools_of, unscorable};
use super::replay::Replay;
use crate::history::{Goal, Outcome};
use crate::rank::Cost;
use crate::text::counted;

/// Two run counts are treated as equal if they differ by no more than this share.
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
    warnings.extend(about_unjudged(replay));
    warnings.extend(about_costs(replay));
    let left_out = evidence.bugs_among(&experiment.dropped_bugs).len();
    if left_out > 0 {
        warnings.push(format!("This replay leaves out {}.", counted(left_out, "overlapping bug")));
    }
    let tried: BTreeSet<_> = cases.iter().flat_map(|case| &case.runs).map(|run| run.tool).collect();
    if cases.iter().any(|case| tools_of(case).len() < tried.len()) {
        warnings.push(
            "Not every tool was tried on every bug. A missing attempt is not counted as a failure: each bug \
             is replayed with only the tools tried on it."
                .into(),
        );
    }
    if experiment.protocol != Protocol::ByProject && experiment.dynamic_update {
        warnings.push(
            "Here a project is in both training and test data: strategies learn from its earlier bugs. Only \
             holding each project out (by-project) keeps them apart."
                .into(),
        );
    }
    warnings
}

/// Lists the first few of these tools by name, skipping excluded ones. `None` if there are none.
fn listed(replay: &Replay, tools: impl Iterator<Item = usize>) -> Option<String> {
    const MOST: usize = 5;
    let chosen = replay.experiment.options.tools_in(replay.evidence);
    let tools: BTreeSet<_> = tools.filter(|tool| chosen.binary_search(tool).is_ok()).collect();
    let names: Vec<_> = tools.iter().take(MOST).map(|&tool| replay.evidence.tools[tool].0.as_str()).collect();
    let more = if tools.len() > MOST { format!(" and {} more", tools.len() - MOST) } else { String::new() };
    (!names.is_empty()).then(|| names.join(", ") + &more)
}

fn about_unjudged(replay: &Replay) -> Vec<String> {
    let Replay { evidence, experiment, cases, goal, .. } = replay;
    let mut warnings = Vec::new();
    if let Some(tools) = listed(replay, unscorable(evidence, experiment).into_iter().map(|(_, tool)| tool)) {
        warnings.push(format!(
            "Nobody judged the patches of {tools}, so those runs are left out. Choose the goal \"plausible\" to \
             include them."
        ));
    }
    if experiment.options.goal.is_none() && *goal != evidence.default_goal() {
        warnings.push(
            "Nobody judged the patches of some of your tools, so any patch that passes the tests counts as a fix."
                .into(),
        );
    }
    let unjudged = cases.iter().flat_map(|case| &case.runs).filter(|run| run.outcome == Outcome::Plausible).count();
    if *goal == Goal::Correct && unjudged > 0 {
        let patches = counted(unjudged, "passing patch");
        warnings.push(format!(
            "Only patches that are known to be correct count. With {patches} unjudged, the true counts may be higher."
        ));
    }
    warnings
}

fn about_costs(replay: &Replay) -> Option<String> {
    let (Replay { evidence, experiment, .. }, cost) = (replay, replay.experiment.options.cost);
    let (costs, noun) = (cost.of_each_tool(evidence), cost.noun_and_source().0);
    let unknown = evidence.runs().map(|run| run.tool).filter(|&tool| costs[tool].is_none());
    let tools = listed(replay, unknown).filter(|_| experiment.options.cost != Cost::Runs)?;
    Some(format!(
        "These tools have no {noun} on record, and are left out: {tools}. Count cost in runs to include them."
    ))
}
