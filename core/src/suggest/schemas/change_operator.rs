//! Changes an operator: `<` becomes `<=`, `+` becomes `-`, `&&` becomes `||`, `i++` becomes `++i`, `==` becomes
//! `equals`.

use super::editor::{EditTraits, Editor};
use crate::java::typing::{Fit, Type, arguments};
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::{ATOM, binding, in_place_of, operator, precedence, precedence_of};

const FAMILIES: [&[&str]; 8] = [
    &["<", "<=", ">", ">=", "==", "!="],
    &["&&", "||"],
    &["+", "-", "*", "/", "%"],
    &["&", "|", "^"],
    &["<<", ">>", ">>>"],
    &["=", "+=", "-=", "*=", "/="],
    &["=", "&=", "|=", "^="],
    &["<<=", ">>=", ">>>="],
];

pub(super) fn propose(editor: &mut Editor, _: Node) {
    for &node in &editor.site.nodes {
        match (node.kind(), node.field(Role::Left), node.field(Role::Right)) {
            (Kind::BinaryExpression | Kind::AssignmentExpression, Some(left), Some(right)) => {
                other_operators(editor, node, [left, right]);
                swap_operands(editor, node, [left, right]);
                to_equals(editor, node, [left, right]);
            }
            (Kind::InstanceofExpression, Some(left), _) if node.field(Role::Name).is_none() => {
                editor.replace(
                    Move::Operator,
                    node,
                    format!("{} != null", left.text()),
                    EditTraits::removing(node.field_text(Role::Right)),
                );
            }
            (Kind::UpdateExpression, ..) => other_steps(editor, node),
            (Kind::MethodInvocation, ..) => from_equals(editor, node),
            _ => {}
        }
    }
}

fn other_operators(editor: &mut Editor, node: Node, sides: [Node; 2]) {
    let site = editor.site;
    let Some(sign) = node.field(Role::Operator).filter(|sign| site.nodes.contains(sign)) else { return };
    let (old, types) = (sign.text(), sides.map(|side| site.type_of(side)));
    let all = |holds: fn(&Type) -> bool| types.iter().all(|ty| holds(ty) || ty.is_unknown());
    let is_numeric = all(|ty| ty.numeric_rank().is_some());
    let has_bits = (all(Type::is_boolean) || all(Type::is_integer)) && !types.iter().all(Type::is_unknown);
    for &new in FAMILIES.iter().filter(|family| family.contains(&old)).flat_map(|family| family.iter()) {
        let is_always_fine = matches!((old, new), ("==" | "!=", "==" | "!=") | ("&&" | "||" | "&" | "|" | "^", _));
        let is_fine = match new {
            "&=" | "|=" | "^=" => has_bits,
            "=" => site.project.fit(&types[1], &types[0]) > Fit::No,
            "+=" => is_numeric || types[0].is("String"),
            _ => is_numeric || is_always_fine,
        };
        let step = match (old.min(new), old.max(new)) {
            ("<", "<=") | (">", ">=") | (">>", ">>>") => Move::Boundary,
            ("!=", "==") | ("&&", "||") | ("+", "-") | ("+=", "-=") => Move::Opposite,
            _ => Move::Operator,
        };
        if is_fine {
            let is_doubtful =
                !is_always_fine && types.iter().all(Type::is_unknown) && matches!(old, "==" | "!=" | "+" | "=" | "+=");
            let change = EditTraits { is_doubtful, ..EditTraits::default() }.tagged(Tag::NullTest, types[1].is("null"));
            editor.replace(step, sign, new.into(), change.tagged(Tag::Comparison, FAMILIES[0].contains(&old)));
        }
    }
}

fn swap_operands(editor: &mut Editor, node: Node, [left, right]: [Node; 2]) {
    let matters = matches!(operator(node), "-" | "/" | "%" | "&&" | "||") || editor.site.type_of(node).is("String");
    if matters && node.is(Kind::BinaryExpression) && precedence(left) > precedence(node) {
        let between = &editor.site.source.text()[left.range().end..right.range().start];
        editor.replace(Move::Reorder, node, [right.text(), between, left.text()].concat(), EditTraits::default());
    }
}

fn other_steps(editor: &mut Editor, node: Node) {
    let Some(target) = node.parts().next().map(Node::text) else { return };
    let (sign, opposite) = if node.text().contains("++") { ("++", "--") } else { ("--", "++") };
    editor.replace(Move::Opposite, node, node.text().replace(sign, opposite), EditTraits::default());
    if node.parent_kind() != Kind::ExpressionStatement && node.role() != Role::Update {
        let other_side =
            if node.text().starts_with(sign) { format!("{target}{sign}") } else { format!("{sign}{target}") };
        editor.replace(Move::Boundary, node, other_side, EditTraits::default());
        editor.replace(Move::DropOperand, node, target.into(), EditTraits::default());
    }
}

fn to_equals(editor: &mut Editor, node: Node, [left, right]: [Node; 2]) {
    let is_object = |side: Node| Some(editor.site.type_of(side)).is_some_and(|ty| ty.can_be_null() && !ty.is_unknown());
    if matches!(operator(node), "==" | "!=") && is_object(left) && is_object(right) {
        let not = if operator(node) == "!=" { "!" } else { "" };
        editor.replace(
            Move::Identity,
            node,
            format!("{not}{}.equals({})", binding(left, ATOM), right.text()),
            EditTraits::default(),
        );
    }
}

fn from_equals(editor: &mut Editor, call: Node) {
    let (site, arguments) = (editor.site, arguments(call));
    let (Some(left), &[right], "equals") = (call.field(Role::Object), &arguments[..], call.field_text(Role::Name))
    else {
        return;
    };
    let types = [left, right].map(|side| site.type_of(side));
    let fit = site.project.fit(&types[0], &types[1]).max(site.project.fit(&types[1], &types[0]));
    let (whole, sign) = call.parent().filter(|&parent| operator(parent) == "!").map_or((call, "=="), |not| (not, "!="));
    if fit > Fit::No && !left.is(Kind::Super) {
        let code = format!("{} {sign} {}", left.text(), binding(right, precedence_of("<")));
        editor.replace(
            Move::Identity,
            whole,
            in_place_of(whole, &code, precedence_of(sign)),
            EditTraits::default().fitting(fit).tagged(Tag::OldCall, true),
        );
    }
    if types[1].can_be_null() && !types[1].is_unknown() && !left.is(Kind::Super) {
        editor.replace(
            Move::Reorder,
            call,
            format!("{}.equals({})", binding(right, ATOM), left.text()),
            EditTraits::default().tagged(Tag::OldLiteral, right.is_literal()),
        );
    }
}
