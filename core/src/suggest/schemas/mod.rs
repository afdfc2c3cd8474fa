//! The kinds of change, one a file, and the editor that they all write through.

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

use strum::VariantArray;

pub(super) use editor::Editor;
use guard::Guard;

use super::spots::{Gap, Spot};
use super::{Candidate, Schema};
use crate::java::Node;

/// What a schema does at one kind of spot.
enum SchemaPart {
    Statement(for<'a> fn(&mut Editor<'_, 'a>, Node<'a>)),
    Gap(for<'a> fn(&mut Editor<'_, 'a>, Gap<'a>)),
    /// Puts each guard into or around a statement.
    GuardedStatement(for<'a> fn(&Editor<'_, 'a>) -> Vec<Guard<'a>>),
    /// Puts each guard into a gap.
    GuardedGap(for<'a> fn(&Editor<'_, 'a>) -> Vec<Guard<'a>>),
    Label(for<'a> fn(&mut Editor<'_, 'a>, Node<'a>)),
    Header(for<'a> fn(&mut Editor<'_, 'a>, Node<'a>)),
}

fn parts_of(schema: Schema) -> &'static [SchemaPart] {
    match schema {
        Schema::WidenType => &[SchemaPart::Statement(widen_type::propose)],
        Schema::ChangeType => {
            &[SchemaPart::Statement(change_type::propose), SchemaPart::Header(change_type::of_result)]
        }
        Schema::ChangeModifier => {
            &[SchemaPart::Statement(change_modifier::of_field), SchemaPart::Header(change_modifier::of_method)]
        }
        Schema::ChangeOperator => &[SchemaPart::Statement(change_operator::propose)],
        Schema::ChangeArithmetic => &[SchemaPart::Statement(change_arithmetic::propose)],
        Schema::ChangeLiteral => &[SchemaPart::Statement(change_literal::propose)],
        Schema::NullGuard => &[SchemaPart::GuardedStatement(null_guard::guards), SchemaPart::Gap(null_guard::in_gap)],
        Schema::RangeGuard => {
            &[SchemaPart::GuardedStatement(range_guard::guards), SchemaPart::GuardedGap(range_guard::guards)]
        }
        Schema::CastGuard => {
            &[SchemaPart::GuardedStatement(cast_guard::guards), SchemaPart::GuardedGap(cast_guard::guards)]
        }
        Schema::DeleteStatement => {
            &[SchemaPart::Statement(delete_statement::propose), SchemaPart::Header(delete_statement::of_override)]
        }
        Schema::MoveStatement => &[SchemaPart::Statement(move_statement::propose)],
        Schema::UnwrapCall => &[SchemaPart::Statement(unwrap_call::propose)],
        Schema::ChangeCase => &[SchemaPart::Label(change_case::propose)],
        Schema::ChangeCall => {
            &[SchemaPart::Statement(change_call::propose), SchemaPart::Statement(change_arguments::propose)]
        }
        Schema::ChangeReturn => &[SchemaPart::Statement(change_return::propose)],
        Schema::ChangeCondition => {
            &[SchemaPart::Statement(change_condition::propose), SchemaPart::Statement(add_clause::propose)]
        }
        Schema::ChangeValue => &[SchemaPart::Statement(change_value::propose)],
        Schema::WrapCall => &[SchemaPart::Statement(wrap_call::propose)],
        Schema::ReplaceStatement => &[SchemaPart::Statement(replace_statement::propose)],
        Schema::WrapStatement => &[SchemaPart::Statement(wrap_statement::propose)],
        Schema::Conditional => &[SchemaPart::Statement(conditional::propose)],
        Schema::InsertStatement => &[SchemaPart::Gap(insert_statement::propose)],
        Schema::InsertCall => &[SchemaPart::Gap(insert_call::propose)],
        Schema::InsertGuard => &[SchemaPart::Gap(insert_guard::propose)],
    }
}

pub(super) fn run(mut editor: Editor) -> Vec<Candidate> {
    for &schema in Schema::VARIANTS {
        editor.schema = schema;
        for part in parts_of(schema) {
            match (part, editor.site.spot) {
                (SchemaPart::Gap(propose), Spot::Gap(gap)) => propose(&mut editor, gap),
                (SchemaPart::Statement(propose), Spot::Statement(node))
                | (SchemaPart::Label(propose), Spot::Label(node))
                | (SchemaPart::Header(propose), Spot::Header(node)) => propose(&mut editor, node),
                (SchemaPart::GuardedStatement(guards), Spot::Statement(node)) => {
                    guards(&editor).iter().for_each(|own| guard::in_statement(&mut editor, node, own))
                }
                (SchemaPart::GuardedGap(guards), Spot::Gap(gap)) => {
                    guards(&editor).iter().for_each(|own| guard::in_gap(&mut editor, gap, own))
                }
                _ => {}
            }
        }
    }
    editor.candidates
}
