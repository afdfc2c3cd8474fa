//! A site is a place to patch (a spot), together with its scope and its nodes on the faulty lines.

use std::ops::Deref;

use super::spots::Spot;
use crate::java::typing::{ProjectTypes, Scope};
use crate::java::{Kind, Node, Role};

pub(super) struct Site<'a> {
    place: Scope<'a>,
    pub spot: Spot<'a>,
    /// The nodes that touch a faulty line. For a gap, all nodes of the next statement, without its nested blocks.
    pub nodes: Vec<Node<'a>>,
    pub faulty: &'a [usize],
}

impl<'a> Deref for Site<'a> {
    type Target = Scope<'a>;

    fn deref(&self) -> &Scope<'a> {
        &self.place
    }
}

impl<'a> Site<'a> {
    pub fn new(project: &'a ProjectTypes<'a>, spot: Spot<'a>, faulty: &'a [usize]) -> Self {
        let (anchor, nodes) = match spot {
            Spot::Gap(gap) => (gap.anchor(), gap.next.into_iter().flat_map(Node::header).collect()),
            Spot::Statement(node) | Spot::Label(node) | Spot::Header(node) => {
                (node, node.header().filter(|&part| part.is_written() && touches(part, faulty)).collect())
            }
        };
        Self { place: Scope::new(project, anchor), spot, nodes, faulty }
    }

    pub fn is_faulty(&self, node: Node) -> bool {
        touches(node, self.faulty)
    }

    /// The previous statement, or the enclosing statement if there is no previous one.
    pub fn previous(&self) -> Option<Node<'a>> {
        let before = match self.spot {
            Spot::Gap(gap) => gap.previous,
            _ => self.statement.previous_part().filter(|part| part.is_statement()),
        };
        before.or_else(|| self.statement.ancestors().find(|around| around.is_statement()))
    }

    /// The expressions that are read at this site, outermost first. Each can be replaced by any expression of the right
    /// type.
    pub fn values(&self) -> impl Iterator<Item = Node<'a>> {
        self.nodes.iter().copied().filter(|&node| {
            let is_expression = node.is_name_in_expression()
                || node.is_literal()
                || matches!(
                    node.kind(),
                    Kind::MethodInvocation
                        | Kind::FieldAccess
                        | Kind::ArrayAccess
                        | Kind::ObjectCreationExpression
                        | Kind::BinaryExpression
                        | Kind::UnaryExpression
                        | Kind::CastExpression
                        | Kind::TernaryExpression
                );
            let is_statement =
                node.parent_kind() == Kind::ExpressionStatement || matches!(node.role(), Role::Init | Role::Update);
            let is_annotation = node.ancestors().take(4).any(|around| around.is(Kind::Modifiers));
            is_expression
                && !is_statement
                && !is_annotation
                && !node.is_assigned()
                && !self.names_class(node)
                && !self.names_package(node)
        })
    }

    /// Whether `node` is part of a package name, like `java` and `java.util` in `java.util.Arrays.sort`.
    fn names_package(&self, node: Node) -> bool {
        let mut chain = node.ancestors().take_while(|around| around.is(Kind::FieldAccess));
        node.role() == Role::Object && self.type_of(node).is_unknown() && chain.any(|around| self.names_class(around))
    }

    /// The conditions and boolean values here, without the parentheses of `if`.
    pub fn conditions(&self) -> Vec<Node<'a>> {
        let is_value = |node: Node| {
            node.parent_kind() == Kind::ReturnStatement
                || node.role() == Role::Body && node.parent_kind() == Kind::LambdaExpression
                || matches!(node.role(), Role::Value | Role::Right)
                    && matches!(node.parent_kind(), Kind::VariableDeclarator | Kind::AssignmentExpression)
        };
        let is_condition = |node: Node| match node.role() {
            Role::Condition => node.parent_kind() != Kind::SwitchExpression,
            _ => is_value(node) && !node.is_literal() && self.type_of(node).is_boolean(),
        };
        self.nodes.iter().filter(|&&node| is_condition(node)).map(|node| node.without_parentheses()).collect()
    }

    /// Whether `continue` or `break` has a loop to act on.
    pub fn is_in_loop(&self) -> bool {
        let mut own =
            self.statement.ancestors().take_while(|node| !node.is_callable() && !node.is(Kind::LambdaExpression));
        own.any(Node::is_loop)
    }
}

fn touches(node: Node, lines: &[usize]) -> bool {
    let own = node.line()..=node.end_line();
    lines.iter().any(|line| own.contains(line))
}
