//! Finds where a hunk or a few loose lines belong.

use std::ops::Range;

use super::Reader;
use super::code::{indentation, likeness, located_tokens, with_indentation, with_rest_of_line};
use super::hunks::Hunk;
use crate::error::{Result, bail};
use crate::java::tokens;
use crate::text::{LineIndex, excerpt};

/// Lines on each side of a hunk, from many to none: models make some of them up.
const CONTEXTS: [(usize, usize); 6] = [(4, 4), (2, 2), (1, 1), (1, 0), (0, 1), (0, 0)];
const LEAST_LIKENESS: f64 = 0.5;
/// What it adds to the likeness if both return, say, or assign to one variable.
const SAME_START: f64 = 0.2;
const LONGEST_FRAGMENT: usize = 60;
/// Lines that are compared with a fragment lie this near a suspicious one.
const REACH: usize = 150;
/// How many more lines than the fragment has it may replace.
const SLACK: usize = 4;

fn words<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    lines.iter().flat_map(|line| tokens(line)).collect()
}

/// Without blank lines and comments.
fn code_lines<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let is_code = |line: &&str| !line.trim_start().starts_with(['*', '/']) && !line.trim().is_empty();
    lines.iter().copied().filter(is_code).collect()
}

/// How many braces it opens or closes in all, and how far it gets outside its start.
fn brace_balance(code: &str) -> (isize, isize) {
    tokens(code).fold((0, 0), |(depth, least), token| {
        let depth = depth + isize::from(token == "{") - isize::from(token == "}");
        (depth, least.min(depth))
    })
}

impl Reader<'_> {
    pub(super) fn apply_hunk(&mut self, hunk: &Hunk) -> Result<()> {
        let files = self.files_meant(hunk.file.as_deref());
        let (before, after) = (code_lines(&hunk.before), code_lines(&hunk.after));
        let (removed_text, added) = (hunk.removed.join("\n"), hunk.added.join("\n"));
        let removed = Vec::from_iter(tokens(&removed_text));
        if removed.is_empty() && tokens(&added).next().is_none() {
            return Ok(());
        }
        for (above, below) in CONTEXTS {
            let above = &before[before.len().saturating_sub(above)..];
            let (leading, trailing) = (words(above), words(&after[..below.min(after.len())]));
            let wanted = [&leading[..], &removed, &trailing].concat();
            let Some((file, at)) = self.find(&files, &wanted, hunk.line) else { continue };
            let text = &self.question.files[file].text;
            let (all, first) = (located_tokens(text), at + leading.len());
            if !removed.is_empty() {
                let end = with_rest_of_line(text, all[first + removed.len() - 1].end());
                self.draft.replace(file, with_indentation(text, all[first].start)..end, &added);
                return Ok(());
            }
            let offset = first.checked_sub(1).map_or(0, |last| with_rest_of_line(text, all[last].end()));
            let next = all.get(first).map_or("", |next| &text[with_indentation(text, next.start)..]);
            let margin = if next.trim_start().starts_with('}') { hunk.added[0] } else { next };
            self.draft.insert(file, offset, &added, indentation(margin));
            return Ok(());
        }
        let first = hunk.removed.iter().chain(&hunk.added).find(|line| !line.trim().is_empty()).unwrap_or(&"");
        bail!("the change at `{}` fits no single place in the source", excerpt(first.trim()))
    }

    /// The file and the first token of the one place that has these tokens. Of several, a line number chooses, or
    /// else lying in suspicious code.
    fn find(&self, files: &[usize], wanted: &[&str], line: Option<usize>) -> Option<(usize, usize)> {
        let mut found = Vec::new();
        for &file in files.iter().filter(|_| !wanted.is_empty()) {
            let text = &self.question.files[file].text;
            let (all, lines) = (located_tokens(text), LineIndex::new(text));
            for (at, window) in all.windows(wanted.len()).enumerate() {
                if window.iter().map(|token| token.text).eq(wanted.iter().copied()) {
                    let here = lines.line_of(window[0].start);
                    let is_marked = self.pieces.iter().any(|piece| piece.file == file && piece.lines.contains(&here));
                    let distance = line.map_or(usize::from(!is_marked), |line| line.abs_diff(here));
                    found.push(((!self.is_suspicious(file, window[0].start), distance), file, at));
                }
            }
        }
        found.sort_unstable();
        match found[..] {
            [first, second, ..] if first.0 == second.0 => None,
            _ => found.first().map(|&(_, file, at)| (file, at)),
        }
    }

    /// The lines of suspicious code that are most like a fragment, and can stand where it does.
    pub(super) fn lines_like(&self, fragment: &str) -> Option<(usize, Range<usize>)> {
        let length = fragment.lines().count();
        let mut best = (LEAST_LIKENESS, None);
        for piece in self.pieces.iter().filter(|_| length <= LONGEST_FRAGMENT) {
            let source = piece.node.source();
            let near = piece.node.line().max(piece.lines[0].saturating_sub(REACH))
                ..=piece.node.end_line().min(piece.lines[0] + REACH);
            let with_code = Vec::from_iter(near.filter(|&line| tokens(source.line_text(line)).next().is_some()));
            for (at, &first) in with_code.iter().enumerate() {
                for &last in with_code[at..].iter().take(length + SLACK) {
                    let range =
                        source.line_range(first).start..source.line_range(last).start + source.line_text(last).len();
                    let score = fitness(&source.text()[range.clone()], fragment);
                    if score > best.0 {
                        best = (score, Some((piece.file, range)));
                    }
                }
            }
        }
        best.1
    }
}

/// Their likeness, or 0 if the fragment cannot stand for these lines.
fn fitness(lines: &str, fragment: &str) -> f64 {
    let shape = |code| (tokens(code).last(), tokens(code).next() == Some("else"), brace_balance(code));
    if shape(lines) != shape(fragment) {
        return 0.0;
    }
    // A guard is more often new than changed.
    let first = tokens(fragment).next();
    let starts_alike = first == tokens(lines).next() && first != Some("if");
    likeness(lines, fragment) + if starts_alike { SAME_START } else { 0.0 }
}
