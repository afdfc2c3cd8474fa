//! One node of a parsed file. Kinds and field names are the grammar's.

use std::ops::Range;

use super::tree::{Entry, GRAMMAR, Source};
use crate::text::Span;

#[derive(Clone, Copy)]
pub(crate) struct Node<'s> {
    source: &'s Source,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.source, other.source)
    }
}

impl<'s> Node<'s> {
    pub(super) fn new(source: &'s Source, index: u32) -> Self {
        Self { source, index }
    }

    fn entry(self) -> &'s Entry {
        &self.source.entries[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    /// Unique within the file, and rising in document order.
    pub fn id(self) -> u32 {
        self.index
    }

    pub fn kind(self) -> &'static str {
        GRAMMAR.kinds.get(usize::from(self.entry().kind)).map_or("ERROR", String::as_str)
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    /// The field of its parent that this node fills, or an empty string.
    pub fn role(self) -> &'static str {
        &GRAMMAR.fields[usize::from(self.entry().field)]
    }

    pub fn is_written(self) -> bool {
        self.entry().is_written
    }

    pub fn range(self) -> Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    pub fn text(self) -> &'s str {
        &self.source.text[self.range()]
    }

    pub fn span(self) -> Span {
        self.source.span(self.range())
    }

    pub fn line(self) -> usize {
        self.source.lines.line_of(self.range().start)
    }

    pub fn end_line(self) -> usize {
        self.source.lines.line_of(self.range().end.saturating_sub(1).max(self.range().start))
    }

    pub fn ends_on(self, line: usize) -> bool {
        self.end_line() == line && !self.entry().is_unclosed
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.entry().parent))
    }

    pub fn parent_kind(self) -> &'static str {
        self.parent().map_or("", Self::kind)
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        self.and_ancestors().skip(1)
    }

    pub fn and_ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index..self.entry().after).contains(&other.index)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |index: u32| (index < self.entry().after).then(|| self.at(index));
        std::iter::successors(inside(self.index + 1), move |child| inside(child.entry().after))
    }

    pub fn previous_sibling(self) -> Option<Self> {
        let parent = self.parent()?;
        self.at(self.index - 1).and_ancestors().take_while(|node| *node != parent).last()
    }

    /// The next of its parent's [`Self::parts`].
    pub fn next_part(self) -> Option<Self> {
        let parent = self.parent()?;
        let next = |node: &Self| (node.entry().after < parent.entry().after).then(|| self.at(node.entry().after));
        std::iter::successors(next(&self), next).find(|node| node.is_part())
    }

    pub fn previous_part(self) -> Option<Self> {
        std::iter::successors(self.previous_sibling(), |node| node.previous_sibling()).find(|node| node.is_part())
    }

    fn is_part(self) -> bool {
        self.entry().is_named && !self.is_comment()
    }

    pub fn source(self) -> &'s Source {
        self.source
    }

    /// The children that are neither punctuation, keywords nor comments.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_part())
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().find(|child| child.is(kind))
    }

    pub fn field(self, role: &str) -> Option<Self> {
        self.children().find(|child| child.role() == role)
    }

    pub fn field_text(self, role: &str) -> &'s str {
        self.field(role).map_or("", Self::text)
    }

    /// This node and all below it, parents before children.
    pub fn subtree(self) -> impl Iterator<Item = Self> + Clone {
        (self.index..self.entry().after).map(move |index| self.at(index))
    }

    /// Like [`Self::subtree`], without the descendants that `skip` names and all below them.
    pub fn subtree_without(self, skip: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |node| {
            let mut next = node.index + 1;
            while next < self.entry().after && skip(self.at(next)) {
                next = self.at(next).entry().after;
            }
            (next < self.entry().after).then(|| self.at(next))
        })
    }

    pub fn is_token(self) -> bool {
        self.entry().after == self.index + 1 && self.is_written() && !self.is_comment()
    }

    pub fn tokens(self) -> impl Iterator<Item = Self> {
        self.subtree().filter(|node| node.is_token())
    }

    pub fn has_same_tokens(self, other: Self) -> bool {
        self.tokens().map(Self::text).eq(other.tokens().map(Self::text))
    }

    pub fn without_parentheses(mut self) -> Self {
        while let Some(inner) = self.parts().next().filter(|_| self.is("parenthesized_expression")) {
            self = inner;
        }
        self
    }

    pub fn has_modifier(self, word: &str) -> bool {
        self.child("modifiers").is_some_and(|modifiers| modifiers.children().any(|modifier| modifier.text() == word))
    }

    pub fn is_comment(self) -> bool {
        matches!(self.kind(), "line_comment" | "block_comment")
    }

    pub fn is_literal(self) -> bool {
        matches!(self.kind(), "true" | "false") || (self.kind().ends_with("_literal") && !self.is("class_literal"))
    }

    pub fn is_callable(self) -> bool {
        matches!(self.kind(), "method_declaration" | "constructor_declaration" | "compact_constructor_declaration")
    }

    pub fn is_loop(self) -> bool {
        matches!(self.kind(), "while_statement" | "for_statement" | "enhanced_for_statement" | "do_statement")
    }

    /// Whether statements stand side by side in it.
    pub fn holds_statements(self) -> bool {
        matches!(self.kind(), "block" | "constructor_body" | "switch_block_statement_group" | "program")
    }

    pub fn is_type_declaration(self) -> bool {
        matches!(
            self.kind(),
            "class_declaration"
                | "interface_declaration"
                | "enum_declaration"
                | "record_declaration"
                | "annotation_type_declaration"
        )
    }

    /// The grammar takes a field outside any class for a local variable.
    pub fn is_field_declaration(self) -> bool {
        match self.kind() {
            "field_declaration" | "constant_declaration" => true,
            "local_variable_declaration" if self.parent_kind() == "program" => {
                ["private", "protected", "public", "static"].iter().any(|word| self.has_modifier(word))
                    || self.source.root().children().take(200).any(Self::is_callable)
            }
            _ => false,
        }
    }

    /// A statement other than a block, or a field. A loop's own variable belongs to the loop.
    pub fn is_statement(self) -> bool {
        match self.kind() {
            "local_variable_declaration" => self.role() != "init",
            "switch_expression" => {
                matches!(self.parent_kind(), "block" | "constructor_body" | "program" | "switch_block_statement_group")
            }
            "explicit_constructor_invocation" | "field_declaration" | "constant_declaration" | "enum_constant" => true,
            kind => kind.ends_with("_statement"),
        }
    }

    /// The innermost statement that this node is in, or the declaration, clause or label whose header it is in.
    pub fn statement(self) -> Option<Self> {
        self.and_ancestors().find(|node| {
            node.is_statement()
                || node.is_callable()
                || node.is_type_declaration()
                || matches!(node.kind(), "catch_clause" | "switch_label")
        })
    }

    /// The innermost `case` or `default` that this node is in, with its code.
    pub fn switch_arm(self) -> Option<Self> {
        self.and_ancestors().find(|node| matches!(node.kind(), "switch_rule" | "switch_block_statement_group"))
    }

    /// The outermost method or constructor around this node, so that anonymous classes belong to their host.
    pub fn method(self) -> Option<Self> {
        self.and_ancestors().filter(|node| node.is_callable()).last()
    }

    /// A statement without the statements and bodies inside it.
    pub fn header(self) -> impl Iterator<Item = Self> {
        self.subtree_without(Self::is_nested_code)
    }

    pub fn is_nested_code(self) -> bool {
        self.is_statement()
            || self.is_callable()
            || self.kind().ends_with("_body") && !self.is("record_pattern_body")
            || matches!(self.kind(), "block" | "switch_block" | "catch_clause" | "finally_clause")
    }

    /// Whether this is a bare name that stands for a value or a type in an expression.
    pub fn is_name_in_expression(self) -> bool {
        if !self.is("identifier") || matches!(self.role(), "name" | "field" | "key" | "parameters") {
            return false;
        }
        match self.parent_kind() {
            "method_reference" => self.parent().is_some_and(|parent| parent.index + 1 == self.index),
            "labeled_statement"
            | "break_statement"
            | "continue_statement"
            | "inferred_parameters"
            | "type_pattern"
            | "record_pattern"
            | "record_pattern_component"
            | "scoped_identifier"
            | "package_declaration"
            | "import_declaration" => false,
            _ => true,
        }
    }

    /// Whether this expression is assigned to or stepped.
    pub fn is_assigned(self) -> bool {
        match self.parent_kind() {
            "assignment_expression" => self.role() == "left",
            kind => kind == "update_expression",
        }
    }
}
