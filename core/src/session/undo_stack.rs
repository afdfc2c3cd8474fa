//! The lists of steps that can be undone and redone.

use std::sync::Arc;

use super::{NamedBug, Settings};
use crate::history::History;

/// Something before a step, and after it.
pub(super) type Pair<T> = (T, T);
pub(super) type BugVersion = Option<Arc<NamedBug>>;

pub(super) struct UndoStep {
    pub label: String,
    /// By id.
    pub bugs: Vec<(String, Pair<BugVersion>)>,
    pub open: Pair<String>,
    /// Only the records that differ.
    pub history: Option<Pair<History>>,
    pub settings: Option<Pair<Settings>>,
}

#[derive(Default)]
pub(super) struct Steps {
    pub done: Vec<UndoStep>,
    /// Each is the step that took another back.
    pub undone: Vec<UndoStep>,
    pub count: usize,
    /// How many of `done`, and of `undone`, came after the last typing in the editor.
    pub since_typing: (usize, usize),
}
