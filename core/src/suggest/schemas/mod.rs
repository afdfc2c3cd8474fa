//! Runs the schemas, which are the kinds of change that a patch can make. Each has its own file, and proposes its edits
//! through the [`Editor`].

mod add_clause;
mod cast_guard;
mod change_arguments;
mod change_arithmetic;
mod change_call;
mod change_case;
mod change_condition;
mod change_literal;
mod change_modifier;
mod change_operator;
mod change_return;
mod change_type;
mod change_value;
mod conditional;
mod delete_statement;
mod editor;
mod guard;
mod insert_call;
mod insert_guard;
mod insert_statement;
mod layout;
mod move_statement;
mod null_guard;
mod operands;
mod range_guard;
mod replace_statement;
mod unwrap_call;
mod widen_type;
mod wrap_call;
mod wrap_statement;

pub(super) use editor::Editor;
use strum::VariantArray;

use super::spots::{Gap, Spot};
use super::{Candidate, Schema};
use crate::java::Node;

/// Every candidate that the schemas propose at the editor's site.
pub(super) fn run(mut editor: Editor) -> Vec<Candidate> {
    for &schema in Schema::VARIANTS {
        editor.schema = schema;
        match editor.site.spot {
            Spot::Statement(node) => propose_for_statement(&mut editor, node),
            Spot::Gap(gap) => propose_in_gap(&mut editor, gap),
            Spot::Header(node) => propose_for_header(&mut editor, node),
            Spot::Label(node) if schema == Schema::ChangeCase => change_case::propose(&mut editor, node),
            Spot::Label(_) => {}
        }
    }
    editor.candidates
}

fn propose_for_statement<'a>(editor: &mut Editor<'_, 'a>, node: Node<'a>) {
    match editor.schema {
        Schema::WidenType => widen_type::propose(editor, node),
        Schema::ChangeType => change_type::propose(editor, node),
        Schema::ChangeModifier => change_modifier::of_field(editor, node),
        Schema::ChangeOperator => change_operator::propose(editor, node),
        Schema::ChangeArithmetic => change_arithmetic::propose(editor, node),
        Schema::ChangeLiteral => change_literal::propose(editor, node),
        Schema::NullGuard => null_guard::guards(editor).iter().for_each(|own| guard::in_statement(editor, node, own)),
        Schema::RangeGuard => range_guard::guards(editor).iter().for_each(|own| guard::in_statement(editor, node, own)),
        Schema::CastGuard => cast_guard::guards(editor).iter().for_each(|own| guard::in_statement(editor, node, own)),
        Schema::DeleteStatement => delete_statement::propose(editor, node),
        Schema::MoveStatement => move_statement::propose(editor, node),
        Schema::UnwrapCall => unwrap_call::propose(editor, node),
        Schema::ChangeReturn => change_return::propose(editor, node),
        Schema::ChangeValue => change_value::propose(editor, node),
        Schema::WrapCall => wrap_call::propose(editor, node),
        Schema::ReplaceStatement => replace_statement::propose(editor, node),
        Schema::WrapStatement => wrap_statement::propose(editor, node),
        Schema::Conditional => conditional::propose(editor, node),
        Schema::ChangeCall => {
            change_call::propose(editor, node);
            change_arguments::propose(editor, node);
        }
        Schema::ChangeCondition => {
            change_condition::propose(editor, node);
            add_clause::propose(editor, node);
        }
        Schema::ChangeCase | Schema::InsertStatement | Schema::InsertCall | Schema::InsertGuard => {}
    }
}

fn propose_in_gap<'a>(editor: &mut Editor<'_, 'a>, gap: Gap<'a>) {
    match editor.schema {
        Schema::NullGuard => null_guard::in_gap(editor, gap),
        Schema::RangeGuard => range_guard::guards(editor).iter().for_each(|own| guard::in_gap(editor, gap, own)),
        Schema::CastGuard => cast_guard::guards(editor).iter().for_each(|own| guard::in_gap(editor, gap, own)),
        Schema::InsertStatement => insert_statement::propose(editor, gap),
        Schema::InsertCall => insert_call::propose(editor, gap),
        Schema::InsertGuard => insert_guard::propose(editor, gap),
        _ => {}
    }
}

fn propose_for_header<'a>(editor: &mut Editor<'_, 'a>, node: Node<'a>) {
    match editor.schema {
        Schema::ChangeType => change_type::of_result(editor, node),
        Schema::ChangeModifier => change_modifier::of_method(editor, node),
        Schema::DeleteStatement => delete_statement::of_override(editor, node),
        _ => {}
    }
}
