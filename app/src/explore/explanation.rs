//! The arithmetic behind a tool's score. Each count opens its past bugs.

use fixpick_core::failure::simple_name;
use fixpick_core::history::Count;
use fixpick_core::rank::{Formula, RankedTool, Subset, THIN_EVIDENCE};
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{link, table_of_views, tool_card};

const MOST_LINES_EXPLAINED: usize = 100;

fn count_link(state: State, tool: &str, subset: Subset, count: Count) -> AnyView {
    let (tool, text) = (tool.to_string(), format!("fixed {} of {}", count.fixed, count.total()));
    link(text, "List these bugs", move || {
        if let Some(bug) = state.scores.bug.get_untracked() {
            state.show_past_bugs(&bug, tool.clone(), vec![subset.clone()]);
        }
    })
}

pub fn explanation(state: State, tool: RankedTool) -> impl IntoView {
    let (analysis, ranking, options) = (
        state.scores.analysis.get().unwrap_or_default(),
        state.scores.ranking.read(),
        state.store.settings.get().options,
    );
    let term = |feature: Option<&str>, subset: fn(String) -> Subset, count: Option<Count>, value: f64| {
        let Some((feature, count)) = feature.zip(count) else { return "none".into_any() };
        let count = count_link(state, &tool.name, subset(feature.into()), count);
        view! { {format!("{value:.3}: ")} {simple_name(feature).to_string()} ", " {count} }.into_any()
    };
    let lines =
        analysis.lines.iter().zip(analysis.bug.lines()).zip(&tool.lines).zip(&ranking.lines).take(MOST_LINES_EXPLAINED);
    let rows = lines.map(|(((place, line), score), patterns)| {
        let gained = Vec::from_iter(
            patterns.iter().filter(|pattern| pattern.gainers.contains(&tool.name)).map(|pattern| pattern.id.as_str()),
        );
        vec![
            format!("{}:{}", state.workspace.name_of(&place.file), place.line).into_any(),
            term(line.kind.as_deref(), Subset::Kind, score.kind_count, score.kind),
            term(ranking.error.as_deref(), Subset::Error, score.error_count, score.error),
            if gained.is_empty() {
                "1: no pattern".into_any()
            } else {
                format!("{:.2}: {}", 1.0 + options.alpha, gained.join(", ")).into_any()
            },
            format!("{:.3}", score.total()).into_any(),
        ]
    });
    let mut notes = tool.about.cautions(&analysis.bug);
    if tool.has_thin_evidence() {
        notes.push(format!("Thin evidence: a rate here rests on fewer than {THIN_EVIDENCE} attempts."));
    }
    view! {
        {table_of_views(
            "Arithmetic",
            ["Line", "(Kind rate", "+ error rate)", "× bonus", "= score"].map(String::from).into(),
            rows.collect(),
        )}
        {(options.formula == Formula::Toolranker)
            .then(|| {
                view! {
                    <p class="quiet">
                        "ToolRanker starts both counts at 1, counts each line, and halves the two rates when it has both."
                    </p>
                }
            })}
        {notes.into_iter().map(|note| view! { <p class="warning">{note}</p> }).collect_view()}
        <p>"Of all bugs, it " {count_link(state, &tool.name, Subset::All, tool.overall)} "."</p>
        {tool_card(&tool.name, &tool.about)}
    }
}
