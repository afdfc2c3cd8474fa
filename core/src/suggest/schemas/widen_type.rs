//! Widens a numeric type: `int sum` becomes `long sum`, and `a / b` becomes `(double) a / b`.

use super::editor::{EditTraits, Editor};
use crate::java::typing::{Fit, Type};
use crate::java::{Kind, Node, Role, declared_by};
use crate::suggest::moves::Move;

fn wider(name: &str) -> &'static [&'static str] {
    match name {
        "byte" | "short" | "char" => &["int", "long"],
        "int" => &["long", "double", "float"],
        "long" | "float" => &["double"],
        _ => &[],
    }
}

pub(super) fn propose(editor: &mut Editor, _: Node) {
    for &node in &editor.site.nodes {
        match (node.kind(), node.field(Role::Type), node.field(Role::Left)) {
            (Kind::LocalVariableDeclaration | Kind::FieldDeclaration, Some(declared), _) => {
                for &ty in wider(declared.text()).iter().filter(|ty| uses_allow(editor, node, ty)).collect::<Vec<_>>() {
                    editor.replace(Move::Widen, declared, ty.into(), EditTraits::default());
                }
            }
            (Kind::BinaryExpression, _, Some(left)) if !left.is(Kind::BinaryExpression) => cast(editor, node, left),
            _ => {}
        }
    }
}

fn cast(editor: &mut Editor, node: Node, left: Node) {
    let ty = editor.site.type_of(node);
    let cast = match node.field_text(Role::Operator) {
        "/" => "double",
        "*" | "<<" | "+" | "-" => "long",
        _ => return,
    };
    if ty.is_integer() && !ty.is(cast) && place_allows(editor, node, cast) {
        let code = if left.is(Kind::DecimalIntegerLiteral) && cast == "long" {
            format!("{}L", left.text())
        } else {
            format!("({cast}) {}", left.text())
        };
        editor.replace(Move::Cast, left, code, EditTraits::default());
    }
}

/// Whether the code that uses `value`, after any arithmetic around it, still compiles if the value has the type `ty`.
pub(super) fn place_allows(editor: &Editor, value: Node, ty: &str) -> bool {
    let is_arithmetic = |node: &Node| {
        let sign = node.field_text(Role::Operator);
        let is_on_bits = matches!(sign, "<<" | ">>" | ">>>" | "&" | "|") && matches!(ty, "int" | "long");
        node.is(Kind::ParenthesizedExpression) || matches!(sign, "+" | "-" | "*" | "/" | "%") || is_on_bits
    };
    let whole = value.ancestors().take_while(is_arithmetic).last().unwrap_or(value);
    let is_compared = whole
        .parent()
        .is_some_and(|parent| parent.is(Kind::BinaryExpression) && !editor.site.type_of(parent).is_integer());
    let is_converted = is_compared || whole.parent_kind() == Kind::CastExpression || whole.is_assigned();
    is_converted || editor.site.best_fit(&Type::named(ty), &editor.site.wanted_types(whole)) != Fit::No
}

fn uses_allow(editor: &Editor, declaration: Node, ty: &str) -> bool {
    let names: Vec<_> = declared_by(declaration).iter().map(|variable| variable.name.text()).collect();
    let scope = declaration.parent().unwrap_or(declaration);
    let uses = scope
        .subtree()
        .filter(|node| node.id() > declaration.id() && node.is_name_in_expression() && names.contains(&node.text()));
    uses.take(50).all(|node| place_allows(editor, node, ty))
}
