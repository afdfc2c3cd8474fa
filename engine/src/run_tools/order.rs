//! Decides which of the user's tools run, and in what order.

use fixpick_core::features::Bug;
use fixpick_core::rank::{Cost, Options, PlanWarning, plan, rank};

use crate::error::refuse;
use crate::{Event, Monitor, Result, Toolbox, Warning};

/// How the tools are chosen and ordered.
#[derive(Debug, Clone)]
pub enum ToolOrder {
    /// Follow the plan: each tool is the best next try if those before it fail.
    Plan,
    /// Follow the ranking by P-EPR's scores.
    Ranking,
    /// Run exactly these tools, in the order in which the user typed them.
    Named(Vec<String>),
}

impl ToolOrder {
    /// The tools to run, in order. `done` are the tools whose recorded outcome is reused; they are left out.
    pub(super) fn tools(
        &self,
        toolbox: &Toolbox,
        bug: &Bug,
        options: &Options,
        done: &[&str],
        monitor: &Monitor,
    ) -> Result<Vec<String>> {
        let (mut evidence, options) = (toolbox.evidence.clone(), &toolbox.restricted(options.clone()));
        // A plan skips tools that have already run on this bug. Forget those runs for the tools that are to be retried,
        // or run with another seed.
        evidence.forget_own_runs(bug, |tool| toolbox.named(tool).is_ok() && !done.contains(&tool));
        let mut tools: Vec<_> = match self {
            Self::Named(typed) => typed.iter().map(|name| toolbox.named(name).cloned()).collect::<Result<_>>()?,
            Self::Ranking if options.budget.is_some() && options.cost != Cost::Runs => {
                refuse!(
                    "a ranking ignores cost, so it cannot follow a budget in dollars or seconds. Use --order plan, or \
                     --cost runs."
                )
            }
            Self::Ranking => {
                let ranked = rank(bug, &evidence, options).tools.into_iter().map(|tool| tool.name);
                ranked.take(options.budget.map_or(usize::MAX, |runs| runs as usize)).collect()
            }
            Self::Plan => {
                let plan = plan(bug, &evidence, options);
                // This command shows no success probabilities, so only the general warnings apply.
                for warning in plan.warnings.into_iter().filter(|warning| matches!(warning, PlanWarning::General(_))) {
                    monitor.warn(Warning::AboutPlan(warning));
                }
                let planned: Vec<_> = plan.steps.into_iter().map(|step| step.tool).collect();
                let is_left_out = |tool: &&String| !planned.contains(tool) && !done.contains(&tool.as_str());
                let left_out: Vec<_> = toolbox.names().filter(is_left_out).cloned().collect();
                if !left_out.is_empty() {
                    monitor.emit(Event::NotPlanned(&left_out));
                }
                planned
            }
        };
        tools.retain(|tool| !done.contains(&tool.as_str()));
        Ok(tools)
    }
}
