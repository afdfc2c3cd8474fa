//! Undoes only part of an edit, such as the one wrong operator in a line where a name was also changed.

use std::ops::Range;

use super::Edits;
use crate::change::Change;
use crate::java::tokens;

/// A statement with more differences than this is treated as rewritten, and is not partly undone.
const MOST_DIFFERENCES: usize = 12;

/// The pairs of byte ranges in which two texts have different tokens. Each range includes the whitespace before it.
fn differences(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let ends = |text: &str| {
        let end_of = |token: &str| token.as_ptr() as usize - text.as_ptr() as usize + token.len();
        [0].into_iter().chain(tokens(text).map(end_of)).collect::<Vec<_>>()
    };
    let (old_ends, new_ends) = (ends(old), ends(new));
    let [old, new] = [old, new].map(|text| tokens(text).map(|token| format!("{token:?}\n")).collect::<String>());
    let runs = super::pieces::differing_lines(&old, &new).into_iter();
    runs.map(|run| (old_ends[run.old.start]..old_ends[run.old.end], new_ends[run.new.start]..new_ends[run.new.end]))
        .collect()
}

/// The number of opening brackets minus closing ones. One piece of code can replace another only if this is equal.
fn open_brackets(code: &str) -> isize {
    tokens(code)
        .map(|token| isize::from(matches!(token, "(" | "[" | "{")) - isize::from(matches!(token, ")" | "]" | "}")))
        .sum()
}

fn bytes_of(lines: &Range<usize>, text: &str) -> Range<usize> {
    let start_of = |line| text.split_inclusive('\n').take(line).map(str::len).sum();
    start_of(lines.start)..start_of(lines.end)
}

impl Edits {
    /// Candidate changes that each undo a single difference within one of the given edits, smallest first.
    pub fn partial_undos(&self, edits: &[usize]) -> Vec<Change> {
        let mut undos = Vec::new();
        for (file, piece) in edits.iter().flat_map(|&edit| self.changed_pieces(edit)) {
            if !file.path.ends_with(".java") || file.bytes.new.as_deref() != Some(file.new.text.as_bytes()) {
                continue;
            }
            let (old, place) =
                (&file.old.text[bytes_of(&piece.old, &file.old.text)], bytes_of(&piece.new, &file.new.text));
            let differences = differences(old, &file.new.text[place.clone()]);
            if !(2..=MOST_DIFFERENCES).contains(&differences.len()) {
                continue;
            }
            for (removed, added) in differences {
                if open_brackets(&old[removed.clone()]) != open_brackets(&file.new.text[place.clone()][added.clone()]) {
                    continue;
                }
                let (mut text, mut change) = (file.new.text.clone(), Change::default());
                text.replace_range(place.start + added.start..place.start + added.end, &old[removed.clone()]);
                change.set(&file.path, file.bytes.new.clone(), Some(text.into()));
                undos.push((removed.len() + added.len(), change));
            }
        }
        undos.sort_by_key(|(size, _)| *size);
        undos.into_iter().map(|(_, change)| change).collect()
    }
}
