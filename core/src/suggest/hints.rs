//! Extracts hints for patches from the failures, the failing tests' code and the bug report: words, literals and
//! exception names.

use rustc_hash::FxHashSet;

use crate::failure::{Failure, is_assertion, outer_class, split_test_name, without_parameters};
use crate::java::{SourceFile, tokens};
use crate::text::{file_name, lines};
use crate::words::{identifiers, words};

const MOST_FAILURES: usize = 5;
const MOST_TEST_LINES: usize = 25;
const MOST_LITERALS_OF_A_TYPE: usize = 12;
const LONGEST_TEXT: usize = 40;
/// Only the start of a long message or report is read.
const LONGEST_MESSAGE: usize = 2_000;
const LONGEST_REPORT: usize = 20_000;

#[derive(Default)]
pub(in crate::suggest) struct Hints<'a> {
    pub report: &'a str,
    pub report_words: FxHashSet<String>,
    pub report_names: FxHashSet<&'a str>,
    /// The words of the failure messages, the tests' names and the report's title.
    pub failure_words: FxHashSet<String>,
    pub test_tokens: FxHashSet<&'a str>,
    /// The classes of the errors that the tests threw.
    pub errors: Vec<&'a str>,
    /// The simple names of exceptions that a test expected, but that were not thrown.
    pub expected_exceptions: Vec<&'a str>,
    /// Where an expected text and the actual one differ: the expected part, then the actual.
    pub differences: Vec<(&'a str, &'a str)>,
    /// Literals from the failing tests and their messages, each as Java code with its type. Within a type, the most
    /// promising come first.
    pub literals: Vec<(String, &'static str)>,
}

impl<'a> Hints<'a> {
    pub fn new(files: &'a [SourceFile], failures: &'a [Failure], errors: &'a [String], report: &'a str) -> Self {
        let report = &report[..report.floor_char_boundary(LONGEST_REPORT)];
        let failures = &failures[..failures.len().min(MOST_FAILURES)];
        let messages: Vec<_> = failures
            .iter()
            .map(|failure| &failure.message[..failure.message.floor_char_boundary(LONGEST_MESSAGE)])
            .collect();
        let test_lines: Vec<_> = failures.iter().flat_map(|failure| failing_lines(failure, files)).collect();
        let names = failures.iter().map(|failure| split_test_name(failure.test.as_deref().unwrap_or_default()).1);
        let headlines: Vec<_> = names.chain(lines(report).take(1)).collect();
        let mut hints = Self {
            report,
            report_words: words(report).collect(),
            report_names: identifiers(report).collect(),
            failure_words: headlines.iter().chain(&messages).copied().flat_map(words).collect(),
            test_tokens: test_lines.iter().copied().flat_map(tokens).collect(),
            errors: errors.iter().chain(failures.iter().map(|failure| &failure.error)).map(String::as_str).collect(),
            differences: messages.iter().copied().filter_map(difference).collect(),
            ..Self::default()
        };
        for (failure, message) in failures.iter().zip(&messages) {
            hints.add_expected_exceptions(failure, message, &failing_lines(failure, files));
        }
        hints.add_literals(&test_lines, &headlines);
        hints
    }

    pub fn has_error(&self, part: &str) -> bool {
        self.errors.iter().any(|error| error.contains(part))
    }

    fn add_expected_exceptions(&mut self, failure: &Failure, message: &'a str, test_lines: &[&'a str]) {
        let waits =
            |line: &&str| ["catch", "expected", "assertThrows", "isInstanceOf"].iter().any(|word| line.contains(word));
        let mut texts: Vec<_> = test_lines.iter().copied().filter(waits).collect();
        if is_assertion(&failure.error) || message.contains("xpected") {
            texts.push(message);
        }
        for name in
            texts.into_iter().flat_map(identifiers).filter(|name| name.ends_with("Exception") && *name != "Exception")
        {
            if !self.expected_exceptions.contains(&name)
                && !failure.error.ends_with(name)
                && self.expected_exceptions.len() < 2
            {
                self.expected_exceptions.push(name);
            }
        }
    }

    fn add_literals(&mut self, test_lines: &[&'a str], headlines: &[&'a str]) {
        let mut texts: Vec<_> =
            self.differences.iter().flat_map(|(expected, actual)| [escaped(expected), escaped(actual)]).collect();
        let in_tests: Vec<_> = test_lines.iter().copied().flat_map(tokens).collect();
        let contents: Vec<_> = in_tests.iter().filter_map(|token| token.strip_prefix('"')?.strip_suffix('"')).collect();
        // A word that is both in a test's strings and in its name or the report's title is probably what the test is
        // about.
        let headline = headlines.join(" ").to_lowercase();
        let topics = contents
            .iter()
            .copied()
            .flat_map(identifiers)
            .filter(|word| word.len() > 1 && headline.contains(&word.to_lowercase()));
        texts.extend(topics.chain(contents.iter().copied()).map(String::from));
        for text in texts.iter().filter(|text| !text.is_empty() && text.len() <= LONGEST_TEXT) {
            self.add_literal(format!("\"{text}\""), "String");
        }
        for &token in &in_tests {
            if token.len() > 2 && token.starts_with('\'') && token.ends_with('\'') {
                self.add_literal(token.into(), "char");
            } else if token.parse::<i32>().is_ok() && !token.starts_with('0') {
                self.add_literal(token.into(), "int");
            }
        }
        for sign in
            texts.iter().flat_map(|text| text.chars()).filter(|c| c.is_ascii_punctuation() && !"\\'".contains(*c))
        {
            self.add_literal(format!("'{sign}'"), "char");
        }
    }

    fn add_literal(&mut self, code: String, ty: &'static str) {
        let has_room = self.literals.iter().filter(|literal| literal.1 == ty).count() < MOST_LITERALS_OF_A_TYPE;
        if has_room && self.literals.iter().all(|literal| literal.0 != code) {
            self.literals.push((code, ty));
        }
    }
}

/// Escapes `text` for use between the quotes of a Java string literal.
pub(in crate::suggest) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        ' '..='~' => c.to_string(),
        _ => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    text.chars().map(escape).collect()
}

/// The test's lines from the one that failed back to the start of its method, then the few after it.
fn failing_lines<'a>(failure: &Failure, files: &'a [SourceFile]) -> Vec<&'a str> {
    let class = outer_class(failure.test_class());
    let Some(file) = files.iter().find(|file| file_name(&file.name).strip_suffix(".java") == Some(class)) else {
        return Vec::new();
    };
    let all: Vec<_> = lines(&file.text).collect();
    let method = format!(" {}(", without_parameters(split_test_name(failure.test.as_deref().unwrap_or_default()).1));
    let frame = failure
        .frames
        .iter()
        .rfind(|frame| outer_class(&frame.class) == class && (1..=all.len()).contains(&frame.line));
    let Some(failed) =
        frame.map(|frame| frame.line).or_else(|| Some(all.iter().position(|line| line.contains(&method))? + 1))
    else {
        return Vec::new();
    };
    let starts_method = |line: &&str| line.contains("void ");
    let start = all[..failed].iter().rposition(starts_method).map_or(0, |header| header.saturating_sub(1));
    let before = all[start..failed].iter().rev().take(MOST_TEST_LINES);
    let after = all[failed..].iter().take_while(|line| !starts_method(line) && !line.contains("@Test"));
    before.chain(after.take(if frame.is_some() { 3 } else { MOST_TEST_LINES })).copied().collect()
}

/// Parses a message such as `expected:<a[b]c> but was:<a[x]c>`. Returns the expected and the actual text without their
/// common prefix and suffix.
fn difference(message: &str) -> Option<(&str, &str)> {
    let (before, after) = message.split_once("but was")?;
    let value =
        |text| str::trim_start_matches(text, ':').trim().trim_start_matches(['<', '"']).trim_end_matches(['>', '"']);
    let (mut expected, mut actual) = (value(before.rsplit_once("xpected")?.1).chars(), value(after).chars());
    while expected.clone().next().is_some_and(|c| actual.clone().next() == Some(c)) {
        expected.next();
        actual.next();
    }
    while expected.clone().next_back().is_some_and(|c| actual.clone().next_back() == Some(c)) {
        expected.next_back();
        actual.next_back();
    }
    Some((expected.as_str(), actual.as_str()))
}
