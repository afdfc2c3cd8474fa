//! Splits the difference between two versions of a file into pieces of about one statement each.

use std::collections::HashSet;
use std::ops::Range;

use crate::java::{is_comment, tokens, tokens_and_comments};

/// Two statements that share at least this fraction of their tokens count as versions of the same statement.
const LEAST_LIKENESS: f64 = 0.5;
/// How many new statements are searched for the counterpart of an old one.
const LOOK_AHEAD: usize = 20;

/// Old lines, and the new lines that took their place. Lines count from 0.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Piece {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// One version of a file.
pub(super) struct Version {
    pub text: String,
    /// The tokens of each line, so that changes to whitespace and comments in Java do not count as edits. For other
    /// files, the text of each line.
    pub code: Vec<String>,
    /// The indices of the lines that contain code. An "entry" in this module is an index into this list.
    coded: Vec<usize>,
    /// For each line, whether a block comment or text block continues on the next line. Such lines are never split into
    /// different pieces, and all their code is assigned to the first of them.
    is_continued: Vec<bool>,
    is_java: bool,
}

impl Version {
    pub fn new(text: String, is_java: bool) -> Self {
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        // In a resource file, spaces and blank lines may be significant. Only the line ending is ignored.
        let as_data = |line: &str| format!("{} ", line.trim_end_matches(['\r', '\n']));
        let mut code: Vec<_> = lines.iter().map(|line| if is_java { String::new() } else { as_data(line) }).collect();
        let (mut is_continued, mut line, mut first_line) = (vec![false; lines.len()], 0, 0);
        for token in tokens_and_comments(if is_java { &text } else { "" }) {
            while !lines[line].as_bytes().as_ptr_range().contains(&token.as_ptr()) {
                first_line = if is_continued[line] { first_line } else { line + 1 };
                line += 1;
            }
            is_continued[line..line + token.trim_end().matches('\n').count()].fill(true);
            if !is_comment(token) {
                code[first_line] += &token.replace('\r', "").replace('\n', "\\n");
                code[first_line].push(' ');
            }
        }
        let coded = (0..code.len()).filter(|&line| !code[line].is_empty()).collect();
        Self { text, code, coded, is_continued, is_java }
    }

    pub fn tokens(&self, lines: Range<usize>) -> impl Iterator<Item = &str> {
        self.code[lines].iter().flat_map(|line| tokens(line))
    }

    /// How many more braces these lines open than they close.
    pub fn opened_braces(&self, lines: Range<usize>) -> isize {
        let brace = |token| isize::from(token == "{") - isize::from(token == "}");
        if self.is_java { self.tokens(lines).map(brace).sum() } else { 0 }
    }

    /// The lines of these entries of `coded`, with the comments and blank lines before them.
    fn lines_of(&self, entries: Range<usize>) -> Range<usize> {
        let after = |entry: usize| entry.checked_sub(1).map_or(0, |last| self.with_continuation(self.coded[last]).end);
        after(entries.start)..after(entries.end)
    }

    /// This line, plus the following lines that a block comment or text block continues into.
    fn with_continuation(&self, line: usize) -> Range<usize> {
        line..line + 1 + self.is_continued[line..].iter().take_while(|is_continued| **is_continued).count()
    }

    fn code_at(&self, entry: usize) -> &str {
        &self.code[self.coded[entry]]
    }

    fn ends_statement(&self, entry: usize) -> bool {
        !self.is_java || self.code_at(entry).trim_end().ends_with([';', '}'])
    }

    /// Splits entries of `coded` after each whole statement or block.
    fn statements(&self, entries: Range<usize>) -> Vec<Range<usize>> {
        let (mut statements, mut start, mut depth) = (Vec::new(), entries.start, 0);
        for entry in entries.clone() {
            depth += self.opened_braces(self.lines_of(entry..entry + 1));
            if depth <= 0 && self.ends_statement(entry) || entry + 1 == entries.end {
                statements.push(start..entry + 1);
                (start, depth) = (entry + 1, 0);
            }
        }
        statements
    }

    /// How many entries, at most `room`, a run of added or removed lines must move up to end at the end of a statement.
    /// A diff may place the run too low when lines repeat, such as after the `@Test` of the next method.
    fn shift_to_statement(&self, entries: &Range<usize>, room: usize) -> usize {
        let can_shift = |by: &usize| *by == 0 || self.code_at(entries.start - by) == self.code_at(entries.end - by);
        (0..=room).take_while(can_shift).find(|by| self.ends_statement(entries.end - by - 1)).unwrap_or(0)
    }
}

/// The runs of lines in which two texts differ.
pub(super) fn differing_lines(old: &str, new: &str) -> Vec<Piece> {
    let patch = diffy::DiffOptions::new().set_context_len(old.len() + new.len()).create_patch(old, new);
    let (mut runs, mut at) = (Vec::<Piece>::new(), (0, 0));
    for line in patch.hunks().iter().flat_map(|hunk| hunk.lines()) {
        let next = match line {
            diffy::Line::Context(_) => (at.0 + 1, at.1 + 1),
            diffy::Line::Delete(_) => (at.0 + 1, at.1),
            diffy::Line::Insert(_) => (at.0, at.1 + 1),
        };
        match runs.last_mut() {
            _ if matches!(line, diffy::Line::Context(_)) => {}
            Some(run) if (run.old.end, run.new.end) == at => (run.old.end, run.new.end) = next,
            _ => runs.push(Piece { old: at.0..next.0, new: at.1..next.1 }),
        }
        at = next;
    }
    runs
}

/// The runs in which the code of two versions differs, as ranges of entries of `coded`.
fn differing(old: &Version, new: &Version) -> Vec<Piece> {
    let text = |version: &Version| {
        (0..version.coded.len()).flat_map(|entry| [version.code_at(entry), "\n"]).collect::<String>()
    };
    let (mut runs, mut end_of_last) = (differing_lines(&text(old), &text(new)), 0);
    for run in &mut runs {
        let room = run.old.start - end_of_last;
        let shift = match (run.old.is_empty(), run.new.is_empty()) {
            (true, _) => new.shift_to_statement(&run.new, room),
            (_, true) => old.shift_to_statement(&run.old, room),
            _ => 0,
        };
        *run =
            Piece { old: run.old.start - shift..run.old.end - shift, new: run.new.start - shift..run.new.end - shift };
        end_of_last = run.old.end;
    }
    runs
}

/// Splits a run of differing code into pieces: one for each pair of similar old and new statements, and one for each
/// statement that was only added or only removed. Dissimilar code that replaced other code stays in one piece.
fn cut(run: &Piece, old: &Version, new: &Version) -> Vec<Piece> {
    let (old_statements, new_statements) = (old.statements(run.old.clone()), new.statements(run.new.clone()));
    let are_versions = |ours: &Range<usize>, theirs: &Range<usize>| {
        let ours: HashSet<_> = old.tokens(old.lines_of(ours.clone())).collect();
        let theirs: HashSet<_> = new.tokens(new.lines_of(theirs.clone())).collect();
        ours.intersection(&theirs).count() as f64 >= LEAST_LIKENESS * ours.union(&theirs).count() as f64
    };
    let unpaired = |Piece { old: removed, new: added }| match (removed.is_empty(), added.is_empty()) {
        (true, _) => new.statements(added).into_iter().map(|new| Piece { old: removed.clone(), new }).collect(),
        (_, true) => old.statements(removed).into_iter().map(|old| Piece { old, new: added.clone() }).collect(),
        _ => vec![Piece { old: removed, new: added }],
    };
    let (mut pieces, mut at, mut next_new) = (Vec::new(), (run.old.start, run.new.start), 0);
    for ours in old_statements {
        let Some(skipped) =
            new_statements[next_new..].iter().take(LOOK_AHEAD).position(|theirs| are_versions(&ours, theirs))
        else {
            continue;
        };
        let theirs = new_statements[next_new + skipped].clone();
        pieces.extend(unpaired(Piece { old: at.0..ours.start, new: at.1..theirs.start }));
        (at, next_new) = ((ours.end, theirs.end), next_new + skipped + 1);
        pieces.push(Piece { old: ours, new: theirs });
    }
    pieces.extend(unpaired(Piece { old: at.0..run.old.end, new: at.1..run.new.end }));
    pieces
}

/// Converts pieces from entries of `coded` to line ranges. Leading lines that both versions share are trimmed, so that
/// a comment above an added or removed statement is neither lost nor duplicated.
fn in_lines(pieces: impl Iterator<Item = Piece>, old: &Version, new: &Version) -> Vec<Piece> {
    let (old_lines, new_lines): (Vec<_>, Vec<_>) = (old.text.lines().collect(), new.text.lines().collect());
    let mut ends = (0, 0);
    let trimmed = |entries: Piece| {
        let (removed, added) = (old.lines_of(entries.old), new.lines_of(entries.new));
        let (mut ours, mut theirs) = (removed.start.max(ends.0), added.start.max(ends.1));
        while ours < old_lines.len() && theirs < new_lines.len() {
            let (our_lines, their_lines) = (old.with_continuation(ours), new.with_continuation(theirs));
            let is_inside = ours < removed.end && theirs < added.end;
            if old_lines[our_lines.clone()] != new_lines[their_lines.clone()]
                || !is_inside && !new.code[theirs].is_empty()
            {
                break;
            }
            (ours, theirs) = (our_lines.end, their_lines.end);
        }
        ends = (removed.end.max(ours), added.end.max(theirs));
        Piece { old: ours..ends.0, new: theirs..ends.1 }
    };
    pieces.map(trimmed).collect()
}

/// Splits the difference between two versions into groups of pieces that must be undone together. A group is either one
/// piece, or the pieces that open and close a block plus the re-indented lines between them.
pub(super) fn groups_of_pieces(old: &Version, new: &Version) -> Vec<Vec<Piece>> {
    let pieces = in_lines(differing(old, new).iter().flat_map(|run| cut(run, old, new)), old, new);
    let (mut groups, mut open) = (Vec::new(), None::<(Vec<Piece>, isize)>);
    for (index, piece) in pieces.iter().enumerate() {
        if let Some((group, _)) = &mut open {
            let before = &pieces[index - 1];
            group.push(Piece { old: before.old.end..piece.old.start, new: before.new.end..piece.new.start });
        }
        // Java code that was only re-wrapped does not count as an edit.
        let is_edit = !old.tokens(piece.old.clone()).eq(new.tokens(piece.new.clone())) || !old.is_java;
        let braces = new.opened_braces(piece.new.clone()) - old.opened_braces(piece.old.clone());
        match &mut open {
            _ if braces == 0 => groups.extend(is_edit.then(|| vec![piece.clone()])),
            Some((group, unclosed)) => {
                group.push(piece.clone());
                *unclosed += braces;
            }
            None => open = Some((vec![piece.clone()], braces)),
        }
        groups.extend(open.take_if(|(_, unclosed)| *unclosed == 0).map(|(group, _)| group));
    }
    groups.extend(open.map(|(group, _)| group));
    groups
}
