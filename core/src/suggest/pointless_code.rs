//! Detects code that compiles but is pointless: it does nothing, or its result is known in advance.

use super::settled_conditions::has_settled_condition;
use super::syntax::{clauses, is_repeatable, joins_clauses, operator};
use crate::java::{Kind, Node, Role, Source};

/// Counts the pointless expressions and statements in `source`.
pub(super) fn count_pointless_code(source: &Source) -> usize {
    source.root().subtree().filter(|&node| is_pointless(node) || has_settled_condition(node)).count()
}

fn is_pointless(node: Node) -> bool {
    let part = |role: Role| node.field(role).map(Node::without_parentheses);
    let are_same =
        |a: Role, b: Role| part(a).zip(part(b)).is_some_and(|(a, b)| a.has_same_tokens(b) && is_repeatable(a));
    match node.kind() {
        Kind::AssignmentExpression => operator(node) == "=" && assigns_itself(node) || is_neutral(node),
        Kind::BinaryExpression if joins_clauses(node) => has_idle_clause(node),
        Kind::BinaryExpression => {
            let are_literals =
                [part(Role::Left), part(Role::Right)].iter().all(|side| side.is_some_and(Node::is_literal));
            let is_comparison = matches!(operator(node), "==" | "!=" | "<" | "<=" | ">" | ">=");
            let tests_new_object = is_comparison && node.parts().any(|side| side.is(Kind::ObjectCreationExpression));
            let tests_this = is_comparison && node.parts().all(|side| side.is(Kind::This) || side.is_literal());
            is_comparison && are_literals
                || tests_new_object
                || tests_this
                || are_same(Role::Left, Role::Right) && !matches!(operator(node), "+" | "*")
                || is_neutral(node)
        }
        Kind::TernaryExpression => {
            are_same(Role::Consequence, Role::Alternative) || part(Role::Condition).is_some_and(Node::is_literal)
        }
        Kind::UnaryExpression => part(Role::Operand).is_some_and(|operand| {
            operand.is(Kind::UnaryExpression) && operator(operand) == operator(node)
                || operator(node) == "!" && operand.is_literal()
        }),
        Kind::MethodInvocation => {
            let mut values = crate::java::typing::arguments(node);
            if values.len() == 1 {
                values.extend(part(Role::Object));
            }
            let compares =
                ["equals", "equalsIgnoreCase", "compareTo", "min", "max"].contains(&node.field_text(Role::Name));
            compares && values.len() == 2 && values[0].has_same_tokens(values[1]) || calls_itself_unchanged(node)
        }
        Kind::IfStatement => {
            let first_inside = node
                .field(Role::Consequence)
                .and_then(|body| if body.is(Kind::Block) { body.parts().next() } else { Some(body) });
            let repeats_test = |other: Node| {
                other.is(Kind::IfStatement) && other.field_text(Role::Condition) == node.field_text(Role::Condition)
            };
            first_inside.is_some_and(repeats_test)
                || part(Role::Condition).is_some_and(Node::is_literal)
                || repeats_previous(node)
        }
        Kind::ExpressionStatement => node.parts().all(|own| operator(own) == "=") && repeats_previous(node),
        _ => false,
    }
}

/// Whether a method calls itself with its own unchanged parameters, which would recurse forever. An example is
/// `fits(items, room)` inside `fits(List<Item> items, int room)`.
fn calls_itself_unchanged(call: Node) -> bool {
    let Some(method) = call.method().filter(|method| method.field_text(Role::Name) == call.field_text(Role::Name))
    else {
        return false;
    };
    let parameters = method.field(Role::Parameters).into_iter().flat_map(Node::parts);
    let names: Vec<_> = parameters.map(|parameter| parameter.field_text(Role::Name)).collect();
    let arguments: Vec<_> = crate::java::typing::arguments(call).into_iter().map(Node::text).collect();
    let changes_a_parameter = || method.subtree().any(|node| node.is_assigned() && names.contains(&node.text()));
    matches!(call.field_text(Role::Object), "" | "this") && arguments == names && !changes_a_parameter()
}

fn repeats_previous(statement: Node) -> bool {
    statement.previous_part().is_some_and(|previous| previous.has_same_tokens(statement))
}

/// Whether an assignment assigns a variable to itself. `this.x = x` counts only if no local hides the field.
fn assigns_itself(assignment: Node) -> bool {
    let left = assignment.field_text(Role::Left);
    let right = assignment.field(Role::Right).map_or("", |right| right.without_parentheses().text());
    let bare = |code| str::trim_start_matches(code, "this.");
    let is_hidden = || crate::java::locals_at(assignment).iter().any(|local| local.name.text() == bare(left));
    left == right || bare(left) == bare(right) && !is_hidden()
}

/// Whether an operand of 0 or 1 makes the arithmetic pointless, as in `x + 0`, `x * 1` and `x / 0`.
fn is_neutral(node: Node) -> bool {
    let (left, right) = (node.field_text(Role::Left), node.field_text(Role::Right));
    match operator(node) {
        "+" | "|" => left == "0" || right == "0",
        "-" | "+=" | "-=" | "<<" | ">>" | ">>>" => right == "0",
        "*" | "*=" => [left, right].iter().any(|side| matches!(*side, "0" | "1")),
        "/" | "/=" | "%" => matches!(right, "0" | "1"),
        _ => false,
    }
}

/// Whether a chain of `&&` or `||` has a clause that is a literal, or that occurs twice, negated or not.
fn has_idle_clause(chain: Node) -> bool {
    let bare = |clause: Node| clause.without_parentheses().text().trim_start_matches('!').replace("!=", "==");
    let is_same_chain = |clause: &Node| {
        clause.ancestors().take_while(|around| *around != chain).all(|around| operator(around) == operator(chain))
    };
    let own: Vec<_> = clauses(chain).into_iter().filter(is_same_chain).take(20).collect();
    let codes: Vec<_> = own.iter().copied().map(bare).collect();
    own.iter().any(|clause| clause.is_literal()) || (1..codes.len()).any(|index| codes[..index].contains(&codes[index]))
}
