//! Adds a clause to a condition with `&&` or `||`: at its start, at its end, or next to one of its clauses.

use super::editor::{EditTraits, Editor};
use crate::java::Node;
use crate::suggest::ingredients::Ingredient;
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::{binding, clauses, enclosed, in_place_of, joins_clauses, operator, precedence_of};

const MOST_IN_FRONT: usize = 120;
const MOST_INSIDE: usize = 100;

pub(super) fn propose(editor: &mut Editor, _: Node) {
    let site = editor.site;
    for condition in site.conditions().into_iter().filter(|condition| !condition.is_literal()) {
        let own = clauses(condition);
        let is_new = |test: &&Ingredient| own.iter().all(|clause| clause.without_parentheses().text() != test.code);
        let tests: Vec<_> = editor.ingredients.conditions.iter().filter(is_new).collect();
        for (rank, test) in tests.iter().enumerate() {
            for joint in ["&&", "||"] {
                join(editor, Move::AddClause, condition, joint, test, false);
                if rank < MOST_IN_FRONT {
                    join(editor, Move::AddClause, condition, joint, test, true);
                }
            }
        }
        let inner: Vec<_> =
            own.iter().copied().filter(|clause| *clause != condition && site.nodes.contains(clause)).collect();
        for &clause in &inner {
            for test in tests.iter().take(MOST_INSIDE / inner.len()) {
                beside(editor, clause, test);
            }
        }
    }
}

fn join(editor: &mut Editor, step: Move, node: Node, joint: &str, test: &Ingredient, is_in_front: bool) {
    let least = precedence_of(joint);
    let (old, new) = (binding(node, least), enclosed(&test.code, test.precedence, least));
    let code = if is_in_front { format!("{new} {joint} {old}") } else { format!("{old} {joint} {new}") };
    let change = EditTraits::using(test).tagged(Tag::Or, joint == "||").tagged(Tag::InFront, is_in_front);
    // A chain of clauses is more often extended with its own operator than with the other one.
    let changes_type = joins_clauses(node) && operator(node) != joint;
    editor.replace(step, node, in_place_of(node, &code, least), EditTraits { changes_type, ..change });
}

/// Proposes `test` next to `clause`: joined by the chain's own operator, and paired with it by the other operator.
fn beside(editor: &mut Editor, clause: Node, test: &Ingredient) {
    let Some(pair) = clause.parent().filter(|&parent| joins_clauses(parent)) else { return };
    let (joint, end) = (operator(pair), clause.range().end);
    let code = format!(" {joint} {}", enclosed(&test.code, test.precedence, precedence_of(joint)));
    editor.propose(Move::AddInnerClause, end..end, code, EditTraits::using(test).tagged(Tag::Or, joint == "||"));
    join(editor, Move::AddInnerClause, clause, if joint == "&&" { "||" } else { "&&" }, test, false);
}
