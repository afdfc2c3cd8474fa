//! Records which lines a patch changed in the editor, so that the patch can be removed later.

use serde::{Deserialize, Serialize};

use crate::history::ToolKind;

/// The patch that was last applied to the editor's files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppliedPatch {
    pub by: ToolKind,
    pub diff: String,
    pub(super) passages: Vec<Passage>,
}

/// The part of one file that a patch changed, before and after the change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Passage {
    pub file: u32,
    /// The byte offset of the new lines at the time when the patch was applied.
    start: usize,
    pub old: String,
    pub new: String,
}

impl Passage {
    /// The passage from the first line that differs to the last. If the new lines also occur in the old text, as the
    /// empty text of a deletion does, one line of context is added on each side so that the passage can be found again.
    pub fn between(file: u32, old: &str, new: &str) -> Self {
        let (old, new): (Vec<_>, Vec<_>) = (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
        let mut start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let mut kept =
            old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
        if old.concat().contains(&new[start..new.len() - kept].concat()) {
            (start, kept) = (start.saturating_sub(1), kept.saturating_sub(1));
        }
        let lines = |all: &[&str]| all[start..all.len() - kept].concat();
        Self { file, start: new[..start].concat().len(), old: lines(&old), new: lines(&new) }
    }

    /// The byte offset of the new lines in the file's current text. If they occur several times, the match nearest to
    /// their original offset is used.
    pub fn place_in(&self, text: &str) -> Option<usize> {
        let places = text.match_indices(&self.new).map(|(place, _)| place);
        places.min_by_key(|place| place.abs_diff(self.start))
    }
}
