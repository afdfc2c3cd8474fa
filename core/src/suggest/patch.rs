//! A ranked patch, and how it is applied to the user's own bytes.

use serde::{Deserialize, Serialize};

use super::{Caution, Schema};
use crate::error::Result;
use crate::java::{SourceEncoding, decode_source};
use crate::text::Span;

/// One replacement in a file's decoded text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub range: std::ops::Range<usize>,
    pub replacement: String,
}

/// A suggested change. It parses and changes something, but no test has been run on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub schema: Schema,
    /// Its share of the model's belief among all candidates.
    pub score: f64,
    pub reasons: Vec<String>,
    pub cautions: Vec<Caution>,
    /// An index into the search's files.
    pub file: usize,
    /// The whole change as one edit, which spans all of `places`.
    pub edit: Edit,
    /// The change at each place, in order.
    pub places: Vec<Edit>,
    pub span: Span,
    /// The lines that it touches, before and after.
    pub before: String,
    pub after: String,
}

impl Patch {
    /// Whether the first of a search's patches stands out enough to be shown as the answer, although it is untested.
    pub fn is_strong(&self, second: Option<&Self>) -> bool {
        const LEAST_SCORE: f64 = 0.2;
        const LEAST_LEAD: f64 = 2.0;
        let leads = second.is_none_or(|second| self.score >= LEAST_LEAD * second.score);
        self.cautions.is_empty() && self.score >= LEAST_SCORE && leads
    }
}

impl Edit {
    /// One edit that does what all of these do. `None` if there are none, or two overlap.
    pub fn spanning(edits: &[Self], text: &str) -> Option<Self> {
        let mut sorted = Vec::from_iter(edits);
        sorted.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let start = sorted.first()?.range.start;
        let mut whole = Self { range: start..start, replacement: String::new() };
        for edit in sorted {
            whole.replacement += text.get(whole.range.end..edit.range.start)?;
            whole.replacement += &edit.replacement;
            whole.range.end = edit.range.end;
        }
        Some(whole)
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.range.start], &self.replacement, &text[self.range.end..]].concat()
    }

    /// Applies the edit to the bytes that the text was decoded from, and keeps all others as they are.
    pub fn applied_to_bytes(&self, original: &[u8]) -> Result<Vec<u8>> {
        Ok(SourceEncoding::for_patching(original)?.encode(&self.applied_to(&decode_source(original))))
    }
}
