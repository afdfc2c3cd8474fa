//! Guards a cast, so that `(Shape) item` runs only when `item instanceof Shape`.

use super::Editor;
use super::guard::Guard;
use crate::java::typing::Type;
use crate::java::{Kind, Node, Role};
use crate::suggest::syntax::is_repeatable;

pub(super) fn guards<'a>(editor: &Editor<'_, 'a>) -> Vec<Guard<'a>> {
    let guard = |cast: Node<'a>| {
        let (value, written) = (cast.field(Role::Value)?, cast.field_text(Role::Type));
        let (ty, class) = (Type::parse(written), written.split('<').next()?);
        // A short name is assumed to be a type variable, which `instanceof` cannot test.
        if !ty.can_be_null() || ty.name.len() <= 2 || !is_repeatable(value) {
            return None;
        }
        let safe = format!("{} instanceof {class}", value.text());
        let fits_error = editor.hints.has_error("ClassCast");
        Some(Guard { risky: cast, unsafe_when: format!("!({safe})"), safe, fits_error, is_indirect: false })
    };
    editor.site.nodes.iter().copied().filter(|node| node.is(Kind::CastExpression)).filter_map(guard).collect()
}
