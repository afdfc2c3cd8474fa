//! Computes E-APR's nine code features (Aleti and Martinez) from syntax alone. Types are not resolved, so two types
//! match when they are spelt the same.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::statement::Statement;
use crate::java::{Kind, Node, Role, Variable, declared_by};

/// The names of the features. The first four are usual class metrics. The five statement features follow their
/// definitions in SpoonLabs/coming.
///
/// | Feature | Meaning |
/// |---|---|
/// | MOA | Fields of a class type, other than common ones of the JDK |
/// | CAM | The mean share of the class's parameter types that a method takes |
/// | AMC | The mean method length, in lines in place of bytecodes |
/// | PMC | Private methods |
/// | AECSL | Two comparisons in the statement have the same left side |
/// | SPTWNG | A primitive argument is unguarded here, and guarded elsewhere in the method |
/// | CVNI | A compared primitive has a variable of its type in scope that the statement lacks |
/// | VCTC | The enclosing condition has another variable of the same type |
/// | PUIA | An unguarded primitive's last mention above the statement declares or assigns it |
pub(crate) const EAPR_MEASURES: [&str; 9] = ["MOA", "CAM", "AMC", "PMC", "AECSL", "SPTWNG", "CVNI", "VCTC", "PUIA"];

/// Limits that keep the running time linear on huge input. E-APR only looks at one class and a few statements.
const MOST_STATEMENTS: usize = 10;
const MOST_ELEMENTS: usize = 200;

/// Adds E-APR's features to `measures`. The class features come from the first faulty class. A statement feature is 1
/// if any faulty statement has it.
pub(super) fn add_measures(statements: &[Statement], measures: &mut BTreeMap<String, f64>) {
    let class = statements.first().and_then(|first| first.node.ancestors().find(|node| node.is_type_declaration()));
    let mut members: Vec<Node> =
        class.and_then(|class| class.field(Role::Body)).into_iter().flat_map(Node::parts).collect();
    members.extend(
        members.clone().iter().filter(|node| node.is(Kind::EnumBodyDeclarations)).flat_map(|node| node.parts()),
    );
    let fields: Vec<_> = members.iter().flat_map(|&member| declared_by(member)).collect();
    for (name, value) in EAPR_MEASURES.into_iter().zip(class_measures(&members, &fields)) {
        measures.entry(name.to_string()).or_insert((value * 1000.0).round() / 1000.0);
    }
    for statement in statements.iter().take(MOST_STATEMENTS) {
        let holding = EAPR_MEASURES[4..].iter().zip(statement_measures(statement, &fields)).filter(|(_, holds)| *holds);
        measures.extend(holding.map(|(name, _)| (name.to_string(), 1.0)));
    }
}

/// MOA, CAM, AMC and PMC, in that order.
fn class_measures(members: &[Node], fields: &[Variable]) -> [f64; 4] {
    const NOT_USER_DEFINED: [&str; 14] = [
        "String",
        "Object",
        "Integer",
        "Long",
        "Double",
        "Boolean",
        "List",
        "Map",
        "Set",
        "Collection",
        "Class",
        "Date",
        "Locale",
        "Pattern",
    ];
    let is_user_defined = |name: &str| {
        name.starts_with(char::is_uppercase)
            && !NOT_USER_DEFINED.contains(&name.split(['<', '[']).next().unwrap_or(name))
    };
    let methods: Vec<_> = members.iter().filter(|member| member.is_callable()).collect();
    let by_method: Vec<_> = methods.iter().map(|&&method| parameter_types(method)).collect();
    let distinct = by_method.iter().flatten().collect::<FxHashSet<_>>().len();
    let lines: usize = methods.iter().map(|method| method.end_line() - method.line() + 1).sum();
    [
        fields.iter().filter(|field| is_user_defined(field.type_text())).count() as f64,
        by_method.iter().map(Vec::len).sum::<usize>() as f64 / (methods.len() * distinct).max(1) as f64,
        lines as f64 / methods.len().max(1) as f64,
        methods.iter().filter(|method| method.has_modifier("private")).count() as f64,
    ]
}

/// The distinct types of a method's parameters.
fn parameter_types(method: Node<'_>) -> Vec<&str> {
    let parameters = method.field(Role::Parameters).into_iter().flat_map(Node::parts);
    let mut types: Vec<_> = parameters.map(|parameter| parameter.field_text(Role::Type)).collect();
    types.sort_unstable();
    types.dedup();
    types
}

/// AECSL, SPTWNG, CVNI, VCTC and PUIA, in that order.
fn statement_measures(statement: &Statement, fields: &[Variable]) -> [bool; 5] {
    let in_scope = || statement.locals.iter().chain(fields);
    let type_of = |name: Node| in_scope().find(|variable| variable.name.text() == name.text()).map(Variable::type_text);
    let nodes: Vec<_> = statement.elements().map(|element| element.0).take(MOST_ELEMENTS).collect();
    let names: Vec<_> = nodes.iter().copied().filter(|node| node.is_name_in_expression()).collect();
    let primitives: Vec<_> = names
        .iter()
        .copied()
        .filter(|&name| type_of(name).is_some_and(|ty| ty.chars().all(|c| c.is_ascii_lowercase())))
        .collect();
    let is_logical = |node: &Node| {
        node.is(Kind::BinaryExpression)
            && matches!(node.field_text(Role::Operator), "<" | "<=" | ">" | ">=" | "==" | "!=")
    };
    let lefts: Vec<_> = nodes.iter().filter(|node| is_logical(node)).map(|node| node.field_text(Role::Left)).collect();
    let unguarded = || primitives.iter().copied().filter(|&name| !is_guarded(name));
    let method = statement.node.method();
    let uses = |name: Node<'_>| {
        let text = name.text().to_string();
        method
            .into_iter()
            .flat_map(Node::subtree)
            .filter(move |node| node.range().len() == text.len() && node.text() == text)
    };
    let enclosing_condition =
        statement.node.ancestors().take(MOST_ELEMENTS).find_map(|outer| outer.field(Role::Condition));
    let in_condition: Vec<_> = enclosing_condition
        .into_iter()
        .flat_map(Node::subtree)
        .take(MOST_ELEMENTS)
        .filter(|node| node.is_name_in_expression())
        .collect();
    [
        lefts.iter().collect::<BTreeSet<_>>().len() < lefts.len(),
        unguarded().filter(|name| name.parent_kind() == Kind::ArgumentList).any(|name| uses(name).any(is_guarded)),
        primitives.iter().filter(|name| name.ancestors().take(3).any(|outer| is_logical(&outer))).any(|&name| {
            let wanted = type_of(name);
            in_scope().any(|other| {
                Some(other.type_text()) == wanted && names.iter().all(|used| used.text() != other.name.text())
            })
        }),
        names.iter().any(|&name| {
            type_of(name).is_some_and(|ty| {
                in_condition.iter().any(|&other| other.text() != name.text() && type_of(other) == Some(ty))
            })
        }),
        unguarded().any(|name| {
            let latest = uses(name).take_while(|node| node.id() < statement.node.id()).last();
            latest.is_some_and(|node| {
                node.is_assigned() || node.parent_kind() == Kind::VariableDeclarator && node.role() == Role::Name
            })
        }),
    ]
}

/// Whether a use of a variable is inside code controlled by a condition that mentions that variable.
fn is_guarded(name: Node) -> bool {
    let mut conditions = name.ancestors().take(30).filter_map(|outer| outer.field(Role::Condition));
    conditions.any(|condition| {
        !condition.contains(name) && condition.tokens().take(MOST_ELEMENTS).any(|token| token.text() == name.text())
    })
}
