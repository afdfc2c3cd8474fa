//! What is on screen.

use std::sync::Arc;

use fixpick_core::history::Evidence;
use fixpick_core::rank::{Options, Subset};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub enum Page {
    Explore,
    History,
    Lab,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub enum Pane {
    Ranking,
    Plan,
    Locate,
    Patches,
    Case,
}

/// What the one dialog shows.
#[derive(Clone)]
pub enum Dialog {
    Tool(String),
    /// A tool's attempts on each of these subsets.
    PastBugs {
        tool: String,
        subsets: Vec<Subset>,
        evidence: Arc<Evidence>,
        options: Options,
    },
}
