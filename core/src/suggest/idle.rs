//! Code that is legal, and that nobody would write: it does nothing, or its result is known beforehand.

use super::syntax::{clauses, is_repeatable, joins_clauses, operator};
use crate::java::{Node, Source};

/// How many such pieces there are.
pub(super) fn idle_code(source: &Source) -> usize {
    source.root().subtree().filter(|&node| is_idle(node)).count()
}

fn is_idle(node: Node) -> bool {
    let part = |role: &str| node.field(role).map(Node::without_parentheses);
    let are_same =
        |a: &str, b: &str| part(a).zip(part(b)).is_some_and(|(a, b)| a.has_same_tokens(b) && is_repeatable(a));
    match node.kind() {
        "assignment_expression" => operator(node) == "=" && assigns_itself(node) || is_neutral(node),
        "binary_expression" if joins_clauses(node) => has_idle_clause(node),
        "binary_expression" => {
            let are_literals = [part("left"), part("right")].iter().all(|side| side.is_some_and(Node::is_literal));
            let is_comparison = matches!(operator(node), "==" | "!=" | "<" | "<=" | ">" | ">=");
            let tests_new_object = is_comparison && node.parts().any(|side| side.is("object_creation_expression"));
            let tests_this = is_comparison && node.parts().all(|side| side.is("this") || side.is_literal());
            is_comparison && are_literals
                || tests_new_object
                || tests_this
                || are_same("left", "right") && !matches!(operator(node), "+" | "*")
                || is_neutral(node)
        }
        "ternary_expression" => {
            are_same("consequence", "alternative") || part("condition").is_some_and(Node::is_literal)
        }
        "unary_expression" => part("operand").is_some_and(|operand| {
            operand.is("unary_expression") && operator(operand) == operator(node)
                || operator(node) == "!" && operand.is_literal()
        }),
        "method_invocation" => {
            let mut values = crate::java::typing::arguments(node);
            if values.len() == 1 {
                values.extend(part("object"));
            }
            let compares = ["equals", "equalsIgnoreCase", "compareTo", "min", "max"].contains(&node.field_text("name"));
            compares && values.len() == 2 && values[0].has_same_tokens(values[1])
        }
        "if_statement" => {
            let first_inside = node
                .field("consequence")
                .and_then(|body| if body.is("block") { body.parts().next() } else { Some(body) });
            let repeats_test =
                |other: Node| other.is("if_statement") && other.field_text("condition") == node.field_text("condition");
            first_inside.is_some_and(repeats_test)
                || part("condition").is_some_and(Node::is_literal)
                || repeats_previous(node)
        }
        "expression_statement" => node.parts().all(|own| operator(own) == "=") && repeats_previous(node),
        _ => false,
    }
}

fn repeats_previous(statement: Node) -> bool {
    statement.previous_part().is_some_and(|previous| previous.has_same_tokens(statement))
}

/// `this.x = x` does so only where no local hides the field.
fn assigns_itself(assignment: Node) -> bool {
    let (left, right) = (assignment.field_text("left"), assignment.field_text("right"));
    let bare = |code| str::trim_start_matches(code, "this.");
    let is_hidden = || crate::java::locals_at(assignment).iter().any(|local| local.name.text() == bare(left));
    left == right || bare(left) == bare(right) && !is_hidden()
}

/// As `x + 0`, `x * 1` and `x / 0`.
fn is_neutral(node: Node) -> bool {
    let (left, right) = (node.field_text("left"), node.field_text("right"));
    match operator(node) {
        "+" | "|" => left == "0" || right == "0",
        "-" | "+=" | "-=" | "<<" | ">>" | ">>>" => right == "0",
        "*" | "*=" => [left, right].iter().any(|side| matches!(*side, "0" | "1")),
        "/" | "/=" | "%" => matches!(right, "0" | "1"),
        _ => false,
    }
}

/// A clause that is a literal, or that stands twice, negated or not.
fn has_idle_clause(chain: Node) -> bool {
    let bare = |clause: Node| clause.without_parentheses().text().trim_start_matches('!').replace("!=", "==");
    let is_same_chain = |clause: &Node| {
        clause.ancestors().take_while(|around| *around != chain).all(|around| operator(around) == operator(chain))
    };
    let own = Vec::from_iter(clauses(chain).into_iter().filter(is_same_chain).take(20));
    let codes = Vec::from_iter(own.iter().copied().map(bare));
    own.iter().any(|clause| clause.is_literal()) || (1..codes.len()).any(|index| codes[..index].contains(&codes[index]))
}
