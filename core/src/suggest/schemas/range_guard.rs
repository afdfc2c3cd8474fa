//! Guards an index or a divisor: `items[i]` and `list.get(i)` run only when the index is in range, and `a / b` only
//! when `b` is not 0.

use super::Editor;
use super::guard::Guard;
use crate::java::typing::arguments;
use crate::java::{Kind, Node, Role};
use crate::suggest::syntax::{SUM, binding, is_repeatable, operator};

pub(super) fn guards<'a>(editor: &Editor<'_, 'a>) -> Vec<Guard<'a>> {
    let mut guards = Vec::new();
    for &risky in &editor.site.nodes {
        let (tests, error) = match risky.field(Role::Right) {
            Some(divisor)
                if matches!(operator(risky), "/" | "%") && !divisor.is_literal() && is_repeatable(divisor) =>
            {
                (vec![[" != 0", " == 0"].map(|test| format!("{}{test}", divisor.text()))], "Arithmetic")
            }
            _ => (index_tests(editor, risky).unwrap_or_default(), "OutOfBounds"),
        };
        let fits_error = editor.hints.has_error(error);
        guards.extend(tests.into_iter().map(|[safe, unsafe_when]| Guard {
            risky,
            safe,
            unsafe_when,
            fits_error,
            is_indirect: false,
        }));
    }
    guards
}

/// The bounds checks for an indexed access, each with its negation. `None` if `node` is no access that can be guarded.
fn index_tests(editor: &Editor, node: Node) -> Option<Vec<[String; 2]>> {
    let site = editor.site;
    let (holder, index, size) = match (node.kind(), node.field_text(Role::Name)) {
        (Kind::ArrayAccess, _) => (node.field(Role::Array)?, node.field(Role::Index)?, "length"),
        (Kind::MethodInvocation, "get" | "set" | "remove") => {
            (node.field(Role::Object)?, *arguments(node).first()?, "size()")
        }
        (Kind::MethodInvocation, "charAt" | "substring" | "codePointAt") => {
            (node.field(Role::Object)?, *arguments(node).first()?, "length()")
        }
        _ => return None,
    };
    let members = site.project.members(&site.type_of(holder));
    let has_size = size == "length" || members.iter().any(|member| member.name == size.trim_end_matches("()"));
    if !has_size
        || !is_repeatable(holder)
        || !is_repeatable(index)
        || !(node.is(Kind::ArrayAccess) || site.type_of(index).is_integer())
    {
        return None;
    }
    let (at, size) = (binding(index, SUM), format!("{}.{size}", holder.text()));
    let mut tests = vec![[format!("{size} > 0"), format!("{size} == 0")]];
    if at != "0" {
        tests.push([format!("{at} < {size}"), format!("{at} >= {size}")]);
    }
    if !index.is_literal() {
        tests.push([format!("{at} >= 0"), format!("{at} < 0")]);
        tests.push([format!("{at} >= 0 && {at} < {size}"), format!("{at} < 0 || {at} >= {size}")]);
    }
    Some(tests)
}
