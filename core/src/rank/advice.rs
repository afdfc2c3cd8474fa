//! The one answer: what to try next, and why that is not P-EPR's first when it is not.

use super::plan::first_tries;
use super::{Cost, Options, Plan, RankedTool, Ranking, Step};
use crate::features::Bug;
use crate::history::{Evidence, Goal, Listing, Outcome, RunsOn};
use crate::text::percent;

/// Each tool as the next try.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Advice {
    tries: Plan,
    options: Options,
}

/// A patch that the user has recorded for the bug.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PatchInHand<'a> {
    pub tool: &'a str,
    pub outcome: Outcome,
    /// If not, it has yet to be judged.
    pub meets_goal: bool,
}

impl Advice {
    pub fn new(bug: &Bug, evidence: &Evidence, options: &Options) -> Self {
        Self { tries: first_tries(bug, evidence, options), options: options.clone() }
    }

    /// The plan's first step, without its reason.
    pub fn next(&self) -> Option<&Step> {
        self.tries.steps.first()
    }

    /// The best next try among the tools that are not tied to a benchmark.
    pub fn next_on_own_project(&self) -> Option<&Step> {
        self.tries.steps.iter().find(|step| !Listing::is_for_benchmarks(&step.tool))
    }

    /// The user's own run that meets the goal, or else one that may once it is judged.
    pub fn patch_in_hand(&self) -> Option<PatchInHand<'_>> {
        let runs = self.tries.tried.iter().map(|(tool, outcome)| (tool, *outcome, self.tries.goal.is_met(*outcome)));
        let (tool, outcome, is_met) = runs.filter(|run| run.2 != Some(false)).max_by_key(|run| run.2)?;
        Some(PatchInHand { tool, outcome, meets_goal: is_met.is_some() })
    }

    /// As in "29% chance of a correct patch, for 1 run".
    pub fn chance_and_cost(&self, step: &Step) -> String {
        let (unit, about) = (self.tries.unit, &step.about);
        let mut cost = unit.format(step.cost);
        for (other, amount) in [(Cost::Usd, about.usd), (Cost::Seconds, about.seconds)] {
            if let (Cost::Runs, Some(amount)) = (unit, amount) {
                cost += &format!(" ({})", other.format(amount));
            }
        }
        if !self.tries.has_chances() {
            return format!("{cost}; the evidence is too thin to give a chance");
        }
        let patch = if self.tries.goal == Goal::Correct { "correct" } else { "test-passing" };
        format!("{} chance of a {patch} patch, for {cost}", percent(step.chance))
    }

    /// Whether the user can run it on their own project.
    pub fn where_it_runs(step: &Step) -> &'static str {
        match Listing::of(&step.tool).map(|listing| listing.runs_on) {
            Some(RunsOn::AnyProject) => "It runs on your own project.",
            Some(RunsOn::BenchmarksOnly) => "It runs on benchmark bugs only.",
            Some(RunsOn::Hosted) => "It runs on your own project, if you send the code to its host.",
            Some(RunsOn::LocalWeights) => "It runs on your own project, from weights that you serve.",
            None => "The catalogue does not say where it runs.",
        }
    }

    /// Why there is no next try. Empty if there is one.
    pub fn why_none(&self) -> String {
        if self.next().is_some() { String::new() } else { self.tries.warning_texts().join(" ") }
    }

    /// How a step stands to the ranking's first tool.
    pub fn against_ranking(&self, step: &Step, ranking: &Ranking, bug: &Bug) -> String {
        let mut leaders = ranking.tools.iter().take_while(|tool| tool.place == 1);
        match (ranking.tools.first(), leaders.find(|tool| tool.name == step.tool)) {
            (None, _) => String::new(),
            (Some(first), _) if first.score == 0.0 => "P-EPR has no first: every score is 0.".into(),
            (_, Some(same)) if same.is_tied => "P-EPR ties it for first.".into(),
            (_, Some(_)) => "P-EPR ranks it first too.".into(),
            (Some(first), None) => {
                format!("P-EPR’s first is {}{}.", first.name, self.objection(first, step, ranking, bug))
            }
        }
    }

    fn objection(&self, first: &RankedTool, step: &Step, ranking: &Ranking, bug: &Bug) -> String {
        let Plan { steps, tried, unit, .. } = &self.tries;
        if tried.iter().any(|(tool, _)| *tool == first.name) || self.options.excluded_tools.contains(&first.name) {
            return ", which you have tried".into();
        }
        if !first.about.applies_to(bug) {
            return ", which takes only bugs within one function".into();
        }
        let Some(place) = steps.iter().position(|other| other.tool == first.name) else {
            let (price, _) = unit.noun_and_source();
            return match (*unit, self.options.budget.is_some()) {
                (Cost::Runs, _) => ", which the plan gives no chance".into(),
                (_, false) => format!(", which has no {price} on record, or no chance"),
                (_, true) => format!(", which has no {price} within the budget"),
            };
        };
        let (rival, mut chance) = (&steps[place], percent(steps[place].chance));
        if chance == percent(step.chance) && rival.chance < step.chance {
            chance = "a little less".into();
        }
        if steps[..place].iter().all(|other| other.tool != step.tool) {
            ", which runs on benchmark bugs only".into()
        } else if !self.tries.has_chances() {
            ", but that rests on next to no evidence too".into()
        } else if rival.chance > step.chance {
            format!(", which has a better chance ({chance}) but costs {}", unit.format(rival.cost))
        } else if !tried.is_empty() {
            format!(". The plan heeds what you have tried, and gives it {chance}")
        } else {
            let ground = ground(first, ranking.tools.iter().find(|tool| tool.name == step.tool));
            format!(", {ground}. The plan weighs all past bugs, and gives it {chance}")
        }
    }
}

/// What lifts one tool over another in P-EPR's score.
fn ground(first: &RankedTool, other: Option<&RankedTool>) -> &'static str {
    let ([kind, error, _], [other_kind, other_error, _]) = (first.parts(), other.map_or([0.0; 3], RankedTool::parts));
    match (error - other_error > kind - other_kind, first.thin_parts()) {
        _ if kind + error <= other_kind + other_error => "by its pattern bonus",
        (true, [_, true]) => "by a few bugs with this test error",
        (true, _) => "by its record on this test error",
        (false, [true, _]) => "by a few bugs with this kind of line",
        (false, _) => "by its record on this kind of line",
    }
}
