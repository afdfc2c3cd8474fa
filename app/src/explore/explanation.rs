//! Shows how a tool's score adds up. Each count links to the past bugs behind it.

use fixpick_core::failure::simple_name;
use fixpick_core::features::kind_in_words;
use fixpick_core::history::Count;
use fixpick_core::rank::{Formula, RankedTool, Subset, THIN_EVIDENCE};
use fixpick_core::text::counted;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{link, pattern_name, tool_card};

const MOST_LINES_EXPLAINED: usize = 100;

fn count_link(state: State, tool: &str, subset: Subset, count: Count) -> AnyView {
    let (tool, text) = (tool.to_string(), format!("fixed {} of {}", count.fixed, count.total()));
    link(text, "List these bugs", move || {
        if let Some(bug) = state.scores.bug.get_untracked() {
            state.show_past_bugs(&bug, tool.clone(), vec![subset.clone()]);
        }
    })
}

fn sum_row(what: AnyView, value: String) -> AnyView {
    view! { <tr><td>{what}</td><td>{value}</td></tr> }.into_any()
}

pub fn explanation(state: State, tool: RankedTool) -> impl IntoView {
    let (analysis, ranking, options) = (
        state.scores.analysis.get().unwrap_or_default(),
        state.scores.ranking.read(),
        state.store.settings.get().options,
    );
    let rate = |what: Option<String>, subset: Option<Subset>, count: Option<Count>, value: f64| {
        let count = count_link(state, &tool.name, subset?, count?);
        Some(sum_row(view! { {what} ": " {count} }.into_any(), format!("{value:.3}")))
    };
    let lines =
        analysis.lines.iter().zip(analysis.bug.lines()).zip(&tool.lines).zip(&ranking.lines).take(MOST_LINES_EXPLAINED);
    let rows = lines.map(|(((place, line), score), patterns)| {
        let (kind, error) = (line.kind.clone(), ranking.error.clone());
        let same_kind = kind.as_deref().map(|kind| format!("Same kind of line ({})", kind_in_words(kind)));
        let same_error = error.as_deref().map(|error| format!("Same error ({})", simple_name(error)));
        let gained = patterns.iter().filter(|pattern| pattern.gainers.contains(&tool.name));
        let gained: Vec<_> = gained.map(|pattern| pattern_name(&pattern.id)).collect();
        let bonus = (!gained.is_empty()).then(|| {
            let what = format!("Pattern bonus, {:.2} times the rates above, for: {}", options.alpha, gained.join(", "));
            sum_row(what.into_any(), format!("{:.3}", score.bonus))
        });
        view! {
            <tr><th colspan="2">{format!("{}:{}", state.workspace.name_of(&place.file), place.line)}</th></tr>
            {rate(same_kind, kind.map(Subset::Kind), score.kind_count, score.kind)}
            {rate(same_error, error.map(Subset::Error), score.error_count, score.error)}
            {bonus}
        }
    });
    let rest = tool.lines.get(MOST_LINES_EXPLAINED..).filter(|rest| !rest.is_empty()).map(|rest| {
        let sum: f64 = rest.iter().map(|line| line.total()).sum();
        sum_row(counted(rest.len(), "more line").into_any(), format!("{sum:.3}"))
    });
    let mut notes = tool.about.cautions(&analysis.bug);
    if tool.has_thin_evidence() {
        notes.push(format!("A rate here rests on fewer than {THIN_EVIDENCE} past bugs, so it is unreliable."));
    }
    view! {
        <table class="sum" aria-label="Arithmetic">
            <tbody>{rows.collect_view()} {rest}</tbody>
            <tfoot>{sum_row("Score".into_any(), format!("{:.3}", tool.score))}</tfoot>
        </table>
        {(options.formula == Formula::Toolranker)
            .then(|| {
                view! {
                    <p class="quiet">
                        "This is the formula of ToolRanker, the P-EPR authors’ program. It starts the counts of fixes and failures at 1, counts each faulty line separately, and halves the two rates when both are known."
                    </p>
                }
            })}
        {notes.into_iter().map(|note| view! { <p class="warning">{note}</p> }).collect_view()}
        <p>"Of all past bugs, it " {count_link(state, &tool.name, Subset::All, tool.overall)} "."</p>
        {tool_card(&tool.name, &tool.about)}
    }
}
