//! Deletes code: a statement, a run of faulty statements, a branch of an `if`, the `if` around a block, or an
//! overriding method.

use super::editor::{EditTraits, Editor};
use super::layout::{lifted, whole_lines};
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};

pub(super) fn propose(editor: &mut Editor, statement: Node) {
    if statement.is(Kind::IfStatement) {
        drop_branches(editor, statement);
    }
    if !statement.parent().is_some_and(Node::holds_statements) || statement.is(Kind::ExplicitConstructorInvocation) {
        return;
    }
    delete(editor, Move::Delete, statement, statement);
    let site = editor.site;
    let is_first =
        statement.previous_part().is_none_or(|previous| !previous.is_statement() || !site.is_faulty(previous));
    let run =
        std::iter::successors(statement.next_part(), |next| next.next_part()).take_while(|&next| site.is_faulty(next));
    if let (true, Some(last)) = (is_first, run.last()) {
        delete(editor, Move::DeleteAllGiven, statement, last);
    }
}

/// Proposes deleting a method that overrides an inherited one.
pub(super) fn of_override(editor: &mut Editor, method: Node) {
    let (site, name) = (editor.site, method.field_text(Role::Name));
    let superclass = site.superclass();
    let is_inherited = site.project.members(&superclass).iter().any(|member| member.name == name);
    let is_concrete = site
        .project
        .class(&superclass.name)
        .is_some_and(|class| class.is_concrete && !class.package.starts_with("java."));
    if is_inherited || ["equals", "hashCode", "toString"].contains(&name) {
        let change = EditTraits { is_doubtful: is_inherited && !is_concrete, ..EditTraits::removing(name) };
        editor.propose(Move::Delete, whole_lines(method, method), String::new(), change);
    }
}

fn delete(editor: &mut Editor, step: Move, first: Node, last: Node) {
    let range = whole_lines(first, last);
    let change = EditTraits {
        is_doubtful: may_leave_catch_idle(editor, first),
        ..EditTraits::removing(&editor.site.source.text()[range.clone()])
    };
    let change = change
        .tagged(Tag::OldCall, first.child(Kind::MethodInvocation).is_some())
        .tagged(Tag::Comparison, first.is(Kind::IfStatement));
    editor.propose(step, range, String::new(), change);
}

/// Whether removing `node` may leave a `catch` of a checked exception that nothing throws, which does not compile.
pub(super) fn may_leave_catch_idle(editor: &Editor, node: Node) -> bool {
    let site = editor.site;
    let tries = node.ancestors().filter(|around| around.field(Role::Body).is_some_and(|body| body.contains(node)));
    let mut caught = tries
        .flat_map(Node::parts)
        .filter(|part| part.is(Kind::CatchClause))
        .flat_map(Node::header)
        .filter(|name| name.is(Kind::TypeIdentifier));
    let is_checked = |name: Node| {
        !["Exception", "Throwable"].contains(&name.text())
            && !["RuntimeException", "Error"].iter().any(|root| site.project.extends(name.text(), root))
    };
    let may_throw = |inner: Node| {
        inner.is(Kind::ThrowStatement)
            || crate::java::typing::is_call(inner) && site.resolve(inner).is_none_or(|callee| !callee.throws.is_empty())
    };
    caught.any(is_checked) && node.subtree().take(500).any(may_throw)
}

fn drop_branches(editor: &mut Editor, statement: Node) {
    let Some(consequence) = statement.field(Role::Consequence) else { return };
    let condition = EditTraits::removing(statement.field_text(Role::Condition));
    let is_else_if = statement.role() == Role::Alternative;
    match statement.field(Role::Alternative) {
        Some(alternative) => {
            editor.propose(
                Move::Delete,
                consequence.range().end..alternative.range().end,
                String::new(),
                EditTraits::removing(alternative.text()),
            );
            if is_else_if || alternative.is(Kind::IfStatement) {
                editor.propose(
                    Move::Delete,
                    statement.range().start..alternative.range().start,
                    String::new(),
                    condition,
                );
            } else {
                keep_only(editor, statement, alternative, condition.tagged(Tag::Negated, true));
            }
        }
        None => {
            if let Some(outer) = statement
                .parent()
                .and_then(|parent| parent.field(Role::Consequence))
                .filter(|outer| *outer != statement)
            {
                editor.propose(Move::Delete, outer.range().end..statement.range().end, String::new(), condition);
            }
        }
    }
    keep_only(editor, statement, consequence, condition);
}

fn keep_only(editor: &mut Editor, statement: Node, branch: Node, change: EditTraits) {
    let code = match statement.parent() {
        Some(parent) if parent.holds_statements() && branch.is(Kind::Block) => {
            let inside = branch.children().filter(|part| !matches!(part.kind(), Kind::OpenBrace | Kind::CloseBrace));
            editor.layout.placed(&inside.map(lifted).collect::<Vec<_>>().join("\n"))
        }
        _ => branch.text().into(),
    };
    editor.replace(Move::Unguard, statement, code, change);
}
