//! Which tools to run after Fixpick.

use std::path::Path;

use fixpick_core::rank::{Options, plan};

use crate::{Group, Result, Trial, histories};

/// Gives each group the steps that are worth running on the user's own project, without the tools that were tried.
/// `own_history` is the file in which the user records their outcomes.
pub(crate) fn add_plans(groups: &mut [Group], own_history: Option<&Path>) -> Result<()> {
    let evidence = histories::evidence_of(&histories::load(&histories::with_own("pepr", own_history))?);
    for group in groups {
        let Some(features) = &group.bug.features else { continue };
        let tried = group.trials.iter().map(|trial| trial.tool.clone()).chain([Trial::OWN_TOOL.into()]);
        let excluded_tools = histories::benchmark_tools(&evidence).chain(tried).collect();
        let mut plan = plan(features, &evidence, &Options { excluded_tools, ..Options::default() });
        plan.steps.truncate(plan.worthwhile_steps.max(1));
        group.plan = plan.steps;
    }
    Ok(())
}
