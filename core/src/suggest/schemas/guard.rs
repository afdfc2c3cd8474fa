//! Proposes edits that keep an unsafe expression from running. The null, range and cast guards share them.

use super::editor::{EditTraits, Editor};
use super::layout::lifted;
use crate::java::{Kind, Node, Role, declared_by, tokens};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::spots::Gap;
use crate::suggest::syntax::{AND, OR, binding, clauses, in_place_of};

/// An expression that may throw, with the condition under which it is safe.
pub(super) struct Guard<'a> {
    pub risky: Node<'a>,
    /// The condition under which the expression is safe. `unsafe_when` is its negation.
    pub safe: String,
    pub unsafe_when: String,
    pub fits_error: bool,
    /// Whether the value is only passed as an argument, so that any failure would be in the called method.
    pub is_indirect: bool,
}

impl Guard<'_> {
    fn change(&self) -> EditTraits<'_> {
        EditTraits { fits_error: self.fits_error, ..EditTraits::adding(&self.safe) }
            .tagged(Tag::TakesArguments, self.is_indirect)
    }

    /// Whether the guard can go outside `statement`. It cannot if it uses a variable that the statement declares.
    fn can_stand_before(&self, statement: Node) -> bool {
        statement.header().flat_map(declared_by).all(|own| tokens(&self.safe).all(|name| name != own.name.text()))
    }
}

/// Proposes guards that change `statement`: an extra clause in its condition, a fallback value, or an `if` around it.
pub(super) fn in_statement(editor: &mut Editor, statement: Node, guard: &Guard) {
    let (site, Guard { risky, safe, unsafe_when, .. }) = (editor.site, guard);
    for condition in site.conditions().into_iter().filter(|condition| condition.contains(*risky)) {
        let own = clauses(condition).into_iter().find(|clause| clause.contains(*risky));
        for node in [condition].into_iter().chain(own) {
            let tightened = in_place_of(node, &format!("{safe} && {}", binding(node, AND)), AND);
            editor.replace(Move::GuardExpression, node, tightened, guard.change());
            let loosened = in_place_of(node, &format!("{unsafe_when} || {}", binding(node, OR)), OR);
            editor.replace(Move::GuardExpression, node, loosened, guard.change().tagged(Tag::Or, true));
        }
    }
    with_fallback(editor, statement, guard);
    let can_be_skipped =
        matches!(statement.kind(), Kind::ExpressionStatement | Kind::EnhancedForStatement | Kind::ForStatement);
    if can_be_skipped && guard.can_stand_before(statement) {
        let guarded = editor.layout.placed(&editor.layout.guarded(safe, &lifted(statement)));
        editor.replace(Move::GuardStatement, statement, guarded, guard.change());
    }
}

/// Proposes a fallback value, as in `x == null ? null : x.f()` and `x != null ? x.f() : null`.
fn with_fallback(editor: &mut Editor, statement: Node, guard: &Guard) {
    let site = editor.site;
    let is_whole_value = |node: &Node| {
        matches!(node.parent_kind(), Kind::ReturnStatement | Kind::ArgumentList | Kind::VariableDeclarator)
            || node.role() == Role::Right && node.parent_kind() == Kind::AssignmentExpression
    };
    let value = guard.risky.and_ancestors().take_while(|node| *node != statement).find(is_whole_value);
    let Some(value) = value.filter(|value| !site.type_of(*value).is_boolean()) else { return };
    let wanted = site.wanted_types(value).into_iter().next().filter(|ty| !ty.is("Object"));
    let ty = wanted.unwrap_or_else(|| site.type_of(value));
    let change = EditTraits { is_doubtful: ty.is_unknown(), ..guard.change() };
    for neutral in ty.neutral_values().iter().filter(|neutral| !neutral.is_empty()) {
        editor.replace(
            Move::Conditional,
            value,
            format!("{} ? {neutral} : {}", guard.unsafe_when, value.text()),
            change,
        );
        editor.replace(
            Move::Conditional,
            value,
            format!("{} ? {} : {neutral}", guard.safe, value.text()),
            change.tagged(Tag::Negated, true),
        );
    }
}

/// Proposes an early exit in the gap, as in `if (x == null) { return; }`.
pub(super) fn in_gap(editor: &mut Editor, gap: Gap, guard: &Guard) {
    if gap.next.is_some_and(|next| !guard.can_stand_before(next)) {
        return;
    }
    for exit in &editor.ingredients.exits {
        let code = editor.layout.guarded(&guard.unsafe_when, &exit.code);
        let change = guard.change();
        editor.insert(Move::LeaveEarly, gap, &code, EditTraits { tags: change.tags.and(exit.tags), ..change });
    }
}
