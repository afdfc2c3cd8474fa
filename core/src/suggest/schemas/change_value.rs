//! Changes the value or the target of an assignment: `x = a` becomes `x = b`, or `y = a`.

use super::editor::{EditTraits, Editor};
use super::operands;
use crate::java::typing::Fit;
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};

const MOST_TARGETS: usize = 10;

pub(super) fn propose(editor: &mut Editor, _: Node) {
    for &node in &editor.site.nodes {
        let is_assigned_value = matches!(
            (node.parent_kind(), node.role()),
            (Kind::AssignmentExpression, Role::Right)
                | (Kind::VariableDeclarator | Kind::EnhancedForStatement, Role::Value)
                | (Kind::DimensionsExpr, _)
        );
        if is_assigned_value
            && !node.is(Kind::ArrayInitializer)
            && !matches!(node.kind(), Kind::OpenBracket | Kind::CloseBracket)
        {
            operands::replace_whole(editor, node);
            operands::replace_inside(editor, node);
        } else if node.is_assigned() && node.is(Kind::ArrayAccess) {
            operands::replace_inside(editor, node);
        } else if node.is_assigned() {
            other_targets(editor, node);
        }
    }
}

fn other_targets(editor: &mut Editor, target: Node) {
    let (ty, tags) = (editor.site.type_of(target), operands::old_tags(editor, target));
    let purpose = target.parent().map_or("", |assignment| assignment.field_text(Role::Right));
    let prefix = if target.field_text(Role::Object) == "this" { "this." } else { "" };
    let is_variable = |code: &str| {
        editor.site.variable(code).is_some_and(|own| !own.is_final && (prefix.is_empty() || !own.is_local))
    };
    let fitting =
        editor.fitting(&[ty], 100).into_iter().filter(|(other, fit)| *fit == Fit::Exact && is_variable(&other.code));
    for (other, _) in fitting.take(MOST_TARGETS).collect::<Vec<_>>() {
        let change = EditTraits {
            old: target.text(),
            purpose,
            tags: tags.with(Tag::Variable).with(Tag::InFront),
            ..EditTraits::using(other)
        };
        editor.replace(Move::UseVariable, target, format!("{prefix}{}", other.code), change);
    }
}
