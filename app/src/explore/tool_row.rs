//! One row of the ranking: a tool's place, move and score bar. Expanding it shows how the score adds up.

use leptos::html;
use leptos::prelude::*;

use super::explanation::explanation;
use super::record::record_button;
use crate::state::State;

/// Everything that a collapsed row shows.
#[derive(Clone, Default, PartialEq)]
pub struct RowData {
    pub name: String,
    pub position: usize,
    pub place: String,
    pub moved: String,
    pub score: f64,
    /// The inline CSS of the score bar.
    pub bar: String,
    pub is_top: bool,
    pub can_apply: bool,
}

#[derive(Clone, Copy, Default)]
struct Elements {
    row: NodeRef<html::Li>,
    place: NodeRef<html::Span>,
    moved: NodeRef<html::Span>,
    bar: NodeRef<html::Span>,
    score: NodeRef<html::Span>,
}

impl Elements {
    /// Updates the DOM where `row` differs from `shown`. This takes one effect per row, where reactive bindings would
    /// take seven.
    fn show(self, row: &RowData, shown: Option<&RowData>) -> Option<()> {
        let differs = |is_other: fn(&RowData, &RowData) -> bool| shown.is_none_or(|shown| is_other(shown, row));
        let write = |span: NodeRef<html::Span>, text: &str| {
            span.get_untracked()?.first_child().map(|node| node.set_node_value(Some(text)))
        };
        let item = self.row.get_untracked()?;
        if differs(|a, b| a.position != b.position) {
            item.set_attribute("style", &format!("order:{}", row.position)).ok()?;
        }
        if differs(|a, b| (a.is_top, a.can_apply) != (b.is_top, b.can_apply)) {
            let (top, unfit) = (if row.is_top { " top" } else { "" }, if row.can_apply { "" } else { " unfit" });
            item.set_class_name(&format!("tool{top}{unfit}"));
        }
        if differs(|a, b| a.place != b.place) {
            write(self.place, &row.place)?;
        }
        if differs(|a, b| a.moved != b.moved) {
            write(self.moved, &row.moved)?;
            self.moved.get_untracked()?.set_class_name(if row.moved.starts_with('▼') {
                "moved down"
            } else {
                "moved"
            });
        }
        if differs(|a, b| a.bar != b.bar) {
            self.bar.get_untracked()?.set_attribute("style", &row.bar).ok()?;
        }
        if differs(|a, b| a.score != b.score) {
            item.set_attribute("data-score", &row.score.to_string()).ok()?;
            write(self.score, &format!("{:.3}", row.score))?;
        }
        Some(())
    }
}

#[component]
pub fn ToolRow(name: String, rows: Memo<Vec<RowData>>) -> impl IntoView {
    let (state, name, elements) = (State::get(), StoredValue::new(name), Elements::default());
    Effect::new(move |shown: Option<Option<RowData>>| {
        let name = name.read_value();
        let row = rows.read().iter().find(|row| row.name == *name).cloned()?;
        elements.show(&row, shown.flatten().as_ref()).map(|()| row)
    });
    let is_open = RwSignal::new(false);
    let arithmetic = move || {
        // Track these directly. Leptos misses a memo's change if it first checks a memo derived from it, and finds that
        // one unchanged.
        state.scores.analysis.track();
        state.store.settings.track();
        let tool = state.scores.ranking.read().tools.iter().find(|tool| tool.name == *name.read_value()).cloned();
        tool.map(|tool| explanation(state, tool))
    };
    view! {
        <li class="tool" node_ref=elements.row data-tool=name.get_value()>
            <div class="summary">
                <button
                    class="plain opener"
                    aria-expanded=move || is_open.get().to_string()
                    on:click=move |_| is_open.update(|is_open| *is_open ^= true)
                >
                    <span class="place" node_ref=elements.place>" "</span>
                    <span class="name" title=name.get_value()>{name.get_value()}</span>
                    <span class="moved" node_ref=elements.moved>" "</span>
                    <span class="parts" node_ref=elements.bar></span>
                    <span class="score" node_ref=elements.score>" "</span>
                </button>
                {record_button(name.get_value())}
            </div>
            <Show when=move || is_open.get()>
                <div class="explanation">{arithmetic}</div>
            </Show>
        </li>
    }
}
