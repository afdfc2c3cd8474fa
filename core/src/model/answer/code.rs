//! Text helpers for reading answers: compares code by its tokens, ignoring spacing and comments, and finds line
//! boundaries.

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

/// A piece of code as its tokens and its pairs of neighbouring tokens, sorted.
pub(super) struct Grams<'a>(Vec<[&'a str; 2]>);

impl<'a> Grams<'a> {
    pub fn of(words: &[&'a str]) -> Self {
        let pairs = words.windows(2).map(|pair| [pair[0], pair[1]]);
        let mut grams: Vec<_> = words.iter().map(|word| [*word, ""]).chain(pairs).collect();
        grams.sort_unstable();
        Self(grams)
    }

    /// Dice's coefficient of the two pieces: 1 for equal code, and 0 if they share no token.
    pub fn likeness(&self, other: &Self) -> f64 {
        let (mut theirs, mut shared) = (other.0.iter().peekable(), 0);
        for gram in &self.0 {
            while theirs.next_if(|their| *their < gram).is_some() {}
            shared += usize::from(theirs.next_if_eq(&gram).is_some());
        }
        2.0 * shared as f64 / (self.0.len() + other.0.len()).max(1) as f64
    }
}

pub(super) fn likeness(code: &str, other: &str) -> f64 {
    let grams = |code| Grams::of(&tokens(code).collect::<Vec<_>>());
    grams(code).likeness(&grams(other))
}

/// The indices in `all` at which the token sequence `wanted` starts.
pub(super) fn runs_of<'a>(wanted: &'a [&str], all: &'a [Token]) -> impl Iterator<Item = usize> {
    let is_equal = |at: &usize| all[*at..].iter().map(|token| token.text).take(wanted.len()).eq(wanted.iter().copied());
    (0..if wanted.is_empty() { 0 } else { all.len() }).filter(is_equal)
}

/// The last Java file that a line names.
pub(super) fn file_in(line: &str) -> Option<String> {
    let mut words = line.split(|c: char| c.is_whitespace() || "`*\"'(),:".contains(c));
    words
        .rfind(|word| word.trim_end_matches('.').ends_with(".java"))
        .map(|name| name.trim_end_matches('.').replace('\\', "/"))
}

/// Moves `offset` back to the start of its line, if only indentation precedes it.
pub(super) fn with_indentation(text: &str, offset: usize) -> usize {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    if before.is_empty() || before.ends_with(['\n', '\r']) { before.len() } else { offset }
}

/// Moves `offset` forward to the end of its line, if only whitespace or a `//` comment follows it.
pub(super) fn with_rest_of_line(text: &str, offset: usize) -> usize {
    let rest = text[offset..].split(['\n', '\r']).next().unwrap_or_default();
    if rest.trim().is_empty() || rest.trim_start().starts_with("//") { offset + rest.len() } else { offset }
}

pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// The indentation of the line at an offset.
pub(super) fn margin_at(text: &str, offset: usize) -> &str {
    indentation(&text[line_start(text, offset)..])
}
