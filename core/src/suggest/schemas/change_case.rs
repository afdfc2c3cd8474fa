//! Changes a `switch`: adds, removes or replaces a `case` label, or adds an arm copied from a neighbouring one.

use super::editor::{EditTraits, Editor};
use super::layout::{lifted, whole_lines};
use crate::java::typing::{MemberKind, Type};
use crate::java::{Kind, Node, Role, can_complete};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::{indentation, rewritten, unindented};

const MOST_VALUES: usize = 30;
const MOST_MODELS: usize = 3;

pub(super) fn propose(editor: &mut Editor, label: Node) {
    let (Some(arm), Some(block)) = (label.parent(), label.ancestors().nth(1)) else { return };
    let own = label.parts().next();
    let is_rule = arm.is(Kind::SwitchRule);
    let start = label.range().start;
    // No arm can be inserted before this one if the previous arm falls through into it.
    let is_closed = |other: &Node| is_rule || !can_complete(*other);
    let has_room = arm.previous_part().is_none_or(|previous| is_closed(&previous));
    let neighbours = std::iter::successors(Some(arm), |other| other.previous_part()).take(MOST_MODELS);
    let models: Vec<_> = neighbours.filter(|other| has_room && is_closed(other)).collect();
    for (value, is_from_evidence) in unused_values(editor, block) {
        let change = EditTraits::adding(&value).tagged(Tag::FromEvidence, is_from_evidence);
        let beside = EditTraits { old: own.map_or("", Node::text), ..change };
        match own {
            Some(own) if is_rule => editor.replace(Move::AddLabel, own, format!("{}, {value}", own.text()), beside),
            Some(_) => {
                editor.propose(Move::AddLabel, start..start, editor.layout.placed(&format!("case {value}:\n")), beside)
            }
            None => {}
        }
        if let Some(own) = own {
            editor.replace(Move::OtherLabel, own, value.clone(), beside);
        }
        if !is_rule && has_room {
            let code = editor.layout.placed(&format!("case {value}:\n{}break;\n", editor.layout.step));
            editor.propose(Move::AddArm, start..start, code, change);
        }
        for copy in models.iter().filter_map(|&model| modelled_arm(model, &value)) {
            editor.propose(
                Move::AddArm,
                start..start,
                editor.layout.placed(&format!("{copy}\n")),
                change.tagged(Tag::Modelled, true),
            );
        }
    }
    if own.is_some()
        && (arm.parts().count() == 1
            || !can_complete(arm) && arm.previous_part().is_none_or(|previous| !can_complete(previous)))
    {
        editor.propose(Move::Delete, whole_lines(arm, arm), String::new(), EditTraits::removing(&lifted(arm)));
    }
}

/// A copy of `arm` with `value` in place of each use of its label's value. `None` for a long arm.
fn modelled_arm(arm: Node, value: &str) -> Option<String> {
    let own = arm.child(Kind::SwitchLabel)?.parts().next()?;
    let uses = arm.subtree().filter(|node| node.kind() == own.kind() && node.text() == own.text());
    (arm.range().len() < 300).then(|| unindented(&rewritten(arm, uses.map(|node| (node, value))), indentation(arm)))
}

/// The values that the `switch` has no label for yet, most promising first. The flag marks those that come from a
/// failing test.
fn unused_values(editor: &Editor, block: Node) -> Vec<(String, bool)> {
    let site = editor.site;
    let used: Vec<_> =
        block.parts().flat_map(Node::parts).filter(|part| part.is(Kind::SwitchLabel)).flat_map(Node::parts).collect();
    let ty = block
        .parent()
        .and_then(|switch| switch.field(Role::Condition))
        .map_or_else(Type::unknown, |value| site.type_of(value));
    let constants = |owner: &Type, prefix: &str| {
        let members = site.members_of(owner, true).into_iter();
        let fitting =
            members.filter(|member| member.kind == MemberKind::Field && member.is_final && member.result == ty);
        fitting.map(|constant| (format!("{prefix}{}", constant.name), false)).collect::<Vec<_>>()
    };
    let mut values = match used.first() {
        _ if site.project.extends(&ty.name, "Enum") => constants(&ty, ""),
        Some(first) if first.is(Kind::FieldAccess) => {
            constants(&Type::of_node(first.field(Role::Object)), &format!("{}.", first.field_text(Role::Object)))
        }
        Some(first) if first.is(Kind::Identifier) => constants(&site.this, ""),
        Some(first) => {
            let own = site.type_of(*first);
            editor
                .hints
                .literals
                .iter()
                .filter(|literal| own.is(literal.1))
                .map(|literal| (literal.0.clone(), true))
                .collect()
        }
        None => Vec::new(),
    };
    values.retain(|(value, _)| used.iter().all(|own| own.text() != value));
    values.sort_by_cached_key(|(value, _)| -(1000.0 * editor.context.relevance(value).prior()) as i32);
    values.truncate(MOST_VALUES);
    values
}
