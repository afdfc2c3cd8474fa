//! Cuts code into files, methods and statements, each reduced to hashes.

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
    /// The bug that it belongs to; in a corpus, the file's own name.
    pub owner: String,
    pub name: String,
    pub text: String,
    /// With faulty lines, only their methods and statements are compared.
    pub lines: Vec<usize>,
}

impl From<crate::java::SourceFile> for CodeFile {
    fn from(file: crate::java::SourceFile) -> Self {
        Self { owner: file.name.clone(), name: file.name, text: file.text, lines: Vec::new() }
    }
}

/// The files that a table with the columns bug, file and lines lists. `read` is given each bug and file.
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    File,
    Method,
    Statement,
}

impl Level {
    /// Shorter code is alike by chance.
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

pub(super) struct Unit {
    pub level: Level,
    pub place: CodePlace,
    pub exact: u64,
    /// Equal for code that differs only by a consistent change of names.
    pub renamed: u64,
    /// Runs of tokens with all names alike; sorted, each once.
    pub shingles: Vec<u64>,
}

/// A file's package and its units.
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
