//! Normalises Java code for comparison. It ignores spacing, comments, imports, `this.`, and redundant parentheses and
//! braces.

use crate::Result;
use crate::java::{Detail, Kind, Node, Parser, Role, Source};

/// Returns the normalised form of `text`. Two texts have the same form if they differ only in spacing, comments,
/// imports, `this.`, or redundant parentheses and braces.
pub fn canonical_code(text: &str) -> Result<String> {
    Ok(canonical(&Parser::default().parse(text, Detail::Everything)?))
}

pub(super) fn canonical(source: &Source) -> String {
    let mut code = String::new();
    let mut open: Vec<Node> = Vec::new();
    for node in source.root().subtree_without(|node| node.is(Kind::ImportDeclaration)) {
        while open.pop_if(|outer| !outer.contains(node)).is_some() {
            code.push(')');
        }
        // The parentheses added above record the grouping, so those in the source, and its braces, are skipped.
        if node.is_statement() || (node.kind().is_expression() && !node.is(Kind::ParenthesizedExpression)) {
            code.push('(');
            open.push(node);
        }
        let is_grouping = matches!(node.parent_kind(), Kind::ParenthesizedExpression | Kind::Block)
            && matches!(
                node.kind(),
                Kind::OpenParenthesis | Kind::CloseParenthesis | Kind::OpenBrace | Kind::CloseBrace
            );
        let is_this_prefix = matches!(node.kind(), Kind::This | Kind::Dot)
            && node.parent().is_some_and(|parent| parent.field_text(Role::Object) == "this");
        if node.is_token() && !is_grouping && !is_this_prefix {
            // A body that the parser skipped is one long token, and is the same in every candidate.
            code.push_str(if node.is_nested_code() { "{}" } else { node.text() });
            code.push(' ');
        }
    }
    code
}
