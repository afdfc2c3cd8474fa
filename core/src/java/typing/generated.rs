//! The members that are generated rather than written: those of enums and records, and those that Lombok adds.

use super::member::{Member, MemberKind};
use super::types::Type;
use crate::java::{Kind, Node, Role, declared_by};

pub(super) fn members_of(class: Node) -> Vec<Member> {
    let own = Type::named(class.field_text(Role::Name));
    let mut members = Vec::new();
    if class.is(Kind::EnumDeclaration) {
        let values = Member::new(MemberKind::Method, "values", Type { dimensions: 1, ..own.clone() });
        let value_of = Member::new(MemberKind::Method, "valueOf", own.clone()).taking(Type::named("String"), "name");
        members.extend([values, value_of].map(|member| Member { is_static: true, ..member }));
    }
    if class.is(Kind::RecordDeclaration) {
        let mut constructor = Member::new(MemberKind::Constructor, &own.name, own.clone());
        for component in class.field(Role::Parameters).into_iter().flat_map(Node::parts).flat_map(declared_by) {
            let (name, ty) = (component.name.text(), Type::of_variable(&component));
            members.push(Member::new(MemberKind::Method, name, ty.clone()));
            constructor = constructor.taking(ty, name);
        }
        members.push(constructor);
    }
    members.extend(lombok_members(class, &own));
    members
}

fn annotation<'s>(declaration: Node<'s>, name: &str) -> Option<&'s str> {
    let mut modifiers = declaration.child(Kind::Modifiers)?.parts();
    modifiers.find(|modifier| modifier.field_text(Role::Name).trim_start_matches("lombok.") == name).map(Node::text)
}

fn lombok_members(class: Node, own: &Type) -> Vec<Member> {
    let on_class = |name: &str| annotation(class, name).is_some();
    let body = class.field(Role::Body).map(|body| body.child(Kind::EnumBodyDeclarations).unwrap_or(body));
    let mut members = Vec::new();
    let mut all_arguments = Member::new(MemberKind::Constructor, &own.name, own.clone());
    let mut required_arguments = all_arguments.clone();
    let fields = body.into_iter().flat_map(Node::parts).filter(|part| part.is_field_declaration());
    for declaration in fields.filter(|declaration| !declaration.has_modifier("static")) {
        let asks_for = |accessor: &str, bundles: &[&str]| match annotation(declaration, accessor) {
            Some(written) => !written.contains("NONE"),
            None => on_class(accessor) || bundles.iter().any(|bundle| on_class(bundle)),
        };
        let accessors = annotation(declaration, "Accessors").or(annotation(class, "Accessors")).unwrap_or_default();
        let is_fluent = accessors.contains("fluent");
        let is_final = declaration.has_modifier("final") || on_class("Value");
        for field in declared_by(declaration) {
            let (name, ty) = (field.name.text(), Type::of_variable(&field));
            let named = |prefix: &str| if is_fluent { name.into() } else { accessor_name(prefix, name, &ty) };
            if asks_for("Getter", &["Data", "Value"]) {
                let prefix = if ty.is("boolean") { "is" } else { "get" };
                members.push(Member::new(MemberKind::Method, &named(prefix), ty.clone()));
            }
            if asks_for("Setter", &["Data"]) && !is_final {
                let result = if is_fluent || accessors.contains("chain") { own.clone() } else { Type::named("void") };
                members.push(Member::new(MemberKind::Method, &named("set"), result).taking(ty.clone(), name));
            }
            if is_final && field.value.is_none() {
                required_arguments = required_arguments.taking(ty.clone(), name);
            }
            if !is_final || field.value.is_none() {
                all_arguments = all_arguments.taking(ty, name);
            }
        }
    }
    if on_class("AllArgsConstructor") || on_class("Value") {
        members.push(all_arguments);
    }
    if on_class("RequiredArgsConstructor") {
        members.push(required_arguments);
    }
    members
}

/// The name that Lombok gives a getter or setter. For a boolean field `isOpen`, they are `isOpen` and `setOpen`.
fn accessor_name(prefix: &str, field: &str, ty: &Type) -> String {
    let bare = field.strip_prefix("is").filter(|rest| ty.is("boolean") && rest.starts_with(char::is_uppercase));
    let mut letters = bare.unwrap_or(field).chars();
    format!(
        "{prefix}{}{}",
        letters.next().into_iter().flat_map(char::to_uppercase).collect::<String>(),
        letters.as_str()
    )
}
