//! Warnings about a plan's chances.

use super::planner::Planner;
use crate::history::{Evidence, Goal, Outcome};

/// Below this chance for the whole plan, the user is told that no tool is likely to help.
const UNLIKELY: f64 = 0.2;
/// If less than this share of all (tool, bug) pairs was tried, too much of the overlap between tools is guessed.
const SPARSE: f64 = 0.7;
/// Unjudged attempts are left out of a tool's rate. Above this share, that inflates the rate enough for a warning.
const MANY_UNJUDGED: f64 = 0.1;
const FEWEST_UNJUDGED: usize = 5;

/// The warnings for a plan.
/// `chance` is the chance of all its steps together, and `tools` names the tools of the steps that are worth running.
pub(super) fn of(chance: f64, tools: &[&String], planner: &Planner, evidence: &Evidence) -> Vec<String> {
    let mut warnings = Vec::from_iter(about_unjudged(tools, planner.goal, evidence));
    if chance < UNLIKELY {
        let chance = chance * 100.0;
        warnings.push(format!("No tool is likely to help: all of these steps together have a {chance:.0}% chance. Fixing it by hand may be quicker."));
    }
    let pairs: usize = planner.past.iter().map(|bug| bug.results.len()).sum();
    if (pairs as f64) < SPARSE * (planner.past.len().max(10) * planner.families.len()) as f64 {
        warnings.push(
            "Few bugs were tried by all of these tools, so the cumulative chance of later steps is likely too high."
                .into(),
        );
    }
    warnings
}

fn about_unjudged(tools: &[&String], goal: Goal, evidence: &Evidence) -> Option<String> {
    let is_planned: Vec<_> = evidence.tools.iter().map(|tool| tools.contains(&&tool.0)).collect();
    let outcomes = || evidence.runs().filter(|run| is_planned[run.tool]).map(|run| run.outcome);
    let unjudged = outcomes().filter(|outcome| *outcome == Outcome::Plausible).count();
    let all = outcomes().filter(|outcome| *outcome != Outcome::Crashed).count();
    let are_many = unjudged >= FEWEST_UNJUDGED && unjudged as f64 > MANY_UNJUDGED * all as f64;
    (goal == Goal::Correct && are_many).then(|| {
        format!(
            "These chances may be too high: {unjudged} of these tools' {all} attempts ended in an unjudged patch, \
             and are left out, although most such patches are wrong. Choose the goal \"plausible\" to see the chance \
             of any passing patch."
        )
    })
}
