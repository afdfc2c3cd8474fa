//! Controls and labels for the settings that the ranking, the plan and the Lab share.

use std::sync::Arc;

use fixpick_core::history::{Evidence, Goal};
use fixpick_core::rank::{Cost, Formula};
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{Choice, ToolFilter};

pub fn formula_title(formula: Formula) -> String {
    if formula == Formula::Paper { "As in the P-EPR paper" } else { "As in its authors’ program" }.into()
}

pub fn goal_title(goal: Goal) -> String {
    if goal == Goal::Correct { "A correct patch" } else { "Any patch that passes the tests" }.into()
}

pub fn cost_title(cost: Cost) -> String {
    match cost {
        Cost::Runs => "Runs",
        Cost::Usd => "Dollars",
        Cost::Seconds => "Seconds",
    }
    .into()
}

/// The drop-down for the goal, which decides what counts as a fix in both the ranking and the plan.
#[component]
pub fn GoalChoice(#[prop(into)] value: Signal<Goal>) -> impl IntoView {
    let state = State::get();
    view! { <Choice<Goal> label="Goal" title=goal_title value set=move |goal| state.set(|settings| settings.options.goal = Some(goal)) /> }
}

#[component]
pub fn RunnableTools(evidence: Memo<Arc<Evidence>>) -> impl IntoView {
    let state = State::get();
    let set = move |excluded| state.set(|settings| settings.options.excluded_tools = excluded);
    view! { <ToolFilter label="Tools I can run" evidence excluded=state.setting(|settings| settings.options.excluded_tools.clone()) set /> }
}
