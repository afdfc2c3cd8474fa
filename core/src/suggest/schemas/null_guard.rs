//! Guards against null: `name.trim()` becomes `name == null ? null : name.trim()`, the statement gets an `if`, or
//! `name` gets a default value.

use super::editor::{EditTraits, Editor};
use super::guard::{self, Guard};
use crate::java::{Kind, Role};
use crate::suggest::moves::Move;
use crate::suggest::spots::Gap;
use crate::suggest::syntax::is_repeatable;

/// Proposes, for each value that may be null, an early exit. For a variable, it also proposes assigning a default
/// value.
pub(super) fn in_gap(editor: &mut Editor, gap: Gap) {
    for guard in guards(editor) {
        guard::in_gap(editor, gap, &guard);
        let name = guard.safe.trim_end_matches(" != null");
        let Some(variable) = editor.site.variable(name).filter(|variable| !variable.is_final) else { continue };
        let is_made_plainly =
            editor.site.constructors(&variable.ty).iter().any(|constructor| constructor.parameters.is_empty());
        let default = match variable.ty.name.as_str() {
            "String" if variable.ty.dimensions == 0 => "\"\"".into(),
            class if is_made_plainly && editor.site.project.class(class).is_some_and(|class| class.is_concrete) => {
                format!("new {class}()")
            }
            _ => continue,
        };
        let code = editor.layout.guarded(&guard.unsafe_when, &format!("{name} = {default};"));
        editor.insert(
            Move::ClampVariable,
            gap,
            &code,
            EditTraits { fits_error: guard.fits_error, ..EditTraits::adding(name) },
        );
    }
}

pub(super) fn guards<'a>(editor: &Editor<'_, 'a>) -> Vec<Guard<'a>> {
    let (site, fits_error) = (editor.site, editor.hints.has_error("NullPointer"));
    let mut guards: Vec<Guard> = Vec::new();
    for node in site.values() {
        let is_indirect = node.parent_kind() == Kind::ArgumentList;
        let is_used = matches!(node.role(), Role::Object | Role::Array)
            || node.role() == Role::Value && node.parent_kind() == Kind::EnhancedForStatement;
        let is_value =
            matches!(node.kind(), Kind::Identifier | Kind::FieldAccess | Kind::ArrayAccess | Kind::MethodInvocation);
        let (safe, ty) = (format!("{} != null", node.text()), site.type_of(node));
        let is_object = ty.can_be_null() && (is_used || !ty.is_unknown());
        if (is_used || is_indirect)
            && is_value
            && is_object
            && is_repeatable(node)
            && guards.iter().all(|known| known.safe != safe)
        {
            let risky = node.parent().filter(|parent| !parent.is_statement()).unwrap_or(node);
            guards.push(Guard {
                risky,
                safe,
                unsafe_when: format!("{} == null", node.text()),
                fits_error,
                is_indirect,
            });
        }
    }
    // Two values that are used alike, as in `a.length() - b.length()`, are often both guarded.
    let mut pairs = Vec::new();
    for (index, first) in guards.iter().enumerate().take(6) {
        let is_alike = |other: &&Guard| {
            !first.risky.contains(other.risky)
                && other.risky.field_text(Role::Name) == first.risky.field_text(Role::Name)
                && other.risky.kind() == first.risky.kind()
        };
        if let Some(second) = guards[index + 1..].iter().find(is_alike) {
            for (a, b) in [(first, second), (second, first)] {
                let (safe, unsafe_when) =
                    (format!("{} && {}", a.safe, b.safe), format!("{} || {}", a.unsafe_when, b.unsafe_when));
                pairs.push(Guard { safe, unsafe_when, ..*first });
            }
        }
    }
    guards.extend(pairs);
    guards
}
