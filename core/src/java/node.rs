//! A handle to one node of a parsed file, with methods to navigate and classify nodes.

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

    /// The node's id, which is unique within the file and increases in document order.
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

    /// Whether the node is in the user's text, rather than added to wrap a fragment or inserted by error recovery.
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

    /// Whether the node ends on this line. False for a node that ends in the wrapper code added after a fragment.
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

    /// This node, followed by its ancestors from the innermost outwards.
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

    /// The next sibling that is not punctuation, a keyword or a comment. See [`Self::parts`].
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

    /// The first child with this role. A field here is tree-sitter's term, not a Java field.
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

    /// Like [`Self::subtree`], but skips each descendant for which `skip` is true, with all nodes below it.
    pub fn subtree_without(self, skip: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |node| {
            let mut next = node.index + 1;
            while next < self.entry().after && skip(self.at(next)) {
                next = self.at(next).entry().after;
            }
            (next < self.entry().after).then(|| self.at(next))
        })
    }

    /// Whether this is a leaf node in the user's text, other than a comment.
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

    /// Whether the node contains a sequence of statements, as a block does.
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

    /// Whether this declares a field. The grammar parses a field outside any class as a local variable, so in a
    /// fragment its modifiers or neighbouring methods decide.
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

    /// Whether this is a statement other than a block, or declares a field or an enum constant. The declaration in a
    /// `for` header counts as part of the loop, not as a statement.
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

    /// The outermost method or constructor around this node. Code in an anonymous class belongs to the enclosing
    /// method.
    pub fn method(self) -> Option<Self> {
        self.and_ancestors().filter(|node| node.is_callable()).last()
    }

    /// The nodes of a statement, without its nested statements and bodies. For an `if`, that leaves the condition.
    pub fn header(self) -> impl Iterator<Item = Self> {
        self.subtree_without(Self::is_nested_code)
    }

    /// Whether this node is left out of an enclosing [`Self::header`]: a statement, method, body, block or clause.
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

    /// Whether this expression is the target of an assignment, `++` or `--`.
    pub fn is_assigned(self) -> bool {
        match self.parent_kind() {
            Kind::AssignmentExpression => self.role() == Role::Left,
            kind => kind == Kind::UpdateExpression,
        }
    }
}
