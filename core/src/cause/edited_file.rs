//! The types for a file that differs from the base commit, and for one edit within such a file.

use super::pieces::{Piece, Version};
use crate::change::FileChange;

pub(super) struct EditedFile {
    pub path: String,
    pub bytes: FileChange,
    pub old: Version,
    pub new: Version,
    /// Whether the whole file is a single edit, because it was added or deleted, or is binary or too large.
    pub is_whole: bool,
}

pub(super) struct Edit {
    pub file: usize,
    pub pieces: Vec<Piece>,
}
