//! The replacements that an answer asks for, and the smallest change that makes them.

use std::ops::Range;

use super::code::{indentation, is_same};
use crate::change::Change;
use crate::error::{Result, bail};
use crate::java::SourceFile;
use crate::suggest::Edit;
use crate::text::lines;

pub(super) struct Draft<'a> {
    files: &'a [SourceFile],
    /// Each with the index of its file. None overlap.
    edits: Vec<(usize, Edit)>,
    /// How many of them no later one may touch.
    settled: usize,
}

impl<'a> Draft<'a> {
    pub(super) fn new(files: &'a [SourceFile]) -> Self {
        Self { files, edits: Vec::new(), settled: 0 }
    }

    /// From now on, a change to the same code is taken for an explanation of the one that is there.
    pub(super) fn settle(&mut self) {
        self.settled = self.edits.len();
    }

    fn is_settled(&self, file: usize, range: &Range<usize>) -> bool {
        self.edits[..self.settled].iter().any(|(other, edit)| *other == file && overlap(&edit.range, range))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The new code in a file.
    pub(super) fn written(&self, file: usize) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(move |edit| edit.0 == file).map(|edit| &edit.1)
    }

    /// A later version of the same code takes the place of an earlier one. Code that is only quoted changes nothing.
    pub(super) fn replace(&mut self, file: usize, range: Range<usize>, code: &str) {
        let text = &self.files[file].text;
        let old = &text[range.clone()];
        if is_same(old, code) || self.is_settled(file, &range) {
            return;
        }
        self.edits.retain(|(other, edit)| *other != file || !overlap(&edit.range, &range));
        let mut range = range;
        if code.trim().is_empty() && text[..range.start].ends_with('\n') {
            range.end +=
                ["\r\n", "\n"].iter().find(|end| text[range.end..].starts_with(**end)).map_or(0, |end| end.len());
        }
        let replacement = in_the_style_of(old, code).join(line_end(text));
        self.edits.push((file, Edit { range, replacement }));
    }

    /// Adds lines after the one that ends at `offset`, or with 0, before the first.
    pub(super) fn insert(&mut self, file: usize, offset: usize, code: &str, margin: &str) {
        if self.is_settled(file, &(offset..offset)) {
            return;
        }
        let end = line_end(&self.files[file].text);
        let added = reindented(code, margin).join(end);
        let replacement = if offset == 0 { added + end } else { format!("{end}{added}") };
        self.edits.push((file, Edit { range: offset..offset, replacement }));
    }

    pub(super) fn into_change(mut self, bytes_of: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Change> {
        self.edits.sort_by_key(|(file, edit)| (*file, edit.range.start, edit.range.end));
        let mut change = Change::default();
        for edits in self.edits.chunk_by(|a, b| a.0 == b.0) {
            let SourceFile { name, text } = &self.files[edits[0].0];
            let edits = Vec::from_iter(edits.iter().map(|edit| edit.1.clone()));
            let Some(whole) = Edit::spanning(&edits, text) else { bail!("two of the changes to {name} overlap") };
            let old = bytes_of(name).unwrap_or_else(|| text.clone().into_bytes());
            let new = whole.applied_to_bytes(&old)?;
            change.set(name, Some(old), Some(new));
        }
        Ok(change)
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// With `margin` in place of the indentation of its outermost lines.
fn reindented(code: &str, margin: &str) -> Vec<String> {
    let lines = Vec::from_iter(lines(code.trim_end()));
    let written = Vec::from_iter(lines.iter().copied().filter(|line| !line.trim().is_empty()));
    let own = match written[..] {
        // Trimming an answer often takes the indentation of its first line alone.
        [first, .., last] if indentation(first).is_empty() && last.trim() == "}" => indentation(last),
        _ => written.first().map_or("", |first| indentation(first)),
    };
    let moved = |line: &str| {
        let shared = own.len().min(indentation(line).len());
        let (margin, rest) = match indentation(line).len() {
            0 => (margin, line),
            _ => (&margin[..margin.len().saturating_sub(own.len() - shared)], &line[shared..]),
        };
        let inner =
            if margin.contains('\t') { indentation(rest).replace("    ", "\t") } else { indentation(rest).into() };
        if line.trim().is_empty() { String::new() } else { format!("{margin}{inner}{}", rest.trim()) }
    };
    lines.into_iter().map(moved).collect()
}

/// The new lines. Those that the old code has too keep its spacing and comments, which models often drop.
fn in_the_style_of(old: &str, code: &str) -> Vec<String> {
    let old = Vec::from_iter(lines(old));
    let new = reindented(code, old.first().map_or("", |first| indentation(first)));
    let key = |line: &str| match String::from_iter(crate::java::tokens(line).flat_map(|token| [token, " "])) {
        tokens if tokens.is_empty() => format!("{}\n", line.trim()),
        tokens => tokens + "\n",
    };
    let keys =
        (String::from_iter(old.iter().map(|line| key(line))), String::from_iter(new.iter().map(|line| key(line))));
    let patch = diffy::DiffOptions::new().set_context_len(old.len() + new.len()).create_patch(&keys.0, &keys.1);
    let is_shared = |line: &diffy::Line<str>| matches!(line, diffy::Line::Context(_));
    let (mut old_lines, mut new_lines, mut merged) = (old.iter().copied(), new.iter().map(String::as_str), Vec::new());
    for run in patch.hunks().iter().flat_map(|hunk| hunk.lines().chunk_by(|a, b| is_shared(a) == is_shared(b))) {
        let count = |is_absent: fn(&diffy::Line<str>) -> bool| run.iter().filter(|line| !is_absent(line)).count();
        let before = Vec::from_iter(old_lines.by_ref().take(count(|line| matches!(line, diffy::Line::Insert(_)))));
        let after = Vec::from_iter(new_lines.by_ref().take(count(|line| matches!(line, diffy::Line::Delete(_)))));
        let is_unchanged = is_shared(&run[0]) || is_same(&before.join("\n"), &after.join("\n"));
        let remarks = before.iter().take_while(|line| line.trim_start().starts_with("//") && !code.contains("//"));
        merged.extend(if is_unchanged { before } else { remarks.copied().chain(after).collect() });
    }
    // A line may mean something else within a comment or a text block.
    if is_same(&merged.join("\n"), code) && !code.contains("\"\"\"") {
        merged.into_iter().map(String::from).collect()
    } else {
        new
    }
}
