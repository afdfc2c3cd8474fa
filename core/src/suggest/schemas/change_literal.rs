//! Changes a boolean, integer or string literal, or adds an item to a list of literals.

use super::editor::{EditTraits, Editor};
use super::operands::old_tags;
use crate::java::typing::{Fit, arguments};
use crate::java::{Kind, Node, Role};
use crate::suggest::hints::escaped;
use crate::suggest::moves::{Move, Tag};

pub(super) fn propose(editor: &mut Editor, _: Node) {
    let site = editor.site;
    for node in site.values().filter(|node| node.is_literal()) {
        let change = EditTraits { tags: old_tags(editor, node), ..EditTraits::default() };
        match node.kind() {
            Kind::True | Kind::False => {
                editor.replace(Move::FlipBoolean, node, (!node.is(Kind::True)).to_string(), change)
            }
            Kind::DecimalIntegerLiteral => other_numbers(editor, node, change),
            Kind::StringLiteral if !node.text().starts_with("\"\"\"") => other_texts(editor, node, change),
            _ => {}
        }
    }
    for &node in &site.nodes {
        if node.is(Kind::ArrayInitializer) {
            add_items(editor, node.parts().collect::<Vec<_>>());
        } else if node.is(Kind::MethodInvocation) && site.resolve(node).is_some_and(|callee| callee.is_varargs) {
            add_items(
                editor,
                arguments(node).into_iter().skip_while(|argument| !argument.is_literal()).collect::<Vec<_>>(),
            );
        }
    }
}

fn other_numbers(editor: &mut Editor, node: Node, change: EditTraits) {
    let Ok(number) = node.text().parse::<i32>() else { return };
    let is_operand = matches!(node.parent_kind(), Kind::BinaryExpression | Kind::UnaryExpression);
    for (step, other) in [
        (Move::OffByOne, number.checked_add(1)),
        (Move::OffByOne, Some(number - 1)),
        (Move::OtherNumber, number.checked_mul(2)),
        (Move::OtherNumber, Some(number / 2)),
    ] {
        if let Some(other) = other.filter(|&other| other >= 0 || !is_operand || node.role() == Role::Right) {
            editor.replace(step, node, other.to_string(), change.tagged(Tag::Negated, other < number));
        }
    }
}

fn other_texts(editor: &mut Editor, node: Node, change: EditTraits) {
    let Some(text) = node.text().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return };
    // Apply the difference between the test's expected and actual text to this literal, which may be its source.
    for (expected, actual) in
        editor.hints.differences.iter().map(|(expected, actual)| (escaped(expected), escaped(actual)))
    {
        let mended = match actual.as_str() {
            "" => vec![format!("{text}{expected}"), format!("{expected}{text}")],
            _ => text
                .match_indices(&actual)
                .take(3)
                .map(|(at, _)| [&text[..at], &expected, &text[at + actual.len()..]].concat())
                .collect(),
        };
        for other in mended.iter().filter(|other| is_well_escaped(other)) {
            let change = EditTraits { fits_error: true, ..change }.tagged(Tag::FromEvidence, true);
            editor.replace(Move::OtherText, node, format!("\"{other}\""), change);
        }
    }
    if !text.contains('\\') && text.len() < 20 {
        for other in [text.to_lowercase(), text.to_uppercase(), text.trim().into(), format!("{text} ")] {
            editor.replace(Move::OtherText, node, format!("\"{other}\""), change);
        }
    }
}

fn is_well_escaped(text: &str) -> bool {
    text.replace("\\\\", "")
        .split('\\')
        .skip(1)
        .all(|rest| rest.starts_with(['n', 'r', 't', 'b', 'f', '"', '\'', '0', 'u']))
}

/// Proposes adding a literal from the failing test to a list: in order if the list is sorted, and otherwise at the end.
fn add_items(editor: &mut Editor, items: Vec<Node>) {
    let Some(&last) = items.last().filter(|last| last.is_literal()) else { return };
    let is_sorted = items.is_sorted_by_key(|item| item.text());
    for (value, fit) in editor.fitting(&[editor.site.type_of(last)], 200) {
        if fit == Fit::Exact && value.is(Tag::FromEvidence) && items.iter().all(|item| item.text() != value.code) {
            match items.iter().find(|item| is_sorted && item.text() > value.code.as_str()) {
                Some(next) => editor.propose(
                    Move::AddItem,
                    next.range().start..next.range().start,
                    format!("{}, ", value.code),
                    EditTraits::using(value),
                ),
                None => editor.propose(
                    Move::AddItem,
                    last.range().end..last.range().end,
                    format!(", {}", value.code),
                    EditTraits::using(value),
                ),
            }
        }
    }
}
