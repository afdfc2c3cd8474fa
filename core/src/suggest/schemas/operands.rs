//! Replaces an expression, or its operands, with other values. The schemas for returns, conditions, arguments and
//! assignments share it.

use super::editor::{EditTraits, Editor};
use crate::java::typing::{Fit, MemberKind, arguments};
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag, Tags};
use crate::suggest::syntax::{ATOM, SUM, binding, in_place_of, operator, rewritten};

const MOST_VALUES_PER_PLACE: usize = 100;
const MOST_CONSTANTS: usize = 60;

/// Proposes every suitable value in a node's place.
pub(super) fn replace_whole(editor: &mut Editor, node: Node) {
    let site = editor.site;
    let (old_type, purpose) = (site.type_of(node), purpose(editor, node));
    let is_dereferenced =
        matches!(node.role(), Role::Object | Role::Array) || node.parent_kind() == Kind::EnhancedForStatement;
    let is_operand = matches!(node.parent_kind(), Kind::BinaryExpression | Kind::UnaryExpression);
    let old = EditTraits { old: node.text(), purpose: &purpose, tags: old_tags(editor, node), ..EditTraits::default() };
    other_constants(editor, node, old);
    let mut wanted = site.wanted_types(node);
    if is_dereferenced {
        wanted = vec![old_type.clone()];
    }
    for (value, fit) in editor.fitting(&wanted, MOST_VALUES_PER_PLACE) {
        let step = match value.code.as_str() {
            "null" if is_operand => continue,
            "this" => Move::UseVariable,
            _ if value.is(Tag::Literal) && is_dereferenced => continue,
            _ if value.is(Tag::Literal) => Move::UseLiteral,
            _ if value.is(Tag::Variable) => Move::UseVariable,
            _ if is_accessor_of(&value.code, node.text()) || is_accessor_of(node.text(), &value.code) => Move::Accessor,
            _ => Move::UseExpression,
        };
        let changes_type = value.ty.name != old_type.name && !old_type.is_unknown();
        let new = EditTraits::using(value).fitting(fit);
        let change =
            EditTraits { old: old.old, purpose: old.purpose, tags: new.tags.and(old.tags), changes_type, ..new };
        editor.replace(step, node, in_place_of(node, &value.code, value.precedence), change);
        if step == Move::UseVariable && fit == Fit::Exact {
            replace_everywhere(editor, Move::UseEverywhere, node, &value.code, change);
        }
    }
}

/// The tags that describe `node` as the code that an edit replaces.
pub(super) fn old_tags(editor: &Editor, node: Node) -> Tags {
    let site = editor.site;
    let nearby = site.statement.header().chain(site.statement.previous_part().into_iter().flat_map(Node::header));
    let is_twin = |other: Node| {
        other != node && other.kind() == node.kind() && other.text() == node.text() && other.role() != Role::Name
    };
    Tags::default()
        .with_if(Tag::OldLiteral, node.is_literal())
        .with_if(Tag::OldCall, node.is(Kind::MethodInvocation))
        .with_if(Tag::OldRepeated, nearby.take(1_000).any(is_twin))
}

pub(super) fn is_accessor_of(call: &str, field: &str) -> bool {
    let name =
        call.strip_suffix("()").and_then(|call| call.strip_prefix("get").or(call.strip_prefix("is")).or(Some(call)));
    name.is_some_and(|name| name.eq_ignore_ascii_case(field.trim_start_matches("this.")))
}

/// The name that describes what the node's value is for: the variable or parameter that receives it, the other operand,
/// or the method that returns it.
fn purpose(editor: &Editor, node: Node) -> String {
    let Some(parent) = node.parent() else { return String::new() };
    match parent.kind() {
        Kind::VariableDeclarator => parent.field_text(Role::Name).into(),
        Kind::AssignmentExpression | Kind::BinaryExpression => {
            parent.parts().find(|side| *side != node).map_or("", Node::text).into()
        }
        Kind::ReturnStatement => editor.site.callable().map_or("", |method| method.field_text(Role::Name)).into(),
        Kind::ArgumentList => {
            let Some(call) = parent.parent() else { return String::new() };
            let index = arguments(call).iter().position(|argument| *argument == node).unwrap_or(0);
            let parameter = editor.site.resolve(call).and_then(|callee| callee.parameter_names.get(index).cloned());
            parameter.unwrap_or_else(|| call.field_text(Role::Name).into())
        }
        _ => String::new(),
    }
}

/// Proposes other fields of the same owner, so that `Calendar.HOUR` becomes `Calendar.HOUR_OF_DAY`.
fn other_constants(editor: &mut Editor, node: Node, old: EditTraits) {
    let site = editor.site;
    let (Some(owner), Some(name)) = (node.field(Role::Object), node.field(Role::Field)) else { return };
    let (ty, is_class) = (site.type_of(node), site.names_class(owner));
    let members = site.members_of(&site.type_of(owner), is_class);
    let fields = members
        .iter()
        .filter(|member| member.kind == MemberKind::Field && member.result == ty && site.may_propose(member));
    let mut names: Vec<_> = fields.map(|field| field.name.as_str()).collect();
    // If the class's members are unknown, try its other constants that the file uses.
    if members.is_empty() && is_class {
        let accesses = site
            .source
            .root()
            .subtree()
            .filter(|other| other.is(Kind::FieldAccess) && other.field_text(Role::Object) == owner.text());
        names.extend(accesses.map(|other| other.field_text(Role::Field)).take(1_000));
        names.sort_unstable();
        names.dedup();
    }
    let promise = |other: &&str| {
        editor.context.relevance(other).prior() + 2.0 * crate::suggest::relevance::likeness(other, name.text())
    };
    names.sort_by_cached_key(|other| -(1000.0 * promise(other)) as i32);
    for other in names.into_iter().take(MOST_CONSTANTS) {
        let change = EditTraits { new: other, old: name.text(), ..old }.tagged(Tag::Constant, is_class);
        let code = format!("{}.{other}", owner.text());
        replace_everywhere(editor, Move::OtherConstant, node, &code, change.tagged(Tag::Modelled, true));
        editor.replace(Move::OtherConstant, node, code, change);
    }
}

/// Proposes `code` in place of every use of `node` in the statement. It acts only on the first of several uses, to
/// avoid duplicates.
fn replace_everywhere(editor: &mut Editor, step: Move, node: Node, code: &str, change: EditTraits) {
    let statement = editor.site.statement;
    let is_use = |other: &Node| {
        other.kind() == node.kind()
            && other.text() == node.text()
            && !other.is_assigned()
            && (other.is_name_in_expression() || other.is(Kind::FieldAccess))
    };
    let uses: Vec<_> = editor.site.nodes.iter().copied().filter(is_use).collect();
    if uses.len() > 1 && uses[0] == node && statement.range().len() < 2_000 {
        editor.replace(step, statement, rewritten(statement, uses.into_iter().map(|other| (other, code))), change);
    }
}

/// Proposes other operands inside an expression, and integers that are off by one.
pub(super) fn replace_inside(editor: &mut Editor, root: Node) {
    let site = editor.site;
    let is_apart = |node: Node| node.is(Kind::ArgumentList) || node.is_nested_code();
    let values: Vec<_> = site.values().collect();
    for node in root.subtree_without(is_apart).filter(|node| values.contains(node)) {
        let is_operand = node.is_name_in_expression()
            || node.is_literal()
            || matches!(node.kind(), Kind::FieldAccess | Kind::ArrayAccess);
        let is_receiver = node.role() == Role::Object && node.parent_kind() == Kind::MethodInvocation;
        let is_null_test = node.is(Kind::NullLiteral) && node.parent_kind() == Kind::BinaryExpression;
        if is_operand && !is_receiver && !is_null_test && node != root {
            replace_whole(editor, node);
        }
        let is_whole_value = node == root
            || node.role() == Role::Index
            || node.parent().is_some_and(|parent| site.type_of(parent).is_boolean());
        if is_whole_value && site.type_of(node).is_integer() && !node.is_literal() {
            shift_by_one(editor, node);
        }
    }
}

fn shift_by_one(editor: &mut Editor, node: Node) {
    for (sign, opposite) in [("+", "-"), ("-", "+")] {
        let shifted = match node.field(Role::Left) {
            Some(left) if node.field_text(Role::Right) == "1" && operator(node) == opposite => {
                in_place_of(node, left.text(), ATOM)
            }
            _ => in_place_of(node, &format!("{} {sign} 1", binding(node, SUM)), SUM),
        };
        editor.replace(Move::OffByOne, node, shifted, EditTraits::default().tagged(Tag::Negated, sign == "-"));
    }
}
