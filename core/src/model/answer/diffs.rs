//! Reads a code block that is a diff. Hunks are located by their tokens, since a model's line numbers and spacing are
//! unreliable.

use super::code::{located_tokens, runs_of};
use super::hunks::{LooseHunk, hunks};
use super::layout;
use super::markdown::{Block, MOST_BLOCKS};
use super::omissions::LoneComment;
use super::sources::Sources;
use super::suggestion::{Collected, FileEdit, Form, NoChange};
use crate::java::tokens;
use crate::text::LineIndex;

/// How many context lines to match above and below a hunk, tried in order. Models invent some context lines, so the
/// later tries use fewer.
const CONTEXTS: [(usize, usize); 6] = [(4, 4), (2, 2), (1, 1), (1, 0), (0, 1), (0, 0)];

/// Adds the block's diff to `collected` as one suggestion. Hunks outside the main sources are skipped. If any other
/// hunk cannot be located, the whole diff is dropped.
pub(super) fn read(block: &Block, sources: &Sources, collected: &mut Collected) {
    let mut edits = Vec::new();
    for hunk in hunks(&block.code).iter().take(MOST_BLOCKS) {
        if hunk.file.iter().chain(&block.stated_file).any(|name| sources.is_outside_main(name)) {
            collected.note(NoChange::OutsideMainSources);
            continue;
        }
        match edit_of(hunk, &sources.files_for(block, hunk.file.as_deref()), sources) {
            Ok(edit) => edits.extend(edit),
            Err(problem) => return collected.note(problem),
        }
    }
    match edits.is_empty() {
        true => collected.note(NoChange::SameAsBefore),
        false => collected.suggestions.push(block.suggestion(Form::Diff, vec![edits])),
    }
}

/// The tokens of each line that has code.
fn code_lines<'a>(lines: &[&'a str]) -> Vec<Vec<&'a str>> {
    let is_code =
        |line: &&&str| !line.trim_start().starts_with(['*', '/', '.']) || line.trim_end().ends_with([';', ')']);
    lines
        .iter()
        .filter(is_code)
        .map(|line| tokens(line).collect::<Vec<_>>())
        .filter(|words| !words.is_empty())
        .collect()
}

/// Locates a hunk and returns its edit. `None` if the hunk changes no code, for example if its added lines are already
/// there.
fn edit_of(hunk: &LooseHunk, files: &[usize], sources: &Sources) -> Result<Option<FileEdit>, NoChange> {
    let (before, after) = (code_lines(&hunk.before), code_lines(&hunk.after));
    let (removed_text, added) = (hunk.removed.join("\n"), hunk.added.join("\n"));
    let removed: Vec<_> = tokens(&removed_text).collect();
    let applied = [
        before.last().cloned().unwrap_or_default(),
        tokens(&added).collect(),
        after.first().cloned().unwrap_or_default(),
    ];
    if removed.is_empty()
        && (applied[1].is_empty() || !sources.places_of(&applied.concat().join(" "), files).is_empty())
    {
        return Ok(None);
    }
    for (above, below) in CONTEXTS {
        let leading = before[before.len().saturating_sub(above)..].concat();
        let wanted = [leading.clone(), removed.clone(), after[..below.min(after.len())].concat()].concat();
        let Some((file, at)) = find(&wanted, hunk, files, sources) else { continue };
        let text = sources.text(file);
        let (all, first) = (located_tokens(text), at + leading.len());
        let edit = if !removed.is_empty() {
            let range = all[first].start..all[first + removed.len() - 1].end();
            layout::replacement(text, range, &added, LoneComment::ExplainsDeletion)
        } else if leading.is_empty() {
            Some(layout::insertion_above(text, all[first].start, &added))
        } else {
            Some(layout::insertion_below(text, all[first - 1].start, &added))
        };
        return Ok(edit.map(|edit| (file, edit)));
    }
    Err(NoChange::DiffDoesNotFit)
}

/// Finds the token sequence `wanted`, and returns the indices of its file and first token. Among several matches, it
/// prefers the first after the hunk's heading, then one in suspicious code, then the nearest to the hunk's line number.
/// `None` if there is no match, or a tie.
fn find(wanted: &[&str], hunk: &LooseHunk, files: &[usize], sources: &Sources) -> Option<(usize, usize)> {
    let (mut found, heading) = (Vec::new(), tokens(hunk.heading).collect::<Vec<_>>());
    for &file in files {
        let (all, lines) = (located_tokens(sources.text(file)), LineIndex::new(sources.text(file)));
        let headed_at = runs_of(&heading, &all).next();
        for at in runs_of(wanted, &all) {
            let after_heading = headed_at.and_then(|start| at.checked_sub(start)).unwrap_or(usize::MAX);
            let suspicion = sources.suspicion(file, all[at].start);
            let distance = hunk.line.map_or(2 - suspicion, |line| line.abs_diff(lines.line_of(all[at].start)));
            found.push(((after_heading, suspicion == 0, distance), file, at));
        }
    }
    found.sort_unstable();
    match found[..] {
        [first, second, ..] if first.0 == second.0 => None,
        _ => found.first().map(|&(_, file, at)| (file, at)),
    }
}
