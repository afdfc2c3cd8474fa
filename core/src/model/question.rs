//! The description of a bug that a prompt is written from, and token estimates for text.

use crate::failure::Failure;
use crate::java::SourceFile;

/// Code has about this many bytes in a token. Prose has more, so estimates err on the high side.
pub(super) const BYTES_PER_TOKEN: usize = 3;

/// Everything about a bug that can go into a language model's prompt.
#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    /// The project's main sources, and the sources of the failing tests.
    pub files: &'a [SourceFile],
    /// The suspicious lines as (index into `files`, line number), the most suspicious first.
    pub lines: &'a [(usize, usize)],
    pub failures: &'a [Failure],
    pub report: &'a str,
    /// The diff whose undoing makes the tests pass. Empty if none is known.
    pub breaking_edit: &'a str,
    /// The title of the commit that made the breaking edit. Empty if it is not known.
    pub commit_title: &'a str,
    /// The size limit of the prompt, in estimated tokens.
    pub most_tokens: usize,
    pub recipient: Recipient,
}

/// Who gets the prompt.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Recipient {
    /// A model that answers with code.
    ChatModel,
    /// An agent that edits the project's files itself.
    CodingAgent,
}

impl<'a> Question<'a> {
    /// The default for `most_tokens`.
    pub const USUAL_TOKENS: usize = 4_000;
    /// The lowest allowed `most_tokens`. A smaller prompt would hold no code.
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

/// Estimates the number of tokens in `text`. The exact number depends on the model.
pub fn tokens_in(text: &str) -> usize {
    text.len().div_ceil(BYTES_PER_TOKEN)
}

/// Truncates `text` to at most `bytes` bytes, and appends ` ...` if anything was cut.
pub(super) fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{} ...", &text[..text.floor_char_boundary(bytes)]) }
}
