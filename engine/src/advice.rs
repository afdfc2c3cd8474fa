//! Recommends which repair tools to run after Fixpick.

use std::path::Path;

use fixpick_core::history::OWN_TOOL;
use fixpick_core::rank::{Options, next_steps};

use crate::{Group, Result, histories};

/// Fills in each group's plan: the tools that are worth running on the user's project and have not been tried yet.
/// `own_history` is the file in which the user records their outcomes.
pub(crate) fn add_plans(groups: &mut [Group], own_history: Option<&Path>, jdk: Option<u32>) -> Result<()> {
    let evidence = histories::evidence_of(&histories::load(&histories::with_own(histories::ALL, own_history))?);
    for group in groups {
        let Some(features) = &group.bug.features else { continue };
        let tried = group.trials.iter().map(|trial| trial.tool.clone()).chain([OWN_TOOL.into()]);
        let mut plan =
            next_steps(features, &evidence, &Options { excluded_tools: tried.collect(), ..Options::default() }, jdk);
        plan.steps.truncate(plan.worthwhile_steps.max(1));
        group.plan = plan.steps;
    }
    Ok(())
}
