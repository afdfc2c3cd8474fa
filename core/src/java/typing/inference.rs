//! Infers the type of an expression, and the types that its context accepts.

use super::member::{Member, MemberKind};
use super::scope::Scope;
use super::types::{Fit, Type};
use crate::java::{Kind, Node, Role, declared_by};

const DEEPEST_EXPRESSION: usize = 30;

pub(crate) fn is_call(node: Node) -> bool {
    matches!(node.kind(), Kind::MethodInvocation | Kind::ObjectCreationExpression | Kind::ExplicitConstructorInvocation)
}

pub(crate) fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.field(Role::Arguments).into_iter().flat_map(Node::parts).collect()
}

fn literal_type(node: Node) -> &'static str {
    let suffix = node.text().chars().last().unwrap_or(' ').to_ascii_lowercase();
    match node.kind() {
        Kind::True | Kind::False => "boolean",
        Kind::StringLiteral => "String",
        Kind::CharacterLiteral => "char",
        Kind::NullLiteral => "null",
        kind if kind.is_floating_point() && suffix == 'f' => "float",
        kind if kind.is_floating_point() => "double",
        _ if suffix == 'l' => "long",
        _ => "int",
    }
}

impl Scope<'_> {
    pub fn type_of(&self, node: Node) -> Type {
        self.type_within(node, DEEPEST_EXPRESSION)
    }

    fn type_within(&self, node: Node, depth: usize) -> Type {
        let Some(depth) = depth.checked_sub(1) else { return Type::unknown() };
        let node = node.without_parentheses();
        let of = |part: Option<Node>| part.map_or_else(Type::unknown, |part| self.type_within(part, depth));
        match node.kind() {
            _ if node.is_literal() => Type::named(literal_type(node)),
            Kind::Identifier => self.type_of_name(node),
            Kind::This => self.this.clone(),
            Kind::Super => self.superclass(),
            Kind::FieldAccess => {
                let members = self.project.members(&of(node.field(Role::Object)));
                let name = node.field_text(Role::Field);
                let field = members.iter().find(|member| member.kind == MemberKind::Field && member.name == name);
                field.map_or_else(
                    || if self.names_class(node) { Type::named(name) } else { Type::unknown() },
                    |field| field.result.clone(),
                )
            }
            Kind::MethodInvocation => {
                self.resolve_within(node, depth).map_or_else(Type::unknown, |method| method.result)
            }
            Kind::ObjectCreationExpression | Kind::CastExpression => Type::of_node(node.field(Role::Type)),
            Kind::ArrayCreationExpression => {
                let dimensions =
                    node.parts().filter(|part| matches!(part.kind(), Kind::Dimensions | Kind::DimensionsExpr));
                let dimensions =
                    dimensions.map(|part| part.children().filter(|token| token.is(Kind::OpenBracket)).count()).sum();
                Type { dimensions, ..Type::of_node(node.field(Role::Type)) }
            }
            Kind::ArrayAccess => of(node.field(Role::Array)).element(),
            Kind::ClassLiteral => Type::named("Class"),
            Kind::InstanceofExpression => Type::named("boolean"),
            Kind::AssignmentExpression => of(node.field(Role::Left)),
            Kind::UnaryExpression | Kind::UpdateExpression => of(node.parts().next()),
            Kind::TernaryExpression => {
                let (first, second) = (of(node.field(Role::Consequence)), of(node.field(Role::Alternative)));
                if self.project.fit(&first, &second) == Fit::Compatible { second } else { first }
            }
            Kind::BinaryExpression => match node.field_text(Role::Operator) {
                "<" | "<=" | ">" | ">=" | "==" | "!=" | "&&" | "||" => Type::named("boolean"),
                _ => match (of(node.field(Role::Left)), of(node.field(Role::Right))) {
                    (left, right) if left.is("String") || right.is("String") => Type::named("String"),
                    (left, _) if left.is_boolean() => left,
                    (left, right) => left.promoted(&right),
                },
            },
            _ => Type::unknown(),
        }
    }

    fn type_of_name(&self, name: Node) -> Type {
        let own = || self.statement.header().flat_map(declared_by).find(|variable| variable.name.text() == name.text());
        match self.variable(name.text()) {
            Some(variable) => variable.ty.clone(),
            None if self.names_class(name) => Type::named(name.text()),
            None => {
                let blank = || {
                    crate::java::locals_at(self.statement).into_iter().find(|local| local.name.text() == name.text())
                };
                own().or_else(blank).map_or_else(Type::unknown, |variable| Type::of_variable(&variable))
            }
        }
    }

    /// Whether a receiver is a class name rather than a value, like `Math` in `Math.max`.
    pub fn names_class(&self, node: Node) -> bool {
        let name = if node.is(Kind::FieldAccess) { node.field_text(Role::Field) } else { node.text() };
        node.role() == Role::Object
            && matches!(node.kind(), Kind::Identifier | Kind::FieldAccess)
            && name.starts_with(char::is_uppercase)
            && self.variable(name).is_none()
            && (name.contains(char::is_lowercase) || self.project.class(name).is_some())
    }

    pub fn superclass(&self) -> Type {
        self.project
            .class(&self.this.name)
            .and_then(|class| class.supertypes.first().cloned())
            .unwrap_or_else(Type::unknown)
    }

    /// All accessible methods of this call's receiver, whatever their names. For a constructor call, the constructors.
    pub fn callees(&self, call: Node) -> Vec<Member> {
        self.callees_within(call, None, DEEPEST_EXPRESSION)
    }

    pub fn overloads(&self, call: Node) -> Vec<Member> {
        self.callees_within(call, Some(call.field_text(Role::Name)), DEEPEST_EXPRESSION)
    }

    fn callees_within(&self, call: Node, name: Option<&str>, depth: usize) -> Vec<Member> {
        let constructors = |class: Type| {
            let is_usable = |member: &&Member| member.kind == MemberKind::Constructor && self.can_see(member, true);
            self.project.members(&class).iter().filter(is_usable).cloned().collect()
        };
        let methods = |members: &[Member], is_usable: &dyn Fn(&Member) -> bool| {
            let is_meant =
                |member: &&Member| member.kind == MemberKind::Method && name.is_none_or(|name| member.name == name);
            members.iter().filter(is_meant).filter(|member| is_usable(member)).cloned().collect()
        };
        match (call.kind(), call.field(Role::Object)) {
            (Kind::ObjectCreationExpression, _) => constructors(Type::of_node(call.field(Role::Type))),
            (Kind::ExplicitConstructorInvocation, _) if call.field_text(Role::Constructor) == "this" => {
                constructors(self.this.clone())
            }
            (Kind::ExplicitConstructorInvocation, _) => constructors(self.superclass()),
            (_, Some(receiver)) if receiver.is(Kind::Super) => {
                methods(&self.project.members(&self.superclass()), &|member| self.can_see(member, true))
            }
            (_, Some(receiver)) if !receiver.is(Kind::This) => {
                let (members, is_class) =
                    (self.project.members(&self.type_within(receiver, depth)), self.names_class(receiver));
                methods(&members, &|member| member.is_static == is_class && self.can_see(member, false))
            }
            _ => methods(&self.own_members, &|_| true),
        }
    }

    /// How well the argument types fit a callee's parameters. The worst-fitting argument decides.
    pub fn call_fit(&self, callee: &Member, arguments: &[Type]) -> Fit {
        let fit = |(index, argument): (usize, &Type)| {
            let wanted = callee.parameter(index, arguments.len()).unwrap_or_else(Type::unknown);
            let as_element = if callee.is_varargs && index + 1 == callee.parameters.len() {
                self.project.fit(argument, &wanted.element())
            } else {
                Fit::No
            };
            self.project.fit(argument, &wanted).max(as_element)
        };
        if callee.takes(arguments.len()) {
            arguments.iter().enumerate().map(fit).min().unwrap_or(Fit::Exact)
        } else {
            Fit::No
        }
    }

    /// The overload that best fits a call's arguments.
    pub fn resolve(&self, call: Node) -> Option<Member> {
        self.resolve_within(call, DEEPEST_EXPRESSION)
    }

    fn resolve_within(&self, call: Node, depth: usize) -> Option<Member> {
        let overloads = self.callees_within(call, Some(call.field_text(Role::Name)), depth);
        let types: Vec<_> = arguments(call).into_iter().map(|argument| self.type_within(argument, depth)).collect();
        let narrowness = |callee: &Member| {
            std::cmp::Reverse(callee.parameters.iter().map(|ty| ty.numeric_rank().unwrap_or(0)).sum::<usize>())
        };
        overloads
            .into_iter()
            .filter(|callee| callee.takes(types.len()))
            .max_by_key(|callee| (self.call_fit(callee, &types), narrowness(callee)))
    }

    /// The types that this expression's context accepts, or `void` if its value is unused. Falls back to the
    /// expression's own type if the context does not determine one.
    pub fn wanted_types(&self, node: Node) -> Vec<Type> {
        let own = || vec![self.type_of(node)];
        let Some(parent) = node.parent() else { return own() };
        let wanted = match (parent.kind(), node.role()) {
            (_, Role::Condition) if !parent.is(Kind::SwitchExpression) => Type::named("boolean"),
            (Kind::ParenthesizedExpression, Role::None)
                if parent.role() == Role::Condition && parent.parent_kind() == Kind::SwitchExpression =>
            {
                return own();
            }
            (Kind::ParenthesizedExpression, _) | (Kind::TernaryExpression, _) => return self.wanted_types(parent),
            (Kind::ExpressionStatement, _)
                if parent.parent_kind() == Kind::SwitchRule && !is_in_switch_statement(parent) =>
            {
                return own();
            }
            (Kind::ExpressionStatement, _) => Type::named("void"),
            (Kind::ReturnStatement, _) => self.return_type().unwrap_or_else(Type::unknown),
            (Kind::VariableDeclarator, _) => {
                Type::of_node(parent.parent().and_then(|declaration| declaration.field(Role::Type)))
            }
            (Kind::AssignmentExpression, Role::Right) => {
                parent.field(Role::Left).map_or_else(Type::unknown, |left| self.type_of(left))
            }
            (Kind::ArrayAccess, Role::Index) | (Kind::DimensionsExpr, _) => Type::named("int"),
            (Kind::ArgumentList, _) => {
                return parent
                    .parent()
                    .map(|call| self.parameter_types(call, node))
                    .filter(|types| !types.is_empty())
                    .unwrap_or_else(own);
            }
            (Kind::BinaryExpression, _) if self.type_of(node).is("null") => {
                parent.parts().find(|other| *other != node).map_or_else(Type::unknown, |other| self.type_of(other))
            }
            _ => Type::unknown(),
        };
        let declares_array = parent.is(Kind::VariableDeclarator) && parent.field(Role::Dimensions).is_some();
        if wanted.is_unknown() || declares_array { own() } else { vec![wanted] }
    }

    /// The types accepted for `argument` by those overloads that also fit the other arguments and the call's result
    /// type.
    fn parameter_types(&self, call: Node, argument: Node) -> Vec<Type> {
        let arguments = arguments(call);
        let index = arguments.iter().position(|other| *other == argument).unwrap_or(0);
        let mut types: Vec<_> = arguments.iter().map(|&other| self.type_of(other)).collect();
        let result = self.type_of(call);
        let mut wanted = Vec::new();
        for callee in self.overloads(call) {
            let Some(parameter) = callee.parameter(index, types.len()) else { continue };
            types[index] = parameter.clone();
            let keeps_result =
                callee.kind == MemberKind::Constructor || self.project.fit(&callee.result, &result) != Fit::No;
            if keeps_result
                && self.call_fit(&callee, &types) != Fit::No
                && !parameter.is_unknown()
                && !wanted.contains(&parameter)
            {
                wanted.push(parameter);
            }
        }
        wanted
    }

    /// How well a value fits a context that accepts any of the `wanted` types.
    pub fn best_fit(&self, value: &Type, wanted: &[Type]) -> Fit {
        let fit = |wanted: &Type| if wanted.is("void") { Fit::Compatible } else { self.project.fit(value, wanted) };
        wanted.iter().map(fit).max().unwrap_or(Fit::No)
    }
}

fn is_in_switch_statement(node: Node) -> bool {
    node.ancestors().find(|around| around.is(Kind::SwitchExpression)).is_some_and(Node::is_statement)
}
