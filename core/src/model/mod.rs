//! What a language model is asked, and how its answer becomes a change. Nothing here sends anything.

mod answer;
mod declarations;
mod feedback;
mod focus;
mod prompt;

pub use answer::after_reasoning;
pub use feedback::{about_failures, feedback};

use crate::Result;
use crate::change::Change;
use crate::failure::Failure;
use crate::java::SourceFile;

/// Code has about this many bytes in a token. Prose has more, so estimates err on the high side.
const BYTES_PER_TOKEN: usize = 3;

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
    pub most_tokens: usize,
}

impl<'a> Question<'a> {
    pub const USUAL_TOKENS: usize = 4_000;
    /// A smaller prompt would hold no code.
    pub const FEWEST_TOKENS: usize = 400;

    pub fn new(files: &'a [SourceFile], lines: &'a [(usize, usize)]) -> Self {
        Self { files, lines, failures: &[], report: "", breaking_edit: "", most_tokens: Self::USUAL_TOKENS }
    }

    pub fn prompt(&self) -> Result<String> {
        prompt::write(self)
    }

    /// The change to main sources that an answer describes. The error says why there is none, in words for the model.
    /// `bytes_of` gives a file's own bytes by its name.
    pub fn read_answer(&self, answer: &str, bytes_of: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Change> {
        answer::read(self, answer, bytes_of)
    }
}

/// Each model counts in its own way, so this is an estimate.
pub fn tokens_in(text: &str) -> usize {
    text.len().div_ceil(BYTES_PER_TOKEN)
}

/// At most so many bytes of a text, with a mark if it goes on.
fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{} ...", &text[..text.floor_char_boundary(bytes)]) }
}
