//! The undo and redo stacks.

use std::sync::Arc;

use super::{NamedBug, Settings};
use crate::history::History;

/// A value before and after an undo step.
pub(super) type Pair<T> = (T, T);
/// A bug at one point in time. `None` if it did not exist then.
pub(super) type BugVersion = Option<Arc<NamedBug>>;

pub(super) struct UndoStep {
    pub label: String,
    /// The bugs that changed, each with its id.
    pub bugs: Vec<(String, Pair<BugVersion>)>,
    pub open: Pair<String>,
    /// The history records that changed.
    pub history: Option<Pair<History>>,
    pub settings: Option<Pair<Settings>>,
}

#[derive(Default)]
pub(super) struct Steps {
    pub done: Vec<UndoStep>,
    /// The redo stack. Each entry is the inverse of a step that was undone.
    pub undone: Vec<UndoStep>,
    pub count: usize,
    /// How many steps of `done`, and of `undone`, came after the last typing in the editor.
    pub since_typing: (usize, usize),
}
