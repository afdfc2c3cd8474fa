//! Splits Java code into the units that are compared (files, methods and statements), and hashes each one.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};
use xxhash_rust::xxh64::xxh64;

use crate::java::{Detail, Node, Parser, line_count};
use crate::{Error, Result, line_ranges, sheet};

const SHINGLE_LENGTH: usize = 5;

/// A file to audit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeFile {
    /// The bug that the file belongs to. For a file of a corpus, which has no bug, this is the file's name.
    pub owner: String,
    pub name: String,
    pub text: String,
    /// The faulty lines. If there are any, only the methods and statements that contain them are compared.
    pub lines: Vec<usize>,
}

impl From<crate::java::SourceFile> for CodeFile {
    fn from(file: crate::java::SourceFile) -> Self {
        Self { owner: file.name.clone(), name: file.name, text: file.text, lines: Vec::new() }
    }
}

/// Loads the files listed in a CSV table with the columns bug, file and lines.
/// `read` is called with a bug's name and a file's name, and returns the file's text.
pub fn bug_files(
    table: &str,
    read: &dyn Fn(&str, &str) -> std::result::Result<String, String>,
) -> Result<Vec<CodeFile>> {
    let mut files = Vec::new();
    sheet::read(table, &[&["bug"], &["file"], &["lines"]], |row| {
        let (owner, name) = (row.filled(&["bug"])?, row.text(&["file"]));
        let text = read(owner, name).map_err(Error::new)?;
        let lines = line_ranges::parse(row.text(&["lines"]), line_count(&text))?;
        files.push(CodeFile { owner: owner.into(), name: name.into(), text, lines });
        Ok(())
    })?;
    Ok(files)
}

/// The granularity at which code is compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    File,
    Method,
    Statement,
}

impl Level {
    /// The fewest tokens in a unit that is compared. Shorter code often matches by chance.
    fn fewest_tokens(self) -> usize {
        if self == Self::Statement { 20 } else { 25 }
    }
}

/// Where a piece of code is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodePlace {
    pub owner: String,
    pub file: String,
    pub line: usize,
}

impl std::fmt::Display for CodePlace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.owner == self.file {
            true => write!(f, "{}:{}", self.file, self.line),
            false => write!(f, "{} {}:{}", self.owner, crate::text::file_name(&self.file), self.line),
        }
    }
}

/// A file, method or statement, reduced to hashes for comparison.
pub(super) struct Unit {
    pub level: Level,
    pub place: CodePlace,
    pub exact: u64,
    /// A hash that is equal for code that differs only by consistently renamed identifiers.
    pub renamed: u64,
    /// The hash of each run of `SHINGLE_LENGTH` tokens, treating all identifiers as equal. Sorted and deduplicated.
    pub shingles: Vec<u64>,
}

/// Parses a file, and returns its package name and its units.
pub(super) fn units(file: &CodeFile) -> Result<(String, Vec<Unit>)> {
    let source = Parser::default().parse(&file.text, Detail::Everything).map_err(|error| error.within(&file.name))?;
    let is_faulty = |first: usize, last: usize| {
        file.lines.is_empty()
            || file.lines.get(file.lines.partition_point(|&line| line < first)).is_some_and(|&line| line <= last)
    };
    let mut units = Vec::new();
    let mut add = |level: Level, tokens: Vec<Node>| {
        if tokens.len() >= level.fewest_tokens() && is_faulty(tokens[0].line(), tokens[tokens.len() - 1].line()) {
            units.push(unit(
                level,
                CodePlace { owner: file.owner.clone(), file: file.name.clone(), line: tokens[0].line() },
                &tokens,
            ));
        }
    };
    add(Level::File, source.root().tokens().collect());
    let outermost_methods = source.root().subtree_without(|node| node.parent().is_some_and(Node::is_callable));
    outermost_methods
        .filter(|node| node.is_callable())
        .for_each(|method| add(Level::Method, method.tokens().collect()));
    for statement in source.root().subtree().filter(|node| node.is_statement()) {
        add(Level::Statement, statement.header().filter(|node| node.is_token()).collect());
    }
    Ok((source.package().to_string(), units))
}

fn unit(level: Level, place: CodePlace, tokens: &[Node]) -> Unit {
    let hash = |hashes: &[u64]| hashes.iter().fold(0, |seed, hash| xxh64(&hash.to_le_bytes(), seed));
    let exact: Vec<_> = tokens.iter().map(|token| xxh64(token.text().as_bytes(), 0)).collect();
    let with_names = |name_of: &mut dyn FnMut(u64) -> u64| -> Vec<u64> {
        tokens
            .iter()
            .zip(&exact)
            .map(|(token, &hash)| if token.kind().is_identifier() { name_of(hash) } else { hash })
            .collect()
    };
    let mut numbers = HashMap::new();
    let renamed = with_names(&mut |name| {
        let next = numbers.len() as u64;
        *numbers.entry(name).or_insert(next)
    });
    let mut shingles: Vec<_> = with_names(&mut |_| 0).windows(SHINGLE_LENGTH).map(hash).collect();
    shingles.sort_unstable();
    shingles.dedup();
    Unit { level, place, exact: hash(&exact), renamed: hash(&renamed), shingles }
}
