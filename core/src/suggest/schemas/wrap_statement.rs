//! Wraps a statement in an `if`, or in a `try` that catches the test's error. It also turns an `else` into an
//! `else if`.

use super::editor::{EditTraits, Editor};
use super::layout::lifted;
use crate::failure::{is_assertion, simple_name};
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};

const MOST_CONDITIONS: usize = 150;

pub(super) fn propose(editor: &mut Editor, statement: Node) {
    let conditions = editor.ingredients.conditions.iter().take(MOST_CONDITIONS);
    let otherwise =
        statement.field(Role::Alternative).filter(|branch| statement.is(Kind::IfStatement) && branch.is(Kind::Block));
    if let Some(branch) = otherwise.filter(|&branch| editor.site.faulty.contains(&branch.line())) {
        let start = branch.range().start;
        for test in conditions.clone() {
            editor.propose(Move::NarrowElse, start..start, format!("if ({}) ", test.code), EditTraits::using(test));
        }
    }
    let can_be_skipped = matches!(
        statement.kind(),
        Kind::ExpressionStatement
            | Kind::BreakStatement
            | Kind::ContinueStatement
            | Kind::ReturnStatement
            | Kind::ThrowStatement
    );
    if !can_be_skipped || !statement.parent().is_some_and(Node::holds_statements) {
        return;
    }
    let code = lifted(statement);
    for test in conditions {
        let guarded = editor.layout.placed(&editor.layout.guarded(&test.code, &code));
        editor.replace(
            Move::GuardStatement,
            statement,
            guarded,
            EditTraits::using(test).tagged(Tag::Skips, !statement.is(Kind::ExpressionStatement)),
        );
    }
    catch(editor, statement, &code);
}

fn catch(editor: &mut Editor, statement: Node, code: &str) {
    let site = editor.site;
    let is_catchable = |class: &&str| site.project.can_name(class) && site.project.extends(class, "RuntimeException");
    let thrown = editor
        .hints
        .errors
        .iter()
        .filter(|error| !is_assertion(error))
        .map(|error| simple_name(error))
        .find(is_catchable);
    let (Some(class), Some(name)) = (thrown, ["e", "thrown"].into_iter().find(|name| site.variable(name).is_none()))
    else {
        return;
    };
    if statement.subtree().any(crate::java::typing::is_call) {
        for exit in editor.ingredients.exits.iter().take(3) {
            let (attempt, rescue) =
                (editor.layout.block("try", code), editor.layout.block(&format!("catch ({class} {name})"), &exit.code));
            let change = EditTraits { tags: exit.tags, fits_error: true, ..EditTraits::default() };
            editor.replace(Move::Catch, statement, editor.layout.placed(&format!("{attempt} {rescue}")), change);
        }
    }
}
