//! The one answer, above the tabs.

use fixpick_core::rank::{Advice, PatchInHand, Step};
use leptos::prelude::*;

use super::ask_model::Asking;
use crate::browser::focus;
use crate::state::{Pane, State};
use crate::widgets::{link, percent, tool_name};

/// The answer's sentences, cut where a tool's name or a link stands. A part that does not apply is empty.
#[derive(Clone, Default, PartialEq)]
struct Lines {
    /// What to do before any next try, or in its place.
    lead: String,
    has_patch_to_judge: bool,
    before_tool: String,
    tool: String,
    after_tool: String,
    before_stand_in: String,
    /// For the user's own project, if the next tool does not run there.
    stand_in: String,
    after_stand_in: String,
}

fn next_step(advice: &Advice, is_case: bool) -> Option<&Step> {
    if is_case { advice.next_on_own_project() } else { advice.next() }
}

fn lines(advice: &Advice, unjudged_in_case: Option<usize>) -> Lines {
    let mut lines = Lines { has_patch_to_judge: unjudged_in_case > Some(0), ..Lines::default() };
    match advice.patch_in_hand() {
        Some(PatchInHand { tool, outcome, meets_goal: true, .. }) => {
            let article = if outcome.to_string().starts_with('o') { "an" } else { "a" };
            return Lines {
                lead: format!("{tool} has {article} {outcome} patch. Nothing is left to run."),
                ..Lines::default()
            };
        }
        _ if lines.has_patch_to_judge => lines.lead = "A patch passes the tests. ".into(),
        Some(PatchInHand { tool, .. }) => lines.lead = format!("Judge the patch of {tool} first. "),
        None => {}
    }
    let Some(step) = next_step(advice, unjudged_in_case.is_some()) else {
        lines.lead += if advice.next().is_some() { "The tools that are left run on benchmark bugs only." } else { "" };
        lines.lead += &advice.why_none();
        return lines;
    };
    lines.before_tool = if lines.lead.is_empty() { "Try " } else { "If it is wrong, try " }.into();
    lines.tool = step.tool.clone();
    lines.after_tool = format!(" next: {}.", advice.chance_and_cost(step));
    lines.before_stand_in = Advice::where_it_runs(step).into();
    if let Some(other) = advice.next_on_own_project().filter(|other| other.tool != step.tool) {
        lines.before_stand_in += " On your own project, try ";
        lines.stand_in = other.tool.clone();
        lines.after_stand_in = if other.chance > 0.0 { format!(" ({}).", percent(other.chance)) } else { ".".into() };
    }
    lines
}

#[component]
pub fn Answer() -> impl IntoView {
    let State { scores, store, pane, .. } = State::get();
    let unjudged = Memo::new(move |_| store.bug.read().case.as_ref().map(|case| case.unjudged()));
    let lines = Memo::new(move |_| scores.advice.get().map(|advice| lines(&advice, unjudged.get())));
    let difference = Memo::new(move |_| {
        let (advice, bug) = (scores.advice.get()?, scores.bug.get()?);
        if scores.planned.get()?.bug != bug {
            return Some(
                "This is for the case’s bug. The ranking is for the code as you have edited or marked it.".into(),
            );
        }
        if lines.read().as_ref()?.tool.is_empty() {
            return None;
        }
        Some(advice.against_ranking(next_step(&advice, unjudged.get().is_some())?, &scores.ranking.read(), &bug))
    });
    // Each part has a memo of its own, so that a new chance redraws one text.
    let text = move |part: fn(&Lines) -> &String| Memo::new(move |_| lines.read().as_ref().map(part).cloned());
    let name = move |part: fn(&Lines) -> &String| {
        let tool = text(part);
        move || tool.get().filter(|tool| !tool.is_empty()).map(|tool| tool_name(&tool))
    };
    let holds = move |test: fn(&Lines) -> bool| Memo::new(move |_| lines.read().as_ref().is_some_and(test));
    let has_bug = holds(|_| true);
    let has_next = holds(|lines| !lines.tool.is_empty());
    let has_patch_to_judge = holds(|lines| lines.has_patch_to_judge);
    let go_to_patch = move || {
        pane.set(Pane::Case);
        focus(".patch .judge");
    };
    // What the plan cannot weigh: the built-in evidence has neither Fixpick's patches nor models.
    let is_unrepaired = Memo::new(move |_| store.bug.read().case.as_ref().is_some_and(|case| !case.was_repaired()));
    let may_ask_model = Memo::new(move |_| unjudged.get() == Some(0) && has_next.get());
    let asking: Asking = expect_context();
    let ask_model = move || {
        asking.is_open.set(true);
        pane.set(Pane::Patches);
    };
    view! {
        <section class="answer" aria-label="What to try next" tabindex="-1">
            <Show when=move || !has_bug.get()>
                <p class="quiet">"Once the faulty lines are marked, this says what to try next."</p>
            </Show>
            <p class="lead">
                {text(|lines| &lines.lead)}
                <Show when=move || has_patch_to_judge.get()>
                    {link("Judge it".into(), "Go to Case", go_to_patch)} ". "
                </Show>
                {text(|lines| &lines.before_tool)} {name(|lines| &lines.tool)} {text(|lines| &lines.after_tool)}
            </p>
            <p>
                {text(|lines| &lines.before_stand_in)} {name(|lines| &lines.stand_in)}
                {text(|lines| &lines.after_stand_in)}
                <Show when=move || may_ask_model.get()>
                    " Before that, "
                    <Show when=move || is_unrepaired.get()>"run " <code>"fixpick repair"</code> " or "</Show>
                    {link("ask a language model".into(), "Copy a prompt", ask_model)} "."
                </Show>
            </p>
            <p>{difference}</p>
        </section>
    }
}
