//! Which of the user's tools run, and in what order.

use fixpick_core::features::Bug;
use fixpick_core::rank::{Cost, Options, PlanWarning, plan, rank};

use crate::error::refuse;
use crate::{Event, Monitor, Result, Toolbox, Warning};

#[derive(Debug, Clone)]
pub enum ToolOrder {
    /// Each is the best next try if those before it fail.
    Plan,
    /// By P-EPR's scores.
    Ranking,
    /// Exactly these, as the user typed them.
    Named(Vec<String>),
}

impl ToolOrder {
    /// The tools to run. `done` are those whose earlier outcome stands.
    pub(super) fn tools(
        &self,
        toolbox: &Toolbox,
        bug: &Bug,
        options: &Options,
        done: &[&str],
        monitor: &Monitor,
    ) -> Result<Vec<String>> {
        let (mut evidence, options) = (toolbox.evidence.clone(), &toolbox.restricted(options.clone()));
        // A plan would leave out the tools that are to run again, or under another seed.
        evidence.forget_own_runs(bug, |tool| toolbox.named(tool).is_ok() && !done.contains(&tool));
        let mut tools: Vec<_> = match self {
            Self::Named(typed) => typed.iter().map(|name| toolbox.named(name).cloned()).collect::<Result<_>>()?,
            Self::Ranking if options.budget.is_some() && options.cost != Cost::Runs => {
                refuse!("a ranking knows nothing of cost. Use --order plan, or a budget of runs.")
            }
            Self::Ranking => {
                let ranked = rank(bug, &evidence, options).tools.into_iter().map(|tool| tool.name);
                ranked.take(options.budget.map_or(usize::MAX, |runs| runs as usize)).collect()
            }
            Self::Plan => {
                let plan = plan(bug, &evidence, options);
                // No chance is shown here.
                for warning in plan.warnings.into_iter().filter(|warning| matches!(warning, PlanWarning::General(_))) {
                    monitor.warn(Warning::AboutPlan(warning));
                }
                let planned: Vec<_> = plan.steps.into_iter().map(|step| step.tool).collect();
                let is_left_out = |tool: &&String| !planned.contains(tool) && !done.contains(&tool.as_str());
                let left_out: Vec<_> = toolbox.names().filter(is_left_out).cloned().collect();
                if !left_out.is_empty() {
                    monitor.tell(Event::NotPlanned(&left_out));
                }
                planned
            }
        };
        tools.retain(|tool| !done.contains(&tool.as_str()));
        Ok(tools)
    }
}
