//! Reads Surefire's final summary: entries such as `CartTest.sum:12 » NullPointer` under `Errors:`, `Failures:` or
//! `Flakes:`.

use std::collections::HashSet;

use super::common::failure;
use super::surefire_names::full_name;
use crate::failure::log::LogLine;
use crate::failure::merge::plain_name;
use crate::failure::names::is_class_name;
use crate::failure::thrown::Thrown;
use crate::failure::trace::{ASSERTION, Trace};
use crate::failure::{Failure, Frame, pattern, qualify};

// Captures the class, the base class of an inherited test, the method and line (or the method alone), and the rest.
pattern!(ENTRY = r"^((?:[a-z]\w*\.)*[^\s.>(:]+)(?:>([^\s.]+))?\.(?:([^:»]+):(\d+)|([^\s(:.-]+))(?:->\S+)?(?: (.*))?$");

#[derive(Default)]
pub(super) struct Summary {
    pub failures: Vec<Failure>,
    /// The tests that passed on a rerun, with their names normalised by `plain_name`.
    pub flaky: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    None,
    Failures,
    /// An entry starts with its error class, with or without an arrow before it.
    Errors,
    Flakes,
}

fn list_after(line: &str) -> Option<List> {
    match line {
        "Failures:" | "Failed tests:" => Some(List::Failures),
        "Errors:" | "Tests in error:" => Some(List::Errors),
        "Flakes:" | "Flaked tests:" => Some(List::Flakes),
        _ => line.starts_with("Tests run:").then_some(List::None),
    }
}

fn after_run_number(line: &str) -> Option<&str> {
    let (number, rest) = line.strip_prefix("Run ")?.split_once(": ")?;
    number.parse::<u32>().ok().map(|_| rest)
}

impl Summary {
    pub fn read(lines: &[LogLine]) -> Self {
        let (mut summary, mut list, mut has_levels) = (Self::default(), List::None, false);
        let mut rerun_test = None;
        for (index, line) in lines.iter().enumerate() {
            let next = lines.get(index + 1);
            if let Some(next_list) = list_after(&line.text) {
                (list, has_levels) = (next_list, line.has_level);
            } else if next.is_some_and(|next| next.text.starts_with("Run 1: ")) && list != List::None {
                let test = full_name(&line.text, "", &[]);
                if list == List::Flakes {
                    summary.flaky.insert(plain_name(&test));
                } else {
                    rerun_test = Some(test);
                }
            } else if let Some(run) = after_run_number(&line.text) {
                if rerun_test.is_some()
                    && let Some(first_failure) = entry(run, list, next)
                {
                    summary.failures.push(Failure { test: rerun_test.take(), ..first_failure });
                }
            } else if list == List::Flakes {
                continue;
            } else if (list != List::None && line.has_level == has_levels) || line.text.contains(" » ") {
                summary.failures.extend(entry(&line.text, list, next));
            }
        }
        summary
    }
}

fn entry(line: &str, list: List, next: Option<&LogLine>) -> Option<Failure> {
    let found = ENTRY.captures(line).filter(|found| is_class_name(&found[1]))?;
    let text = |group: usize| found.get(group).map(|part| part.as_str());
    let rest = text(6).unwrap_or_default();
    // If the output is not UTF-8, the `»` arrow appears as a question mark or other stray characters.
    let is_arrow = |word: &str| !word.is_empty() && word.chars().all(|c| c == '?' || !c.is_ascii());
    let after_arrow = rest.split_once(' ').filter(|(word, _)| is_arrow(word) && word.chars().count() <= 3);
    let (class, message) = match after_arrow.map(|(_, rest)| rest) {
        None if list != List::Errors => (ASSERTION, rest),
        thrown => thrown.unwrap_or(rest).split_once(' ').unwrap_or((thrown.unwrap_or(rest), "")),
    };
    // Surefire cuts "Exception" off each name.
    let class = match class {
        "" => "java.lang.Exception".into(),
        "Test" => "org.testng.TestException".into(),
        class => qualify(class, &[]),
    };
    let continued = next.filter(|next| message.is_empty() && !next.has_level && !ENTRY.is_match(&next.text));
    let message = continued.map_or(message, |next| &next.text).to_string();
    let frame = text(4)
        .map(|line| Frame::in_file(&format!("{}.java", text(2).unwrap_or(&found[1])), line.parse().unwrap_or(0)));
    let (trace, _) = Trace::read_after(Thrown { class, message, frames: Vec::from_iter(frame) }, &[]);
    let method = text(3).or(text(5))?;
    let method = method.strip_prefix("lambda$").and_then(|rest| rest.split('$').next()).unwrap_or(method);
    Some(failure(format!("{}.{method}", &found[1]), trace))
}
