//! Detects signs that a patch passes the tests without fixing the bug. The checks compare the old and the new code, so
//! they work on any diff, whichever tool wrote it.

use serde::{Deserialize, Serialize};

use super::hints::Hints;
use super::hints::escaped;
use super::settled_conditions::has_settled_condition;
use crate::failure::Failure;
use crate::java::{Detail, Parser, SourceFile, tokens};

/// Methods whose string argument is searched for, and does not become part of the result.
const LOOKS_FOR_TEXT: [&str; 9] =
    ["equals", "equalsIgnoreCase", "startsWith", "endsWith", "contains", "indexOf", "lastIndexOf", "matches", "split"];
/// The fewest letters and digits that count as text pasted from a test. A shorter text, such as a separator or a unit,
/// may well be the real fix.
const SHORTEST_PASTE: usize = 3;

/// Why a passing patch deserves a closer look. It displays as a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    #[strum(to_string = "It removes behaviour, and may pass only because no test checks that behaviour.")]
    RemovesBehaviour,
    #[strum(to_string = "It makes a condition constant.")]
    ConstantCondition,
    #[strum(to_string = "It treats a value of the failing test as a special case.")]
    SpecialCasesTest,
    #[strum(to_string = "It pastes text that the failing test expects, in place of computing it.")]
    PastesExpectedText,
    #[strum(to_string = "It adds a condition whose result is already known there, so some code can never run.")]
    AddsDeadCode,
    #[strum(to_string = "It undoes an edit that looks deliberate, so it may be the test that is out of date.")]
    UndoesDeliberateEdit,
}

/// Returns the cautions for a change of one file's text from `old` to `new`. The failing tests' code is looked up in
/// `files`, and may be missing.
pub fn cautions(old: &str, new: &str, failures: &[Failure], files: &[SourceFile]) -> Vec<Caution> {
    let (hints, mut cautions) = (Hints::new(files, failures, &[], ""), Vec::new());
    for hunk in diffy::DiffOptions::new().set_context_len(1).create_patch(old, new).hunks() {
        let (mut before, mut after) = (String::new(), String::new());
        for line in hunk.lines() {
            match *line {
                diffy::Line::Delete(text) => before += text,
                diffy::Line::Insert(text) => after += text,
                diffy::Line::Context(text) => {
                    before += text;
                    after += text;
                }
            }
        }
        for caution in cautions_between(&before, &after, old, &hints) {
            let is_moved = caution == Caution::RemovesBehaviour && tokens(old).count() == tokens(new).count();
            if !cautions.contains(&caution) && !is_moved {
                cautions.push(caution);
            }
        }
    }
    if settled_conditions(new) > settled_conditions(old) {
        cautions.push(Caution::AddsDeadCode);
    }
    cautions
}

fn settled_conditions(code: &str) -> usize {
    let source = Parser::default().parse(code, Detail::Everything);
    source.map_or(0, |source| source.root().subtree().filter(|&node| has_settled_condition(node)).count())
}

/// The tokens of some changed lines: the common prefix, the old and the new middle, and the common suffix.
struct Difference<'a> {
    left: &'a [&'a str],
    old: &'a [&'a str],
    new: &'a [&'a str],
    right: &'a [&'a str],
}

/// Returns the cautions for replacing the whole lines `before` with `after`. `file` is the file's old text.
pub(super) fn cautions_between(before: &str, after: &str, file: &str, hints: &Hints) -> Vec<Caution> {
    let (old, new) = (tokens(before).collect::<Vec<_>>(), tokens(after).collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let kept = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let difference = Difference {
        left: &old[..start],
        old: &old[start..old.len() - kept],
        new: &new[start..new.len() - kept],
        right: &old[old.len() - kept..],
    };
    let signs = [
        (
            Caution::RemovesBehaviour,
            difference.drops_code()
                || count(&new, is_plain_exit) > count(&old, is_plain_exit) && difference.only_adds_exit(),
        ),
        (
            Caution::ConstantCondition,
            difference.fixes_a_flag() || count(&new, is_constant_test) > count(&old, is_constant_test),
        ),
        (Caution::SpecialCasesTest, difference.names_test_value(file, hints)),
        (Caution::PastesExpectedText, difference.pastes_expected_text(file, hints)),
    ];
    signs.into_iter().filter(|sign| sign.1).map(|sign| sign.0).collect()
}

fn count(code: &[&str], starts_it: fn(&[&str]) -> bool) -> usize {
    (0..code.len()).filter(|&start| starts_it(&code[start..])).count()
}

fn is_plain_exit(code: &[&str]) -> bool {
    code[0] == "return"
}

fn is_constant_test(code: &[&str]) -> bool {
    matches!(
        code,
        ["if" | "while", "(", "true" | "false", ")", ..]
            | ["true" | "false", "&" | "|" | "?", ..]
            | ["&" | "|", "true" | "false", ..]
    )
}

fn is_literal(token: &str) -> bool {
    matches!(token, "true" | "false" | "null")
        || token.starts_with(|c: char| c.is_ascii_digit() || c == '"' || c == '\'')
}

/// The text between the quotes, if the token is a string literal.
fn content_of(token: &str) -> Option<&str> {
    token.strip_prefix('"')?.strip_suffix('"')
}

/// Whether the common prefix and suffix of two texts make up at least half of the longer one, ignoring case.
fn is_similar(a: &str, b: &str) -> bool {
    let alike = |pair: &(u8, u8)| pair.0.eq_ignore_ascii_case(&pair.1);
    let start = a.bytes().zip(b.bytes()).take_while(alike).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(alike).count();
    2 * (start + end).min(a.len()).min(b.len()) >= a.len().max(b.len())
}

impl Difference<'_> {
    /// Whether the change only removes a statement or a clause, or returns a literal in place of a computed value.
    fn drops_code(&self) -> bool {
        let mut rest = self.old.iter();
        let only_removes = self.new.iter().all(|token| rest.any(|other| other == token));
        let has_fewer = |signs: &[&str]| {
            let count = |code: &[&str]| code.iter().filter(|token| signs.contains(token)).count();
            count(self.new) < count(self.old)
        };
        let drops_clause =
            self.old.windows(2).any(|pair| pair == ["&", "&"] || pair == ["|", "|"]) && has_fewer(&["&", "|"]);
        let returns_literal =
            self.left.last() == Some(&"return") && self.right.first() == Some(&";") && self.is_now_literal();
        only_removes && (has_fewer(&[";", "if"]) || drops_clause) || returns_literal
    }

    fn is_now_literal(&self) -> bool {
        matches!(self.new, [token] if is_literal(token))
            && !self.old.iter().all(|token| is_literal(token) || *token == "-")
    }

    fn only_adds_exit(&self) -> bool {
        self.old.is_empty()
            && (!self.new.contains(&"if") || count(self.new, is_constant_test) > 0)
            && self.right.first().is_some_and(|next| *next != "}")
    }

    /// Whether the change replaces a computed boolean with `true` or `false`, or adds a statement that assigns one of
    /// them.
    fn fixes_a_flag(&self) -> bool {
        let is_whole_value = matches!(self.left.last(), Some(&("=" | "return"))) && self.right.first() == Some(&";");
        let is_overridden = self.old.is_empty() && matches!(self.new, [.., "=", "true" | "false", ";"]);
        is_overridden || is_whole_value && matches!(self.new, ["true" | "false"]) && self.is_now_literal()
    }

    /// Whether the change adds a string that is new to the file, and that the failing test contains or expects. A
    /// string does not count if the code only searches for it or compares with it, if it is an exception's message, or
    /// if it corrects the spelling of the string that it replaces.
    fn pastes_expected_text(&self, file: &str, hints: &Hints) -> bool {
        let is_expected = |text: &str| {
            hints.test_tokens.iter().copied().filter_map(content_of).any(|of_test| of_test == text)
                || hints.differences.iter().any(|(expected, _)| escaped(expected) == text)
        };
        let is_respelled =
            |text: &str| self.old.iter().copied().filter_map(content_of).any(|old| is_similar(old, text));
        let code = [self.left, self.new].concat();
        (self.left.len()..code.len()).any(|at| {
            let Some(text) = content_of(code[at]) else { return false };
            let is_no_result = matches!(code[..at], [.., call, "("] if LOOKS_FOR_TEXT.contains(&call) || call.ends_with("Exception"))
                || matches!(code[..at], [.., "case"] | [.., "=" | "!", "="])
                || matches!(code[at..], [_, ".", call, ..] if LOOKS_FOR_TEXT.contains(&call));
            let has_words = text.chars().filter(|c| c.is_alphanumeric()).count() >= SHORTEST_PASTE;
            has_words && !is_no_result && !file.contains(code[at]) && is_expected(text) && !is_respelled(text)
        })
    }

    /// Whether the change adds a branch that compares with a literal which is in the failing test and new to the file.
    fn names_test_value(&self, file: &str, hints: &Hints) -> bool {
        let is_of_test = |token: &str| {
            let is_known = hints.test_tokens.contains(token) || hints.literals.iter().any(|literal| literal.0 == token);
            is_literal(token) && token.len() > 1 && is_known && !file.contains(token)
        };
        let compares = self
            .new
            .iter()
            .any(|token| matches!(*token, "=" | "equals" | "startsWith" | "endsWith" | "contains" | "case"));
        let branches = self.new.iter().any(|token| matches!(*token, "if" | "?" | "&" | "|" | "case"));
        compares && branches && self.new.iter().any(|token| is_of_test(token))
    }
}
