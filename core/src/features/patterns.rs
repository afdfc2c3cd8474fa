//! The 13 repair patterns. Each has two matching rules: the P-EPR paper's, and that of ToolRanker, the paper's tool.

use crate::java::{Kind, Node, Role};

/// A node and its Spoon kind.
pub(super) type Element<'s> = (Node<'s>, Option<&'static str>);

/// A kind of repair that some tools implement, with the rules for the code that it applies to.
pub struct Pattern {
    pub id: &'static str,
    pub name: &'static str,
    /// What the faulty statement must contain for the pattern to match, in words for the user.
    pub needs: &'static str,
    /// Whether a match gives a bonus in the ranking. Patterns that match nearly every statement are only displayed.
    pub is_scored: bool,
    /// The pattern's name in ToolRanker's files.
    pub keyword: Option<&'static str>,
    /// The paper's rule. It is called for each element of the faulty statement.
    pub(super) paper: fn(Element) -> bool,
    /// ToolRanker's rule. It is called with the line's element, and with each node in that element's subtree.
    pub(super) toolranker: fn(Element, Node) -> bool,
}

const SHOWN_ONLY: Pattern = Pattern {
    id: "",
    name: "",
    needs: "",
    is_scored: false,
    keyword: None,
    paper: |_| false,
    toolranker: |_, _| false,
};
const SCORED: Pattern = Pattern { is_scored: true, ..SHOWN_ONLY };

/// P1 to P13, in order.
pub static PATTERNS: [Pattern; 13] = [
    Pattern {
        id: "P1",
        name: "Insert cast checker",
        needs: "an unchecked cast",
        keyword: Some("Cast"),
        paper: |(node, _)| node.is(Kind::CastExpression) && !is_checked(node),
        toolranker: |(_, kind), inside| kind == Some("LocalVariable") && inside.is(Kind::Wildcard),
        ..SCORED
    },
    Pattern { id: "P2", name: "Insert null checker", needs: "a dereference", paper: is_dereference, ..SHOWN_ONLY },
    Pattern {
        id: "P3",
        name: "Insert range checker",
        needs: "an array or collection access",
        keyword: Some("Array"),
        paper: |(node, _)| node.is(Kind::ArrayAccess) || is_collection_access(node),
        toolranker: |_, inside| inside.is(Kind::ArrayAccess),
        ..SCORED
    },
    Pattern {
        id: "P4",
        name: "Throw exception",
        needs: "a test error that is a thrown exception",
        keyword: Some("Exception"),
        ..SCORED
    },
    Pattern {
        id: "P5",
        name: "Mutate instance creation",
        needs: "new in clone(), or super",
        keyword: Some("Super"),
        paper: |(node, _)| (node.is(Kind::Super) && node.parent_kind() != Kind::Wildcard) || is_creation_in_clone(node),
        toolranker: |_, inside| inside.is(Kind::Super) && inside.role() == Role::Object,
        ..SCORED
    },
    Pattern { id: "P6", name: "Mutate conditional", needs: "a condition", paper: is_condition, ..SCORED },
    Pattern {
        id: "P7",
        name: "Mutate data type",
        needs: "a declared or cast numeric type",
        keyword: Some("DataType"),
        paper: |(node, _)| {
            is_numeric_type(node) && !matches!(node.parent_kind(), Kind::ArrayCreationExpression | Kind::ClassLiteral)
        },
        toolranker: |_, inside| is_numeric_type(inside),
        ..SCORED
    },
    Pattern {
        id: "P8",
        name: "Mutate integer division",
        needs: "a division",
        keyword: Some("Division"),
        paper: |(node, kind)| is_operator(kind) && matches!(node.field_text(Role::Operator), "/" | "/="),
        toolranker: |_, inside| inside.is(Kind::Slash),
        ..SCORED
    },
    Pattern {
        id: "P9",
        name: "Mutate literal",
        needs: "a literal",
        keyword: Some("Literal"),
        paper: |(_, kind)| kind == Some("Literal"),
        toolranker: |_, inside| inside.is_literal(),
        ..SCORED
    },
    Pattern {
        id: "P10",
        name: "Mutate invocation",
        needs: "a method call",
        keyword: Some("Invocation"),
        paper: |(_, kind)| kind == Some("Invocation"),
        toolranker: |(_, kind), _| kind == Some("Invocation"),
        ..SCORED
    },
    Pattern {
        id: "P11",
        name: "Mutate operator",
        needs: "an operator",
        keyword: Some("Operator"),
        paper: |(_, kind)| is_operator(kind),
        toolranker: |(_, kind), _| kind == Some("BinaryOperator"),
        ..SCORED
    },
    Pattern {
        id: "P12",
        name: "Mutate return",
        needs: "a return",
        keyword: Some("Return"),
        paper: |(_, kind)| kind == Some("Return"),
        toolranker: |(_, kind), _| kind == Some("Return"),
        ..SCORED
    },
    Pattern {
        id: "P13",
        name: "Mutate variable",
        needs: "a variable",
        paper: |(_, kind)| matches!(kind, Some("VariableRead" | "VariableWrite" | "FieldRead" | "FieldWrite")),
        ..SHOWN_ONLY
    },
];

/// How many ancestors of a node are searched. Real guards are closer than this, and the limit keeps the running time
/// linear on deeply nested code.
const FURTHEST_ANCESTOR: usize = 100;

fn is_checked(cast: Node) -> bool {
    let Some(value) = cast.field(Role::Value).map(Node::without_parentheses) else { return false };
    let tests_value = |node: Node| {
        node.is(Kind::InstanceofExpression)
            && node.field(Role::Left).is_some_and(|left| left.without_parentheses().has_same_tokens(value))
    };
    let mut guards = cast.ancestors().take(FURTHEST_ANCESTOR).filter_map(|outer| match outer.kind() {
        Kind::BinaryExpression => outer.field(Role::Left),
        _ => outer.field(Role::Condition),
    });
    guards.any(|guard| !guard.contains(cast) && guard.subtree().any(tests_value))
}

fn is_dereference((node, kind): Element) -> bool {
    matches!(node.role(), Role::Object | Role::Array)
        && !matches!(kind, Some("TypeAccess" | "ThisAccess" | "SuperAccess" | "Literal"))
}

fn is_collection_access(node: Node) -> bool {
    node.is(Kind::MethodInvocation)
        && matches!(node.field_text(Role::Name), "get" | "set" | "remove" | "charAt" | "substring")
        && node.field(Role::Arguments).is_some_and(|arguments| arguments.parts().next().is_some())
}

fn is_creation_in_clone(node: Node) -> bool {
    let method = || node.ancestors().take(FURTHEST_ANCESTOR).find(|outer| outer.is_callable());
    node.is(Kind::ObjectCreationExpression) && method().is_some_and(|method| method.field_text(Role::Name) == "clone")
}

fn is_condition((node, _): Element) -> bool {
    node.role() == Role::Condition && node.parent_kind() != Kind::SwitchExpression
}

fn is_numeric_type(node: Node) -> bool {
    matches!(node.kind(), Kind::IntegralType | Kind::FloatingPointType)
}

fn is_operator(kind: Option<&str>) -> bool {
    matches!(kind, Some("BinaryOperator" | "UnaryOperator" | "OperatorAssignment"))
}
