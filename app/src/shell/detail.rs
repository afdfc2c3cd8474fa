//! The dialog for a tool's card, for the past bugs behind a count, and for recording an outcome.

use fixpick_core::failure::simple_name;
use fixpick_core::history::Evidence;
use fixpick_core::rank::{Options, PastRun, PastRuns, Subset, THIN_EVIDENCE};
use fixpick_core::text::{counted, percent};
use leptos::html;
use leptos::prelude::*;

use crate::explore::record_form;
use crate::state::{Dialog, State};
use crate::widgets::{sentence, table, tool_card};

const MOST_ROWS: usize = 1_000;

#[component]
pub fn DetailDialog() -> impl IntoView {
    let state = State::get();
    let dialog = NodeRef::<html::Dialog>::new();
    let close = move || dialog.get_untracked().iter().for_each(|dialog| dialog.close());
    let is_form = move || matches!(*state.detail.read(), Some(Dialog::Record(_)));
    let content = move || {
        let (title, body) = match state.detail.get()? {
            Dialog::Tool(tool) => (tool.clone(), untrack(|| about(state, &tool))),
            Dialog::Record(tool) => (format!("How did {tool} do?"), record_form(state, tool, close)),
            Dialog::PastBugs { tool, subsets, evidence, options } => {
                let lists =
                    subsets.iter().zip(0..).map(|(subset, at)| past_bugs(&tool, subset, &evidence, &options, at == 0));
                (format!("Past bugs of {tool}"), lists.collect_view().into_any())
            }
        };
        dialog.on_load(|dialog| _ = dialog.show_modal());
        Some(view! {
            <div class="row">
                <h2 id="detail-title" class="grow">{title}</h2>
                <button on:click=move |_| close()>"Close"</button>
            </div>
            {body}
        })
    };
    view! {
        <dialog class="detail" class:small=is_form node_ref=dialog aria-labelledby="detail-title" on:close=move |_| state.detail.set(None)>
            {content}
        </dialog>
    }
}

fn about(state: State, tool: &str) -> AnyView {
    let (mut evidence, options) = (state.scores.evidence.get(), state.store.settings.get().options);
    // The next steps can name a tool that is not in the ranking's evidence, so fall back on the plan's.
    if evidence.tool_named(tool).is_none() {
        evidence = state.advising.evidence();
    }
    let about = evidence.tool_named(tool).map(|index| evidence.tools[index].1.clone()).unwrap_or_default();
    view! { {tool_card(tool, &about)} {past_bugs(tool, &Subset::All, &evidence, &options, false)} }.into_any()
}

fn past_bugs(tool: &str, subset: &Subset, evidence: &Evidence, options: &Options, is_open: bool) -> AnyView {
    let PastRuns { runs, count, tallied, .. } = PastRuns::new(tool, subset, evidence, options);
    let (low, high) = count.interval();
    let mut remarks = match count.total() {
        0 => "The chosen studies have no attempts by this tool on such bugs.".to_string(),
        total => format!(
            "That is {}; its true rate is likely from {} to {} (95% interval).{}",
            percent(count.rate()),
            percent(low),
            percent(high),
            if total < THIN_EVIDENCE { " With so few attempts, the rate is unreliable." } else { "" }
        ),
    };
    if tallied.total() > 0 {
        remarks += &format!(
            " {} of {} are from imported counts, which do not name their bugs.",
            tallied.fixed,
            tallied.total()
        );
    }
    if runs.len() > MOST_ROWS {
        remarks += &format!(" The first {MOST_ROWS} are listed.");
    }
    let row = |run: &PastRun| {
        let times = if run.times > 1 { format!(" ({})", counted(run.times as usize, "line")) } else { String::new() };
        let error = run.error.as_deref().map(simple_name).unwrap_or_default().to_string();
        vec![run.bug.clone() + &times, run.outcome.to_string(), run.origin.clone(), run.kinds.join(", "), error]
    };
    let header = ["Bug", "Outcome", "Study", "Kinds of line", "Test error"].map(String::from).into();
    view! {
        <details class="fold" open=is_open>
            <summary>{format!("{}: fixed {} of {}", sentence(&subset.title()), count.fixed, count.total())}</summary>
            <p class="quiet">{remarks}</p>
            {(!runs.is_empty()).then(|| table("Past bugs", header, runs.iter().take(MOST_ROWS).map(row).collect()))}
        </details>
    }
    .into_any()
}
