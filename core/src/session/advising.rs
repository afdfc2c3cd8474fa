//! Computes which tools the page advises next for the open bug. This runs in a web worker, because it reads every
//! built-in history.

use serde::{Deserialize, Serialize};

use super::{NamedBug, Settings};
use crate::features::Bug;
use crate::history::{Evidence, OWN_RUNS, on_defects4j};
use crate::rank::{Options, Plan, next_steps, plan};

/// The inputs for computing the next steps, apart from the user's history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AdviceQuestion {
    /// The features of the lines that are currently marked.
    pub bug: Bug,
    /// The features under which the bug's outcomes are recorded in the history.
    filed_as: Bug,
    /// The settings that choose the evidence. Options that only P-EPR's ranking reads are at their defaults.
    pub settings: Settings,
}

/// The tools to try next on the open bug.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub plan: Plan,
    /// Whether the plan may hold tools that run only on a benchmark's bugs.
    pub is_for_benchmark: bool,
}

impl Settings {
    /// The settings used to compute the next steps. The user's own outcomes always count, so a tool that has failed is
    /// not advised again. For the user's own project, every built-in history of Defects4J bugs counts too.
    pub fn for_advice(&self) -> Self {
        let Options { goal, cost, budget, .. } = self.options;
        let excluded_tools = self.options.excluded_tools.clone();
        let options = Options { goal, cost, budget, excluded_tools, ..Options::default() };
        let (jdk, for_benchmark) = (self.jdk, self.for_benchmark);
        let mut settings = Self { options, jdk, for_benchmark, dynamic_update: true, ..self.sources() };
        settings.off.remove(OWN_RUNS);
        if for_benchmark {
            settings.options.use_error = self.options.use_error;
        } else {
            (settings.built_in, settings.use_built_in) = (on_defects4j().map(String::from).collect(), true);
        }
        settings
    }
}

impl AdviceQuestion {
    pub fn new(entry: &NamedBug, marked: Bug, filed_as: Bug, settings: &Settings) -> Self {
        let mut settings = settings.for_advice();
        if let Some(case) = &entry.case {
            settings.options.excluded_tools.extend(case.group().attempts.iter().map(|attempt| attempt.tool.clone()));
            settings.jdk = case.findings.jdk.or(settings.jdk);
        }
        Self { bug: marked, filed_as, settings }
    }

    /// Computes the advice. `evidence` must have been built from `self.settings`.
    pub fn answer(&self, evidence: &Evidence) -> Advice {
        let Self { bug, filed_as, settings } = self;
        let mut evidence = evidence.clone();
        evidence.move_own_runs(filed_as, bug);
        let is_for_benchmark = bug.has_code() && (settings.for_benchmark || evidence.is_from_benchmark(bug));
        let plan = if is_for_benchmark {
            plan(bug, &evidence, &settings.options)
        } else {
            next_steps(bug, &evidence, &settings.options, settings.jdk)
        };
        Advice { plan, is_for_benchmark }
    }
}
