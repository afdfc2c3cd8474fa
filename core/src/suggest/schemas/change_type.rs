//! Changes the type in a `new`, a cast, an `instanceof` or a method's return type, or removes a cast.

use super::editor::{EditTraits, Editor};
use super::widen_type::place_allows;
use crate::java::typing::{Fit, Type, arguments};
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::relevance::likeness;

const MOST_CLASSES: usize = 25;
const NUMBERS: [&str; 4] = ["int", "long", "float", "double"];

pub(super) fn propose(editor: &mut Editor, _: Node) {
    for &node in &editor.site.nodes {
        match (node.kind(), node.field(Role::Type).or(node.field(Role::Right))) {
            (Kind::ObjectCreationExpression, Some(ty)) if node.child(Kind::ClassBody).is_none() => {
                other_class(editor, node, ty)
            }
            (Kind::CastExpression, Some(ty)) => other_cast(editor, node, ty),
            (Kind::InstanceofExpression, Some(ty)) if node.field(Role::Name).is_none() => other_test(editor, ty),
            _ => {}
        }
    }
}

/// Proposes other numeric return types for a method.
pub(super) fn of_result(editor: &mut Editor, method: Node) {
    let Some(old) = method.field(Role::Type).filter(|ty| NUMBERS.contains(&ty.text())) else { return };
    let (site, mut results) = (editor.site, Vec::new());
    for statement in method.subtree().filter(|node| node.is(Kind::ReturnStatement)).take(10) {
        let place = crate::java::typing::Scope::new(site.project, statement);
        results.extend(statement.parts().map(|value| place.type_of(value)));
    }
    for new in NUMBERS {
        // The method's callers may not accept a wider type.
        let is_wider = site.project.fit(&Type::named(new), &Type::named(old.text())) == Fit::No;
        if results.iter().all(|result| site.project.fit(result, &Type::named(new)) > Fit::Unknown) {
            editor.replace(
                Move::OtherType,
                old,
                new.into(),
                EditTraits { is_doubtful: is_wider, ..EditTraits::default() },
            );
        }
    }
}

/// The classes that the file can use without a new import. Expected exceptions and names most like `old` come first.
fn classes_like(editor: &Editor, old: &str) -> Vec<String> {
    let site = editor.site;
    let written = site.source.root().subtree().filter(|node| {
        node.is(Kind::TypeIdentifier) || node.role() == Role::Name && node.parent_kind() == Kind::ScopedIdentifier
    });
    let mut names: Vec<_> = written.map(Node::text).chain(site.project.file_names()).collect();
    names.extend(&editor.hints.expected_exceptions);
    names.extend([
        "IllegalArgumentException",
        "IllegalStateException",
        "LinkedHashMap",
        "LinkedHashSet",
        "TreeMap",
        "TreeSet",
    ]);
    names.retain(|name| name.starts_with(char::is_uppercase) && *name != old);
    names.sort_unstable();
    names.dedup();
    names.sort_by_cached_key(|name| {
        -(1000.0 * (likeness(name, old) + f32::from(editor.hints.expected_exceptions.contains(name)))) as i32
    });
    names.into_iter().take(MOST_CLASSES).filter(|name| site.project.can_name(name)).map(String::from).collect()
}

fn other_class(editor: &mut Editor, creation: Node, written: Node) {
    let (site, old) = (editor.site, Type::of_node(Some(written)));
    let name =
        written.child(Kind::TypeIdentifier).filter(|name| name.parent_kind() == Kind::GenericType).unwrap_or(written);
    let types: Vec<_> = arguments(creation).into_iter().map(|argument| site.type_of(argument)).collect();
    for other in classes_like(editor, &old.name) {
        let Some(class) = site.project.class(&other).filter(|class| class.is_concrete) else { continue };
        let mut ty = Type { name: other.clone(), ..old.clone() };
        ty.arguments.resize(class.type_parameters.len(), Type::unknown());
        let fit = site
            .constructors(&ty)
            .iter()
            .filter(|own| site.may_propose(own))
            .map(|own| site.call_fit(own, &types))
            .max()
            .unwrap_or(Fit::No);
        let suits = match creation.parent_kind() {
            Kind::ThrowStatement => site.may_throw(&other),
            _ => site.best_fit(&ty, &site.wanted_types(creation)) > Fit::Unknown,
        };
        if suits && fit > Fit::No && (name == written || !class.type_parameters.is_empty()) {
            let fits_error = editor.hints.expected_exceptions.contains(&other.as_str());
            editor.replace(
                Move::OtherType,
                name,
                other.clone(),
                EditTraits { old: &old.name, fits_error, ..EditTraits::adding(&other) }.fitting(fit),
            );
        }
    }
    let is_in_clone = site.callable().is_some_and(|method| method.field_text(Role::Name) == "clone");
    if is_in_clone && old.name == site.this.name && site.may_throw("CloneNotSupportedException") {
        editor.replace(Move::Cast, creation, format!("({}) super.clone()", written.text()), EditTraits::default());
    }
}

fn other_cast(editor: &mut Editor, cast: Node, written: Node) {
    let site = editor.site;
    let Some(value) = cast.field(Role::Value) else { return };
    let is_receiver = cast
        .ancestors()
        .find(|around| !around.is(Kind::ParenthesizedExpression))
        .is_some_and(|around| around.field(Role::Object).is_some_and(|object| object.contains(cast)));
    let ty = site.type_of(value);
    let is_allowed = if ty.is_primitive() {
        place_allows(editor, cast, &ty.name)
    } else {
        site.best_fit(&ty, &site.wanted_types(cast)) > Fit::Unknown
    };
    if is_allowed && !is_receiver {
        let fits_error = editor.hints.has_error("ClassCast");
        editor.replace(
            Move::DropCast,
            cast,
            value.text().into(),
            EditTraits { fits_error, ..EditTraits::removing(written.text()) },
        );
    }
    if Type::named(written.text()).numeric_rank().is_some() && ty.is_primitive() {
        for new in NUMBERS.into_iter().filter(|new| place_allows(editor, cast, new)).collect::<Vec<_>>() {
            editor.replace(Move::OtherType, written, new.into(), EditTraits::default().tagged(Tag::Literal, true));
        }
    }
}

/// Proposes a supertype or a subtype for the type in an `instanceof`.
fn other_test(editor: &mut Editor, written: Node) {
    let (project, old) = (editor.site.project, Type::of_node(Some(written)).name);
    for other in
        classes_like(editor, &old).iter().filter(|other| project.extends(&old, other) || project.extends(other, &old))
    {
        editor.replace(Move::OtherType, written, other.clone(), EditTraits { old: &old, ..EditTraits::adding(other) });
    }
}
