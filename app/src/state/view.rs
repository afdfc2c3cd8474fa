//! Which page, pane and dialog are on screen.

use std::sync::Arc;

use fixpick_core::history::Evidence;
use fixpick_core::rank::{Options, Subset};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub enum Page {
    Explore,
    History,
    Lab,
}

/// A tab in the results half of the Explore page.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub enum Pane {
    Ranking,
    Plan,
    Locate,
    Patches,
    #[strum(serialize = "CLI results")]
    Case,
}

/// The content of the detail dialog.
#[derive(Clone)]
pub enum Dialog {
    /// The card of this tool.
    Tool(String),
    /// The form for recording how this tool did on the open bug.
    Record(String),
    /// A tool's attempts on each of these subsets of past bugs.
    PastBugs { tool: String, subsets: Vec<Subset>, evidence: Arc<Evidence>, options: Options },
}

/// Gives each change of page an entry in the browser's history, so that Back and Forward move between the pages.
pub fn follow_back_button(page: RwSignal<Page>) {
    let history = || window().history().ok();
    let in_history = move || {
        let name = history()?.state().ok()?.as_string()?;
        Page::VARIANTS.iter().copied().find(|page| page.to_string() == name)
    };
    Effect::new(move |earlier: Option<()>| {
        let (page, Some(history)) = (page.get(), history()) else { return };
        if earlier.is_none() {
            _ = history.replace_state(&page.to_string().into(), "");
        } else if in_history().unwrap_or(Page::Explore) != page {
            _ = history.push_state(&page.to_string().into(), "");
        }
    });
    window_event_listener(leptos::ev::popstate, move |_| page.set(in_history().unwrap_or(Page::Explore)));
}
