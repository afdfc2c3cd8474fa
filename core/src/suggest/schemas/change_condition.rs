//! Changes a condition: removes, negates or replaces a clause, or replaces an operand.

use super::editor::{EditTraits, Editor};
use super::operands;
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::{UNARY, binding, clauses, in_place_of, joins_clauses, operator, precedence};

const MOST_OTHER_CLAUSES: usize = 80;

pub(super) fn propose(editor: &mut Editor, _: Node) {
    let site = editor.site;
    for condition in site.conditions() {
        for part in condition.subtree().filter(|part| site.nodes.contains(part)) {
            drop_clause(editor, part);
        }
        let own: Vec<_> = clauses(condition).into_iter().filter(|clause| site.nodes.contains(clause)).collect();
        for &clause in &own {
            negate(editor, clause);
            for other in editor.ingredients.conditions.iter().take(MOST_OTHER_CLAUSES / own.len()) {
                let change = EditTraits { old: clause.text(), ..EditTraits::using(other) };
                editor.replace(Move::OtherClause, clause, in_place_of(clause, &other.code, other.precedence), change);
            }
        }
        if joins_clauses(condition) {
            editor.replace(
                Move::Negate,
                condition,
                format!("!({})", condition.text()),
                EditTraits::default().tagged(Tag::Or, true),
            );
        }
        operands::replace_inside(editor, condition);
    }
}

fn negate(editor: &mut Editor, clause: Node) {
    let inner = clause.without_parentheses();
    let (negated, was_negated) = match inner.field(Role::Operand) {
        Some(operand) => {
            (in_place_of(clause, operand.without_parentheses().text(), precedence(operand.without_parentheses())), true)
        }
        None if inner.is(Kind::BinaryExpression) || inner.is_literal() => return,
        None => (format!("!{}", binding(clause, UNARY)), false),
    };
    editor.replace(Move::Negate, clause, negated, EditTraits::default().tagged(Tag::Negated, was_negated));
}

fn drop_clause(editor: &mut Editor, clause: Node) {
    let Some(pair) = clause.parent().filter(|&parent| joins_clauses(parent)) else { return };
    let kept = match clause.role() {
        Role::Left => pair.field_text(Role::Right),
        Role::Right => pair.field_text(Role::Left),
        _ => return,
    };
    let change = EditTraits::removing(clause.text())
        .tagged(Tag::Or, operator(pair) == "||")
        .tagged(Tag::NullTest, clause.text().ends_with("null"));
    editor.replace(Move::DropClause, pair, kept.into(), change);
}
