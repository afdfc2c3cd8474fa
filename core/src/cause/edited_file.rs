//! A file that differs from the base commit, and one edit within it.

use super::pieces::{Piece, Version};
use crate::change::FileChange;

pub(super) struct EditedFile {
    pub path: String,
    pub bytes: FileChange,
    pub old: Version,
    pub new: Version,
    /// Whether it was added or deleted, or is no text. It is then one edit.
    pub is_whole: bool,
}

pub(super) struct Edit {
    pub file: usize,
    pub pieces: Vec<Piece>,
}
