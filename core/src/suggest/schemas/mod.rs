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

pub(super) use editor::Editor;
use guard::Guard;

use super::spots::{Gap, Spot};
use super::{Candidate, Schema};
use crate::java::Node;

/// What a schema does at one kind of spot.
enum Part {
    Statement(for<'a> fn(&mut Editor<'_, 'a>, Node<'a>)),
    Gap(for<'a> fn(&mut Editor<'_, 'a>, Gap<'a>)),
    /// Puts each guard into or around a statement.
    GuardedStatement(for<'a> fn(&Editor<'_, 'a>) -> Vec<Guard<'a>>),
    /// Puts each guard into a gap.
    GuardedGap(for<'a> fn(&Editor<'_, 'a>) -> Vec<Guard<'a>>),
    Label(for<'a> fn(&mut Editor<'_, 'a>, Node<'a>)),
    Header(for<'a> fn(&mut Editor<'_, 'a>, Node<'a>)),
}

pub(super) struct SchemaRow {
    pub name: &'static str,
    pub nearest: Schema,
    parts: &'static [Part],
}

const fn schema(name: &'static str, nearest: Schema, parts: &'static [Part]) -> SchemaRow {
    SchemaRow { name, nearest, parts }
}

/// Those that make few candidates come first: of two equal candidates the first stays, and the bound cuts the last.
pub(super) const SCHEMAS: &[SchemaRow] = &[
    schema("widen-type", Schema::WidenType, &[Part::Statement(widen_type::propose)]),
    schema(
        "change-type",
        Schema::WidenType,
        &[Part::Statement(change_type::propose), Part::Header(change_type::of_result)],
    ),
    schema(
        "change-modifier",
        Schema::WidenType,
        &[Part::Statement(change_modifier::of_field), Part::Header(change_modifier::of_method)],
    ),
    schema("change-operator", Schema::ChangeOperator, &[Part::Statement(change_operator::propose)]),
    schema("change-arithmetic", Schema::ChangeOperator, &[Part::Statement(change_arithmetic::propose)]),
    schema("change-literal", Schema::ChangeValue, &[Part::Statement(change_literal::propose)]),
    schema(
        "null-guard",
        Schema::NullGuard,
        &[Part::GuardedStatement(null_guard::guards), Part::Gap(null_guard::in_gap)],
    ),
    schema(
        "range-guard",
        Schema::RangeGuard,
        &[Part::GuardedStatement(range_guard::guards), Part::GuardedGap(range_guard::guards)],
    ),
    schema(
        "cast-guard",
        Schema::NullGuard,
        &[Part::GuardedStatement(cast_guard::guards), Part::GuardedGap(cast_guard::guards)],
    ),
    schema(
        "delete-statement",
        Schema::ChangeCondition,
        &[Part::Statement(delete_statement::propose), Part::Header(delete_statement::of_override)],
    ),
    schema("move-statement", Schema::InsertCall, &[Part::Statement(move_statement::propose)]),
    schema("unwrap-call", Schema::ChangeCall, &[Part::Statement(unwrap_call::propose)]),
    schema("change-case", Schema::ChangeCondition, &[Part::Label(change_case::propose)]),
    schema(
        "change-call",
        Schema::ChangeCall,
        &[Part::Statement(change_call::propose), Part::Statement(change_arguments::propose)],
    ),
    schema("change-return", Schema::ChangeReturn, &[Part::Statement(change_return::propose)]),
    schema(
        "change-condition",
        Schema::ChangeCondition,
        &[Part::Statement(change_condition::propose), Part::Statement(add_clause::propose)],
    ),
    schema("change-value", Schema::ChangeValue, &[Part::Statement(change_value::propose)]),
    schema("wrap-call", Schema::InsertCall, &[Part::Statement(wrap_call::propose)]),
    schema("replace-statement", Schema::ChangeCall, &[Part::Statement(replace_statement::propose)]),
    schema("wrap-statement", Schema::ChangeCondition, &[Part::Statement(wrap_statement::propose)]),
    schema("conditional", Schema::ChangeValue, &[Part::Statement(conditional::propose)]),
    schema("insert-statement", Schema::InsertCall, &[Part::Gap(insert_statement::propose)]),
    schema("insert-call", Schema::InsertCall, &[Part::Gap(insert_call::propose)]),
    schema("insert-guard", Schema::ChangeCondition, &[Part::Gap(insert_guard::propose)]),
];

pub(super) fn run(mut editor: Editor) -> Vec<Candidate> {
    for (origin, schema) in SCHEMAS.iter().enumerate() {
        editor.origin = origin;
        for part in schema.parts {
            match (part, editor.site.spot) {
                (Part::Gap(propose), Spot::Gap(gap)) => propose(&mut editor, gap),
                (Part::Statement(propose), Spot::Statement(node))
                | (Part::Label(propose), Spot::Label(node))
                | (Part::Header(propose), Spot::Header(node)) => propose(&mut editor, node),
                (Part::GuardedStatement(guards), Spot::Statement(node)) => {
                    guards(&editor).iter().for_each(|own| guard::in_statement(&mut editor, node, own))
                }
                (Part::GuardedGap(guards), Spot::Gap(gap)) => {
                    guards(&editor).iter().for_each(|own| guard::in_gap(&mut editor, gap, own))
                }
                _ => {}
            }
        }
    }
    editor.candidates
}
