//! Finds where a hunk or a few loose lines belong.

use std::ops::Range;

use super::Reader;
use super::blocks::Block;
use super::code::{Token, indentation, likeness, located_tokens, with_indentation, with_rest_of_line};
use super::hunks::LooseHunk;
use crate::error::{Result, bail};
use crate::java::{Node, tokens};
use crate::model::focus::Piece;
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
pub(super) fn brace_balance(code: &str) -> (isize, isize) {
    tokens(code).fold((0, 0), |(depth, least), token| {
        let depth = depth + isize::from(token == "{") - isize::from(token == "}");
        (depth, least.min(depth))
    })
}

/// The whole lines of some tokens, as far as no other code shares those.
fn lines_of(text: &str, tokens: &[Token]) -> Range<usize> {
    with_indentation(text, tokens[0].start)..with_rest_of_line(text, tokens[tokens.len() - 1].end())
}

/// The index of the first token of each run of these.
fn runs_of<'a>(wanted: &'a [&str], all: &'a [Token]) -> impl Iterator<Item = usize> {
    let is_equal = |at: &usize| all[*at..].iter().map(|token| token.text).take(wanted.len()).eq(wanted.iter().copied());
    (0..if wanted.is_empty() { 0 } else { all.len() }).filter(is_equal)
}

impl Reader<'_> {
    pub(super) fn apply_hunk(&mut self, hunk: &LooseHunk) -> Result<()> {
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
            let Some((file, at)) = self.find(&files, &wanted, hunk) else { continue };
            let text = &self.question.files[file].text;
            let (all, first) = (located_tokens(text), at + leading.len());
            if !removed.is_empty() {
                self.draft.replace(file, lines_of(text, &all[first..first + removed.len()]), &added);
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

    /// The file and the first token of the one place that has these tokens. Of several, the hunk's heading chooses, or
    /// else lying in suspicious code, and then its line number.
    fn find(&self, files: &[usize], wanted: &[&str], hunk: &LooseHunk) -> Option<(usize, usize)> {
        let (mut found, heading) = (Vec::new(), Vec::from_iter(tokens(hunk.heading)));
        for &file in files {
            let text = &self.question.files[file].text;
            let (all, lines) = (located_tokens(text), LineIndex::new(text));
            let headed_at = runs_of(&heading, &all).next();
            for at in runs_of(wanted, &all) {
                let here = lines.line_of(all[at].start);
                let is_marked = self.pieces.iter().any(|piece| piece.file == file && piece.lines.contains(&here));
                let after_heading = headed_at.and_then(|start| at.checked_sub(start)).unwrap_or(usize::MAX);
                let distance = hunk.line.map_or(usize::from(!is_marked), |line| line.abs_diff(here));
                found.push(((after_heading, !self.is_suspicious(file, all[at].start), distance), file, at));
            }
        }
        found.sort_unstable();
        match found[..] {
            [first, second, ..] if first.0 == second.0 => None,
            _ => found.first().map(|&(_, file, at)| (file, at)),
        }
    }

    /// The one place that has exactly this code.
    pub(super) fn quoted_in(&self, block: &Block) -> Option<(usize, Range<usize>)> {
        let wanted = Vec::from_iter(tokens(&block.code));
        let (file, at) = self.find(&self.files_meant(block.file.as_deref()), &wanted, &LooseHunk::default())?;
        let text = &self.question.files[file].text;
        Some((file, lines_of(text, &located_tokens(text)[at..at + wanted.len()])))
    }

    /// The lines of suspicious code that are most like a fragment. New lines need some old ones around them.
    pub(super) fn place_of(&self, block: &Block) -> Option<(usize, Range<usize>)> {
        let is_plausible = |(_, range): &(f64, Range<usize>), piece: &Piece| {
            let old_lines = piece.node.source().text()[range.clone()].lines().count();
            !block.is_addition() || old_lines < block.code.trim().lines().count()
        };
        let found = self.pieces.iter().rev().filter_map(|piece| {
            Some((
                piece.file,
                lines_like(&block.code, piece.node, piece.lines[0]).filter(|found| is_plausible(found, piece))?,
            ))
        });
        found.max_by(|a, b| a.1.0.total_cmp(&b.1.0)).map(|(file, (_, range))| (file, range))
    }
}

/// The lines of `within` near `centre` that are most like a fragment and can stand where it does, with their fitness.
pub(super) fn lines_like(fragment: &str, within: Node, centre: usize) -> Option<(f64, Range<usize>)> {
    let (source, length) = (within.source(), fragment.lines().count());
    if length > LONGEST_FRAGMENT {
        return None;
    }
    let near = within.line().max(centre.saturating_sub(REACH))..=within.end_line().min(centre + REACH);
    let with_code = Vec::from_iter(near.filter(|&line| tokens(source.line_text(line)).next().is_some()));
    let mut best = None;
    for (at, &first) in with_code.iter().enumerate() {
        for &last in with_code[at..].iter().take(length + SLACK) {
            let range = source.line_range(first).start..source.line_range(last).start + source.line_text(last).len();
            let score = fitness(&source.text()[range.clone()], fragment);
            if score > best.as_ref().map_or(LEAST_LIKENESS, |(most, _)| *most) {
                best = Some((score, range));
            }
        }
    }
    best
}

/// Their likeness, or 0 if the fragment cannot stand for these lines.
fn fitness(lines: &str, fragment: &str) -> f64 {
    let shape = |code| (tokens(code).last(), tokens(code).next() == Some("else"), brace_balance(code));
    let has_loop = |code| tokens(code).any(|token| ["for", "while"].contains(&token));
    if shape(lines) != shape(fragment) || (has_loop(lines) && !has_loop(fragment)) {
        return 0.0;
    }
    // A guard is more often new than changed.
    let first = tokens(fragment).next();
    let starts_alike = first == tokens(lines).next() && first != Some("if");
    likeness(lines, fragment) + if starts_alike { SAME_START } else { 0.0 }
}
