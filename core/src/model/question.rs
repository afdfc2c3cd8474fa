//! A bug as a language model gets to see it, and the size of a text in tokens.

use crate::failure::Failure;
use crate::java::SourceFile;

/// Code has about this many bytes in a token. Prose has more, so estimates err on the high side.
pub(super) const BYTES_PER_TOKEN: usize = 3;

/// A bug, as far as a language model gets to see it.
#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    /// The project's main sources, and the failing tests'.
    pub files: &'a [SourceFile],
    /// Each with the index of its file, the most suspicious first.
    pub lines: &'a [(usize, usize)],
    pub failures: &'a [Failure],
    pub report: &'a str,
    /// The diff whose undoing makes the tests pass. Empty if none is known.
    pub breaking_edit: &'a str,
    /// What the commit that made that edit says. Empty if it is not known.
    pub commit_title: &'a str,
    pub most_tokens: usize,
    pub recipient: Recipient,
}

/// Who gets the prompt.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Recipient {
    /// It answers with code.
    ChatModel,
    /// It edits the project's files.
    CodingAgent,
}

impl<'a> Question<'a> {
    pub const USUAL_TOKENS: usize = 4_000;
    /// A smaller prompt would hold no code.
    pub const FEWEST_TOKENS: usize = 400;

    pub fn new(files: &'a [SourceFile], lines: &'a [(usize, usize)]) -> Self {
        Self {
            files,
            lines,
            failures: &[],
            report: "",
            breaking_edit: "",
            commit_title: "",
            most_tokens: Self::USUAL_TOKENS,
            recipient: Recipient::ChatModel,
        }
    }
}

/// Each model counts in its own way, so this is an estimate.
pub fn tokens_in(text: &str) -> usize {
    text.len().div_ceil(BYTES_PER_TOKEN)
}

/// At most so many bytes of a text, with a mark if it goes on.
pub(super) fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{} ...", &text[..text.floor_char_boundary(bytes)]) }
}
