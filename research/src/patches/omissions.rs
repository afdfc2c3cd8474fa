//! Creates synthetic bugs by removing a guard, a statement or a clause from working code. They are needed because
//! one-line edits include no insertions to learn from.

use std::ops::Range;

use regex_lite::Regex;

use super::bug::Bug;

/// A pattern for each kind of omission. The first capture group is the text to remove.
static KINDS: std::sync::LazyLock<[Regex; 4]> = std::sync::LazyLock::new(|| {
    let guard = r"^([ \t]+if ?\([^\n]*\)\s*(?:\{\s*(?:return|continue|break)[^\n]*;\s*\}|(?:return|continue|break)[^\n]*;)\n)\s*[^\se]";
    let statement = r"^([ \t]+[a-z][\w.]*(?:\([^\n\x22]*\)| = [\w.()]+);\n)";
    let clause = r"^[^\n]*if ?\([^\n&|]*( (?:&&|\|\|) [^\n&|]*)\) ?\{?\n";
    [guard, statement, guard, clause].map(|pattern| Regex::new(pattern).expect("a fixed pattern"))
});

/// Removes the first match after the task's edited line. `turn` chooses the kind of omission and which lines are
/// marked.
pub fn made_in(mut bug: Bug, turn: usize) -> Option<Bug> {
    let (text, kind) = (&bug.fixed, &KINDS[turn % KINDS.len()]);
    let starts = text.match_indices('\n').map(|(end, _)| end + 1);
    let find = |start: usize| {
        let taken = kind.captures(&text[start..text.floor_char_boundary(start + 400)])?.get(1)?;
        Some(start + taken.start()..start + taken.end())
    };
    let Range { start, end } = starts.skip(bug.lines[0]).find_map(find)?;
    let line = text[..start].matches('\n').count() + 1;
    bug.lines = match (text[..end].ends_with('\n'), turn % 3) {
        (true, 0) => vec![line - 1, line],
        (true, 1) => vec![line - 1],
        _ => vec![line],
    };
    bug.files[0].text = [&text[..start], &text[end..]].concat();
    Some(bug)
}
