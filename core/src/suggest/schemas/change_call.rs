//! Changes a call's receiver or method name, or replaces the whole call.

use super::delete_statement::may_leave_catch_idle;
use super::editor::{EditTraits, Editor};
use super::operands::{self, is_accessor_of, old_tags};
use crate::java::typing::{Fit, Member, MemberKind, Type, arguments, is_call};
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};

const MOST_RECEIVERS: usize = 40;

/// A method or constructor call, with its arguments and their types.
pub(super) struct Call<'a> {
    pub node: Node<'a>,
    pub arguments: Vec<Node<'a>>,
    pub types: Vec<Type>,
    /// The types that are accepted where the call's result is used.
    wanted: Vec<Type>,
}

impl<'a> Call<'a> {
    /// The calls on the faulty lines.
    pub fn all(editor: &Editor<'_, 'a>) -> Vec<Self> {
        let site = editor.site;
        let call = |node| {
            let arguments = arguments(node);
            Self {
                node,
                types: arguments.iter().map(|&argument| site.type_of(argument)).collect(),
                arguments,
                wanted: site.wanted_types(node),
            }
        };
        site.nodes.iter().copied().filter(|&node| is_call(node)).map(call).collect()
    }

    /// How well `callee` accepts arguments of these `types`, and how well its result fits where the call is used.
    pub fn fit(&self, editor: &Editor, callee: &Member, types: &[Type]) -> Fit {
        let result = match callee.kind {
            MemberKind::Constructor => Fit::Exact,
            _ => editor.site.best_fit(&callee.result, &self.wanted),
        };
        editor.site.call_fit(callee, types).min(result)
    }
}

pub(super) fn propose(editor: &mut Editor, _: Node) {
    for call in Call::all(editor) {
        rename(editor, &call);
        change_receiver(editor, &call);
        let is_value = call.node.parent_kind() != Kind::ExpressionStatement && call.node.role() != Role::Object;
        let is_whole_value = matches!(
            call.node.parent_kind(),
            Kind::ReturnStatement | Kind::VariableDeclarator | Kind::AssignmentExpression | Kind::ArgumentList
        );
        if is_value && !is_whole_value && call.node.is(Kind::MethodInvocation) {
            operands::replace_whole(editor, call.node);
        }
    }
}

fn rename(editor: &mut Editor, call: &Call) {
    let site = editor.site;
    let Some(name) = call.node.field(Role::Name).filter(|name| site.nodes.contains(name)) else { return };
    let (old_result, tags, callees) = (site.type_of(call.node), old_tags(editor, call.node), site.callees(call.node));
    let old = EditTraits {
        old: name.text(),
        tags,
        purpose: site.callable().map_or("", |own| own.field_text(Role::Name)),
        ..EditTraits::default()
    };
    let may_need_throw = may_leave_catch_idle(editor, call.node);
    for callee in callees.iter().filter(|callee| site.may_propose(callee)) {
        let fit = call.fit(editor, callee, &call.types);
        if fit != Fit::No {
            let is_doubtful = may_need_throw && callee.throws.is_empty();
            let change = EditTraits {
                new: &callee.name,
                changes_type: callee.result.name != old_result.name,
                is_doubtful,
                ..old
            };
            editor.replace(Move::Rename, name, callee.name.clone(), change.fitting(fit));
        }
    }
    // If the receiver's methods are unknown, try the other methods that the file calls on the same receiver.
    if let (Some(receiver), true) =
        (call.node.field(Role::Object), callees.iter().all(|callee| callee.name != name.text()))
    {
        let is_alike = |other: &Node| {
            other.is(Kind::MethodInvocation)
                && other.field_text(Role::Object) == receiver.text()
                && arguments(*other).len() == call.arguments.len()
        };
        for other in site.source.root().subtree().filter(is_alike).take(100).map(|other| other.field_text(Role::Name)) {
            editor.replace(Move::Rename, name, other.into(), EditTraits { new: other, ..old }.fitting(Fit::Unknown));
        }
    }
}

/// Proposes other receivers for the call. A receiver may be of any type that has a method of this name.
fn change_receiver(editor: &mut Editor, call: &Call) {
    let site = editor.site;
    let is_value = |receiver: &Node| !site.names_class(*receiver) && site.nodes.contains(receiver);
    let Some(receiver) = call.node.field(Role::Object).filter(is_value) else { return };
    let (name, old_type, tags) = (call.node.field_text(Role::Name), site.type_of(receiver), old_tags(editor, receiver));
    let (mut fits, mut left) = (rustc_hash::FxHashMap::default(), MOST_RECEIVERS);
    let is_object = |ty: &Type| ty.can_be_null() && !ty.is_unknown();
    for other in editor.ingredients.values.iter().filter(|other| !other.is(Tag::Literal) && is_object(&other.ty)) {
        let fit = *fits.entry(&other.ty).or_insert_with(|| {
            let members = site.project.members(&other.ty);
            let is_meant = |member: &&Member| {
                member.kind == MemberKind::Method
                    && member.name == name
                    && site.can_see(member, false)
                    && site.may_propose(member)
            };
            let best = members.iter().filter(is_meant).map(|callee| call.fit(editor, callee, &call.types)).max();
            if other.ty == old_type { Fit::Exact } else { best.unwrap_or(Fit::No) }
        });
        if fit != Fit::No && left > 0 {
            let step = if is_accessor_of(&other.code, receiver.text()) { Move::Accessor } else { Move::OtherReceiver };
            let change = EditTraits {
                old: receiver.text(),
                changes_type: other.ty.name != old_type.name,
                tags: other.tags.and(tags),
                ..EditTraits::using(other)
            };
            editor.replace(step, receiver, other.code.clone(), change.fitting(fit));
            left -= 1;
        }
    }
}
