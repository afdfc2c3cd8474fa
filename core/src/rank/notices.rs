//! What the user should know before trusting a result.

use super::{Options, Ranking};
use crate::failure::{is_known, qualify};
use crate::features::Bug;
use crate::history::{Evidence, Goal};

/// Completes error classes typed without their package from the ones on record.
pub(super) fn with_known_error_names(bug: &Bug, evidence: &Evidence) -> Bug {
    let mut bug = bug.clone();
    if bug.errors.iter().any(|error| !error.contains('.')) {
        let known = Vec::from_iter(evidence.errors());
        bug.errors = bug.errors.iter().map(|error| qualify(error, &known)).collect();
    }
    bug
}

pub(super) fn about_evidence(bug: &Bug, evidence: &Evidence, options: &Options) -> Vec<String> {
    let mut warnings = Vec::from_iter(evidence.mixed_settings());
    if options.goal_for(evidence) == Goal::Plausible && evidence.default_goal() == Goal::Plausible {
        warnings.push(
            "Few patches in this history were judged, so the goal is plausible: any patch that passes the tests."
                .into(),
        );
    }
    if let Some((case, _)) = evidence.runs_on(bug).find(|(_, run)| run.is_built_in) {
        warnings.push(format!(
            "This bug is {} in a built-in history. Its known outcomes are left out of the scores.",
            case.name
        ));
    }
    warnings
}

pub(super) fn about_ranking(ranking: &Ranking, bug: &Bug, evidence: &Evidence) -> Vec<String> {
    let mut warnings = Vec::from_iter(evidence.repeated_tallies());
    if !evidence.tallies.is_empty() && ranking.goal == Goal::Plausible {
        warnings
            .push("Tallies count only correct patches, so they understate the chance of a test-passing one.".into());
    }
    match ranking.error.as_deref() {
        Some(error) if !error.contains('.') => warnings
            .push(format!("No single error class on record is called {error}. Give its full name, with the package.")),
        Some(error) if !is_known(error) && !evidence.errors().contains(error) => warnings.push(format!(
            "No error class on record is called {error}, so the error adds nothing. If it was typed, check its spelling."
        )),
        _ => {}
    }
    if ranking.tools.is_empty() {
        warnings.push("There is no tool to rank. Choose a history, or allow more tools.".into());
    } else if ranking.tools.iter().all(|tool| tool.score == 0.0) {
        let reason = if ranking.tools.iter().all(|tool| tool.overall.total() == 0) {
            "there is no history to learn from"
        } else if ranking.error.is_none() && bug.lines().all(|line| line.kind.is_none()) {
            "no element starts and ends on the faulty lines, and there is no test error to go by. Try a line next to them"
        } else {
            "no tool has fixed a bug with this node kind or error"
        };
        warnings.push(format!("Every score is 0: {reason}. Tools are in order of cost, then overall rate, then name."));
    }
    warnings
}
