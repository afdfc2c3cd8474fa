//! Reads Gradle's console output: `CartTest > WhenEmpty > sum() FAILED`, followed by a short or full trace.

use std::collections::HashSet;

use super::common::Recognised;
use super::common::failure;
use super::common::sections;
use crate::failure::log::LogLine;
use crate::failure::names::{is_class_name, is_test_class, test_name};
use crate::failure::trace::Trace;
use crate::failure::{Frame, outer_class};

const EVENTS: [&str; 6] = ["FAILED", "PASSED", "SKIPPED", "STARTED", "STANDARD_OUT", "STANDARD_ERROR"];

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let is_boundary = |line: &str| {
        let is_count = line.contains(" completed, ") && line.starts_with(|c: char| c.is_ascii_digit());
        event(line).is_some() || is_count || line.starts_with("Task :") || line.starts_with("FAILURE: ")
    };
    let (mut failed, mut seen, mut passed_later) = (Vec::new(), HashSet::new(), HashSet::new());
    for (line, body) in sections(lines, is_boundary) {
        match event(line) {
            // A retry repeats the heading.
            Some((path, "FAILED")) if seen.insert(path) => failed.push((path, Trace::read(body))),
            Some((path, "PASSED")) if seen.contains(path) => _ = passed_later.insert(path),
            _ => {}
        }
    }
    failed.retain(|(path, _)| !passed_later.contains(path));
    findings.named.add(failed.into_iter().map(|(path, trace)| failure(name(path, trace.frames()), trace)).collect());

    let mut texts = lines.iter().map(|line| &line.text);
    if let Some(line) = texts.find(|line| line.contains("'Gradle Test Executor") && line.contains("non-zero exit")) {
        findings.crash = Some(line.clone());
    }
}

/// Splits a line into a test's path, such as `CartTest > sum()`, and an event such as `FAILED`.
fn event(line: &str) -> Option<(&str, &str)> {
    line.rsplit_once(' ').filter(|(path, event)| EVENTS.contains(event) && path.contains(" > "))
}

fn name(path: &str, frames: &[Frame]) -> String {
    let mut parts: Vec<_> = path.split(" > ").collect();
    parts.retain(|part| !part.starts_with("Gradle "));
    let Some(last) = parts.pop() else { return path.to_string() };
    // TestNG's suites come before the class.
    let start = parts.iter().position(|part| is_class_name(part) && part.contains('.')).unwrap_or(0);
    let Some((&outer, inner)) = parts[start..].split_first() else { return last.to_string() };
    let nested = inner.iter().take_while(|part| is_class_name(part)).count();
    let class = [&[class_shown_as(outer, frames)], &inner[..nested]].concat().join("$");
    // JUnit 4 adds a container for each parameter set. Drop it, since the test's name already ends with its name.
    let containers = inner[nested..].iter().copied().filter(|part| !last.ends_with(part));
    test_name(&class, &containers.chain([last]).collect::<Vec<_>>().join(" > "))
}

/// The class for a name that Gradle printed. If that is a display name, the class is taken from the trace.
fn class_shown_as<'a>(shown: &'a str, frames: &'a [Frame]) -> &'a str {
    match frames.iter().rfind(|frame| frame.is_in_test()) {
        Some(frame) if !is_class_name(shown) || !is_test_class(shown) => outer_class(&frame.class),
        _ => shown,
    }
}
