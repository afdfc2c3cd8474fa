//! Helpers for reading and writing Java expressions: operator precedence, parentheses, clauses and indentation.

use crate::java::{Kind, Node, Role};

pub(super) const OR: u8 = 3;
pub(super) const AND: u8 = 4;
pub(super) const SUM: u8 = 11;
pub(super) const UNARY: u8 = 13;
pub(super) const ATOM: u8 = 14;

/// The precedence of a binary operator. A higher number binds more tightly.
pub(super) fn precedence_of(operator: &str) -> u8 {
    match operator {
        "||" => OR,
        "&&" => AND,
        "|" => 5,
        "^" => 6,
        "&" => 7,
        "==" | "!=" => 8,
        "<" | "<=" | ">" | ">=" => 9,
        "<<" | ">>" | ">>>" => 10,
        "+" | "-" => SUM,
        _ => 12,
    }
}

pub(super) fn precedence(node: Node) -> u8 {
    match node.kind() {
        Kind::AssignmentExpression | Kind::LambdaExpression => 1,
        Kind::TernaryExpression => 2,
        Kind::BinaryExpression => precedence_of(operator(node)),
        Kind::InstanceofExpression => precedence_of("<"),
        Kind::UnaryExpression | Kind::CastExpression | Kind::SwitchExpression => UNARY,
        _ => ATOM,
    }
}

/// The lowest precedence that an expression needs to replace `node` without parentheses.
pub(super) fn needed_strength(node: Node) -> u8 {
    let Some(parent) = node.parent() else { return 0 };
    match (parent.kind(), node.role()) {
        (_, Role::Object | Role::Array) | (Kind::MethodReference, _) => ATOM,
        (Kind::UnaryExpression | Kind::CastExpression, _) => UNARY,
        (Kind::BinaryExpression | Kind::InstanceofExpression, role) => {
            precedence(parent) + u8::from(role == Role::Right)
        }
        (Kind::TernaryExpression, Role::Condition) => OR,
        _ => 0,
    }
}

/// The node's text, in parentheses if its precedence is below `least`.
pub(super) fn binding(node: Node, least: u8) -> String {
    enclosed(node.text(), precedence(node), least)
}

/// Returns `code`, whose precedence is given, with parentheses if it needs them to replace `node`.
pub(super) fn in_place_of(node: Node, code: &str, precedence: u8) -> String {
    enclosed(code, precedence, needed_strength(node))
}

pub(super) fn enclosed(code: &str, precedence: u8, least: u8) -> String {
    if precedence < least { format!("({code})") } else { code.into() }
}

pub(super) fn operator(node: Node<'_>) -> &str {
    node.field_text(Role::Operator)
}

pub(super) fn joins_clauses(node: Node) -> bool {
    node.is(Kind::BinaryExpression) && matches!(operator(node), "&&" | "||")
}

/// The operands of a tree of `&&` and `||`, from left to right.
pub(super) fn clauses(condition: Node<'_>) -> Vec<Node<'_>> {
    let (mut open, mut clauses) = (vec![condition], Vec::new());
    while let Some(node) = open.pop() {
        match node.without_parentheses() {
            inner if joins_clauses(inner) => {
                open.extend([inner.field(Role::Right), inner.field(Role::Left)].into_iter().flatten())
            }
            _ => clauses.push(node),
        }
    }
    clauses
}

/// Whether the expression is safe to evaluate again, judging by syntax alone: it has no assignment, `++`, `--`, `new`
/// or lambda.
pub(super) fn is_repeatable(node: Node) -> bool {
    node.subtree().all(|inner| {
        !matches!(
            inner.kind(),
            Kind::UpdateExpression
                | Kind::AssignmentExpression
                | Kind::ObjectCreationExpression
                | Kind::LambdaExpression
        )
    })
}

/// The text of `whole`, with some of the nodes inside it replaced. These must be in file order, and must not overlap.
pub(super) fn rewritten<'s>(whole: Node, parts: impl IntoIterator<Item = (Node<'s>, &'s str)>) -> String {
    let (text, mut code, mut at) = (whole.source().text(), String::new(), whole.range().start);
    for (part, replacement) in parts {
        code += &text[at..part.range().start];
        code += replacement;
        at = part.range().end;
    }
    code + &text[at..whole.range().end]
}

pub(super) fn indentation(node: Node<'_>) -> &str {
    let line = node.source().line_text(node.line());
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Removes `indentation` from the start of each line of `code`, and converts its line ends to `\n`.
pub(super) fn unindented(code: &str, indentation: &str) -> String {
    let lines = crate::text::lines(code).map(|line| line.strip_prefix(indentation).unwrap_or(line));
    Vec::from_iter(lines).join("\n")
}
