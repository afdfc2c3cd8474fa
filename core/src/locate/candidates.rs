//! Candidate lines: the lines that could be faulty, each with its enclosing statement and method.

use crate::java::{Kind, Node, Role, Source, SourceFile};
use crate::text::java_file_stem;

pub(super) fn stem(file: &SourceFile) -> &str {
    java_file_stem(&file.name)
}

#[derive(Clone, Copy)]
pub(super) struct CandidateLine<'s> {
    pub file: usize,
    pub line: usize,
    pub statement: Option<Node<'s>>,
    pub method: Option<Node<'s>>,
}

/// A file index and a node id, which together identify a syntax node across files.
pub(super) type NodeKey = (usize, Option<u32>);

/// Whether a node counts as a statement for locating. Catch clauses do, and labels do not.
pub(super) fn is_unit(node: Node) -> bool {
    (node.is_statement() && !node.is(Kind::LabeledStatement)) || node.is(Kind::CatchClause)
}

/// The innermost method around a line.
pub(super) fn method_at(source: &Source, line: usize) -> Option<Node<'_>> {
    let declared_here = source.nodes_on(line).find(|node| node.is_callable());
    declared_here.or_else(|| source.nodes_on(line).next()?.ancestors().find(|node| node.is_callable()))
}

impl<'s> CandidateLine<'s> {
    pub fn new(source: &'s Source, file: usize, line: usize) -> Self {
        let around = || source.nodes_on(line).next()?.ancestors().find(|&node| is_unit(node));
        Self {
            file,
            line,
            statement: source.nodes_on(line).find(|&node| is_unit(node)).or_else(around),
            method: method_at(source, line),
        }
    }

    pub fn statement_key(&self) -> NodeKey {
        (self.file, self.statement.map(Node::id))
    }

    pub fn method_key(&self) -> NodeKey {
        (self.file, self.method.map(Node::id))
    }

    pub fn method_name(&self) -> &'s str {
        self.method.map_or("", |method| method.field_text(Role::Name))
    }

    /// The statement's own tokens, without those of the statements inside it.
    pub fn tokens(&self) -> impl Iterator<Item = Node<'s>> + use<'s> {
        self.statement.into_iter().flat_map(Node::header).filter(|node| node.is_token())
    }

    /// The statement's own tokens, joined by spaces.
    pub fn code(&self) -> String {
        self.tokens().map(Node::text).collect::<Vec<_>>().join(" ")
    }

    /// The kind of the line's statement.
    pub fn kind(&self) -> Kind {
        self.statement.map_or(Kind::Other, Node::kind)
    }
}

/// Scales the values so that the greatest is 1. They are unchanged if none is positive.
pub(super) fn normalised(mut values: Vec<f64>) -> Vec<f64> {
    let greatest = values.iter().copied().fold(0.0, f64::max);
    if greatest > 0.0 {
        values.iter_mut().for_each(|value| *value /= greatest);
    }
    values
}
