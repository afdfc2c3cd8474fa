//! Removes a call around a value: `clean(name)` and `name.trim()` become `name`.

use super::delete_statement::may_leave_catch_idle;
use super::editor::{EditTraits, Editor};
use crate::java::typing::{Fit, arguments, is_call};
use crate::java::{Kind, Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::{in_place_of, precedence};

pub(super) fn propose(editor: &mut Editor, _: Node) {
    let site = editor.site;
    for call in site.values().filter(|&node| is_call(node)) {
        let receiver =
            call.field(Role::Object).filter(|&receiver| !site.names_class(receiver) && !receiver.is(Kind::Super));
        for inner in arguments(call).into_iter().filter(|argument| !argument.is_literal()).chain(receiver) {
            let fit = site.best_fit(&site.type_of(inner), &site.wanted_types(call));
            if fit > Fit::No {
                let change = EditTraits {
                    is_doubtful: may_leave_catch_idle(editor, call),
                    ..EditTraits::removing(call.field_text(Role::Name))
                };
                let change = change.fitting(fit).tagged(Tag::TakesArguments, Some(inner) != receiver);
                editor.replace(Move::Unwrap, call, in_place_of(call, inner.text(), precedence(inner)), change);
            }
        }
    }
}
