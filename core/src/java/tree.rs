//! A parsed file as a flat list of nodes in document order, so that no walk needs recursion.

use std::ops::Range;

use super::grammar::GRAMMAR;
use super::{Kind, Node, Problem, Role};
use crate::text::{LineIndex, Span};

/// The stored data of one node. `start` and `end` are byte offsets, and `parent` is an index into the list of nodes.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub kind: Kind,
    pub role: Role,
    pub is_named: bool,
    /// Whether the node is in the user's text. False for a fragment's wrapper code and for tokens that error recovery
    /// inserted.
    pub is_written: bool,
    /// Whether the node ends in the wrapper code after a fragment, and so not on any of the user's lines.
    pub is_unclosed: bool,
    pub start: u32,
    pub end: u32,
    pub parent: u32,
    /// The index after the last descendant.
    pub after: u32,
}

/// A parsed Java file or fragment.
pub struct Source {
    pub(super) text: String,
    pub(super) entries: Vec<Entry>,
    pub(super) lines: LineIndex,
    problems: Vec<Problem>,
}

impl Source {
    /// Flattens a tree-sitter tree. `offset` is the length of the wrapper code before a fragment. `restore` maps byte
    /// ranges back to the original code if its comments were emptied for parsing.
    pub(super) fn new(
        tree: &tree_sitter::Tree,
        offset: usize,
        mut restore: impl FnMut(Range<usize>) -> Range<usize>,
        text: &str,
        lines: LineIndex,
        problems: Vec<Problem>,
        detail: Detail,
    ) -> Self {
        let mut source = Self { text: text.to_string(), entries: Vec::new(), lines, problems };
        let in_text = |byte: usize| text.floor_char_boundary(byte.saturating_sub(offset)) as u32;
        let mut cursor = tree.walk();
        let mut parent = 0;
        loop {
            let node = cursor.node();
            let index = source.entries.len() as u32;
            let bytes = restore(node.byte_range());
            let (start, end) = (in_text(bytes.start), in_text(bytes.end));
            // Looking up a node's field is slow. Operators are the only punctuation that has one, so skip the rest.
            let is_named = node.is_named();
            let may_fill_field = is_named || Node::new(&source, parent).kind().is_expression();
            let field = if may_fill_field { cursor.field_id() } else { None };
            source.entries.push(Entry {
                kind: GRAMMAR.kind(node.kind_id()),
                role: field.map_or(Role::None, |id| GRAMMAR.role(id.into())),
                is_named,
                is_written: bytes.start >= offset && start < end,
                is_unclosed: bytes.end > offset + text.len(),
                start,
                end,
                parent,
                after: index + 1,
            });
            if node.child_count() > 0
                && source.wants_inside(Node::new(&source, index), detail)
                && cursor.goto_first_child()
            {
                parent = index;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return source;
                }
                source.entries[parent as usize].after = source.entries.len() as u32;
                parent = source.entries[parent as usize].parent;
            }
        }
    }

    fn wants_inside(&self, node: Node, detail: Detail) -> bool {
        match (node.kind(), detail) {
            // Each of these is one token to Fixpick.
            (
                Kind::StringLiteral | Kind::Visibility | Kind::Modifier | Kind::IntegralType | Kind::FloatingPointType,
                _,
            ) => false,
            (Kind::Block | Kind::ConstructorBody, Detail::Around(lines)) => {
                let holds_line = |node: Node| {
                    let next = lines.partition_point(|&line| line < node.line());
                    lines.get(next).is_some_and(|&line| line <= node.end_line())
                };
                // A method of an anonymous class is part of the body around it.
                let is_nested =
                    |method: Node| method.ancestors().nth(1).is_some_and(|n| n.is(Kind::ObjectCreationExpression));
                node.parent().is_none_or(|owner| !owner.is_callable() || holds_line(owner) || is_nested(owner))
            }
            _ => true,
        }
    }

    /// The syntax errors in the text.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The name of the method or constructor that contains a line, with its class, as in `Cart.total`.
    pub fn method_name_at(&self, line: usize) -> Option<String> {
        let method = self.nodes_on(line).find_map(Node::method)?;
        let class = method.ancestors().find(|node| node.is_type_declaration()).filter(|class| class.is_written());
        let name = method.field_text(Role::Name);
        Some(class.map_or(name.into(), |class| format!("{}.{name}", class.field_text(Role::Name))))
            .filter(|_| method.is_written())
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    pub(crate) fn line_count(&self) -> usize {
        self.lines.count()
    }

    pub(crate) fn line_range(&self, line: usize) -> Range<usize> {
        self.lines.range(line)
    }

    pub(crate) fn line_text(&self, line: usize) -> &str {
        self.text[self.lines.range(line)].trim_end_matches(['\r', '\n'])
    }

    pub(crate) fn span(&self, bytes: Range<usize>) -> Span {
        self.lines.span(&self.text, bytes)
    }

    /// The nodes of the user's text that start on a line, parents before children.
    pub(crate) fn nodes_on(&self, line: usize) -> impl Iterator<Item = Node<'_>> + Clone {
        let range = self.lines.range(line);
        let first_from = |offset: usize| self.entries.partition_point(|entry| (entry.start as usize) < offset) as u32;
        let nodes = (first_from(range.start).max(1)..first_from(range.end)).map(|index| Node::new(self, index));
        nodes.filter(|node| node.is_written())
    }

    /// The file's package, or an empty string.
    pub(crate) fn package(&self) -> &str {
        let declaration = self.root().child(Kind::PackageDeclaration);
        declaration.and_then(|node| node.parts().last()).map_or("", Node::text)
    }
}

/// Which method bodies to keep in a parsed [`Source`]. Skipping the others makes ranking cost little more than parsing.
#[derive(Debug, Clone, Copy)]
pub enum Detail<'a> {
    Everything,
    /// All declarations, but only the bodies of methods that contain one of these lines. The lines must be sorted.
    Around(&'a [usize]),
}
