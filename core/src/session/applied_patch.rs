//! Remembers which lines a patch changed in the editor, so that it can be taken out again.

use serde::{Deserialize, Serialize};

use crate::history::ToolKind;

/// The last patch that was applied.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppliedPatch {
    pub by: ToolKind,
    pub diff: String,
    pub(super) passages: Vec<Passage>,
}

/// The lines of one file that a patch replaced, and those that it left there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Passage {
    pub file: u32,
    /// In bytes, when the patch was applied.
    start: usize,
    pub old: String,
    pub new: String,
}

impl Passage {
    /// From the first line that differs to the last. Where the new lines alone would not show the patch, with their neighbours.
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

    /// Where its new lines are now, in its file's text.
    pub fn place_in(&self, text: &str) -> Option<usize> {
        let places = text.match_indices(&self.new).map(|(place, _)| place);
        places.min_by_key(|place| place.abs_diff(self.start))
    }
}
