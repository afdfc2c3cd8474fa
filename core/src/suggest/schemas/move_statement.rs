//! Moves a statement a few statements up or down, or out of its block.

use super::editor::{EditTraits, Editor};
use super::layout::{Layout, lifted, whole_lines};
use crate::java::{Node, Role};
use crate::suggest::Edit;
use crate::suggest::moves::{Move, Tag};
use crate::suggest::spots::{Gap, Spot};

const FURTHEST: usize = 3;

pub(super) fn propose(editor: &mut Editor, statement: Node) {
    let Some(block) = statement.parent().filter(|parent| parent.holds_statements()) else { return };
    if Gap::before(statement).is_none() {
        return;
    }
    let earlier = std::iter::successors(statement.previous_part(), |other| other.previous_part()).take(FURTHEST);
    let later = std::iter::successors(statement.next_part(), |other| other.next_part()).take(FURTHEST);
    let owner = block
        .ancestors()
        .take_while(|around| !around.is_callable())
        .find(|around| around.is_statement() && around.role() != Role::Alternative);
    for gap in earlier.chain(owner).filter_map(Gap::before) {
        move_to(editor, statement, gap, EditTraits::default().tagged(Tag::InFront, true));
    }
    for gap in later.chain(owner).filter_map(Gap::after) {
        move_to(editor, statement, gap, EditTraits::default());
    }
}

fn move_to(editor: &mut Editor, statement: Node, gap: Gap, change: EditTraits) {
    let (range, replacement) = Layout::new(gap.anchor(), Spot::Gap(gap)).inserted(gap, &lifted(statement));
    let edits =
        [Edit { range, replacement }, Edit { range: whole_lines(statement, statement), replacement: String::new() }];
    if let Some(edit) = Edit::spanning(&edits, statement.source().text()).filter(|edit| edit.range.len() < 5_000) {
        editor.propose(Move::Relocate, edit.range, edit.replacement, change);
    }
}
