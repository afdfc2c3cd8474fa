//! Inserts an assignment, an exit such as `return` or `break`, or a statement copied from similar code.

use super::editor::{EditTraits, Editor};
use crate::java::typing::Fit;
use crate::java::{Kind, can_complete};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::spots::Gap;

const MOST_TARGETS: usize = 12;
const VALUES_PER_TARGET: usize = 4;

pub(super) fn propose(editor: &mut Editor, gap: Gap) {
    if gap.previous.is_some_and(|previous| !can_complete(previous)) {
        return;
    }
    let ingredients = editor.ingredients;
    if gap.next.is_none() {
        for exit in &ingredients.exits {
            editor.insert(
                Move::Leave,
                gap,
                &exit.code,
                EditTraits { fits_error: exit.is(Tag::FromEvidence), ..EditTraits::using(exit) },
            );
        }
        if gap.holder.and_ancestors().take(2).any(|around| around.is(Kind::SwitchBlockStatementGroup)) {
            editor.insert(Move::Leave, gap, "break;", EditTraits::default().tagged(Tag::Skips, true));
        }
    }
    for statement in &ingredients.statements {
        editor.insert(Move::CopyStatement, gap, &statement.code, EditTraits::using(statement));
    }
    assign(editor, gap);
}

fn assign(editor: &mut Editor, gap: Gap) {
    let site = editor.site;
    let variables = editor.ingredients.values.iter().filter(|value| value.is(Tag::Variable));
    for target in
        variables.filter(|value| site.variable(&value.code).is_some_and(|own| !own.is_final)).take(MOST_TARGETS)
    {
        let name = &target.code;
        let mut codes: Vec<_> =
            target.ty.neutral_values().iter().map(|value| (format!("{name} = {value};"), Tag::Literal)).collect();
        if target.ty.is_integer() {
            codes.extend([(format!("{name}++;"), Tag::Constant), (format!("{name}--;"), Tag::Constant)]);
        }
        let fitting = editor.fitting(std::slice::from_ref(&target.ty), 20).into_iter();
        let values = fitting.filter(|(value, fit)| {
            *fit == Fit::Exact && !value.is(Tag::Literal) && !value.is_doubtful && value.code != *name
        });
        for (value, _) in values.take(VALUES_PER_TARGET) {
            codes.push((
                format!("{name} = {};", value.code),
                if value.is(Tag::Call) { Tag::Call } else { Tag::Variable },
            ));
        }
        for (code, tag) in codes {
            editor.insert(Move::Assign, gap, &code, EditTraits::adding(&code).tagged(tag, true));
        }
    }
}
