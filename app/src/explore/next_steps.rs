//! Chooses what the answer shows: the first steps of the plan, after any patch that is already in hand.

use fixpick_core::history::{OWN_TOOL, Outcome, ToolKind};
use fixpick_core::rank::{Plan, Step};
use leptos::prelude::*;

use crate::state::State;
use crate::worker::OfferedPatch;

const STEPS_SHOWN: usize = 2;

#[derive(Clone, PartialEq)]
pub enum NextStep {
    /// This tool's patch meets the goal.
    Done(String, Outcome),
    /// The command line found a patch that passes.
    JudgeTested,
    /// This tool's patch passes, as the user recorded.
    Judge(String),
    /// This tool's patch is in the editor, and has no outcome yet.
    TestApplied(String),
    SearchingForPatch,
    StrongPatch(Box<OfferedPatch>),
    /// How many there are.
    WeakPatches(usize),
    /// With its chance in words.
    Run(Box<Step>, String),
}

#[derive(Clone, Default, PartialEq)]
pub struct NextSteps {
    pub shown: Vec<NextStep>,
    /// Whether the plan goes on after them.
    pub has_more: bool,
    /// Why there is no step.
    pub why_none: Option<String>,
    /// Whether the editor holds a patch that the user has recorded as no fix.
    pub holds_bad_patch: bool,
}

/// `None` if Fixpick has no patch for these lines.
fn own_patches(state: State) -> Option<NextStep> {
    let suggestions = state.suggesting.suggestions.read();
    let Some(answer) = &*suggestions else { return Some(NextStep::SearchingForPatch) };
    let patches = &answer.as_ref().ok()?.patches;
    let first = patches.first()?;
    let is_strong = first.patch.is_strong(patches.get(1).map(|second| &second.patch));
    Some(if is_strong { NextStep::StrongPatch(Box::new(first.clone())) } else { NextStep::WeakPatches(patches.len()) })
}

impl NextSteps {
    pub fn new(state: State, plan: &Plan) -> Self {
        let (bug, mut steps) = (state.store.bug.get(), Vec::new());
        match plan.patch_in_hand() {
            Some((tool, outcome)) if plan.goal.is_met(*outcome) == Some(true) => {
                return Self { shown: vec![NextStep::Done(tool.clone(), *outcome)], ..Self::default() };
            }
            _ if bug.case.as_ref().is_some_and(|case| case.unjudged() > 0) => steps.push(NextStep::JudgeTested),
            Some((tool, _)) => steps.push(NextStep::Judge(tool.clone())),
            None => {}
        }
        let applied = bug.applied_patch().map(|patch| patch.by).filter(|_| steps.is_empty());
        let author =
            applied.map(|kind| if kind == ToolKind::Model { state.suggesting.model() } else { OWN_TOOL.into() });
        let holds_bad_patch = plan.tried.iter().any(|(tool, _)| Some(tool) == author.as_ref());
        steps.extend(author.filter(|_| !holds_bad_patch).map(NextStep::TestApplied));

        let is_own_project = state.advising.advice.read().iter().flatten().all(|advice| !advice.is_for_benchmark);
        for step in plan.steps.iter().take(plan.worthwhile_steps.max(STEPS_SHOWN)) {
            match step.kind {
                ToolKind::Fixpick if applied.is_some() => {}
                ToolKind::Model if applied == Some(ToolKind::Model) && is_own_project => {}
                ToolKind::Fixpick => steps.extend(own_patches(state)),
                _ => steps.push(NextStep::Run(Box::new(step.clone()), step.chance_in_words(plan.goal))),
            }
        }
        let (has_more, is_empty) = (steps.len() > STEPS_SHOWN, steps.is_empty());
        steps.truncate(STEPS_SHOWN);
        let why_none = plan.warning_texts().pop().filter(|_| plan.steps.is_empty());
        let why_none = is_empty.then(|| why_none.unwrap_or("There is no tool left to try.".into()));
        Self { shown: steps, has_more, why_none, holds_bad_patch }
    }
}
