//! The variables, members and permitted exceptions that are in scope at a statement.

use std::rc::Rc;

use super::declarations::{NO_CLASS, class_name, file_key, thrown_by};
use super::member::Access;
use super::member::{Member, MemberKind};
use super::project::ProjectTypes;
use super::types::Type;
use crate::java::{Kind, Node, Role, Source, locals_at};

/// A local variable, parameter or field that can be read in a [`Scope`].
#[derive(Clone)]
pub(crate) struct ScopeVariable {
    pub name: String,
    pub ty: Type,
    pub is_local: bool,
    pub is_parameter: bool,
    pub is_final: bool,
}

/// Everything that is in scope at one statement.
pub(crate) struct Scope<'a> {
    pub source: &'a Source,
    pub project: &'a ProjectTypes<'a>,
    /// The statement that this is the scope of. At the end of a block, it is the closing brace.
    pub statement: Node<'a>,
    /// The variables in scope, innermost first.
    pub variables: Vec<ScopeVariable>,
    /// The fields and methods that need no receiver here.
    pub own_members: Rc<Vec<Member>>,
    pub this: Type,
    pub is_static: bool,
    /// The exceptions that enclosing `catch` clauses handle, or that the method declares.
    handled: Vec<String>,
    file: String,
}

impl<'a> Scope<'a> {
    pub fn new(project: &'a ProjectTypes<'a>, statement: Node<'a>) -> Self {
        let source = statement.source();
        let class = statement.ancestors().find(|node| node.is_type_declaration());
        let caught = statement
            .ancestors()
            .filter(|node| node.role() == Role::Body)
            .flat_map(|body| body.parent())
            .flat_map(Node::parts);
        let caught = caught
            .filter(|part| part.is(Kind::CatchClause))
            .flat_map(|clause| clause.header().filter(|node| node.is(Kind::TypeIdentifier)));
        let mut place = Self {
            source,
            project,
            statement,
            variables: Vec::new(),
            own_members: Rc::default(),
            this: Type::named(class.map_or(NO_CLASS, class_name)),
            is_static: false,
            handled: caught.map(|name| name.text().to_string()).collect(),
            file: file_key(source),
        };
        // A lambda cannot throw what the code around it declares or catches.
        if statement.ancestors().any(|node| node.is(Kind::LambdaExpression)) {
            place.handled.clear();
        } else {
            place.handled.extend(place.callable().into_iter().flat_map(thrown_by));
        }
        place.add_own_members();
        place.add_variables();
        place
    }

    /// A copy of this scope with the given local variables added.
    pub fn assuming(&self, variables: impl Iterator<Item = (&'a str, Type)>) -> Self {
        let named = |(name, ty): (&str, Type)| ScopeVariable {
            name: name.into(),
            ty,
            is_local: true,
            is_parameter: false,
            is_final: false,
        };
        Self {
            variables: variables.map(named).chain(self.variables.iter().cloned()).collect(),
            handled: self.handled.clone(),
            file: self.file.clone(),
            own_members: self.own_members.clone(),
            this: self.this.clone(),
            ..*self
        }
    }

    fn add_own_members(&mut self) {
        let mut is_static = self.statement.is(Kind::ExplicitConstructorInvocation);
        let mut is_innermost = true;
        let mut own: Vec<Member> = Vec::new();
        for node in self.statement.and_ancestors() {
            if node.is_type_declaration() || node.parent().is_none() {
                self.is_static |= is_innermost && is_static;
                is_innermost = false;
                let members = self.project.members(&Type::named(class_name(node)));
                let usable = |member: &&Member| {
                    member.kind != MemberKind::Constructor
                        && (member.is_static || !is_static)
                        && self.can_see(member, true)
                };
                let is_hidden =
                    |member: &&Member| own.iter().any(|inner| inner.name == member.name && inner.kind == member.kind);
                let visible: Vec<_> =
                    members.iter().filter(usable).filter(|member| !is_hidden(member)).cloned().collect();
                own.extend(visible);
            }
            is_static |=
                node.has_modifier("static") || node.is(Kind::StaticInitializer) || node.is(Kind::EnumDeclaration);
        }
        own.extend(self.project.imported_members().into_iter().filter(|member| self.can_see(member, false)));
        self.own_members = Rc::new(own);
    }

    fn add_variables(&mut self) {
        let fields = self.own_members.iter().filter(|member| member.kind == MemberKind::Field);
        self.variables = fields
            .map(|field| ScopeVariable {
                name: field.name.clone(),
                ty: field.result.clone(),
                is_local: false,
                is_parameter: false,
                is_final: field.is_final,
            })
            .collect();
        // A field cannot be read in its own initialiser, nor can one declared after it.
        let later =
            self.statement.parent().into_iter().flat_map(Node::parts).filter(|node| node.id() >= self.statement.id());
        let later = later.filter(|node| self.statement.is_field_declaration() && node.is_field_declaration());
        for field in later.flat_map(crate::java::declared_by).collect::<Vec<_>>() {
            self.variables.retain(|other| other.name != field.name.text());
        }
        let mut locals = locals_at(self.statement);
        locals.sort_by_key(|local| local.name.id());
        for local in locals {
            let name = local.name.text();
            self.variables.retain(|other| other.name != name);
            let is_set_before = |node: Node| node.is_assigned() && node.text() == name;
            let is_blank = local.value.is_none()
                && local.name.ancestors().nth(1).is_some_and(|node| node.is(Kind::LocalVariableDeclaration));
            let between =
                self.body().subtree().filter(|node| (local.name.id()..self.statement.id()).contains(&node.id()));
            if !is_blank || between.into_iter().any(is_set_before) {
                let declared = Type::of_variable(&local);
                let ty = match local.value {
                    Some(value) if declared.is("var") => self.type_of(value),
                    _ => declared,
                };
                let declaration = local.name.ancestors().find(|node| !node.is(Kind::VariableDeclarator));
                let is_parameter = declaration.is_some_and(|node| node.parent_kind() == Kind::FormalParameters);
                let is_final = declaration.is_some_and(|node| node.has_modifier("final"));
                self.variables
                    .insert(0, ScopeVariable { name: name.into(), ty, is_local: true, is_parameter, is_final });
            }
        }
    }

    /// The innermost method or constructor around the statement.
    pub fn callable(&self) -> Option<Node<'a>> {
        self.statement.and_ancestors().find(|node| node.is_callable())
    }

    /// The outermost method around the statement, or the statement's parent if it is not in a method.
    pub fn body(&self) -> Node<'a> {
        self.statement.method().or(self.statement.parent()).unwrap_or(self.statement)
    }

    /// The return type of the enclosing method. `None` in a lambda, or where `return` is not allowed.
    pub fn return_type(&self) -> Option<Type> {
        let owner = self.statement.ancestors().find(|node| node.is_callable() || node.is(Kind::LambdaExpression))?;
        match owner.kind() {
            Kind::MethodDeclaration => Some(Type::of_node(owner.field(Role::Type))),
            Kind::ConstructorDeclaration => Some(Type::named("void")),
            _ => None,
        }
    }

    /// Whether a member is accessible here. `is_inherited` grants access to protected members from other packages.
    pub fn can_see(&self, member: &Member, is_inherited: bool) -> bool {
        match &member.access {
            Access::Public => true,
            Access::Protected(package) => is_inherited || package == self.source.package(),
            Access::Package(package) => package == self.source.package(),
            Access::Private(file) => *file == self.file,
        }
    }

    /// Whether a patch may use the member here: it is not excluded from patches, and its checked exceptions are
    /// handled.
    pub fn may_propose(&self, member: &Member) -> bool {
        !member.is_never_proposed && member.throws.iter().all(|thrown| self.may_throw(thrown))
    }

    /// Whether an exception may be thrown here: it is unchecked, caught or declared.
    pub fn may_throw(&self, exception: &str) -> bool {
        let mut harmless = self.handled.iter().map(String::as_str).chain(["RuntimeException", "Error"]);
        harmless.any(|handler| self.project.extends(exception, handler))
    }

    /// The constructors of `class` that are accessible here.
    pub fn constructors(&self, class: &Type) -> Vec<Member> {
        let is_usable = |member: &&Member| member.kind == MemberKind::Constructor && self.can_see(member, false);
        self.project.members(class).iter().filter(is_usable).cloned().collect()
    }

    /// The accessible members that can follow `receiver.`: the static ones if `is_class`, otherwise the instance ones.
    pub fn members_of(&self, receiver: &Type, is_class: bool) -> Vec<Member> {
        let members = self.project.members(receiver);
        let usable = |member: &&Member| {
            member.kind != MemberKind::Constructor && member.is_static == is_class && self.can_see(member, false)
        };
        members.iter().filter(usable).cloned().collect()
    }

    pub fn variable(&self, name: &str) -> Option<&ScopeVariable> {
        self.variables.iter().find(|variable| variable.name == name)
    }
}
