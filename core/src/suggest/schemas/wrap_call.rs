//! Wraps a value in a call: `name` becomes `name.trim()` or `clean(name)`, `names` becomes `new ArrayList<>(names)`,
//! and `n` becomes `Math.max(n, 0)`.

use super::editor::{EditTraits, Editor};
use crate::java::typing::{Fit, Member, MemberKind, Type};
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::{ATOM, binding};

const MOST_WRAPPED_VALUES: usize = 12;
const MOST_UTILITIES: usize = 4;
const MOST_BOUNDS: usize = 3;

pub(super) fn propose(editor: &mut Editor, _: Node) {
    let (site, wrappers) = (editor.site, wrappers(editor));
    for node in site.values().filter(|node| !node.is_literal()).take(MOST_WRAPPED_VALUES) {
        let ty = site.type_of(node);
        if ty.is_unknown() || ty.is_boolean() {
            continue;
        }
        let wanted = if node.role() == Role::Object { vec![ty.clone()] } else { site.wanted_types(node) };
        let suits = |method: &Member| {
            let does_nothing =
                ty.is("String") && method.result.is("String") && ["toString", "valueOf"].contains(&&*method.name);
            !method.result.is("void")
                && !does_nothing
                && site.may_propose(method)
                && site.best_fit(&method.result, &wanted) > Fit::Unknown
        };
        let change =
            |method: &Member| EditTraits { changes_type: method.result.name != ty.name, ..EditTraits::default() };
        for method in site.members_of(&ty, false).iter().filter(|method| method.parameters.is_empty() && suits(method))
        {
            let call = if method.kind == MemberKind::Method { "()" } else { "" };
            let code = format!("{}.{}{call}", binding(node, ATOM), method.name);
            editor.replace(Move::Chain, node, code, EditTraits { new: &method.name, ..change(method) });
        }
        for (prefix, method) in &wrappers {
            if site.project.fit(&ty, &method.parameters[0]) > Fit::Unknown && suits(method) {
                let name = format!("{prefix}{}", method.name);
                let change = EditTraits { new: &name, ..change(method) }.tagged(Tag::Access, !prefix.is_empty());
                editor.replace(Move::Wrap, node, format!("{name}({})", node.text()), change);
            }
        }
        copy(editor, node, &ty, &wanted);
        let is_whole = !matches!(
            node.parent_kind(),
            Kind::BinaryExpression | Kind::ParenthesizedExpression | Kind::UnaryExpression
        );
        if is_whole && matches!(ty.unboxed(), Some("int" | "long" | "double")) {
            clamp(editor, node, &ty);
        }
    }
}

/// The one-parameter methods that can wrap a value, each with its qualifier, such as `Math.`, or an empty string.
fn wrappers(editor: &Editor) -> Vec<(String, Member)> {
    let site = editor.site;
    let is_utility = |name: &&str| ["Util", "Utils", "Utilities", "Helper"].iter().any(|ending| name.ends_with(ending));
    let mut utilities: Vec<_> = site.project.file_names().filter(is_utility).collect();
    utilities.sort_by_cached_key(|name| (!site.source.text().contains(name), *name));
    let utilities =
        utilities.into_iter().take(3 * MOST_UTILITIES).filter(|name| site.project.can_name(name)).take(MOST_UTILITIES);
    let mut classes: Vec<_> = editor.ingredients.helpers.iter().map(String::as_str).chain(utilities).collect();
    if site.project.can_name("Collections") {
        classes.push("Collections");
    }
    let mut wrappers: Vec<_> = site.own_members.iter().map(|member| (String::new(), member.clone())).collect();
    for class in classes {
        wrappers
            .extend(site.members_of(&Type::parse(class), true).into_iter().map(|member| (format!("{class}."), member)));
    }
    let common = [("Math", "abs"), ("String", "valueOf"), ("Character", "toLowerCase"), ("Character", "toUpperCase")];
    for (class, name) in common {
        let members = site.members_of(&Type::named(class), true).into_iter();
        wrappers.extend(members.filter(|member| member.name == name).map(|member| (format!("{class}."), member)));
    }
    wrappers
        .retain(|(_, member)| member.kind == MemberKind::Method && member.parameters.len() == 1 && !member.is_varargs);
    wrappers
}

/// Proposes a defensive copy of a collection or an array.
fn copy(editor: &mut Editor, node: Node, ty: &Type, wanted: &[Type]) {
    let site = editor.site;
    if !matches!(
        node.parent_kind(),
        Kind::ReturnStatement | Kind::AssignmentExpression | Kind::VariableDeclarator | Kind::EnhancedForStatement
    ) || node.is(Kind::ObjectCreationExpression)
    {
        return;
    }
    if ty.dimensions > 0 {
        return editor.replace(
            Move::Chain,
            node,
            format!("{}.clone()", binding(node, ATOM)),
            EditTraits::adding("clone"),
        );
    }
    for (kind, class) in [
        ("List", "ArrayList"),
        ("Set", "HashSet"),
        ("Set", "LinkedHashSet"),
        ("Map", "HashMap"),
        ("Map", "LinkedHashMap"),
    ] {
        let copy = Type { name: class.into(), ..ty.clone() };
        if site.project.extends(&ty.name, kind)
            && site.project.can_name(class)
            && site.best_fit(&copy, wanted) > Fit::Unknown
        {
            let diamond = if site.source.text().contains("<>") { "<>" } else { "" };
            editor.replace(
                Move::Wrap,
                node,
                format!("new {class}{diamond}({})", node.text()),
                EditTraits::adding(class).tagged(Tag::Modelled, true),
            );
        }
    }
}

fn clamp(editor: &mut Editor, node: Node, ty: &Type) {
    let (text, old) = (editor.site.source.text(), node.text());
    // Try the spellings of zero in the order of how often the file uses them.
    let zeros: &[&str] = if ty.is("double") { &["0", "0d", "0.0"] } else { &["0"] };
    let mut zeros = zeros.to_vec();
    zeros.sort_by_cached_key(|zero| std::cmp::Reverse(if *zero == "0" { 1 } else { text.matches(*zero).count() }));
    for zero in zeros {
        let change = EditTraits::default().tagged(Tag::WithZero, true);
        editor.replace(Move::Clamp, node, format!("Math.max({old}, {zero})"), change);
        editor.replace(Move::Clamp, node, format!("Math.max({zero}, {old})"), change.tagged(Tag::InFront, true));
    }
    let bounds = editor.fitting(std::slice::from_ref(ty), 20).into_iter();
    for (bound, _) in bounds
        .filter(|(bound, fit)| *fit == Fit::Exact && !bound.is(Tag::Literal) && bound.code != old)
        .take(MOST_BOUNDS)
    {
        for side in ["min", "max"] {
            editor.replace(Move::Clamp, node, format!("Math.{side}({old}, {})", bound.code), EditTraits::using(bound));
        }
    }
}
