//! One node of a parsed file.

use std::ops::Range;

use super::tree::{Entry, Source};
use super::{Kind, Role};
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

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn role(self) -> Role {
        self.entry().role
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

    pub fn parent_kind(self) -> Kind {
        self.parent().map_or(Kind::Other, Self::kind)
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

    pub fn child(self, kind: Kind) -> Option<Self> {
        self.children().find(|child| child.is(kind))
    }

    pub fn field(self, role: Role) -> Option<Self> {
        self.children().find(|child| child.role() == role)
    }

    pub fn field_text(self, role: Role) -> &'s str {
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
        while self.is(Kind::ParenthesizedExpression)
            && let Some(inner) = self.parts().next()
        {
            self = inner;
        }
        self
    }

    pub fn has_modifier(self, word: &str) -> bool {
        self.child(Kind::Modifiers)
            .is_some_and(|modifiers| modifiers.children().any(|modifier| modifier.text() == word))
    }

    pub fn is_comment(self) -> bool {
        matches!(self.kind(), Kind::LineComment | Kind::BlockComment)
    }

    pub fn is_literal(self) -> bool {
        self.kind().is_literal()
    }

    pub fn is_callable(self) -> bool {
        matches!(
            self.kind(),
            Kind::MethodDeclaration | Kind::ConstructorDeclaration | Kind::CompactConstructorDeclaration
        )
    }

    pub fn is_loop(self) -> bool {
        matches!(
            self.kind(),
            Kind::WhileStatement | Kind::ForStatement | Kind::EnhancedForStatement | Kind::DoStatement
        )
    }

    /// Whether statements stand side by side in it.
    pub fn holds_statements(self) -> bool {
        matches!(self.kind(), Kind::Block | Kind::ConstructorBody | Kind::SwitchBlockStatementGroup | Kind::Program)
    }

    pub fn is_type_declaration(self) -> bool {
        matches!(
            self.kind(),
            Kind::ClassDeclaration
                | Kind::InterfaceDeclaration
                | Kind::EnumDeclaration
                | Kind::RecordDeclaration
                | Kind::AnnotationTypeDeclaration
        )
    }

    /// The grammar takes a field outside any class for a local variable.
    pub fn is_field_declaration(self) -> bool {
        match self.kind() {
            Kind::FieldDeclaration | Kind::ConstantDeclaration => true,
            Kind::LocalVariableDeclaration if self.parent_kind() == Kind::Program => {
                ["private", "protected", "public", "static"].iter().any(|word| self.has_modifier(word))
                    || self.source.root().children().take(200).any(Self::is_callable)
            }
            _ => false,
        }
    }

    /// A statement other than a block, or a field. A loop's own variable belongs to the loop.
    pub fn is_statement(self) -> bool {
        match self.kind() {
            Kind::LocalVariableDeclaration => self.role() != Role::Init,
            Kind::SwitchExpression => {
                matches!(
                    self.parent_kind(),
                    Kind::Block | Kind::ConstructorBody | Kind::Program | Kind::SwitchBlockStatementGroup
                )
            }
            Kind::ExplicitConstructorInvocation
            | Kind::FieldDeclaration
            | Kind::ConstantDeclaration
            | Kind::EnumConstant => true,
            kind => kind.is_statement(),
        }
    }

    /// The innermost statement that this node is in, or the declaration, clause or label whose header it is in.
    pub fn statement(self) -> Option<Self> {
        self.and_ancestors().find(|node| {
            node.is_statement()
                || node.is_callable()
                || node.is_type_declaration()
                || matches!(node.kind(), Kind::CatchClause | Kind::SwitchLabel)
        })
    }

    /// The innermost `case` or `default` that this node is in, with its code.
    pub fn switch_arm(self) -> Option<Self> {
        self.and_ancestors().find(|node| matches!(node.kind(), Kind::SwitchRule | Kind::SwitchBlockStatementGroup))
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
            || self.kind().is_body()
            || matches!(self.kind(), Kind::Block | Kind::SwitchBlock | Kind::CatchClause | Kind::FinallyClause)
    }

    /// Whether this is a bare name that stands for a value or a type in an expression.
    pub fn is_name_in_expression(self) -> bool {
        if !self.is(Kind::Identifier) || matches!(self.role(), Role::Name | Role::Field | Role::Key | Role::Parameters)
        {
            return false;
        }
        match self.parent_kind() {
            Kind::MethodReference => self.parent().is_some_and(|parent| parent.index + 1 == self.index),
            Kind::LabeledStatement
            | Kind::BreakStatement
            | Kind::ContinueStatement
            | Kind::InferredParameters
            | Kind::TypePattern
            | Kind::RecordPattern
            | Kind::RecordPatternComponent
            | Kind::ScopedIdentifier
            | Kind::PackageDeclaration
            | Kind::ImportDeclaration => false,
            _ => true,
        }
    }

    /// Whether this expression is assigned to or stepped.
    pub fn is_assigned(self) -> bool {
        match self.parent_kind() {
            Kind::AssignmentExpression => self.role() == Role::Left,
            kind => kind == Kind::UpdateExpression,
        }
    }
}
