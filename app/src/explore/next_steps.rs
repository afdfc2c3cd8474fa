//! Chooses the steps for the "What to do next" box: first any patch that awaits the user, then the start of the plan.

use fixpick_core::history::{OWN_TOOL, Outcome, ToolKind};
use fixpick_core::rank::{Plan, Step};
use leptos::prelude::*;

use crate::state::State;
use crate::worker::OfferedPatch;

const STEPS_SHOWN: usize = 2;

/// One entry in the "What to do next" box.
#[derive(Clone, PartialEq)]
pub enum NextStep {
    /// Nothing is left to do: this tool's patch meets the goal.
    Done(String, Outcome),
    /// Judge a patch that passed the tests on the command line.
    JudgeTested,
    /// Judge this tool's patch, which the user recorded as passing the tests.
    Judge(String),
    /// Test this tool's patch, which is applied in the editor and has no outcome yet.
    TestApplied(String),
    /// Read a model's answer, which is pasted but not applied yet.
    ReadModelAnswer,
    /// Ask any language model. The evidence cannot recommend one, for example because the bug spans several methods.
    AskAnyModel,
    SearchingForPatch,
    /// Try this patch of Fixpick's, which scores well above the others.
    StrongPatch(Box<OfferedPatch>),
    /// Look through this many of Fixpick's patches, none of which stands out.
    WeakPatches(usize),
    /// Run this step of the plan. The string describes its chance of success.
    Run(Box<Step>, String),
}

#[derive(Clone, Default, PartialEq)]
pub struct NextSteps {
    pub shown: Vec<NextStep>,
    /// Whether more steps follow those that are shown.
    pub has_more: bool,
    /// If `shown` is empty, the reason.
    pub why_none: Option<String>,
}

/// The step that offers Fixpick's own patches. `None` if it has none for these lines.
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
        let model = state.suggesting.model();
        let is_answer_open = !bug.model_answer.trim().is_empty() && plan.tried.iter().all(|(tool, _)| *tool != model);
        match applied {
            Some(ToolKind::Model) => steps.push(NextStep::TestApplied(model.clone())),
            Some(_) => steps.push(NextStep::TestApplied(OWN_TOOL.into())),
            None if is_answer_open && steps.is_empty() => steps.push(NextStep::ReadModelAnswer),
            None => {}
        }

        let is_own_project = state.advising.advice.read().iter().flatten().all(|advice| !advice.is_for_benchmark);
        let has_asked_model = is_own_project && (is_answer_open || applied == Some(ToolKind::Model));
        let mut lacks_model =
            is_own_project && bug.model_answer.is_empty() && plan.steps.iter().all(|step| step.kind != ToolKind::Model);
        for step in plan.steps.iter().take(plan.worthwhile_steps.max(STEPS_SHOWN)) {
            match step.kind {
                ToolKind::Fixpick if applied.is_some() || has_asked_model => {}
                ToolKind::Fixpick => steps.extend(own_patches(state)),
                ToolKind::Model if has_asked_model => {}
                ToolKind::Model if step.tool == ToolKind::UNNAMED_MODEL => steps.push(NextStep::AskAnyModel),
                _ => {
                    steps.extend(std::mem::take(&mut lacks_model).then_some(NextStep::AskAnyModel));
                    steps.push(NextStep::Run(Box::new(step.clone()), step.chance_in_words(plan.goal)));
                }
            }
        }
        steps.extend((lacks_model && !plan.steps.is_empty()).then_some(NextStep::AskAnyModel));
        let (has_more, is_empty) = (steps.len() > STEPS_SHOWN, steps.is_empty());
        steps.truncate(STEPS_SHOWN);
        let why_none = plan.warning_texts().pop().filter(|_| plan.steps.is_empty());
        let why_none = is_empty.then(|| why_none.unwrap_or("There is no tool left to try.".into()));
        Self { shown: steps, has_more, why_none }
    }
}
