//! Reads the output of Ant's plain and brief formatters, for `<junit>` and `<junitlauncher>`. A failure looks like
//! `Testcase: sum took 0.1 sec`, followed by `FAILED`.

use super::common::Recognised;
use super::common::failure;
use super::common::sections;
use crate::failure::log::LogLine;
use crate::failure::names::{described, test_name};
use crate::failure::thrown::Thrown;
use crate::failure::trace::Trace;

const BOUNDARIES: [&str; 6] = ["Testsuite: ", "Testcase: ", "Test: ", "Tests run:", "-------------", "BUILD "];
const VERDICTS: [&str; 2] = ["FAILED", "Caused an ERROR"];

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let is_boundary = |line: &str| {
        BOUNDARIES.iter().any(|start| line.starts_with(start)) || line.starts_with("Test ") && line.ends_with(" FAILED")
    };
    let (mut failures, mut suite) = (Vec::new(), "");
    for (line, body) in sections(lines, is_boundary) {
        if let Some((name, message, body)) = of_junit(line, body).or_else(|| of_launcher(line, body)) {
            let own = if line.starts_with("Testcase") { described(name) } else { None };
            let (class, method) = own.unwrap_or((suite, name));
            failures.push(failure(test_name(class, method), Trace::read(after_message(message, body))));
        } else if let Some(class) = line.strip_prefix("Testsuite: ").or_else(|| line.strip_prefix("Testcase: ")) {
            // <junitlauncher> calls a class a test case.
            suite = if class.contains(char::is_whitespace) { suite } else { class };
        }
    }
    findings.named.add(failures);
}

/// A failed test's name, the first line of its message, and the lines from there on.
type Heading<'a> = (&'a str, &'a str, &'a [LogLine]);

fn of_junit<'a>(line: &'a str, body: &'a [LogLine]) -> Option<Heading<'a>> {
    let line = line.strip_prefix("Testcase: ")?;
    let (name, body) = match VERDICTS.iter().find_map(|verdict| line.strip_suffix(verdict)) {
        Some(name) => (name.trim_end().trim_end_matches(':'), body),
        None if VERDICTS.contains(&body.first()?.text.as_str()) => (line.rsplit_once(" took ")?.0, &body[1..]),
        None => return None,
    };
    Some((name, body.first().map_or("", |line| &line.text), body))
}

fn of_launcher<'a>(line: &'a str, body: &'a [LogLine]) -> Option<Heading<'a>> {
    let (start, message) = line.strip_prefix("Test: ")?.split_once("sec(s) FAILED")?;
    Some((start.rsplit_once(" took ")?.0, message.trim_start_matches(':').trim(), body))
}

/// Skips to the start of the trace. Ant prints the message first, and then the trace, which repeats the message.
fn after_message<'a>(message: &str, body: &'a [LogLine]) -> &'a [LogLine] {
    let message = if message == "null" { "" } else { message };
    let repeats_message = |line: &LogLine| Thrown::parse(&line.text).is_some_and(|thrown| thrown.message == message);
    let names_class = |line: &LogLine| Thrown::parse_among_text(&line.text).is_some();
    let start = body.iter().position(repeats_message).or_else(|| body.iter().position(names_class));
    &body[start.unwrap_or(0)..]
}
