//! What the user should know before trusting a result.

use super::Options;
use crate::failure::qualify;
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
