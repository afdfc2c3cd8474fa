//! Splits the change since a commit into edits that can each be undone.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::dependencies::Dependencies;
use super::edited_file::{Edit, EditedFile};
use super::pieces::{Piece, Version, groups_of_pieces};
use crate::change::{Change, FileChange};
use crate::java::decode_source;
use crate::limits;

/// All the edits in a change, with their dependencies. Methods identify an edit by its index.
pub struct Edits {
    pub(super) files: Vec<EditedFile>,
    pub(super) edits: Vec<Edit>,
    /// For each edit, those that have to be undone with it for the code to compile.
    needs: Vec<BTreeSet<usize>>,
    /// For each edit, the types and members whose declarations it touches.
    declared: Vec<BTreeSet<String>>,
}

/// One edit as a diff from the old code to the new. Its JSON keys are part of the public output, and must not change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hunk {
    pub file: String,
    pub line: usize,
    pub diff: String,
    /// The edit's lines in the current file. `line` is the first of them.
    #[serde(skip)]
    pub lines: Vec<usize>,
}

impl EditedFile {
    fn new(path: &str, bytes: &FileChange) -> Self {
        let is_text = |bytes: &&[u8]| !bytes.contains(&0) && limits::SOURCE.check(bytes.len() as u64).is_ok();
        let texts = [&bytes.old, &bytes.new].map(|side| side.as_deref().filter(is_text));
        let [old, new] =
            texts.map(|text| Version::new(decode_source(text.unwrap_or_default()).into(), path.ends_with(".java")));
        Self { path: path.into(), bytes: bytes.clone(), old, new, is_whole: texts.contains(&None) }
    }

    /// The file's bytes with these pieces undone, or `None` if that deletes it. Restored lines get the current line
    /// endings.
    fn undoing(&self, mut pieces: Vec<&Piece>) -> Option<Vec<u8>> {
        let (Some(old), Some(new), false) = (&self.bytes.old, &self.bytes.new, self.is_whole) else {
            return self.bytes.old.clone();
        };
        let [old, new] = [old, new].map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
        let line_end: &[u8] = if new.first().is_some_and(|line| line.ends_with(b"\r\n")) { b"\r\n" } else { b"\n" };
        pieces.sort_by_key(|piece| (piece.new.start, piece.new.end, piece.old.start));
        let (mut bytes, mut at) = (Vec::new(), 0);
        for piece in pieces {
            bytes.extend(new[at..piece.new.start].concat());
            for line in &old[piece.old.clone()] {
                if !bytes.is_empty() && !bytes.ends_with(b"\n") {
                    bytes.extend(line_end);
                }
                let text = line.strip_suffix(b"\n").map(|text| text.strip_suffix(b"\r").unwrap_or(text));
                bytes.extend(text.unwrap_or(line));
                bytes.extend(if text.is_some() || piece.new.end < new.len() { line_end } else { b"" });
            }
            at = piece.new.end;
        }
        bytes.extend(new[at..].concat());
        Some(bytes)
    }
}

impl Edits {
    /// Splits a change into edits. `change` must go from the base commit to the current files.
    pub fn of(change: &Change) -> Self {
        let files: Vec<_> = change.files().map(|(path, bytes)| EditedFile::new(path, bytes)).collect();
        let mut edits = Vec::new();
        for (index, EditedFile { old, new, is_whole, .. }) in files.iter().enumerate() {
            let whole = || vec![vec![Piece { old: 0..old.code.len(), new: 0..new.code.len() }]];
            let groups = if *is_whole { whole() } else { groups_of_pieces(old, new) };
            edits.extend(groups.into_iter().map(|pieces| Edit { file: index, pieces }));
        }
        let Dependencies { needs, declared } = Dependencies::among(&files, &edits);
        Self { files, edits, needs, declared }
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.edits.len()
    }

    pub fn path(&self, edit: usize) -> &str {
        &self.files[self.edits[edit].file].path
    }

    /// The given edits, plus all edits that have to be undone with them.
    pub fn with_needs(&self, edits: &[usize]) -> Vec<usize> {
        let (mut all, mut waiting) = (BTreeSet::new(), edits.to_vec());
        while let Some(edit) = waiting.pop() {
            if all.insert(edit) {
                waiting.extend(&self.needs[edit]);
            }
        }
        all.into_iter().collect()
    }

    /// The given edits, plus all edits that cannot be undone without one of them, such as a new method that one calls.
    pub fn with_dependents(&self, edits: &[usize]) -> Vec<usize> {
        self.all().filter(|&edit| self.with_needs(&[edit]).iter().any(|needed| edits.contains(needed))).collect()
    }

    /// The change to the current files that undoes the given edits.
    pub fn undoing(&self, edits: &[usize]) -> Change {
        let mut change = Change::default();
        for index in edits.iter().map(|&edit| self.edits[edit].file).collect::<BTreeSet<_>>() {
            let own = edits.iter().map(|&edit| &self.edits[edit]).filter(|edit| edit.file == index);
            let file = &self.files[index];
            change.set(&file.path, file.bytes.new.clone(), file.undoing(own.flat_map(|edit| &edit.pieces).collect()));
        }
        change
    }

    /// The pieces of an edit whose code differs, without those that were only re-indented.
    pub(super) fn changed_pieces(&self, edit: usize) -> impl Iterator<Item = (&EditedFile, &Piece)> {
        let Edit { file, pieces } = &self.edits[edit];
        let file = &self.files[*file];
        let differs = |piece: &&Piece| !file.old.tokens(piece.old.clone()).eq(file.new.tokens(piece.new.clone()));
        pieces.iter().filter(move |piece| pieces.len() == 1 || differs(piece)).map(move |piece| (file, piece))
    }

    /// An edit's lines in the current file, counted from 1. For a pure removal, this is a line next to the removed
    /// code.
    pub fn lines(&self, edit: usize) -> Vec<usize> {
        let mut lines = Vec::new();
        for (file, piece) in self.changed_pieces(edit) {
            let has_words = |line: &usize| file.new.code[*line].contains(char::is_alphanumeric);
            let before = lines.len();
            lines.extend(piece.new.clone().filter(has_words));
            if before == 0 && lines.is_empty() {
                let next = (piece.new.end..file.new.code.len()).find(|line| !file.new.code[*line].is_empty());
                lines.extend(next.filter(has_words).or_else(|| (0..piece.new.start).rfind(has_words)));
            }
        }
        lines.into_iter().map(|line| line + 1).collect()
    }

    pub fn hunk(&self, edit: usize) -> Hunk {
        let mut forward = Change::default();
        for (path, file) in self.undoing(&[edit]).files() {
            forward.set(path, file.new.clone(), file.old.clone());
        }
        let (lines, diff) = (self.lines(edit), String::from_utf8_lossy(&forward.to_diff()).into());
        Hunk { file: self.path(edit).into(), line: lines.first().copied().unwrap_or(1), diff, lines }
    }

    /// The code that the given edits removed, and the code that they added.
    pub fn code(&self, edits: &[usize]) -> (String, String) {
        let pieces = edits.iter().flat_map(|&edit| self.changed_pieces(edit));
        pieces
            .map(|(file, piece)| (file.old.code[piece.old.clone()].concat(), file.new.code[piece.new.clone()].concat()))
            .unzip()
    }

    /// The names of the types and members that the given edits declare, in the old or the new code. Code that uses one
    /// of these names has to be recompiled.
    pub fn declared_names(&self, edits: &[usize]) -> BTreeSet<&str> {
        edits.iter().flat_map(|&edit| &self.declared[edit]).map(String::as_str).collect()
    }
}
