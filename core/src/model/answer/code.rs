//! Comparing pieces of code, whatever their spacing and comments.

use std::collections::HashMap;

use crate::java::tokens;

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }
}

pub(super) fn located_tokens(code: &str) -> Vec<Token<'_>> {
    tokens(code).map(|text| Token { text, start: text.as_ptr().addr() - code.as_ptr().addr() }).collect()
}

pub(super) fn is_same(code: &str, other: &str) -> bool {
    tokens(code).eq(tokens(other))
}

/// From 0 to 1: the share of their tokens, and of their pairs of tokens, that both have.
pub(super) fn likeness(code: &str, other: &str) -> f64 {
    let mut counts: HashMap<[&str; 2], [usize; 2]> = HashMap::new();
    for (side, code) in [code, other].into_iter().enumerate() {
        let words = Vec::from_iter(tokens(code));
        let pairs = words.windows(2).map(|pair| [pair[0], pair[1]]);
        words.iter().map(|word| [*word, ""]).chain(pairs).for_each(|gram| counts.entry(gram).or_default()[side] += 1);
    }
    let (shared, all) = counts.values().fold((0, 0), |(shared, all), [a, b]| (shared + a.min(b), all + a + b));
    2.0 * shared as f64 / all.max(1) as f64
}

/// The start of the line at an offset, if only indentation lies between.
pub(super) fn with_indentation(text: &str, offset: usize) -> usize {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    if before.is_empty() || before.ends_with(['\n', '\r']) { before.len() } else { offset }
}

/// The end of the line at an offset, if only spacing or a comment lies between.
pub(super) fn with_rest_of_line(text: &str, offset: usize) -> usize {
    let rest = text[offset..].split(['\n', '\r']).next().unwrap_or_default();
    if rest.trim().is_empty() || rest.trim_start().starts_with("//") { offset + rest.len() } else { offset }
}

pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
