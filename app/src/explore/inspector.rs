//! Shows the kind of each faulty line and the repair patterns that match it. Hovering over a pattern highlights its
//! code in the editor, and hovering over the code highlights the pattern.

use fixpick_core::features::{Line, LineReport, PATTERNS, kind_in_words};
use fixpick_core::rank::{Formula, MatchedPattern};
use fixpick_core::text::Span;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{help, pattern_name, terms};

const MOST_LINES: usize = 100;

#[component]
pub fn Inspector() -> impl IntoView {
    let state = State::get();
    let formula = state.setting(|settings| settings.options.formula);
    let patterns = Memo::new(move |_| state.scores.ranking.read().lines.clone());
    let lines = Memo::new(move |_| {
        let analysis = state.scores.analysis.get().unwrap_or_default();
        analysis.lines.into_iter().zip(analysis.bug.hunks.into_iter().flatten()).take(MOST_LINES).collect::<Vec<_>>()
    });
    on_cleanup(move || state.workspace.highlighted.set(None));
    view! {
        <section class="inspector" aria-label="Repair patterns">
            <h2>"Repair patterns that fit " {help(terms::PATTERN)}</h2>
            {move || {
                lines
                    .get()
                    .into_iter()
                    .zip(patterns.get())
                    .map(|((place, line), patterns)| inspected(state, place, line, patterns, formula.get()))
                    .collect_view()
            }}
        </section>
    }
}

fn inspected(
    state: State,
    place: LineReport,
    line: Line,
    mut patterns: Vec<MatchedPattern>,
    formula: Formula,
) -> impl IntoView {
    patterns.sort_by_key(|matched| matched.gainers.is_empty());
    let spans = if formula == Formula::Paper { &place.paper } else { &place.toolranker };
    let pattern = |matched: MatchedPattern| {
        let known = PATTERNS.iter().find(|pattern| pattern.id == matched.id);
        let effect = match known {
            Some(pattern) if !pattern.is_scored => "no bonus: it fits most lines".to_string(),
            _ if matched.gainers.is_empty() => "no ranked tool uses this pattern".to_string(),
            _ => format!("bonus for {}", matched.gainers.join(", ")),
        };
        let span = spans.iter().find(|found| found.id == matched.id).map(|found| found.span);
        let meaning = known.map(|pattern| {
            format!(
                "{} It fits where there is {}. In the P-EPR paper it is {}.",
                edit_of(pattern.id),
                pattern.needs,
                pattern.id
            )
        });
        let chip = chip(state, place.file.clone(), span, pattern_name(&matched.id).into(), meaning);
        view! { <li>{chip} <span class="quiet">{effect}</span></li> }
    };
    let kind = line.kind.as_deref().map_or("no whole statement".into(), kind_in_words);
    let meaning = line.kind.as_ref().map(|kind| {
        let children =
            if line.children.is_empty() { String::new() } else { format!(", with {}", line.children.join(", ")) };
        format!("Tools are scored on past bugs whose faulty line is of the same kind. In the P-EPR paper’s terms: {kind}{children}.")
    });
    let none = patterns.is_empty().then(|| view! { <li class="quiet">"No pattern fits."</li> });
    view! {
        <div class="inspected">
            <p>
                <code>{format!("{}:{}", state.workspace.name_of(&place.file), place.line)}</code> " Kind of line: "
                {chip(state, place.file.clone(), place.element, kind, meaning)}
            </p>
            <ul>{none} {patterns.into_iter().map(pattern).collect_view()}</ul>
        </div>
    }
}

/// Describes the edit that a repair pattern makes.
fn edit_of(pattern: &str) -> &'static str {
    match pattern {
        "P1" => "It adds an instanceof check before a cast.",
        "P2" => "It adds a check for null.",
        "P3" => "It adds a check that an index is in range.",
        "P4" => "It adds or changes a throw statement.",
        "P5" => "It changes how an object is made.",
        "P6" => "It changes a condition.",
        "P7" => "It changes a type, such as int to long.",
        "P8" => "It makes a division keep its fraction.",
        "P9" => "It changes a number, a string or another constant.",
        "P10" => "It calls another method, or passes other arguments.",
        "P11" => "It changes an operator, such as <= to <.",
        "P12" => "It changes what is returned.",
        _ => "It uses another variable.",
    }
}

fn chip(state: State, file: String, span: Option<Span>, label: String, meaning: Option<String>) -> impl IntoView {
    let (workspace, file) = (state.workspace, StoredValue::new(file));
    let light = move || workspace.highlighted.set(span.map(|span| (file.get_value(), span)));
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
            data-term=meaning
            class:lit=is_under_pointer
            on:click=reveal
            on:mouseenter=move |_| light()
            on:focus=move |_| light()
            on:mouseleave=move |_| workspace.highlighted.set(None)
            on:blur=move |_| drop(workspace.highlighted.try_set(None))
        >
            {label}
        </button>
    }
}
