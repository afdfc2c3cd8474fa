//! Replaces a simple statement: an exit with another exit, an assignment with a setter call, or an expression statement
//! with a copied statement or another call.

use super::delete_statement::may_leave_catch_idle;
use super::editor::{EditTraits, Editor};
use crate::java::typing::Fit;
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::operator;

const MOST_CALLS: usize = 60;
const MOST_BORROWED: usize = 20;

pub(super) fn propose(editor: &mut Editor, statement: Node) {
    let (ingredients, old) = (editor.ingredients, statement.text());
    let is_doubtful = may_leave_catch_idle(editor, statement);
    let using = |other| {
        let change = EditTraits::using(other);
        EditTraits { old, is_doubtful: is_doubtful || change.is_doubtful, ..change }
    };
    match statement.kind() {
        Kind::BreakStatement | Kind::ContinueStatement | Kind::ReturnStatement | Kind::ThrowStatement => {
            let is_other_kind = |code: &str| !(code.starts_with("return") && statement.is(Kind::ReturnStatement));
            for exit in ingredients.exits.iter().filter(|exit| is_other_kind(&exit.code)) {
                let change = EditTraits { fits_error: exit.is(Tag::FromEvidence), ..using(exit) };
                editor.replace(Move::OtherExit, statement, editor.layout.placed(&exit.code), change);
            }
        }
        Kind::ExpressionStatement => {
            use_setter(editor, statement);
            for other in ingredients.statements.iter().take(MOST_BORROWED) {
                editor.replace(Move::OtherStatement, statement, editor.layout.placed(&other.code), using(other));
            }
            if statement.child(Kind::MethodInvocation).is_some() {
                for other in ingredients.values.iter().filter(|other| other.ty.is("void")).take(MOST_CALLS) {
                    editor.replace(Move::OtherStatement, statement, format!("{};", other.code), using(other));
                }
            }
        }
        _ => {}
    }
}

fn use_setter(editor: &mut Editor, statement: Node) {
    let site = editor.site;
    let Some(assignment) = statement.child(Kind::AssignmentExpression).filter(|&own| operator(own) == "=") else {
        return;
    };
    let Some(value) = assignment.field(Role::Right) else { return };
    let name = format!("set{}", assignment.field_text(Role::Left).trim_start_matches("this."));
    let is_own_name = |other: &str| site.callable().is_some_and(|own| own.field_text(Role::Name) == other);
    for setter in
        site.own_members.iter().filter(|member| member.name.eq_ignore_ascii_case(&name) && !is_own_name(&member.name))
    {
        if site.may_propose(setter) && site.call_fit(setter, &[site.type_of(value)]) > Fit::No {
            editor.replace(
                Move::Accessor,
                assignment,
                format!("{}({})", setter.name, value.text()),
                EditTraits { old: &name, ..EditTraits::adding(&setter.name) },
            );
        }
    }
}
