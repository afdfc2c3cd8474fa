//! Finds the syntax errors in a parsed text, and decides whether the text is Java at all.

use serde::{Deserialize, Serialize};
use tree_sitter::{Node, Tree};

use super::Kind;
use super::grammar::GRAMMAR;
use crate::error::{Result, bail};
use crate::text::{LineIndex, Span};

const MOST_PROBLEMS_LISTED: usize = 20;

/// A syntax error and its position.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

/// Replaces what the grammar cannot parse, such as a line of `...` or unusual whitespace, with spaces of the same
/// length, so that offsets are unchanged. Each line of `...` is also returned as a problem.
pub(super) fn blank_noise(text: &str, lines: &LineIndex) -> (String, Vec<Problem>) {
    let is_left_out = |dots: usize| text[lines.range(lines.line_of(dots))].trim() == "...";
    let mut dots = memchr::memmem::find_iter(text.as_bytes(), "...");
    // Fast path: most files have nothing to replace, and checking that is much quicker than copying them line by line.
    if text.is_ascii() && !text.contains('\r') && !dots.any(is_left_out) {
        return (text.to_string(), Vec::new());
    }
    let mut code = String::with_capacity(text.len());
    let mut problems = Vec::new();
    for line in 1..=lines.count() {
        let range = lines.range(line);
        let whole = &text[range.clone()];
        let content = whole.strip_suffix('\n').unwrap_or(whole);
        let content = content.strip_suffix('\r').unwrap_or(content);
        if !content.ends_with([';', '{', '}']) && matches!(content.trim(), "..." | "…") {
            code.extend(std::iter::repeat_n(' ', content.len()));
            if problems.len() < MOST_PROBLEMS_LISTED {
                let span = lines.span(text, range.start..range.start + content.len());
                problems.push(Problem { span, message: "code is left out here".into() });
            }
        } else if content.is_ascii() {
            code.push_str(content);
        } else {
            for c in content.chars() {
                match c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{fffd}') {
                    true => code.extend(std::iter::repeat_n(' ', c.len_utf8())),
                    false => code.push(c),
                }
            }
        }
        code.push_str(["", "\n", " \n"][whole.len() - content.len()]);
    }
    (code, problems)
}

/// A summary of a tree's syntax errors, used to choose the best way to wrap a fragment.
#[derive(Default)]
pub(super) struct ErrorSummary {
    /// A score that grows with the amount of text that did not parse. It is 0 for a tree without errors.
    pub error_score: usize,
    pub unclosed_braces: usize,
    pub is_whole_file: bool,
}

pub(super) fn survey(tree: &Tree) -> ErrorSummary {
    let mut survey = ErrorSummary::default();
    visit_damaged(tree, |node, parent| {
        match GRAMMAR.kind(node.kind_id()) {
            _ if node.is_missing() => survey.error_score += 2,
            Kind::Error => survey.error_score += 3,
            Kind::OpenBrace => survey.unclosed_braces += 1,
            Kind::CloseBrace => survey.unclosed_braces = survey.unclosed_braces.saturating_sub(1),
            Kind::PackageDeclaration | Kind::ImportDeclaration | Kind::ClassDeclaration => survey.is_whole_file = true,
            _ => {}
        }
        survey.error_score += usize::from(parent.is_some_and(|parent| parent.is_error()));
    });
    survey
}

/// Lists the syntax errors in a tree, or fails if the text does not look like Java. `offset` is the length of the
/// wrapper code before `text`. `closed` says that missing closing braces were added, which is reported as an error too.
pub(super) fn list(tree: &Tree, offset: usize, text: &str, lines: &LineIndex, closed: bool) -> Result<Vec<Problem>> {
    let mut found = Vec::new();
    let mut has_java_header = false;
    let in_text = |byte: usize| byte.saturating_sub(offset).min(text.len());
    visit_damaged(tree, |node, _| {
        let range = in_text(node.start_byte())..in_text(node.end_byte());
        if node.is_missing() {
            found.push((range, format!("missing {}", node.kind())));
        } else if node.is_error() {
            let first_line_end = lines.range(lines.line_of(range.start)).end;
            found.push((range.start..range.end.min(first_line_end), "this does not parse".to_string()));
        } else if node.start_byte() >= offset && !range.is_empty() {
            let header = matches!(
                GRAMMAR.kind(node.kind_id()),
                Kind::PackageDeclaration | Kind::ImportDeclaration | Kind::ClassDeclaration
            );
            has_java_header |=
                (header && text[range].contains([';', '{'])) || GRAMMAR.kind(node.kind_id()) == Kind::Modifiers;
        }
    });
    if !resembles_java(text, found.len(), has_java_header) {
        bail!("this does not look like Java. Provide a class, a method or a few statements.");
    }
    if closed {
        let end = text.trim_end().len();
        found.push((end..end, "missing }".to_string()));
    }
    found.truncate(MOST_PROBLEMS_LISTED);
    Ok(found.into_iter().map(|(range, message)| Problem { span: lines.span(text, range), message }).collect())
}

/// Guesses whether a text is Java. Prose and other languages tend to have more syntax errors than lines that end in
/// `;`, `{` or `}`.
fn resembles_java(text: &str, problems: usize, has_java_header: bool) -> bool {
    let lines = || crate::text::lines(text).map(str::trim).filter(|line| !line.is_empty());
    let java_endings = lines().filter(|line| line.ends_with([';', '{', '}']) || line.contains("; //")).count();
    let text = text.trim();
    let starts_as_statement = ["return", "throw ", "case ", "default:"].iter().any(|word| text.starts_with(word));
    match (problems, java_endings) {
        (0, _) => starts_as_statement || text.contains(|c: char| c.is_ascii_punctuation()),
        (1, 0) if lines().count() == 1 => {
            starts_as_statement || (text.contains(['(', '=']) && !text.contains(':') && !text.starts_with('<'))
        }
        (_, 0) => false,
        _ => has_java_header || (text.contains(';') && java_endings >= problems && !lines().any(has_run_of_words)),
    }
}

/// Whether a line looks like prose. Outside comments and strings, Java never has four words in a row without a keyword.
fn has_run_of_words(line: &str) -> bool {
    let code = line.split(['/', '*', '"']).next().unwrap_or(line);
    let is_plain = |word: &&str| word.chars().all(char::is_alphabetic) && !crate::words::is_stop_word(word);
    code.split_whitespace().collect::<Vec<_>>().windows(4).any(|words| words.iter().all(is_plain))
}

/// Visits the root and the children of every node that holds an error.
fn visit_damaged<'t>(tree: &'t Tree, mut visit: impl FnMut(Node<'t>, Option<Node<'t>>)) {
    let mut cursor = tree.walk();
    let mut parents = Vec::new();
    loop {
        let node = cursor.node();
        visit(node, parents.last().copied());
        if node.has_error() && cursor.goto_first_child() {
            parents.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            parents.pop();
        }
    }
}
