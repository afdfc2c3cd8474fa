//! Recommends next steps for a bug in the user's own code. The page, `repair` and `plan --any-project` all use it.

use super::build_plan::{Stage, plan_in_stages};
use super::{Options, Plan, PlanWarning, Step};
use crate::features::Bug;
use crate::history::{CatalogEntry, Evidence, Goal, Outcome, ToolKind};
use crate::text::percent;

const NO_CODE: &str =
    "The marked lines hold no code. Mark a statement. If code is missing, mark the statement next to the gap.";

/// Builds a plan that the user can follow: Fixpick's own patches, then one language model, then installable tools.
/// `evidence` should hold every built-in history. `jdk` is the JDK version of the user's project, if known.
pub fn next_steps(bug: &Bug, evidence: &Evidence, options: &Options, jdk: Option<u32>) -> Plan {
    if !bug.has_code() {
        return Plan { warnings: vec![PlanWarning::General(NO_CODE.into())], ..Plan::default() };
    }
    let mut options = options.clone();
    let names = evidence.tools.iter().map(|(name, _)| name);
    let cannot_run = |name: &&String| CatalogEntry::of(name).is_some_and(|listing| !listing.runs_on_project(jdk));
    options.excluded_tools.extend(names.filter(cannot_run).cloned().collect::<Vec<_>>());
    plan_in_stages(bug, evidence, &options, |tools| {
        let kind_of = |tool: usize| ToolKind::of(&evidence.tools[tool].0, &evidence.tools[tool].1.family);
        let of_kind = |kind| tools.iter().copied().filter(|&tool| kind_of(tool) == kind).collect::<Vec<_>>();
        let mut models = of_kind(ToolKind::Model);
        let has_price = |tool: &usize| evidence.tools[*tool].1.usd.is_some();
        if models.iter().any(has_price) {
            models.retain(has_price);
        }
        vec![
            Stage { tools: of_kind(ToolKind::Fixpick), most_steps: 1 },
            Stage { tools: models, most_steps: 1 },
            Stage { tools: of_kind(ToolKind::Tool), most_steps: usize::MAX },
        ]
    })
}

impl Step {
    /// The price of one run as text, such as "about $0.07 a try". `None` if the price is unknown.
    pub fn price_in_words(&self) -> Option<String> {
        self.usd.map(|usd| if usd < 0.01 { "under $0.01 a try".into() } else { format!("about ${usd:.2} a try") })
    }

    /// The tool's name with its price if known, such as "o4-mini, about $0.07 a try".
    pub fn tool_and_price(&self) -> String {
        self.price_in_words().map_or(self.tool.clone(), |price| format!("{}, {price}", self.tool))
    }

    /// The step's chance as a sentence, such as "29% chance of a correct fix on a bug like this, estimated from a
    /// benchmark, where it fixed 9 of 20 bugs."
    pub fn chance_in_words(&self, goal: Goal) -> String {
        if self.chance == 0.0 {
            return "There are too few past attempts to give a chance.".into();
        }
        let result = if goal == Goal::Correct { "a correct fix" } else { "passing the tests" };
        format!("{} chance of {result} on a bug like this, estimated from {}.", percent(self.chance), self.basis)
    }
}

impl Plan {
    /// The tool and outcome of a run by the user that already meets the goal. Falls back to one with an unjudged patch.
    pub fn patch_in_hand(&self) -> Option<&(String, Outcome)> {
        let hopeful = self.tried.iter().filter(|(_, outcome)| self.goal.is_met(*outcome) != Some(false));
        hopeful.max_by_key(|(_, outcome)| self.goal.is_met(*outcome))
    }
}
