//! Reads the output of Gradle's test-logger plug-in: a class, then `Test sum() FAILED` or `✘ sum()`. Its parallel
//! themes put both on one line.

use super::common::Recognised;
use super::common::failure;
use super::common::sections;
use crate::failure::log::LogLine;
use crate::failure::names::{is_class_name, is_test_class, test_name};
use crate::failure::pattern;
use crate::failure::trace::Trace;

// Captures the class, if present, and a failed test's name in either theme. A slow test's time may follow.
pattern!(EVENT = r"^(?:(\S+) )?(?:Test (.+) FAILED|✘ (.+?)|Test .+ (?:PASSED|SKIPPED)|✔ .+?)(?: \(\d[\dms., ]*s\))?$");

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let is_suite = |line: &str| is_class_name(line) && is_test_class(line);
    let is_boundary = |line: &str| is_suite(line) || event(line).is_some() || line.starts_with("FAILURE: ");
    let (mut failures, mut suite) = (Vec::new(), "");
    for (line, body) in sections(lines, is_boundary) {
        match event(line) {
            // Ignore class names, because Ant prints `Test CLASS FAILED` for a whole class.
            Some((class, Some(name))) if !is_class_name(name) => {
                failures.push(failure(test_name(class.unwrap_or(suite), name), Trace::read(body)));
            }
            None if is_suite(line) => suite = line,
            _ => {}
        }
    }
    findings.named.add(failures);
}

/// Parses a result line into the class, if the line names it, and the test's name, if the test failed.
fn event(line: &str) -> Option<(Option<&str>, Option<&str>)> {
    let may_be_event = line.contains("Test ") && !line.contains(" > ") || line.contains(['✘', '✔']);
    let found = may_be_event.then(|| EVENT.captures(line))??;
    let text = |group: usize| found.get(group).map(|part| part.as_str());
    text(1).is_none_or(|class| is_class_name(class) && class.contains('.')).then(|| (text(1), text(2).or(text(3))))
}
