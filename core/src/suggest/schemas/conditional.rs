//! Makes a value conditional: `a` becomes `test ? b : a`. In an existing `?:`, it swaps, drops or replaces a branch.

use super::editor::{EditTraits, Editor};
use super::operands;
use crate::java::typing::Fit;
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::{binding, in_place_of, precedence, rewritten};

const MOST_CONDITIONS: usize = 30;
const MOST_OTHER_VALUES: usize = 3;

pub(super) fn propose(editor: &mut Editor, _: Node) {
    for node in editor.site.values() {
        if let (Some(first), Some(second)) = (node.field(Role::Consequence), node.field(Role::Alternative)) {
            editor.replace(
                Move::Reorder,
                node,
                rewritten(node, [(first, second.text()), (second, first.text())]),
                EditTraits::default(),
            );
            for kept in [first, second] {
                editor.replace(
                    Move::KeepBranch,
                    node,
                    in_place_of(node, kept.text(), precedence(kept)),
                    EditTraits::removing(node.field_text(Role::Condition)),
                );
                if !kept.is_token() && !kept.is(Kind::MethodInvocation) {
                    operands::replace_whole(editor, kept);
                }
            }
        } else if matches!(
            node.parent_kind(),
            Kind::ReturnStatement | Kind::VariableDeclarator | Kind::AssignmentExpression
        ) {
            add_branch(editor, node);
        }
    }
}

fn add_branch(editor: &mut Editor, node: Node) {
    let (ty, old) = (editor.site.type_of(node), binding(node, 2));
    if ty.is_boolean() || ty.is_unknown() || node.is_literal() {
        return;
    }
    // One alternative is the value without its last call, as in `pretty ? text.trim() : text`.
    let receiver = node.field(Role::Object).filter(|&receiver| editor.site.type_of(receiver) == ty).map(Node::text);
    let fitting = editor.fitting(std::slice::from_ref(&ty), 20).into_iter();
    let plain = fitting
        .filter(|(value, fit)| *fit == Fit::Exact && value.is(Tag::Variable) && value.code != old)
        .map(|(value, _)| value.code.as_str());
    let others: Vec<_> = receiver
        .into_iter()
        .chain(ty.neutral_values().iter().copied().take(1))
        .chain(plain)
        .take(MOST_OTHER_VALUES)
        .collect();
    for test in editor.ingredients.conditions.iter().take(MOST_CONDITIONS) {
        for other in &others {
            editor.replace(
                Move::Conditional,
                node,
                format!("{} ? {other} : {old}", test.code),
                EditTraits::using(test),
            );
            editor.replace(
                Move::Conditional,
                node,
                format!("{} ? {old} : {other}", test.code),
                EditTraits::using(test).tagged(Tag::InFront, true),
            );
        }
    }
}
