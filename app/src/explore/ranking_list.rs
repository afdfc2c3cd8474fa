//! The list of ranked tools. It updates fast enough to keep up with a dragged slider.

use std::time::Duration;

use fixpick_core::rank::RankedTool;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::effects::moved;
use super::tool_row::{RowData, ToolRow};
use crate::state::State;

/// The delay before the rows are reordered in the DOM, which the keyboard and screen readers need. On screen they move
/// immediately through their CSS `order`, which takes half the time.
const PAUSE: Duration = Duration::from_millis(250);
/// A tool name longer than this needs a line of its own.
const LONGEST_SHORT_NAME: usize = 14;

/// The inline style of a score bar. It sizes the background layers of `.parts`: the baseline's tick, then each rate's
/// hatching and colour, then the bonus.
fn bar(tool: &RankedTool, pinned: Option<f64>, highest: f64) -> String {
    let end = |score: f64| (100.0 * score / highest).round() as u32;
    let ([kind, error, _], [is_kind_thin, is_error_thin]) = (tool.parts(), tool.thin_parts());
    let hatched = |is_thin: bool, score: f64| if is_thin { score } else { 0.0 };
    let layers = [hatched(is_kind_thin, kind), kind, hatched(is_error_thin, kind + error), kind + error, tool.score];
    let sizes = layers.map(|score| format!(",{}% 10px", end(score))).concat();
    match pinned.filter(|pinned| *pinned != tool.score) {
        Some(pinned) => format!("background-size:2px 16px{sizes};background-position-x:{}%,0,0,0,0,0", end(pinned)),
        None => format!("background-size:0{sizes}"),
    }
}

fn rows(state: State, top_k: usize) -> Vec<RowData> {
    let (ranking, pinned, bug) =
        (state.scores.ranking.read(), state.baseline.standings.read(), state.scores.bug.read());
    let firsts = [ranking.tools.first().map(|first| first.score), pinned.first().map(|first| first.score)];
    let highest = firsts.into_iter().flatten().fold(1e-9, f64::max);
    // If every score is 0, all tools tie for first place, so moves would mean nothing.
    let has_moves = !firsts.contains(&Some(0.0));
    let mut rows = Vec::new();
    for (position, tool) in ranking.tools.iter().enumerate() {
        let before = pinned.iter().find(|before| before.tool == tool.name);
        rows.push(RowData {
            name: tool.name.clone(),
            position,
            place: tool.place.to_string(),
            moved: if has_moves { moved(before.map(|before| before.place), tool.place) } else { String::new() },
            score: tool.score,
            bar: bar(tool, before.map(|before| before.score), highest),
            is_top: position < top_k,
            can_apply: bug.as_ref().is_none_or(|bug| tool.about.applies_to(bug)),
        });
    }
    rows
}

#[component]
pub fn RankingList() -> impl IntoView {
    let state = State::get();
    let top_k = state.setting(|settings| settings.top_k);
    let rows = Memo::new(move |_| rows(state, top_k.get()));
    let names = Memo::new(move |_| rows.read().iter().map(|row| row.name.clone()).collect::<Vec<_>>());
    let has_long_names = Memo::new(move |_| names.read().iter().any(|name| name.chars().count() > LONGEST_SHORT_NAME));
    let elements = RwSignal::new(names.get_untracked());
    let follow = move || {
        let Some(names) = names.try_get_untracked() else { return };
        // Moving an element in the DOM makes it lose the focus, so restore that afterwards.
        let focused = document().active_element().and_then(|element| element.dyn_into::<web_sys::HtmlElement>().ok());
        elements.set(names);
        request_animation_frame(move || {
            if document().active_element().is_none_or(|element| element.tag_name() == "BODY") {
                _ = focused.map(|element| element.focus());
            }
        });
    };
    Effect::new(move |waiting: Option<Option<TimeoutHandle>>| {
        waiting.flatten().iter().for_each(TimeoutHandle::clear);
        let (names, shown) = (names.get(), elements.get_untracked());
        if names.len() != shown.len() || !names.iter().all(|name| shown.contains(name)) {
            follow();
            return None;
        }
        set_timeout_with_handle(follow, PAUSE).ok()
    });
    view! {
        <ol class="ranking" class:long-names=has_long_names aria-label="Ranking">
            <For each=move || elements.get() key=Clone::clone let:name>
                <ToolRow name rows />
            </For>
        </ol>
    }
}
