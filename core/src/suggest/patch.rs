//! A ranked patch, and the text edits that it consists of.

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
    /// The probability that the ranker gives this patch, relative to all candidates of the search.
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
    /// The whole lines that the patch touches, in their old form. `after` holds their new form.
    pub before: String,
    pub after: String,
}

impl Patch {
    /// Whether this patch, the best of a search, leads the `second` clearly enough to be shown as the answer without a
    /// test.
    pub fn is_strong(&self, second: Option<&Self>) -> bool {
        const LEAST_SCORE: f64 = 0.2;
        const LEAST_LEAD: f64 = 2.0;
        let leads = second.is_none_or(|second| self.score >= LEAST_LEAD * second.score);
        self.cautions.is_empty() && self.score >= LEAST_SCORE && leads
    }
}

impl Edit {
    /// Merges `edits` to `text` into one edit. `None` if there are none, or if two overlap.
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

    /// Applies the edit to the file's original bytes. The encoding, and every byte outside the edit, are preserved.
    pub fn applied_to_bytes(&self, original: &[u8]) -> Result<Vec<u8>> {
        Ok(SourceEncoding::for_patching(original)?.encode(&self.applied_to(&decode_source(original))))
    }
}
