//! Finds the methods and declarations that contain the suspicious lines. The code calls them pieces.

use std::collections::BTreeMap;

use super::question::Question;
use crate::error::{Result, bail};
use crate::java::{Detail, Kind, Node, Parser, Role, Source, SourceFile, package_of};
use crate::text::file_name;

/// The most suspicious lines that are considered. No prompt has room for the methods of more.
const MOST_LINES: usize = 60;

/// The suspicious lines of a question, with their files parsed and keyed by index.
pub(super) struct Focus {
    pub sources: BTreeMap<usize, Source>,
    lines: Vec<(usize, usize)>,
}

/// A method that contains suspicious lines. For a line outside any method, it is the statement or declaration.
pub(super) struct SuspectMember<'s> {
    pub file: usize,
    pub node: Node<'s>,
    /// Its suspicious lines, the most suspicious first.
    pub lines: Vec<usize>,
}

impl Focus {
    pub fn of(question: &Question) -> Result<Self> {
        let mut lines: Vec<_> = question.lines.iter().copied().take(MOST_LINES).collect();
        // The line that threw goes second, because it is worth showing even if other lines are more suspicious.
        let after_first = lines.len().min(1);
        lines.splice(after_first..after_first, thrown_at(question).filter(|_| after_first > 0));
        let mut sources = BTreeMap::new();
        for &(index, _) in &lines {
            let Some(file) = question.files.get(index) else { bail!("a faulty line's file is not loaded.") };
            if let std::collections::btree_map::Entry::Vacant(place) = sources.entry(index) {
                let parsed = Parser::default().parse(&file.text, Detail::Everything);
                place.insert(parsed.map_err(|error| error.within(&file.name))?);
            }
        }
        Ok(Self { sources, lines })
    }

    /// The members that contain the suspicious lines, the most suspicious first.
    pub fn pieces(&self) -> Vec<SuspectMember<'_>> {
        let mut pieces: Vec<SuspectMember> = Vec::new();
        for &(file, line) in &self.lines {
            let Some(node) = piece_at(&self.sources[&file], line) else { continue };
            match pieces.iter_mut().find(|piece| piece.node == node) {
                Some(piece) if piece.lines.contains(&line) => {}
                Some(piece) => piece.lines.push(line),
                None => pieces.push(SuspectMember { file, node, lines: vec![line] }),
            }
        }
        pieces
    }
}

/// The innermost frame of the first failure that lies in a main source, as the file's index and the line.
fn thrown_at(question: &Question) -> Option<(usize, usize)> {
    question.failures.first()?.own_frames().filter(|frame| frame.line > 0).find_map(|frame| {
        let is_its_file =
            |file: &SourceFile| file_name(&file.name) == frame.file && frame.class.starts_with(package_of(&file.text));
        Some((question.files.iter().position(|file| is_its_file(file) && !file.is_test())?, frame.line))
    })
}

/// The method, static initialiser, statement or declaration at `line`. A blank line or a comment counts as the code
/// after it.
pub(super) fn piece_at(source: &Source, line: usize) -> Option<Node<'_>> {
    let mut nodes = (line.max(1)..=source.line_count()).flat_map(|line| source.nodes_on(line));
    let first = nodes.find(|node| !node.is_comment())?;
    let initializer = || first.and_ancestors().find(|node| node.is(Kind::StaticInitializer));
    first.method().or_else(initializer).or_else(|| first.statement()).or(Some(first))
}

/// The name of the class that encloses `node`, or an empty string.
pub(super) fn owner_of(node: Node<'_>) -> &str {
    node.ancestors()
        .find(|node| node.is_type_declaration() && node.is_written())
        .map_or("", |owner| owner.field_text(Role::Name))
}
