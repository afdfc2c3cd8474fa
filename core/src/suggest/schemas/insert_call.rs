//! Inserts a method call as a new statement.

use super::editor::{EditTraits, Editor};
use crate::java::can_complete;
use crate::suggest::ingredients::Ingredient;
use crate::suggest::moves::{Move, Tag};
use crate::suggest::spots::Gap;

const MOST_CALLS: usize = 250;

pub(super) fn propose(editor: &mut Editor, gap: Gap) {
    if gap.previous.is_some_and(|previous| !can_complete(previous)) {
        return;
    }
    for call in editor.ingredients.values.iter().filter(|value| may_have_effect(value)).take(MOST_CALLS) {
        let change = EditTraits::using(call).tagged(Tag::DropsResult, !call.ty.is("void"));
        editor.insert(Move::CallStatement, gap, &format!("{};", call.code), change);
    }
}

/// Whether a value is a call that may have a side effect, judging by its name and result type. A getter that returns an
/// object counts, because it may create that object.
fn may_have_effect(value: &Ingredient) -> bool {
    let called = value.code.split('(').next().unwrap_or_default();
    let (receiver, name) = called.rsplit_once('.').unwrap_or(("", called));
    let asks = ["is", "has", "get", "to", "equals", "contains", "size", "length", "compare", "indexOf"]
        .iter()
        .any(|start| name.starts_with(start));
    let is_query = asks
        && (value.ty.is_primitive() || value.is(Tag::TakesArguments) || name == "getClass" || name.starts_with("to"));
    let is_of_library = ["Math", "String", "Objects"].contains(&receiver) && !name.starts_with("require");
    value.is(Tag::Call) && !value.code.starts_with("new ") && !is_query && !is_of_library && !value.ty.is("String")
}
