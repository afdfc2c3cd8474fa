//! A spot with what is in scope there, and the parts of it that the faulty lines touch.

use std::ops::Deref;

use super::spots::Spot;
use crate::java::Node;
use crate::java::typing::{Place, Project};

pub(super) struct Site<'a> {
    place: Place<'a>,
    pub spot: Spot<'a>,
    /// The nodes that touch a faulty line. For a gap, all those of the next statement's own code.
    pub nodes: Vec<Node<'a>>,
    pub faulty: &'a [usize],
}

impl<'a> Deref for Site<'a> {
    type Target = Place<'a>;

    fn deref(&self) -> &Place<'a> {
        &self.place
    }
}

impl<'a> Site<'a> {
    pub fn new(project: &'a Project<'a>, spot: Spot<'a>, faulty: &'a [usize]) -> Self {
        let (anchor, nodes) = match spot {
            Spot::Gap(gap) => (gap.anchor(), gap.next.into_iter().flat_map(Node::header).collect()),
            Spot::Statement(node) | Spot::Label(node) | Spot::Header(node) => {
                (node, node.header().filter(|&part| part.is_written() && touches(part, faulty)).collect())
            }
        };
        Self { place: Place::new(project, anchor), spot, nodes, faulty }
    }

    pub fn is_faulty(&self, node: Node) -> bool {
        touches(node, self.faulty)
    }

    /// The statement before, or else the one around.
    pub fn previous(&self) -> Option<Node<'a>> {
        let before = match self.spot {
            Spot::Gap(gap) => gap.previous,
            _ => self.statement.previous_part().filter(|part| part.is_statement()),
        };
        before.or_else(|| self.statement.ancestors().find(|around| around.is_statement()))
    }

    /// The expressions that are read here, outermost first. Their places take any expression of the right type.
    pub fn values(&self) -> impl Iterator<Item = Node<'a>> {
        self.nodes.iter().copied().filter(|&node| {
            let is_expression = node.is_name_in_expression()
                || node.is_literal()
                || matches!(
                    node.kind(),
                    "method_invocation"
                        | "field_access"
                        | "array_access"
                        | "object_creation_expression"
                        | "binary_expression"
                        | "unary_expression"
                        | "cast_expression"
                        | "ternary_expression"
                );
            let is_statement = node.parent_kind() == "expression_statement" || matches!(node.role(), "init" | "update");
            let is_annotation = node.ancestors().take(4).any(|around| around.is("modifiers"));
            is_expression
                && !is_statement
                && !is_annotation
                && !node.is_assigned()
                && !self.names_class(node)
                && !self.names_package(node)
        })
    }

    /// As `java` and `java.util` in `java.util.Arrays.sort`.
    fn names_package(&self, node: Node) -> bool {
        let mut chain = node.ancestors().take_while(|around| around.is("field_access"));
        node.role() == "object" && self.type_of(node).is_unknown() && chain.any(|around| self.names_class(around))
    }

    /// The conditions and boolean values here, without the parentheses of `if`.
    pub fn conditions(&self) -> Vec<Node<'a>> {
        let is_value = |node: Node| {
            node.parent_kind() == "return_statement"
                || node.role() == "body" && node.parent_kind() == "lambda_expression"
                || matches!(node.role(), "value" | "right")
                    && matches!(node.parent_kind(), "variable_declarator" | "assignment_expression")
        };
        let is_condition = |node: Node| match node.role() {
            "condition" => node.parent_kind() != "switch_expression",
            _ => is_value(node) && !node.is_literal() && self.type_of(node).is_boolean(),
        };
        self.nodes.iter().filter(|&&node| is_condition(node)).map(|node| node.without_parentheses()).collect()
    }

    /// Whether `continue` or `break` has a loop to act on.
    pub fn is_in_loop(&self) -> bool {
        let mut own =
            self.statement.ancestors().take_while(|node| !node.is_callable() && !node.is("lambda_expression"));
        own.any(Node::is_loop)
    }
}

fn touches(node: Node, lines: &[usize]) -> bool {
    let own = node.line()..=node.end_line();
    lines.iter().any(|line| own.contains(line))
}
