//! Runs tree-sitter, on whole files and on fragments.

use tree_sitter::{InputEdit, Point, Tree};

use super::comments::Shortened;
use super::problems;
use super::tree::{Detail, Source};
use crate::error::{Result, bail};
use crate::limits;
use crate::text::{LineIndex, shared_ends};

/// Pairs of a prefix and a suffix that wrap a fragment to make it a whole file. No prefix contains a line break, so
/// line numbers are unchanged.
const SURROUNDINGS: [(&str, &str); 4] =
    [("class W{", "\n}"), ("class W{Object o=", "\n;}"), ("class W{W(){", "\n}}"), ("class W{W(){switch(o){", "\n}}}")];
/// Longer text that fails to parse is not tried as a fragment, because that costs up to four more parses.
const LONGEST_FRAGMENT: usize = 100_000;
/// An edit of more bytes than this is parsed from scratch. The old tree would save little and affect error recovery.
const LARGEST_INCREMENTAL_EDIT: usize = 2_000;
/// Comments are emptied only if that removes this many bytes. A smaller saving does not pay for the second parse that
/// is needed when the code has syntax errors.
const LEAST_WORTH_CUTTING: usize = 4_000;

/// An incremental Java parser. When given a new version of the same file, it reuses the unchanged parts of the tree.
pub struct Parser {
    parser: tree_sitter::Parser,
    previous: Option<(String, Tree)>,
}

impl Default for Parser {
    fn default() -> Self {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into()).expect("the grammar fits tree-sitter");
        Self { parser, previous: None }
    }
}

impl Parser {
    /// Parses a file or a fragment. Syntax errors do not cause a failure, and are listed in [`Source::problems`]. Fails
    /// only if the text is too large or does not look like Java.
    pub fn parse(&mut self, text: &str, detail: Detail) -> Result<Source> {
        limits::SOURCE.check(text.len() as u64)?;
        if text.contains('\0') {
            bail!("this does not look like Java: it contains NUL bytes. Use the .java file, saved as UTF-8.");
        }
        let lines = LineIndex::new(text);
        let (code, mut found) = problems::blank_noise(text, &lines);
        if let Some((tree, shortened)) = self.run_without_comments(&code) {
            return Ok(Source::new(&tree, 0, shortened.places_in_whole(), text, lines, found, detail));
        }
        let (mut tree, mut offset) = (self.run(code.clone()), 0);
        if tree.root_node().has_error() {
            let survey = problems::survey(&tree);
            let closing = format!("\n{}", "}".repeat(survey.unclosed_braces));
            let is_fragment = !survey.is_whole_file && text.len() <= LONGEST_FRAGMENT;
            let mut surroundings = if survey.unclosed_braces > 0 { vec![("", "")] } else { Vec::new() };
            if is_fragment {
                surroundings.extend(SURROUNDINGS);
            }
            let mut least_damage = survey.error_score;
            for (before, after) in surroundings {
                let attempt = self.run(format!("{before}{code}{closing}{after}"));
                let error_score = problems::survey(&attempt).error_score;
                if error_score < least_damage {
                    (tree, offset, least_damage) = (attempt, before.len(), error_score);
                }
                if least_damage == 0 {
                    break;
                }
            }
            let closed_for_the_user = survey.unclosed_braces > 0 && least_damage < survey.error_score;
            found.extend(problems::list(&tree, offset, text, &lines, closed_for_the_user)?);
        }
        Ok(Source::new(&tree, offset, |bytes| bytes, text, lines, found, detail))
    }

    /// Parses the code with its comments emptied, which is faster. Returns `None` if there is a previous tree to reuse,
    /// if little would be saved, or if the code has syntax errors, because text lengths affect error recovery.
    fn run_without_comments(&mut self, code: &str) -> Option<(Tree, Shortened)> {
        if self.previous.is_some() {
            return None;
        }
        let shortened = Shortened::new(code);
        if code.len() - shortened.code.len() < LEAST_WORTH_CUTTING {
            return None;
        }
        let tree = self.run(shortened.code.clone());
        if tree.root_node().has_error() {
            self.previous = None;
            return None;
        }
        Some((tree, shortened))
    }

    fn run(&mut self, code: String) -> Tree {
        let old_tree = self.previous.take().and_then(|(old_code, mut tree)| {
            tree.edit(&small_edit(old_code.as_bytes(), code.as_bytes())?);
            Some(tree)
        });
        let tree = self.parser.parse(&code, old_tree.as_ref()).expect("no parse is ever cancelled");
        self.previous = Some((code, tree.clone()));
        tree
    }
}

fn small_edit(old: &[u8], new: &[u8]) -> Option<InputEdit> {
    let (start, kept) = shared_ends(old, new);
    let (old_end, new_end) = (old.len() - kept, new.len() - kept);
    if old_end.max(new_end) - start > LARGEST_INCREMENTAL_EDIT.min(start + kept) {
        return None;
    }
    let start_position = point_after(Point::default(), &old[..start]);
    Some(InputEdit {
        start_byte: start,
        old_end_byte: old_end,
        new_end_byte: new_end,
        start_position,
        old_end_position: point_after(start_position, &old[start..old_end]),
        new_end_position: point_after(start_position, &new[start..new_end]),
    })
}

fn point_after(from: Point, bytes: &[u8]) -> Point {
    match memchr::memrchr(b'\n', bytes) {
        Some(last) => {
            Point { row: from.row + memchr::memchr_iter(b'\n', bytes).count(), column: bytes.len() - last - 1 }
        }
        None => Point { column: from.column + bytes.len(), ..from },
    }
}
