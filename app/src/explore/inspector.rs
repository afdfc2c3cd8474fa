//! What P-EPR sees in each faulty line. Pointing at a pattern lights its code, and the reverse.

use fixpick_core::features::{Line, LineReport, PATTERNS};
use fixpick_core::rank::{Formula, MatchedPattern};
use fixpick_core::text::Span;
use leptos::prelude::*;

use crate::state::State;

/// More than this start folded, so that the ranking stays in view.
const MOST_LINES_UNFOLDED: usize = 3;
const MOST_LINES: usize = 100;

#[component]
pub fn Inspector() -> impl IntoView {
    let state = State::get();
    let formula = state.setting(|settings| settings.options.formula);
    let patterns = Memo::new(move |_| state.scores.ranking.read().lines.clone());
    let lines = Memo::new(move |_| {
        let analysis = state.scores.analysis.get().unwrap_or_default();
        Vec::from_iter(analysis.lines.into_iter().zip(analysis.bug.hunks.into_iter().flatten()).take(MOST_LINES))
    });
    let is_short = Memo::new(move |_| lines.read().len() <= MOST_LINES_UNFOLDED);
    on_cleanup(move || state.workspace.lit.set(None));
    view! {
        <details class="fold inspector" open=move || is_short.get()>
            <summary>"What the faulty lines hold " <span class="quiet">"kinds and repair patterns"</span></summary>
            {move || {
                lines
                    .get()
                    .into_iter()
                    .zip(patterns.get())
                    .map(|((place, line), patterns)| inspected(state, place, line, patterns, formula.get()))
                    .collect_view()
            }}
        </details>
    }
}

fn inspected(
    state: State,
    place: LineReport,
    line: Line,
    patterns: Vec<MatchedPattern>,
    formula: Formula,
) -> impl IntoView {
    let spans = if formula == Formula::Paper { &place.paper } else { &place.toolranker };
    let pattern = |matched: MatchedPattern| {
        let known = PATTERNS.iter().find(|pattern| pattern.id == matched.id);
        let effect = match known {
            Some(pattern) if !pattern.is_scored => "too common to score".to_string(),
            _ if matched.gainers.is_empty() => "no tool gains".to_string(),
            _ => matched.gainers.join(", "),
        };
        let span = spans.iter().find(|found| found.id == matched.id).map(|found| found.span);
        let label = known.map_or(matched.id.clone(), |pattern| format!("{} {}", pattern.id, pattern.name));
        let hint = known.map(|pattern| format!("Needs {}", pattern.needs));
        view! { <li title=hint>{chip(state, place.file.clone(), span, label)} <span class="quiet">{effect}</span></li> }
    };
    let children = (!line.children.is_empty()).then(|| format!("with {}", line.children.join(", ")));
    view! {
        <div class="inspected">
            <p>
                <code>{format!("{}:{}", state.workspace.name_of(&place.file), place.line)}</code>
                " "
                {chip(
                    state,
                    place.file.clone(),
                    place.element,
                    line.kind.unwrap_or("No element starts and ends here".into()),
                )}
                " "
                <span class="quiet">{children}</span>
            </p>
            <ul>{patterns.into_iter().map(pattern).collect_view()}</ul>
        </div>
    }
}

fn chip(state: State, file: String, span: Option<Span>, label: String) -> impl IntoView {
    let (workspace, file) = (state.workspace, StoredValue::new(file));
    let light = move || workspace.lit.set(span.map(|span| (file.get_value(), span)));
    let is_under_pointer = move || {
        let is_inside = span.zip(workspace.pointer.get()).is_some_and(|(span, at)| (span.from..=span.to).contains(&at));
        is_inside && workspace.with_active(|active| active.open.name == *file.read_value())
    };
    let reveal = move |_| {
        let id = state.store.bug.read().file_named(&file.read_value()).map(|file| file.id);
        if let Some((id, span)) = id.zip(span) {
            workspace.reveal(id, span.from.line);
        }
    };
    view! {
        <button
            class="chip"
            class:lit=is_under_pointer
            on:click=reveal
            on:mouseenter=move |_| light()
            on:focus=move |_| light()
            on:mouseleave=move |_| workspace.lit.set(None)
            on:blur=move |_| drop(workspace.lit.try_set(None))
        >
            {label}
        </button>
    }
}
