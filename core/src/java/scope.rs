//! Finds variable declarations, and the local variables that are in scope at a node.

use super::{Kind, Node, Role};

/// A declared local, parameter or field.
#[derive(Clone, Copy)]
pub(crate) struct Variable<'s> {
    pub name: Node<'s>,
    /// The declared type. `None` for a lambda parameter whose type is inferred.
    pub type_node: Option<Node<'s>>,
    /// The array dimensions that are not in `type_node`: brackets after the name, or the `...` of varargs.
    pub extra_dimensions: usize,
    pub value: Option<Node<'s>>,
}

impl<'s> Variable<'s> {
    fn new(holder: Node<'s>, type_node: Option<Node<'s>>) -> Option<Self> {
        Some(Self {
            name: holder.field(Role::Name)?,
            type_node,
            extra_dimensions: holder.field_text(Role::Dimensions).matches('[').count(),
            value: holder.field(Role::Value),
        })
    }

    fn bare(name: Node<'s>, type_node: Option<Node<'s>>) -> Self {
        Self { name, type_node, extra_dimensions: 0, value: None }
    }

    pub fn type_text(&self) -> &'s str {
        self.type_node.map_or("", Node::text)
    }
}

/// The variables that this node itself declares.
pub(crate) fn declared_by(node: Node<'_>) -> Vec<Variable<'_>> {
    let declarators = || {
        let type_node = node.field(Role::Type);
        node.parts()
            .filter(|part| part.is(Kind::VariableDeclarator))
            .filter_map(move |part| Variable::new(part, type_node))
    };
    match node.kind() {
        Kind::LocalVariableDeclaration | Kind::FieldDeclaration | Kind::ConstantDeclaration => declarators().collect(),
        Kind::SpreadParameter => declarators().map(|variable| Variable { extra_dimensions: 1, ..variable }).collect(),
        Kind::FormalParameter | Kind::Resource | Kind::EnhancedForStatement => {
            Vec::from_iter(Variable::new(node, node.field(Role::Type)))
        }
        Kind::CatchFormalParameter => {
            Vec::from_iter(Variable::new(node, node.child(Kind::CatchType).and_then(|types| types.parts().next())))
        }
        Kind::InstanceofExpression => Vec::from_iter(Variable::new(node, node.field(Role::Right))),
        Kind::TypePattern | Kind::RecordPatternComponent => {
            let type_node = node.parts().find(|part| !part.is(Kind::Modifiers));
            Vec::from_iter(node.child(Kind::Identifier).map(|name| Variable::bare(name, type_node)))
        }
        Kind::InferredParameters => node.parts().map(|name| Variable::bare(name, None)).collect(),
        Kind::Identifier if node.role() == Role::Parameters => vec![Variable::bare(node, None)],
        _ => Vec::new(),
    }
}

/// The locals and parameters in scope just before a node, nearest scope first.
pub(crate) fn locals_at(node: Node<'_>) -> Vec<Variable<'_>> {
    let mut locals = Vec::new();
    for (inner, outer) in node.and_ancestors().zip(node.ancestors()) {
        if outer.is(Kind::EnhancedForStatement) && inner.role() == Role::Body {
            locals.extend(declared_by(outer));
        }
        if matches!(
            outer.kind(),
            Kind::ClassBody | Kind::InterfaceBody | Kind::EnumBodyDeclarations | Kind::RecordDeclaration
        ) {
            continue;
        }
        for earlier in outer.parts().take_while(|part| part.id() < inner.id()) {
            match earlier.kind() {
                Kind::LocalVariableDeclaration if earlier.is_field_declaration() => {}
                Kind::FormalParameters | Kind::ResourceSpecification | Kind::SwitchBlockStatementGroup => {
                    let declarations = earlier.parts().filter(|part| !part.is(Kind::EnhancedForStatement));
                    locals.extend(declarations.flat_map(declared_by));
                }
                Kind::EnhancedForStatement => {}
                _ if earlier.role() == Role::Condition || earlier.is(Kind::SwitchLabel) => {
                    locals.extend(earlier.header().flat_map(declared_by));
                }
                _ => locals.extend(declared_by(earlier)),
            }
        }
    }
    locals
}

/// The local variable or parameter that an identifier refers to.
pub(super) fn local_named(name: Node<'_>) -> Option<Variable<'_>> {
    let in_same_declaration =
        name.ancestors().take_while(|node| !node.is_nested_code() || node.is(Kind::LocalVariableDeclaration));
    let own = in_same_declaration
        .flat_map(|node| node.header().flat_map(declared_by))
        .filter(|own| own.name.id() < name.id());
    locals_at(name).into_iter().chain(own).find(|local| local.name.text() == name.text())
}
