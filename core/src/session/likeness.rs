//! Whether two texts are versions of the same code.

use std::collections::HashSet;

use crate::text::shared_ends;

/// Braces, comments and imports are alike in any two classes.
fn telling_lines<'a>(texts: &[&'a str]) -> HashSet<&'a str> {
    let is_common =
        |line: &str| line.len() < 4 || ["/", "*", "@", "import "].iter().any(|start| line.starts_with(start));
    texts.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| !is_common(line)).collect()
}

/// At least half of each side is in the other.
pub(super) fn is_mostly_same(ours: &[&str], theirs: &[&str]) -> bool {
    let (ours, theirs) = (telling_lines(ours), telling_lines(theirs));
    !ours.is_empty() && 2 * ours.intersection(&theirs).count() >= ours.len().max(theirs.len())
}

/// Whether one edit put other code in place of all that was there.
pub(super) fn is_replacement(old: &str, new: &str) -> bool {
    /// Anything shorter is a keystroke or a word.
    const SHORTEST_CODE: usize = 10;
    let (start, end) = shared_ends(old.as_bytes(), new.as_bytes());
    let untouched = start + end;
    if old.len() - untouched < SHORTEST_CODE || new.len() - untouched < SHORTEST_CODE {
        return false;
    }
    let (old, new) = (telling_lines(&[old]), telling_lines(&[new]));
    let fewest = old.len().min(new.len());
    let is_one_line_edited = old.len().max(new.len()) == 1 && untouched >= SHORTEST_CODE;
    fewest > 0 && !is_one_line_edited && 2 * old.intersection(&new).count() < fewest
}
