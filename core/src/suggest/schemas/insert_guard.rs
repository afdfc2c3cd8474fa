//! Inserts an `if` that returns, throws, continues or breaks, or that clamps a number to a bound.

use super::editor::{EditTraits, Editor};
use crate::java::can_complete;
use crate::suggest::ingredients::Ingredient;
use crate::suggest::moves::{Move, Tag};
use crate::suggest::spots::Gap;

/// This many exits are combined with every condition. The others get only `CONDITIONS_PER_OTHER_EXIT`.
const MAIN_EXITS: usize = 3;
const CONDITIONS_PER_OTHER_EXIT: usize = 60;

pub(super) fn propose(editor: &mut Editor, gap: Gap) {
    if gap.previous.is_some_and(|previous| !can_complete(previous)) {
        return;
    }
    let ingredients = editor.ingredients;
    for (rank, exit) in ingredients.exits.iter().enumerate() {
        let most = if rank < MAIN_EXITS { usize::MAX } else { CONDITIONS_PER_OTHER_EXIT };
        for test in ingredients.conditions.iter().take(most) {
            let change = EditTraits {
                tags: test.tags.and(exit.tags),
                fits_error: exit.is(Tag::FromEvidence),
                ..EditTraits::using(test)
            };
            editor.insert(Move::LeaveEarly, gap, &editor.layout.guarded(&test.code, &exit.code), change);
        }
    }
    for test in ingredients.conditions.iter().filter(|test| test.is(Tag::Comparison)) {
        clamp(editor, gap, test);
    }
}

/// Proposes clamping a variable, as in `if (end > size) { end = size; }`.
fn clamp(editor: &mut Editor, gap: Gap, test: &Ingredient) {
    let Some((name, bound)) = test.code.split_once(" > ").or(test.code.split_once(" < ")) else { return };
    if editor.site.variable(name).is_some_and(|variable| !variable.is_final && variable.ty.is_primitive()) {
        let change = EditTraits { fits_error: editor.hints.has_error("OutOfBounds"), ..EditTraits::using(test) };
        editor.insert(
            Move::ClampVariable,
            gap,
            &editor.layout.guarded(&test.code, &format!("{name} = {bound};")),
            change,
        );
    }
}
