//! A ranked patch, and how it is applied to the user's own bytes.

use serde::{Deserialize, Serialize};

use super::{Caution, Schema};
use crate::change::unified_diff;
use crate::error::{Result, bail};
use crate::text::{Span, is_utf16, with_lost_bytes};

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
    /// An index into the request's files.
    pub file: usize,
    pub edit: Edit,
    pub span: Span,
    /// The lines that it touches, before and after.
    pub before: String,
    pub after: String,
}

/// A patch, with all that is known of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    pub patch: Patch,
    /// The name of its schema, as in `delete-statement`.
    pub schema: String,
    /// The change at each place, in order. The patch's one edit spans them all.
    pub places: Vec<Edit>,
    pub cautions: Vec<Caution>,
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
        if is_utf16(original) {
            bail!("patches cannot be made for a UTF-16 file. Save it as UTF-8.");
        }
        let mark = if original.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
        let is_utf8 = str::from_utf8(original).is_ok();
        let in_bytes = |offset: usize| {
            if is_utf8 {
                return (mark + offset).min(original.len());
            }
            let (mut decoded, mut raw) = (0, mark);
            for chunk in original[mark..].utf8_chunks() {
                if offset <= decoded + chunk.valid().len() {
                    break;
                }
                decoded += chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
                raw += chunk.valid().len() + chunk.invalid().len();
            }
            (raw + offset.saturating_sub(decoded)).min(original.len())
        };
        let (start, end) = (in_bytes(self.range.start), in_bytes(self.range.end));
        Ok([&original[..start], &with_lost_bytes(&self.replacement, &original[start..end]), &original[end..]].concat())
    }

    /// A unified diff that `git apply` takes. `path` is relative to where it will be applied.
    pub fn diff(&self, path: &str, original: &[u8]) -> Result<Vec<u8>> {
        Ok(unified_diff(path, original, &self.applied_to_bytes(original)?))
    }
}
