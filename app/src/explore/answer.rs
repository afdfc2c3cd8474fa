//! The one answer, above the tabs.

use fixpick_core::rank::{Advice, PatchInHand, Step};
use leptos::prelude::*;

use super::ask_model::Asking;
use crate::browser::focus;
use crate::state::{Pane, State};
use crate::widgets::{link, percent, tool_name};

/// As text, so that a change of the ranking that leaves it as it is draws nothing.
#[derive(Clone, Default, PartialEq)]
struct Lines {
    /// What to do before any next try, or in its place.
    lead: String,
    has_patch_to_judge: bool,
    /// The tool, and its chance and cost.
    next: Option<(String, String)>,
    place: &'static str,
    /// For the user's own project, if the next tool does not run there: another, and its chance.
    stand_in: Option<(String, String)>,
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
    lines.next = Some((step.tool.clone(), advice.chance_and_cost(step)));
    lines.place = Advice::where_it_runs(step);
    if let Some(other) = advice.next_on_own_project().filter(|other| other.tool != step.tool) {
        let chance = if other.chance > 0.0 { format!(" ({})", percent(other.chance)) } else { String::new() };
        lines.stand_in = Some((other.tool.clone(), chance));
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
        lines.read().as_ref()?.next.as_ref()?;
        Some(advice.against_ranking(next_step(&advice, unjudged.get().is_some())?, &scores.ranking.read(), &bug))
    });
    // Each part has a memo of its own, so that a new chance redraws one text.
    let part = move |read: fn(&Lines) -> Option<String>| Memo::new(move |_| lines.read().as_ref().and_then(read));
    let lead = part(|lines| Some(lines.lead.clone()));
    let verb = part(|lines| {
        lines.next.as_ref().map(|_| if lines.lead.is_empty() { "Try " } else { "If it is wrong, try " }.into())
    });
    let (tool, chance) =
        (part(|lines| Some(lines.next.clone()?.0)), part(|lines| Some(format!(" next: {}.", lines.next.clone()?.1))));
    let place = part(|lines| {
        Some(lines.place.to_string() + if lines.stand_in.is_some() { " On your own project, try " } else { "" })
    });
    let (other, other_chance) =
        (part(|lines| Some(lines.stand_in.clone()?.0)), part(|lines| Some(lines.stand_in.clone()?.1 + ".")));
    let judge = part(|lines| lines.has_patch_to_judge.then(|| "Judge it".into()));
    let go_to_patch = move || {
        pane.set(Pane::Case);
        focus(".patch .judge");
    };
    // What the plan cannot weigh: the built-in evidence has neither Fixpick's patches nor models.
    let is_unrepaired =
        Memo::new(move |_| store.bug.read().case.as_ref().is_some_and(|case| case.group().attempts.is_empty()));
    let may_ask_model = Memo::new(move |_| unjudged.get() == Some(0) && tool.read().is_some());
    let asking: Asking = expect_context();
    let ask_model = move || {
        asking.is_open.set(true);
        pane.set(Pane::Patches);
    };
    let has_bug = Memo::new(move |_| lines.read().is_some());
    let name = |tool: Memo<Option<String>>| move || tool.get().map(|tool| tool_name(&tool));
    view! {
        <section class="answer" aria-label="What to try next" tabindex="-1">
            <Show when=move || !has_bug.get()>
                <p class="quiet">"Once the faulty lines are marked, this says what to try next."</p>
            </Show>
            <p class="lead">
                {lead}
                {move || judge.get().map(|text| view! { {link(text, "Go to Case", go_to_patch)} ". " })}
                {verb} {name(tool)} {chance}
            </p>
            <p>
                {place} {name(other)} {other_chance}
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
