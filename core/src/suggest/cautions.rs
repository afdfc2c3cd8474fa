//! Signs that a patch passes the tests without mending the bug. They are read from tokens, so any diff can be judged.

use serde::{Deserialize, Serialize};

use super::ingredients::Hints;
use crate::failure::Failure;
use crate::java::{SourceFile, tokens};

/// Why a passing patch deserves a closer look. It displays as a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    #[strum(to_string = "It removes behaviour, which the tests may just not check.")]
    RemovesBehaviour,
    #[strum(to_string = "It makes a condition constant.")]
    ConstantCondition,
    #[strum(to_string = "It treats a value of the failing test as a special case.")]
    SpecialCasesTest,
}

/// For any change to a file. `files` may hold the failing tests.
pub fn cautions(old: &str, new: &str, failures: &[Failure], files: &[SourceFile]) -> Vec<Caution> {
    let (evidence, mut cautions) = (Hints::new(files, failures, &[], ""), Vec::new());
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
        for caution in cautions_between(&before, &after, old, &evidence) {
            let is_moved = caution == Caution::RemovesBehaviour && tokens(old).count() == tokens(new).count();
            if !cautions.contains(&caution) && !is_moved {
                cautions.push(caution);
            }
        }
    }
    cautions
}

/// Some lines of code, cut where they differ.
struct Difference<'a> {
    left: &'a [&'a str],
    old: &'a [&'a str],
    new: &'a [&'a str],
    right: &'a [&'a str],
}

/// `before` and `after` are whole lines of `file`.
pub(super) fn cautions_between(before: &str, after: &str, file: &str, evidence: &Hints) -> Vec<Caution> {
    let (old, new) = (Vec::from_iter(tokens(before)), Vec::from_iter(tokens(after)));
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
        (Caution::SpecialCasesTest, difference.names_test_value(file, evidence)),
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

impl Difference<'_> {
    /// A statement or clause goes, or a computed result becomes a literal, and nothing comes in its place.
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

    /// A flag that was computed is now `true` or `false`, or a new statement sets one so.
    fn fixes_a_flag(&self) -> bool {
        let is_whole_value = matches!(self.left.last(), Some(&("=" | "return"))) && self.right.first() == Some(&";");
        let is_overridden = self.old.is_empty() && matches!(self.new, [.., "=", "true" | "false", ";"]);
        is_overridden || is_whole_value && matches!(self.new, ["true" | "false"]) && self.is_now_literal()
    }

    /// A new test for equality with a literal that the failing test has and the file had not.
    fn names_test_value(&self, file: &str, evidence: &Hints) -> bool {
        let is_of_test = |token: &str| {
            let is_known =
                evidence.test_tokens.contains(token) || evidence.literals.iter().any(|literal| literal.0 == token);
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
