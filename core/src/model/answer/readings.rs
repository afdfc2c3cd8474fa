//! Combines an answer's suggestions into readings: complete sets of edits that the answer may mean.

use std::cmp::Reverse;

use super::code::is_same;
use super::sources::Sources;
use super::suggestion::{Collected, FileEdit, Form, NewMember, NoChange, Suggestion};
use super::{additions, soundness};

const MOST_READINGS: usize = 5;
const MOST_ATTEMPTS: usize = 12;

/// A suggestion, and the edits of one of its variants.
type Choice<'a> = (&'a Suggestion, &'a [FileEdit]);

struct Combiner<'a> {
    /// The suggestions, with the likeliest fix first.
    suggestions: Vec<Suggestion>,
    new_members: Vec<NewMember<'a>>,
    sources: &'a Sources<'a>,
}

/// Returns the readings, the likeliest first. The first has as many suggestions as fit together. Each further one
/// starts from a variant that no earlier reading used.
pub(super) fn combined(collected: Collected, sources: &Sources) -> Result<Vec<Vec<FileEdit>>, NoChange> {
    let Collected { mut suggestions, new_members, mut problem } = collected;
    for suggestion in &mut suggestions {
        let parses = |edits: &Vec<FileEdit>| {
            soundness::check(edits, &[], sources).inspect_err(|why| problem = problem.max(*why)).is_ok()
        };
        suggestion.variants.retain(parses);
    }
    // Prefer early declarations but late diffs and loose lines. A chat answer tends to explain with loose lines before
    // it gives the fix, and to give alternative methods after it.
    suggestions.sort_by_key(|suggestion| {
        let place = if suggestion.form == Form::Declaration { suggestion.block } else { usize::MAX - suggestion.block };
        (suggestion.prose_rating < 0, suggestion.form, Reverse(suggestion.prose_rating), place)
    });
    let combiner = Combiner { suggestions, new_members, sources };
    let (mut readings, mut tried): (Vec<Vec<FileEdit>>, Vec<&[FileEdit]>) = (Vec::new(), Vec::new());
    let choices = combiner
        .suggestions
        .iter()
        .flat_map(|suggestion| suggestion.variants.iter().map(move |edits| (suggestion, &edits[..])));
    let mut attempts = 0;
    for choice in choices {
        if tried.contains(&choice.1) || readings.len() == MOST_READINGS || attempts == MOST_ATTEMPTS {
            continue;
        }
        attempts += 1;
        let chosen = combiner.starting_with(choice);
        match combiner.edits_of(&chosen) {
            Ok(edits) if readings.iter().any(|known| have_same_result(known, &edits, sources)) => {}
            Ok(edits) => readings.push(edits),
            Err(why) => {
                problem = problem.max(why);
                continue;
            }
        }
        tried.extend(chosen.iter().map(|choice| choice.1));
    }
    if readings.is_empty() { Err(problem) } else { Ok(readings) }
}

impl<'a> Combiner<'a> {
    /// Extends `first` with every suggestion that fits with it. Suggestions from other blocks are skipped if the prose
    /// doubts or rejects them, or if it rejects `first`.
    fn starting_with(&'a self, first: Choice<'a>) -> Vec<Choice<'a>> {
        let goes_along = |other: &&Suggestion| {
            !std::ptr::eq(*other, first.0)
                && (other.block == first.0.block || (other.prose_rating >= 0 && first.0.prose_rating > -2))
        };
        let (mut chosen, mut waiting): (_, Vec<_>) =
            (vec![first], self.suggestions.iter().filter(goes_along).collect());
        // One suggestion may declare what another uses, so those that do not fit get a second try.
        for _ in 0..2 {
            waiting.retain(|suggestion| {
                // Code for a place that is already changed is another version of that change, or explains it.
                let is_free = |edits: &&Vec<FileEdit>| !chosen.iter().any(|(_, taken)| overlap(taken, edits));
                let with = |edits: &'a Vec<FileEdit>| [&chosen[..], &[(*suggestion, &edits[..])]].concat();
                let mut options = suggestion.variants.iter().take_while(is_free).map(with);
                let fitting = options.find(|all| suggestion.form == Form::Declaration || self.edits_of(all).is_ok());
                fitting.map(|all| chosen = all).is_none()
            });
        }
        chosen
    }

    /// The edits of the chosen variants, plus the new members that they need. Fails if the result does not pass the
    /// soundness check.
    fn edits_of(&self, chosen: &[Choice]) -> Result<Vec<FileEdit>, NoChange> {
        let mut offered: Vec<_> = self.new_members.iter().collect();
        offered.sort_by_key(|new| chosen.iter().all(|(suggestion, _)| suggestion.block != new.block));
        let edits = additions::with_needed(
            chosen.iter().flat_map(|choice| choice.1.to_vec()).collect(),
            &offered,
            self.sources,
        );
        let guessed =
            chosen.iter().filter(|(suggestion, _)| suggestion.form != Form::Declaration).flat_map(|choice| choice.1);
        soundness::check(&edits, &guessed.collect::<Vec<_>>(), self.sources).map(|()| edits)
    }
}

/// Whether two sets of edits touch the same code. Two insertions at one offset overlap only if they are equal, since
/// each may add a different method.
fn overlap(edits: &[FileEdit], others: &[FileEdit]) -> bool {
    let overlaps = |(file, edit): &FileEdit, (other_file, other): &FileEdit| {
        let is_repeated = edit.range == other.range && is_same(&edit.replacement, &other.replacement);
        file == other_file
            && (is_repeated || (edit.range.start < other.range.end && other.range.start < edit.range.end))
    };
    edits.iter().any(|edit| others.iter().any(|other| overlaps(edit, other)))
}

fn have_same_result(edits: &[FileEdit], others: &[FileEdit], sources: &Sources) -> bool {
    let results = |edits| -> Vec<_> {
        let joined = sources.joined(edits).unwrap_or_default();
        joined.into_iter().map(|(file, edit)| (file, edit.applied_to(sources.text(file)))).collect()
    };
    let (own, other) = (results(edits), results(others));
    own.len() == other.len() && own.iter().zip(&other).all(|(a, b)| a.0 == b.0 && is_same(&a.1, &b.1))
}
