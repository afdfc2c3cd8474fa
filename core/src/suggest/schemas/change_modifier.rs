//! Changes the declaration of a field or method: adds or removes a modifier, widens its access, or changes its `throws`
//! clause.

use super::editor::{EditTraits, Editor};
use crate::java::{Kind, Node, Role, declared_by};
use crate::suggest::moves::{Move, Tag};

pub(super) fn of_field(editor: &mut Editor, field: Node) {
    if !field.is(Kind::FieldDeclaration) {
        return;
    }
    let is_final = field.has_modifier("final");
    toggle(editor, field, "transient", false);
    if !is_final {
        toggle(editor, field, "volatile", false);
    }
    // Toggling `static` may not compile: static code may read the field, or its value may need an instance.
    let is_blank_final = is_final && declared_by(field).iter().any(|own| own.value.is_none());
    if !is_blank_final {
        toggle(editor, field, "static", true);
    }
    widen_access(editor, field);
}

pub(super) fn of_method(editor: &mut Editor, method: Node) {
    if method.is(Kind::MethodDeclaration)
        && method.field(Role::Body).is_some()
        && method.parent_kind() != Kind::InterfaceBody
    {
        toggle(editor, method, "synchronized", false);
    }
    widen_access(editor, method);
    let declared = method.child(Kind::Throws);
    let Some(last) = declared.or(method.field(Role::Parameters)) else { return };
    let end = last.range().end;
    for &class in editor.hints.expected_exceptions.iter().filter(|class| editor.site.project.can_name(class)) {
        let code = if declared.is_some() { format!(", {class}") } else { format!(" throws {class}") };
        editor.propose(Move::Throws, end..end, code, EditTraits { is_doubtful: true, ..EditTraits::adding(class) });
    }
    if let Some((declared, parameters)) = declared.zip(method.field(Role::Parameters)) {
        let change = EditTraits { is_doubtful: true, ..EditTraits::removing(declared.text()) };
        editor.propose(Move::Throws, parameters.range().end..end, String::new(), change.tagged(Tag::Negated, true));
    }
}

fn modifier<'s>(declaration: Node<'s>, word: &str) -> Option<Node<'s>> {
    declaration.child(Kind::Modifiers)?.children().find(|modifier| modifier.text() == word)
}

fn toggle(editor: &mut Editor, declaration: Node, word: &str, is_doubtful: bool) {
    let change = EditTraits { is_doubtful, ..EditTraits::default() };
    let Some(next) = declaration.child(Kind::TypeParameters).or(declaration.field(Role::Type)) else { return };
    match modifier(declaration, word) {
        Some(own) => editor.propose(
            Move::Modifier,
            own.range().start..own.range().end + 1,
            String::new(),
            change.tagged(Tag::Negated, true),
        ),
        None => {
            let start = modifier(declaration, "final").unwrap_or(next).range().start;
            editor.propose(Move::Modifier, start..start, format!("{word} "), change);
        }
    }
}

fn widen_access(editor: &mut Editor, declaration: Node) {
    let is_enums_constructor =
        declaration.is(Kind::ConstructorDeclaration) && declaration.parent_kind() == Kind::EnumBodyDeclarations;
    for (old, new) in [("private", "protected"), ("private", "public"), ("protected", "public")] {
        if let (Some(own), false) = (modifier(declaration, old), is_enums_constructor) {
            editor.replace(Move::Modifier, own, new.into(), EditTraits::default().tagged(Tag::Access, true));
        }
    }
}
