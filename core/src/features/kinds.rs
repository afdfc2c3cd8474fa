//! Maps tree-sitter's nodes to the element names of Spoon, the Java analysis library that ToolRanker uses.

use crate::java::{Kind, Node, Role};

/// Every node kind that a line can have.
pub const KINDS: [&str; 55] = [
    "Annotation",
    "ArrayRead",
    "ArrayTypeReference",
    "ArrayWrite",
    "Assert",
    "Assignment",
    "BinaryOperator",
    "Block",
    "Break",
    "Case",
    "Catch",
    "CatchVariable",
    "Class",
    "Comment",
    "Conditional",
    "Constructor",
    "ConstructorCall",
    "Continue",
    "Do",
    "Enum",
    "EnumValue",
    "ExecutableReferenceExpression",
    "Field",
    "FieldRead",
    "FieldWrite",
    "For",
    "ForEach",
    "If",
    "Interface",
    "Invocation",
    "Lambda",
    "Literal",
    "LocalVariable",
    "Method",
    "NewArray",
    "NewClass",
    "OperatorAssignment",
    "Parameter",
    "Record",
    "Return",
    "SuperAccess",
    "Switch",
    "SwitchExpression",
    "Synchronized",
    "ThisAccess",
    "Throw",
    "Try",
    "TryWithResource",
    "TypeAccess",
    "TypeParameter",
    "UnaryOperator",
    "VariableRead",
    "VariableWrite",
    "While",
    "YieldStatement",
];

/// Spoon's name for a node. `is_local` says whether a name is a local variable or parameter rather than a field.
///
/// Returns `None` where Spoon has no element: punctuation, parentheses, casts, plain types and names being declared.
pub(crate) fn kind_of(node: Node, is_local: &dyn Fn(&str) -> bool) -> Option<&'static str> {
    let access = |read, write| if node.is_assigned() { write } else { read };
    Some(match node.kind() {
        Kind::Identifier if node.role() == Role::Name && node.parent_kind() == Kind::EnhancedForStatement => {
            "LocalVariable"
        }
        Kind::Identifier if !node.is_name_in_expression() => return None,
        Kind::Identifier if is_local(node.text()) => access("VariableRead", "VariableWrite"),
        Kind::Identifier if node.role() == Role::Object && reads_as_type(node.text()) => "TypeAccess",
        Kind::FieldAccess if node.role() == Role::Object && reads_as_type(node.field_text(Role::Field)) => "TypeAccess",
        Kind::Identifier | Kind::FieldAccess | Kind::ClassLiteral => access("FieldRead", "FieldWrite"),
        Kind::BinaryExpression | Kind::InstanceofExpression => "BinaryOperator",
        Kind::MethodInvocation | Kind::ExplicitConstructorInvocation => "Invocation",
        Kind::LocalVariableDeclaration | Kind::FieldDeclaration | Kind::ConstantDeclaration
            if node.is_field_declaration() =>
        {
            "Field"
        }
        Kind::LocalVariableDeclaration | Kind::Resource => "LocalVariable",
        Kind::AssignmentExpression if node.field_text(Role::Operator) == "=" => "Assignment",
        Kind::AssignmentExpression => "OperatorAssignment",
        Kind::UnaryExpression | Kind::UpdateExpression => "UnaryOperator",
        Kind::TernaryExpression => "Conditional",
        Kind::ArrayAccess => access("ArrayRead", "ArrayWrite"),
        Kind::ArrayCreationExpression | Kind::ArrayInitializer => "NewArray",
        Kind::ArrayType => "ArrayTypeReference",
        Kind::ObjectCreationExpression if node.child(Kind::ClassBody).is_some() => "NewClass",
        Kind::ObjectCreationExpression => "ConstructorCall",
        Kind::LambdaExpression => "Lambda",
        Kind::MethodReference => "ExecutableReferenceExpression",
        Kind::This if node.role() != Role::Constructor => "ThisAccess",
        Kind::Super if node.role() == Role::Object => "SuperAccess",
        Kind::LineComment | Kind::BlockComment => "Comment",
        Kind::Block | Kind::ConstructorBody => "Block",
        Kind::ReturnStatement => "Return",
        Kind::ThrowStatement => "Throw",
        Kind::BreakStatement => "Break",
        Kind::ContinueStatement => "Continue",
        Kind::YieldStatement => "YieldStatement",
        Kind::AssertStatement => "Assert",
        Kind::IfStatement => "If",
        Kind::ForStatement => "For",
        Kind::EnhancedForStatement => "ForEach",
        Kind::WhileStatement => "While",
        Kind::DoStatement => "Do",
        Kind::SwitchExpression if node.is_statement() => "Switch",
        Kind::SwitchExpression => "SwitchExpression",
        Kind::SwitchBlockStatementGroup | Kind::SwitchRule => "Case",
        Kind::SwitchLabel if node.parent().is_some_and(|group| falls_through(node, group)) => "Case",
        Kind::SynchronizedStatement => "Synchronized",
        Kind::TryStatement => "Try",
        Kind::TryWithResourcesStatement => "TryWithResource",
        Kind::CatchClause => "Catch",
        Kind::CatchFormalParameter => "CatchVariable",
        Kind::FormalParameter | Kind::SpreadParameter => "Parameter",
        Kind::TypeParameter => "TypeParameter",
        Kind::Annotation | Kind::MarkerAnnotation => "Annotation",
        Kind::MethodDeclaration => "Method",
        Kind::ConstructorDeclaration | Kind::CompactConstructorDeclaration => "Constructor",
        Kind::EnumConstant => "EnumValue",
        Kind::ClassDeclaration => "Class",
        Kind::InterfaceDeclaration => "Interface",
        Kind::EnumDeclaration => "Enum",
        Kind::RecordDeclaration => "Record",
        _ if node.is_literal() => "Literal",
        _ => return None,
    })
}

/// Whether the node is a branch or loop body without braces. Spoon wraps such a body in an implicit block.
pub(super) fn is_implicit_block(node: Node) -> bool {
    let is_else_if = node.role() == Role::Alternative && node.is(Kind::IfStatement);
    node.is_statement() && !is_else_if && matches!(node.role(), Role::Consequence | Role::Alternative | Role::Body)
}

/// Whether a name looks like a class. Types are not resolved, so naming conventions are the only way to tell `Math`
/// from `count` and `LIMIT`.
fn reads_as_type(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// Whether a `case` label is directly followed by another label. Spoon treats such a label as a whole case.
fn falls_through(label: Node, group: Node) -> bool {
    group.parts().find(|part| part.id() > label.id()).is_some_and(|next| next.is(Kind::SwitchLabel))
}

/// The everyday name of a line kind, such as "method call" for `Invocation`.
pub fn kind_in_words(kind: &str) -> String {
    let words = match kind {
        "Invocation" => "method call",
        "LocalVariable" => "variable declaration",
        "OperatorAssignment" => "compound assignment",
        "BinaryOperator" => "comparison or calculation",
        "UnaryOperator" => "unary operation",
        "Conditional" => "?: expression",
        "If" | "While" | "For" | "Do" | "Return" | "Throw" | "Try" | "Switch" | "Break" | "Continue" | "Assert" => {
            return format!("{} statement", kind.to_lowercase());
        }
        _ => {
            return kind
                .chars()
                .flat_map(|c| [c.is_uppercase().then_some(' '), Some(c.to_ascii_lowercase())])
                .flatten()
                .skip(1)
                .collect();
        }
    };
    words.into()
}
