//! A faulty statement: its elements, and the patterns that they match.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::kind_of;
use super::patterns::{Element, PATTERNS};
use crate::java::{Node, Variable, declared_by, locals_at};
use crate::text::Span;

/// A pattern that matched, with the position of its first match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PatternMatch {
    pub id: String,
    pub span: Span,
}

/// A faulty statement with its elements and pattern matches. It is analysed once, even if it has several faulty lines.
pub(super) struct Statement<'s> {
    pub node: Node<'s>,
    pub locals: Vec<Variable<'s>>,
    pub local_names: FxHashSet<&'s str>,
    elements: Vec<Element<'s>>,
    pub kind_counts: BTreeMap<&'static str, usize>,
    pub patterns: Vec<PatternMatch>,
}

impl<'s> Statement<'s> {
    /// Analyses a statement. Nested statements are skipped unless they start on the faulty line, as the `return` does
    /// in `if (done) return;`.
    pub fn read(node: Node<'s>, line: usize) -> Self {
        let nodes: Vec<_> = node.subtree_without(|inner| inner.is_nested_code() && inner.line() != line).collect();
        let locals = locals_at(node);
        let declared = nodes.iter().filter(|inner| !inner.is_field_declaration()).flat_map(|&inner| declared_by(inner));
        let local_names: FxHashSet<_> = locals.iter().copied().chain(declared).map(|local| local.name.text()).collect();
        let written = nodes.into_iter().filter(|inner| inner.is_written() && !inner.is_comment());
        let elements: Vec<_> =
            written.map(|inner| (inner, kind_of(inner, &|name| local_names.contains(name)))).collect();
        let mut kind_counts = BTreeMap::new();
        for kind in elements.iter().filter_map(|element| element.1).filter(|&kind| kind != "Block") {
            *kind_counts.entry(kind).or_default() += 1;
        }
        let patterns =
            matches(|pattern| elements.iter().find(|&&element| (pattern.paper)(element)).map(|found| found.0));
        Self { node, locals, local_names, elements, kind_counts, patterns }
    }

    pub fn elements(&self) -> impl Iterator<Item = Element<'s>> {
        self.elements.iter().copied()
    }
}

/// One match for each pattern for which `find` returns a node.
pub(super) fn matches<'s>(find: impl Fn(&super::Pattern) -> Option<Node<'s>>) -> Vec<PatternMatch> {
    let found = PATTERNS.iter().filter_map(|pattern| Some((pattern.id, find(pattern)?)));
    found.map(|(id, node)| PatternMatch { id: id.to_string(), span: node.span() }).collect()
}
