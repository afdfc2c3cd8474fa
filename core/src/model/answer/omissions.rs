//! Recognises omissions: comments and dots, such as `// ... rest unchanged`, that stand for code which an answer leaves
//! out.

use super::prose::Prose;
use crate::java::{is_comment, tokens_and_comments};

const LEFT_AS_IT_IS: &str = "existing|rest of|unchanged|remains the same|remain the same|stays the same|stay the same|omitted|\
    as before|as above|as is|no change|no changes|remaining|etc|and so on|snip";
/// The most words in a comment that marks an omission. A longer comment with such phrases is an explanation.
const MOST_WORDS: usize = 9;

/// The meaning of a new comment that stands alone where the old code has statements.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoneComment {
    /// The statements are omitted and should be kept, as in `// handle the other cases`.
    StandsForCode,
    /// The statements should be deleted, as in `// no check is needed here`.
    ExplainsDeletion,
}

impl LoneComment {
    /// Both meanings, with the likelier one for `code` first. Comments that also occur in `old` are ignored.
    pub fn meanings_in(code: &str, old: &str) -> [Self; 2] {
        let mut comments =
            tokens_and_comments(code).filter(|token| is_comment(token) && !old.contains(token.trim_end()));
        match comments
            .any(|comment| Prose::of(comment).says("remove|removed|delete|deleted|dropped|no|not|don't|nothing"))
        {
            true => [Self::ExplainsDeletion, Self::StandsForCode],
            false => [Self::StandsForCode, Self::ExplainsDeletion],
        }
    }
}

pub(super) fn has_dots(text: &str) -> bool {
    text.contains("...") || text.contains('…')
}

/// Splits `code` at its omissions. An omission at the start or end gives an empty first or last part. A comment that
/// also occurs in `old` is not an omission.
pub(super) fn parts_of<'a>(code: &'a str, old: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut previous) = (Vec::new(), 0, ";");
    for token in tokens_and_comments(code) {
        let at = token.as_ptr().addr() - code.as_ptr().addr();
        if at < start {
            continue;
        }
        let starts_line = super::code::with_indentation(code, at) == super::code::line_start(code, at);
        let is_between_statements = [";", "{", "}", ":"].contains(&previous);
        let length = match token {
            _ if !is_between_statements => None,
            "." | "…" if code[at..].starts_with("...") || token == "…" => Some("...".len()),
            _ if !is_comment(token) || old.contains(token.trim_end()) => None,
            _ if starts_line || token.starts_with("/*") => is_omission(token).then_some(token.len()),
            _ => None,
        };
        if let Some(length) = length {
            parts.push(&code[start..at]);
            start = at + length;
        } else if !is_comment(token) {
            previous = token;
        }
    }
    parts.push(&code[start..]);
    parts
}

fn is_omission(comment: &str) -> bool {
    let words = Prose::of(comment);
    has_dots(comment) || (words.says(LEFT_AS_IT_IS) && words.word_count() <= MOST_WORDS)
}
