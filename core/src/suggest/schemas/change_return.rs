//! Changes a returned value, in whole or in part: `return a;` becomes `return b;`.

use super::{Editor, operands};
use crate::java::{Kind, Node};

pub(super) fn propose(editor: &mut Editor, statement: Node) {
    let is_result = matches!(statement.kind(), Kind::ReturnStatement | Kind::YieldStatement)
        || statement.is(Kind::ExpressionStatement) && statement.parent_kind() == Kind::SwitchRule;
    let value = statement.parts().next().filter(|&value| is_result && !editor.site.wanted_types(value)[0].is("void"));
    if let Some(value) = value {
        operands::replace_whole(editor, value);
        operands::replace_inside(editor, value);
    }
}
