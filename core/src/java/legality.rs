//! Finds compile errors in code that parses, limited to those that can be detected without type information.

use std::collections::HashSet;

use super::compile_error::CompileError;
use super::flow::UnassignedVariable;
use super::scope::local_named;
use super::{Kind, Node, Role, Source, Variable, declared_by, flow};

/// A field that is visible to the code being checked.
#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub name: String,
    pub is_final: bool,
    /// Whether it is a blank final: a final field of the class itself that its constructors must assign.
    pub is_blank: bool,
}

/// The compile errors found in `source`. The checks of individual names, such as for undeclared variables, only cover
/// those in `names`.
pub(crate) fn compile_errors(source: &Source, names: &HashSet<&str>, fields: &[Field]) -> HashSet<CompileError> {
    let mut compile_errors = HashSet::new();
    for node in source.root().subtree().filter(|node| node.is_written()) {
        if node.role() == Role::Body && node.holds_statements() && node.parent().is_some_and(has_own_flow) {
            compile_errors.extend(flow::faults_in(node, &unassigned_in(node, fields)));
        }
        if node.is(Kind::SwitchBlock) {
            compile_errors.extend(repeated_label(node));
        }
        if is_no_statement(node) {
            compile_errors.insert(CompileError::NoStatement);
        }
        if node.is(Kind::Identifier) && names.contains(node.text()) {
            compile_errors.extend(fault_of_name(node, fields));
        }
    }
    compile_errors
}

fn has_own_flow(node: Node) -> bool {
    node.is_callable() || node.is(Kind::LambdaExpression)
}

/// The variables whose assignment is tracked in a body: locals without an initialiser, and a constructor's blank
/// finals.
fn unassigned_in<'s>(body: Node<'s>, fields: &'s [Field]) -> Vec<UnassignedVariable<'s>> {
    let mut blanks = Vec::new();
    let hands_over = body
        .child(Kind::ExplicitConstructorInvocation)
        .is_some_and(|call| call.field_text(Role::Constructor) == "this");
    if body.is(Kind::ConstructorBody) && !hands_over {
        let own = fields.iter().filter(|field| field.is_blank);
        blanks.extend(own.map(|field| UnassignedVariable { name: &field.name, is_final: true, is_field: true }));
    }
    for declaration in body.subtree_without(has_own_flow).filter(|node| node.is(Kind::LocalVariableDeclaration)) {
        for name in declared_by(declaration).iter().filter(|local| local.value.is_none()).map(|local| local.name.text())
        {
            if blanks.iter().all(|known| known.name != name) {
                blanks.push(UnassignedVariable { name, is_final: declaration.has_modifier("final"), is_field: false });
            }
        }
    }
    blanks
}

fn repeated_label(block: Node) -> Option<CompileError> {
    let labels = block.parts().flat_map(Node::parts).filter(|part| part.is(Kind::SwitchLabel));
    let mut seen = HashSet::new();
    let repeated = labels.flat_map(Node::parts).find(|value| !seen.insert(value.text()))?;
    Some(CompileError::LabelTwice(repeated.text().into()))
}

fn is_no_statement(node: Node) -> bool {
    const STATEMENTS: [Kind; 5] = [
        Kind::AssignmentExpression,
        Kind::UpdateExpression,
        Kind::MethodInvocation,
        Kind::ObjectCreationExpression,
        Kind::SwitchExpression,
    ];
    match node.kind() {
        Kind::ExpressionStatement => {
            let is_value = node.parent_kind() == Kind::SwitchRule
                && node.ancestors().nth(2).is_some_and(|switch| !switch.is_statement());
            !is_value && node.parts().next().is_some_and(|expression| !STATEMENTS.contains(&expression.kind()))
        }
        Kind::LocalVariableDeclaration => matches!(node.role(), Role::Body | Role::Consequence | Role::Alternative),
        _ => node.is_statement() && node.parent_kind() == Kind::SwitchRule && !node.is(Kind::ThrowStatement),
    }
}

fn fault_of_name(name: Node, fields: &[Field]) -> Option<CompileError> {
    let text = || name.text().to_string();
    let field = fields.iter().find(|field| field.name == name.text());
    let sets_final_field = |target: Node| {
        let owner = target.ancestors().find(|&node| has_own_flow(node));
        let may_be_set =
            |field: &Field| field.is_blank && owner.is_none_or(|owner| owner.is(Kind::ConstructorDeclaration));
        target.is_assigned() && field.is_some_and(|field| field.is_final && !may_be_set(field))
    };
    let parent = name.parent()?;
    if parent.is(Kind::FieldAccess) && name.role() == Role::Field && parent.field_text(Role::Object) == "this" {
        return sets_final_field(parent).then(|| CompileError::SetsFinal(text()));
    }
    if name.role() == Role::Name && parent.is(Kind::VariableDeclarator) {
        return local_named(name).map(|_| CompileError::DeclaredTwice(text()));
    }
    if !name.is_name_in_expression() {
        return None;
    }
    match local_named(name) {
        Some(local) => fault_of_local(name, local),
        None if field.is_none() && !name.text().starts_with(char::is_uppercase) => Some(CompileError::Unknown(text())),
        None => sets_final_field(name).then(|| CompileError::SetsFinal(text())),
    }
}

fn fault_of_local(name: Node, local: Variable) -> Option<CompileError> {
    let declaration = local.name.ancestors().find(|node| !node.is(Kind::VariableDeclarator))?;
    let is_blank = declaration.is(Kind::LocalVariableDeclaration) && local.value.is_none();
    if name.is_assigned() && declaration.has_modifier("final") && !is_blank {
        return Some(CompileError::SetsFinal(name.text().into()));
    }
    let is_captured = name.ancestors().take_while(|node| !node.contains(local.name)).any(has_own_flow);
    let scope = declaration.ancestors().find(|node| node.is_nested_code())?;
    let mut changes = scope.subtree().filter(|other| other.is_assigned() && other.text() == name.text());
    let is_changed = changes.nth(usize::from(is_blank)).is_some();
    (is_captured && is_changed && !declaration.has_modifier("final"))
        .then(|| CompileError::ChangesCaptured(name.text().into()))
}
