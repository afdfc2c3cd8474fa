//! Changes arithmetic: regroups it, flips a sign, adds a bit mask, makes a division floating-point, or adds or removes
//! an operand.

use super::editor::{EditTraits, Editor};
use super::widen_type::place_allows;
use crate::java::typing::Fit;
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::{
    SUM, UNARY, binding, in_place_of, joins_clauses, needed_strength, operator, precedence, precedence_of,
};

const MOST_NEW_OPERANDS: usize = 8;

pub(super) fn propose(editor: &mut Editor, _: Node) {
    let site = editor.site;
    for node in site.values() {
        let ty = site.type_of(node);
        let is_number = ty.numeric_rank().is_some();
        if let (Some(left), Some(right)) = (node.field(Role::Left), node.field(Role::Right)) {
            if is_number || joins_clauses(node) {
                regroup(editor, node, left, right);
            }
            if is_number || ty.is("String") {
                drop_operand(editor, node, left, right);
            }
            if operator(node) == "/" && ty.is_integer() && place_allows(editor, node, "double") {
                divide_exactly(editor, node, left, right);
            }
        }
        let is_whole = !matches!(node.parent_kind(), Kind::UnaryExpression | Kind::ParenthesizedExpression)
            && node.role() != Role::Object;
        if is_number && is_whole && !ty.is("char") && node.text() != "0" {
            flip_sign(editor, node);
            mask(editor, node, &ty.name);
        }
        let is_in_sum = node
            .parent()
            .is_some_and(|parent| site.type_of(parent).numeric_rank().is_some() && parent.is(Kind::BinaryExpression));
        if is_number
            && is_whole
            && !is_in_sum
            && !node.is_literal()
            && ty.is_primitive()
            && !matches!(&*ty.name, "byte" | "short" | "char")
        {
            add_operand(editor, node);
        }
    }
}

/// `a * b - c` becomes `a * (b - c)`, and back.
fn regroup(editor: &mut Editor, node: Node, left: Node, right: Node) {
    let sign = operator(node);
    let is_alike = |side: Node| {
        side.is(Kind::BinaryExpression)
            && joins_clauses(side) == joins_clauses(node)
            && (operator(side) != sign || matches!(sign, "-" | "/"))
    };
    if is_alike(left) {
        let code = format!(
            "{} {} ({} {sign} {})",
            left.field_text(Role::Left),
            operator(left),
            left.field_text(Role::Right),
            right.text()
        );
        editor.replace(Move::Regroup, node, in_place_of(node, &code, precedence(left)), EditTraits::default());
    }
    if is_alike(right) {
        let code = format!(
            "({} {sign} {}) {} {}",
            left.text(),
            right.field_text(Role::Left),
            operator(right),
            right.field_text(Role::Right)
        );
        editor.replace(Move::Regroup, node, in_place_of(node, &code, precedence(right)), EditTraits::default());
    }
    for side in [left, right] {
        let inner = side.without_parentheses();
        if is_alike(inner)
            && precedence(inner) < needed_strength(side)
            && precedence(inner) >= SUM.min(precedence(node) - 1)
        {
            editor.replace(Move::Regroup, side, inner.text().into(), EditTraits::default().tagged(Tag::Negated, true));
        }
    }
}

fn drop_operand(editor: &mut Editor, node: Node, left: Node, right: Node) {
    let site = editor.site;
    for (kept, dropped) in [(left, right), (right, left)] {
        if site.project.fit(&site.type_of(kept), &site.type_of(node)) > Fit::Unknown && site.nodes.contains(&dropped) {
            let change = EditTraits::removing(dropped.text())
                .tagged(Tag::OldLiteral, dropped.is_literal())
                .tagged(Tag::InFront, dropped == left);
            editor.replace(Move::DropOperand, node, kept.text().into(), change);
        }
    }
}

fn divide_exactly(editor: &mut Editor, node: Node, left: Node, right: Node) {
    let Ok(divisor) = right.text().parse::<u32>() else {
        return editor.replace(
            Move::RealDivision,
            right,
            format!("(double) {}", binding(right, UNARY)),
            EditTraits::default(),
        );
    };
    editor.replace(Move::RealDivision, right, format!("{divisor}.0"), EditTraits::default());
    if divisor > 1 && 1000 % divisor == 0 {
        let (minus, factor) = match left.field(Role::Operand) {
            Some(operand) if operator(left) == "-" => ("-", operand),
            _ => ("", left),
        };
        let code = format!("{minus}{} * {}", 1.0 / f64::from(divisor), binding(factor, precedence(node)));
        editor.replace(Move::RealDivision, node, code, EditTraits::default());
    }
}

fn flip_sign(editor: &mut Editor, node: Node) {
    match node.field(Role::Operand) {
        Some(operand) if operator(node) == "-" => {
            editor.replace(Move::Sign, node, operand.text().into(), EditTraits::default().tagged(Tag::Negated, true))
        }
        None if precedence(node) > UNARY
            && node.role() != Role::Index
            && !(node.role() == Role::Right && node.parent_kind() == Kind::BinaryExpression) =>
        {
            editor.replace(Move::Sign, node, format!("-{}", node.text()), EditTraits::default());
        }
        _ => {}
    }
}

/// Proposes a bit mask, such as `b & 0xff`, that reads a signed number as an unsigned one.
fn mask(editor: &mut Editor, node: Node, ty: &str) {
    let (masks, result): (&[&str], _) = match ty {
        "byte" => (&["0xff", "0xFF"], "int"),
        "short" => (&["0xffff"], "int"),
        "int" if node.parent().is_some_and(|parent| precedence(parent) == precedence_of("<<")) => {
            (&["0xffffffffL"], "long")
        }
        _ => return,
    };
    let spelling = masks.iter().find(|mask| editor.site.source.text().contains(**mask)).unwrap_or(&masks[0]);
    if !node.is_literal()
        && node.parent().is_none_or(|parent| operator(parent) != "&")
        && place_allows(editor, node, result)
    {
        let code = format!("{} & {spelling}", binding(node, UNARY));
        editor.replace(Move::Mask, node, in_place_of(node, &code, precedence_of("&")), EditTraits::default());
    }
}

fn add_operand(editor: &mut Editor, node: Node) {
    let fitting = editor.fitting(&[editor.site.type_of(node)], 4 * MOST_NEW_OPERANDS).into_iter();
    let plain =
        fitting.filter(|(value, fit)| *fit > Fit::Unknown && !value.is(Tag::Literal) && !value.is(Tag::TakesArguments));
    for (value, _) in plain.take(MOST_NEW_OPERANDS) {
        for sign in ["+", "-"] {
            let code = format!("{} {sign} {}", binding(node, SUM), value.code);
            editor.replace(
                Move::AddOperand,
                node,
                in_place_of(node, &code, SUM),
                EditTraits::using(value).tagged(Tag::Negated, sign == "-"),
            );
        }
    }
}
