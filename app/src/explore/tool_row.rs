//! One tool in the ranking: its bar, and when opened, the arithmetic.

use fixpick_core::failure::simple_name;
use fixpick_core::history::Count;
use fixpick_core::rank::{Formula, RankedTool, THIN_EVIDENCE};
use leptos::prelude::*;

use super::record::{RecordButtons, RecordDetails};
use crate::state::State;
use crate::widgets::{ToolLink, table};

const MOST_LINES_EXPLAINED: usize = 100;

#[component]
pub fn ToolRow(name: String) -> impl IntoView {
    let state = State::get();
    let ranking = state.scores.ranking;
    let name = StoredValue::new(name);
    let position = Memo::new(move |_| ranking.read().tools.iter().position(|tool| tool.name == *name.read_value()));
    let tool = Memo::new(move |_| ranking.read().tools.iter().find(|tool| tool.name == *name.read_value()).cloned());
    let show = move |text: fn(&RankedTool) -> String| move || tool.read().as_ref().map(text);
    let width = move |part: usize| {
        move || {
            let highest = ranking.read().tools.first().map_or(0.0, |first| first.score).max(1e-9);
            format!("{:.1}%", tool.read().as_ref().map_or(0.0, |tool| 100.0 * tool.parts()[part] / highest))
        }
    };
    let moved = Memo::new(move |_| {
        Some(
            *state.scores.earlier_places.read().get(&*name.read_value())? as isize
                - tool.read().as_ref()?.place as isize,
        )
        .filter(|moved| *moved != 0)
    });
    let (top_k, is_open) = (state.setting(|settings| settings.top_k), RwSignal::new(false));
    let can_apply = move || {
        tool.read().as_ref().zip(state.scores.bug.read().as_ref()).is_none_or(|(tool, bug)| tool.about.applies_to(bug))
    };
    view! {
        <li
            class="tool"
            class:top=move || position.get().is_some_and(|position| position < top_k.get())
            data-tool=name.get_value()
            data-score=show(|tool| tool.score.to_string())
        >
            <div class="summary">
                <button
                    class="plain opener"
                    aria-expanded=move || is_open.get().to_string()
                    on:click=move |_| is_open.update(|is_open| *is_open ^= true)
                >
                    <span class="place">
                        {show(|tool| format!("{}{}", if tool.is_tied { "=" } else { "" }, tool.place))}
                    </span>
                    <span class="name" title=name.get_value()>
                        {name.get_value()}
                        <Show when=move || !can_apply()>
                            <span class="tag">"one function only"</span>
                        </Show>
                    </span>
                    <span class="moved" class:up=move || moved.get().is_some_and(|moved| moved > 0)>
                        {move || {
                            moved.get().map(|moved| format!("{}{}", if moved > 0 { "▲" } else { "▼" }, moved.abs()))
                        }}
                    </span>
                    <span class="bar">
                        <i class="part-0" style:width=width(0)></i>
                        <i class="part-1" style:width=width(1)></i>
                        <i class="part-2" style:width=width(2)></i>
                    </span>
                    <span class="score">{show(|tool| format!("{:.3}", tool.score))}</span>
                </button>
                <RecordButtons tool=name.get_value() />
            </div>
            <Show when=move || is_open.get()>
                <div class="explanation">
                    {move || tool.get().map(|tool| explanation(state, tool))} <RecordDetails tool=name.get_value() />
                </div>
            </Show>
        </li>
    }
}

fn explanation(state: State, tool: RankedTool) -> impl IntoView {
    let (analysis, ranking, options) = (
        state.scores.analysis.get().unwrap_or_default(),
        state.scores.ranking.read(),
        state.store.settings.get().options,
    );
    let term = |feature: Option<&str>, count: Option<Count>, value: f64| match feature.zip(count) {
        Some((feature, count)) => {
            format!("{value:.3}: {}, fixed {} of {}", simple_name(feature), count.fixed, count.total())
        }
        None => "none".into(),
    };
    let lines =
        analysis.lines.iter().zip(analysis.bug.lines()).zip(&tool.lines).zip(&ranking.lines).take(MOST_LINES_EXPLAINED);
    let rows = lines.map(|(((place, line), score), patterns)| {
        let gained = Vec::from_iter(
            patterns.iter().filter(|pattern| pattern.gainers.contains(&tool.name)).map(|pattern| pattern.id.as_str()),
        );
        vec![
            format!("{}:{}", state.workspace.name_of(&place.file), place.line),
            term(line.kind.as_deref(), score.kind_count, score.kind),
            term(ranking.error.as_deref(), score.error_count, score.error),
            if gained.is_empty() {
                "1: no pattern".into()
            } else {
                format!("{:.2}: {}", 1.0 + options.alpha, gained.join(", "))
            },
            format!("{:.3}", score.total()),
        ]
    });
    let mut notes = tool.about.cautions(&analysis.bug);
    notes.extend(
        tool.has_thin_evidence()
            .then(|| format!("Thin evidence: a rate here rests on fewer than {THIN_EVIDENCE} attempts.")),
    );
    let family =
        Some(tool.about.family.clone()).filter(|family| !family.is_empty()).map(|family| format!("Family: {family}. "));
    view! {
        {table(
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
        <p>
            {family} {format!("Fixed {} of {} overall. ", tool.overall.fixed, tool.overall.total())}
            <ToolLink link=tool.about.link.clone() />
        </p>
    }
}
