//! Estimates whether two texts are versions of the same code, from the lines that they share.

use std::collections::HashSet;

use super::OpenFile;

/// The distinctive lines of the texts. Very short lines, comments, annotations and imports are skipped, because
/// unrelated classes share them too.
fn telling_lines<'a>(texts: &[&'a str]) -> HashSet<&'a str> {
    let is_common =
        |line: &str| line.len() < 4 || ["/", "*", "@", "import "].iter().any(|start| line.starts_with(start));
    texts.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| !is_common(line)).collect()
}

/// Whether the two sides share at least half of each side's distinctive lines.
pub(super) fn is_mostly_same(ours: &[&str], theirs: &[&str]) -> bool {
    let (ours, theirs) = (telling_lines(ours), telling_lines(theirs));
    !ours.is_empty() && 2 * ours.intersection(&theirs).count() >= ours.len().max(theirs.len())
}

/// Whether `new` is the same class with some edits, or a part of it.
pub(super) fn is_version(old: &str, new: &str) -> bool {
    let is_same_class = OpenFile::class_in(new).is_none_or(|class| OpenFile::class_in(old) == Some(class));
    let (old, new) = (telling_lines(&[old]), telling_lines(&[new]));
    let shared = old.intersection(&new).count();
    is_same_class && shared > 0 && 2 * shared >= old.len().min(new.len())
}

/// Whether some non-blank line of `old` is missing from `new`.
pub(super) fn loses_lines(old: &str, new: &str) -> bool {
    let kept: HashSet<_> = new.lines().map(str::trim).collect();
    old.lines().map(str::trim).any(|line| !line.is_empty() && !kept.contains(line))
}
