//! Reads classes and their members from a file's declarations.

use super::generated;
use super::member::{Access, Member, MemberKind};
use super::types::Type;
use crate::java::{Kind, Node, Role, Source, declared_by};

#[derive(Debug, Clone, Default)]
pub(crate) struct Class {
    pub name: String,
    pub package: String,
    /// Whether the class can be instantiated with `new`: it is not abstract, an interface or an enum.
    pub is_concrete: bool,
    pub type_parameters: Vec<String>,
    pub supertypes: Vec<Type>,
    pub members: Vec<Member>,
}

/// The placeholder class name for the members of a fragment that has no class of its own.
pub(crate) const NO_CLASS: &str = "W";

/// Identifies a file by its package and first type, to decide which private members are accessible.
pub(crate) fn file_key(source: &Source) -> String {
    let first = source.root().parts().find(|node| node.is_type_declaration());
    format!("{}.{}", source.package(), first.map_or("", |class| class.field_text(Role::Name)))
}

pub(crate) fn class_name(class: Node<'_>) -> &str {
    Some(class.field_text(Role::Name)).filter(|name| !name.is_empty()).unwrap_or(NO_CLASS)
}

/// All types that a file declares, plus a placeholder class for any members outside them.
pub(crate) fn classes_of(source: &Source) -> Vec<Class> {
    let (package, file) = (source.package(), file_key(source));
    let declarations = source.root().subtree().filter(|node| node.is_type_declaration());
    declarations.chain([source.root()]).map(|node| read_class(node, package, &file)).collect()
}

fn type_parameters(node: Node) -> Vec<String> {
    let parameters = node.child(Kind::TypeParameters).into_iter().flat_map(Node::parts);
    parameters
        .filter_map(|parameter| parameter.child(Kind::TypeIdentifier))
        .map(|name| name.text().to_string())
        .collect()
}

fn read_class(node: Node, package: &str, file: &str) -> Class {
    let name = class_name(node);
    let is_interface = node.is(Kind::InterfaceDeclaration);
    let clauses = node
        .parts()
        .filter(|part| matches!(part.kind(), Kind::Superclass | Kind::SuperInterfaces | Kind::ExtendsInterfaces));
    let listed = clauses.flat_map(|clause| clause.child(Kind::TypeList).unwrap_or(clause).parts());
    let mut supertypes: Vec<_> = listed.map(|supertype| Type::of_node(Some(supertype))).collect();
    if node.is(Kind::EnumDeclaration) {
        supertypes.push(Type::parse(&format!("Enum<{name}>")));
    }
    let mut members = Vec::new();
    for component in node.field(Role::Parameters).into_iter().flat_map(Node::parts).flat_map(declared_by) {
        let field = Member::new(MemberKind::Field, component.name.text(), Type::of_variable(&component));
        members.push(Member { is_final: true, access: Access::Private(file.into()), ..field });
    }
    let body = node.field(Role::Body).unwrap_or(node);
    for part in body.parts().chain(body.child(Kind::EnumBodyDeclarations).into_iter().flat_map(Node::parts)) {
        let access = match part {
            _ if part.has_modifier("private") => Access::Private(file.into()),
            _ if part.has_modifier("public") || is_interface || part.is(Kind::EnumConstant) => Access::Public,
            _ if part.has_modifier("protected") => Access::Protected(package.into()),
            _ => Access::Package(package.into()),
        };
        let is_static =
            part.has_modifier("static") || part.is(Kind::EnumConstant) || (is_interface && !part.is_callable());
        let member = |kind, name: &str, result| Member {
            is_static,
            is_final: part.has_modifier("final") || part.is(Kind::EnumConstant) || is_interface,
            access: access.clone(),
            is_never_proposed: part.has_modifier("@Deprecated"),
            ..Member::new(kind, name, result)
        };
        if part.is(Kind::EnumConstant) {
            members.push(member(MemberKind::Field, part.field_text(Role::Name), Type::named(name)));
        } else if part.is_field_declaration() {
            members.extend(
                declared_by(part)
                    .iter()
                    .map(|field| member(MemberKind::Field, field.name.text(), Type::of_variable(field))),
            );
        } else if part.is(Kind::MethodDeclaration) {
            members.push(with_signature(
                member(MemberKind::Method, part.field_text(Role::Name), Type::of_node(part.field(Role::Type))),
                part,
            ));
        } else if part.is(Kind::ConstructorDeclaration) {
            members.push(with_signature(member(MemberKind::Constructor, name, Type::named(name)), part));
        }
    }
    members.extend(generated::members_of(node));
    let is_concrete = !is_interface && !node.has_modifier("abstract") && !node.is(Kind::EnumDeclaration);
    Class {
        is_concrete,
        name: name.into(),
        package: package.into(),
        type_parameters: type_parameters(node),
        supertypes,
        members,
    }
}

/// The simple names of the exceptions in the `throws` clause of a method or constructor.
pub(crate) fn thrown_by(callable: Node<'_>) -> impl Iterator<Item = String> {
    callable.child(Kind::Throws).into_iter().flat_map(Node::parts).map(|class| Type::of_node(Some(class)).name)
}

fn with_signature(member: Member, callable: Node) -> Member {
    let parameters = || callable.field(Role::Parameters).into_iter().flat_map(Node::parts);
    let member = Member {
        parameters: parameters().flat_map(declared_by).map(|parameter| Type::of_variable(&parameter)).collect(),
        parameter_names: parameters().flat_map(declared_by).map(|parameter| parameter.name.text().into()).collect(),
        is_varargs: parameters().any(|parameter| parameter.is(Kind::SpreadParameter)),
        throws: thrown_by(callable).collect(),
        ..member
    };
    member.substituted(&type_parameters(callable), &[], "?")
}
