//! Warnings about the evidence behind a ranking or plan, and the lookup of error classes in that evidence.

use super::Options;
use crate::failure::qualify;
use crate::features::Bug;
use crate::history::{Evidence, Goal};

/// Returns the bug with each unqualified error class expanded to a full name, using the classes in the evidence.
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
