//! Looks up files and code in the project while an answer is read.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use super::code::{located_tokens, runs_of};
use super::markdown::Block;
use super::suggestion::FileEdit;
use crate::java::{Detail, Parser, Source, SourceFile, tokens};
use crate::model::focus::SuspectMember;
use crate::suggest::Edit;
use crate::text::file_name;

/// A location in the sources: a file's index and a byte range.
pub(super) type FileRange = (usize, Range<usize>);

pub(super) struct Sources<'a> {
    pub files: &'a [SourceFile],
    /// The suspicious methods, the most suspicious first.
    pub pieces: Vec<SuspectMember<'a>>,
    parsed: Vec<OnceCell<Option<Source>>>,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a [SourceFile], pieces: Vec<SuspectMember<'a>>) -> Self {
        Self { files, pieces, parsed: files.iter().map(|_| OnceCell::new()).collect() }
    }

    pub fn text(&self, file: usize) -> &'a str {
        &self.files[file].text
    }

    pub fn parsed(&self, file: usize) -> Option<&Source> {
        self.parsed[file].get_or_init(|| Parser::default().parse(self.text(file), Detail::Everything).ok()).as_ref()
    }

    /// How suspicious the code at an offset is: 2 on a suspicious line, 1 elsewhere in its method, and otherwise 0.
    pub fn suspicion(&self, file: usize, offset: usize) -> usize {
        let pieces = self.pieces.iter().filter(|piece| piece.file == file && piece.node.range().contains(&offset));
        let is_marked = |piece: &SuspectMember| {
            piece.lines.iter().any(|&line| piece.node.source().line_range(line).contains(&offset))
        };
        pieces.map(|piece| 1 + usize::from(is_marked(piece))).max().unwrap_or(0)
    }

    pub fn is_main(&self, file: usize) -> bool {
        self.pieces.iter().any(|piece| piece.file == file) || !self.files[file].is_test()
    }

    /// The files whose paths share the longest suffix with `name`. If some of them have suspicious code, only those are
    /// returned.
    fn files_called(&self, name: &str) -> Vec<usize> {
        let shared_parts =
            |file: &SourceFile| file.name.rsplit('/').zip(name.rsplit('/')).take_while(|(a, b)| a == b).count();
        let most = self.files.iter().map(shared_parts).max().filter(|&most| most > 0);
        let named = (0..self.files.len()).filter(|&file| Some(shared_parts(&self.files[file])) == most);
        let (suspicious, others): (Vec<_>, _) =
            named.partition(|&file| self.pieces.iter().any(|piece| piece.file == file));
        if suspicious.is_empty() { others } else { suspicious }
    }

    pub fn main_files_called(&self, name: &str) -> Vec<usize> {
        self.files_called(name).into_iter().filter(|&file| self.is_main(file)).collect()
    }

    pub fn is_outside_main(&self, name: &str) -> bool {
        let is_test = match self.files_called(name).is_empty() {
            true => file_name(name).ends_with("Test.java"),
            false => self.main_files_called(name).is_empty(),
        };
        is_test || !name.ends_with(".java")
    }

    /// The main sources that the prose before a block names, the nearest first.
    pub fn files_mentioned_by(&self, block: &Block) -> Vec<usize> {
        const MOST_WORDS: usize = 20;
        let words = block.introduction.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
        let classes = words.filter(|word| word.starts_with(char::is_uppercase)).take(MOST_WORDS);
        let names = classes.map(|class| format!("{class}.java")).chain(block.mentioned_file.clone());
        names.flat_map(|name| self.main_files_called(&name)).collect()
    }

    /// The files that a block may change: the one that it names, or else those that the prose names and the suspicious
    /// ones.
    pub fn files_for(&self, block: &Block, stated: Option<&str>) -> Vec<usize> {
        const MOST: usize = 12;
        let mut files = self.main_files_called(stated.or(block.stated_file.as_deref()).unwrap_or_default());
        if files.is_empty() {
            for file in self.files_mentioned_by(block).into_iter().chain(self.pieces.iter().map(|piece| piece.file)) {
                files.extend((!files.contains(&file)).then_some(file));
            }
        }
        files.truncate(MOST);
        files
    }

    /// The first few files whose text contains all these words.
    pub fn files_with(&self, words: &[&str]) -> Vec<usize> {
        const MOST: usize = 12;
        (0..self.files.len())
            .filter(|&file| words.iter().all(|word| self.text(file).contains(word)))
            .take(MOST)
            .collect()
    }

    /// The places in `files` that have exactly the tokens of `code`, the most suspicious first.
    pub fn places_of(&self, code: &str, files: &[usize]) -> Vec<FileRange> {
        let (wanted, mut places): (Vec<_>, Vec<FileRange>) = (tokens(code).collect(), Vec::new());
        for &file in files {
            let all = located_tokens(self.text(file));
            places.extend(runs_of(&wanted, &all).map(|at| (file, all[at].start..all[at + wanted.len() - 1].end())));
        }
        places.sort_by_cached_key(|(file, range)| std::cmp::Reverse(self.suspicion(*file, range.start)));
        places
    }

    /// Merges the edits into one for each file. `None` if two edits overlap.
    pub fn joined(&self, edits: &[FileEdit]) -> Option<Vec<FileEdit>> {
        let mut by_file: BTreeMap<usize, Vec<Edit>> = BTreeMap::new();
        edits.iter().for_each(|(file, edit)| by_file.entry(*file).or_default().push(edit.clone()));
        by_file.into_iter().map(|(file, edits)| Some((file, Edit::spanning(&edits, self.text(file))?))).collect()
    }
}
