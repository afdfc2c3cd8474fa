//! Formats new statements with the file's own indentation, line ends and brace style.

use std::ops::Range;

use crate::java::{Kind, Node};
use crate::suggest::spots::{Gap, Spot};
use crate::suggest::syntax::{indentation, unindented};

pub(super) struct Layout<'a> {
    ending: &'static str,
    indentation: String,
    /// One level of indentation.
    pub step: &'a str,
    has_braces_on_own_lines: bool,
}

impl<'a> Layout<'a> {
    pub fn new(anchor: Node<'a>, spot: Spot<'a>) -> Self {
        let (source, model) = match spot {
            Spot::Gap(gap) => (anchor.source(), gap.next.or(gap.previous)),
            _ => (anchor.source(), Some(anchor)),
        };
        let own = indentation(model.unwrap_or(anchor));
        let outer = anchor.ancestors().map(indentation).find(|outer| outer.len() < own.len());
        let step =
            outer.and_then(|outer| own.strip_prefix(outer)).unwrap_or(if own.contains('\t') { "\t" } else { "    " });
        let line = &source.text()[source.line_range(anchor.line().min(source.line_count().saturating_sub(1)).max(1))];
        let block = anchor.ancestors().find(|around| around.is(Kind::Block) && around.is_written());
        Self {
            ending: ["\r\n", "\r"].into_iter().find(|ending| line.ends_with(ending)).unwrap_or("\n"),
            indentation: if model.is_some() { own.into() } else { format!("{own}{step}") },
            step,
            has_braces_on_own_lines: block.is_some_and(|block| source.line_text(block.line()).trim() == "{"),
        }
    }

    /// Formats `head { body }` over several lines, with `\n` line ends.
    pub fn block(&self, head: &str, body: &str) -> String {
        let (step, before_brace) = (self.step, if self.has_braces_on_own_lines { "\n" } else { " " });
        format!("{head}{before_brace}{{\n{step}{}\n}}", body.replace('\n', &format!("\n{step}")))
    }

    pub fn guarded(&self, condition: &str, body: &str) -> String {
        self.block(&format!("if ({condition})"), body)
    }

    /// Converts the `\n` line ends of `code` to the file's, and indents the following lines for this place.
    pub fn placed(&self, code: &str) -> String {
        code.replace('\n', &format!("{}{}", self.ending, self.indentation))
    }

    /// The edit that inserts a statement in a gap. It adds braces if the gap is beside an `if` or loop body that has
    /// none.
    pub fn inserted(&self, gap: Gap, code: &str) -> (Range<usize>, String) {
        match (gap.holder.holds_statements(), gap.previous, gap.next) {
            (false, Some(alone), _) => (alone.range(), format!("{{ {} {} }}", alone.text(), self.placed(code))),
            (false, None, Some(alone)) => (alone.range(), format!("{{ {} {} }}", self.placed(code), alone.text())),
            (_, None, Some(next)) => (next.range().start..next.range().start, self.placed(&format!("{code}\n"))),
            (_, previous, _) => {
                let opener =
                    gap.holder.children().filter(|token| matches!(token.kind(), Kind::OpenBrace | Kind::Colon)).last();
                let end = previous.or(opener).map_or(gap.holder.range().start, end_with_comment);
                (end..end, self.placed(&format!("\n{code}")))
            }
        }
    }
}

/// A statement's text with `\n` line ends and its base indentation removed.
pub(super) fn lifted(statement: Node) -> String {
    unindented(statement.text(), indentation(statement))
}

/// The end offset of `node`, including a `//` comment that follows it on the same line.
fn end_with_comment(node: Node) -> usize {
    let end = node.range().end;
    let next = node.source().nodes_on(node.end_line()).find(|other| other.range().start >= end);
    next.filter(|other| other.is(Kind::LineComment))
        .map_or(end, |comment| comment.range().start + comment.text().trim_end().len())
}

/// The byte range from `first` to `last`, extended to whole lines if no other code is on those lines.
pub(super) fn whole_lines(first: Node, last: Node) -> Range<usize> {
    let source = first.source();
    let lines = source.line_range(first.line()).start..source.line_range(last.end_line()).end;
    let own = first.range().start..last.range().end;
    let is_alone = source.text()[lines.start..own.start].trim().is_empty()
        && source.text()[end_with_comment(last)..lines.end].trim().is_empty();
    if is_alone { lines } else { own }
}
