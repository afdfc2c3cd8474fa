//! Finds stack traces that have no test name, as in IDE output, a log or a bug report.

use super::log::{LogLine, lines_of};
use super::names::is_test_class;
use super::thrown::{Thrown, class_behind, throwable_in};
use super::trace::Trace;
use super::{Failure, Frame, UNKNOWN_ERROR, is_assertion, pattern};

/// How many lines above its first frame a trace may start.
const LONGEST_MESSAGE: usize = 200;
/// How many lines above the first frame are searched for prose that mentions the error class.
const NEARBY_LINES: usize = 10;
const BUILD_TOOL_ERRORS: [&str; 4] =
    ["org.apache.maven.surefire.", "org.apache.maven.lifecycle.", "org.apache.tools.ant.BuildException", "org.gradle."];

pattern!(LOG_ENTRY = r"\b(WARN|WARNING|ERROR|SEVERE)\b");

struct UnnamedTrace {
    failure: Failure,
    is_logged: bool,
}

/// The traces inside any text, such as a bug report.
pub(crate) fn traces_in(text: &str) -> Vec<Failure> {
    with_frames(&lines_of(text)).into_iter().map(|found| found.failure).collect()
}

pub(super) fn failures(lines: &[LogLine]) -> Vec<Failure> {
    let mut traces = with_frames(lines);
    // An IDE mixes the tests' log output with their failures. If there is a real failure, drop the logged traces.
    if traces.iter().any(|found| !found.is_logged && found.failure.frames.iter().any(Frame::is_in_test)) {
        traces.retain(|found| !found.is_logged);
    }
    let mut failures: Vec<_> = traces.into_iter().map(|found| found.failure).collect();
    if failures.is_empty() {
        failures = without_frames(lines);
    }
    failures.retain(|failure| !BUILD_TOOL_ERRORS.iter().any(|start| failure.error.starts_with(start)));
    failures
}

fn with_frames(mut lines: &[LogLine]) -> Vec<UnnamedTrace> {
    let mut traces = Vec::new();
    while let Some(first_frame) = lines.iter().position(|line| Frame::parse(&line.text).is_some()) {
        let (outermost, start) = announcement(&lines[..first_frame], traces.is_empty());
        let (trace, taken) = Trace::read_after(outermost, &lines[start..]);
        let above = lines[..start.saturating_sub(1)].iter().rfind(|line| !line.text.is_empty());
        let is_logged = above.is_some_and(|line| LOG_ENTRY.is_match(&line.text));
        traces.push(UnnamedTrace { failure: trace.into_failure(None, UNKNOWN_ERROR), is_logged });
        lines = &lines[(start + taken).max(first_frame + 1)..];
    }
    traces
}

/// Finds the throwable that the lines above a trace's first frame name, and the index at which the trace continues.
fn announcement(above: &[LogLine], is_start_of_text: bool) -> (Thrown, usize) {
    let on = |index: usize| Some((Thrown::parse(&above.get(index)?.text)?, index + 1));
    let surely_on = |index: usize| Some((Thrown::parse_among_text(&above.get(index)?.text)?, index + 1));
    let message = above.len().saturating_sub(LONGEST_MESSAGE)..above.len();
    let nearby = above.len().saturating_sub(NEARBY_LINES)..above.len();

    let at_start =
        || on(0).filter(|(thrown, _)| is_start_of_text && thrown.class.contains('.') && !is_test_class(&thrown.class));
    // Prefer an assertion error to the nearest class, because its message may quote other errors.
    let assertion = || message.clone().filter_map(surely_on).find(|(thrown, _)| is_assertion(&thrown.class));
    let classless = || Some((Thrown::default(), message.clone().find(|&at| class_behind(&above[at].text).is_some())?));
    let nearest = || on(above.len().checked_sub(1)?).or_else(|| message.clone().rev().find_map(surely_on));
    let in_prose = || {
        let (class, line) = nearby.clone().rev().find_map(|at| Some((throwable_in(&above[at].text)?, &above[at])))?;
        let message = line.text.split_once(&format!("{class}:")).map_or("", |(_, message)| message.trim()).into();
        Some((Thrown { class, message, frames: Vec::new() }, above.len()))
    };
    let found = at_start().or_else(assertion).or_else(classless).or_else(nearest).or_else(in_prose);
    found.unwrap_or((Thrown::default(), above.len()))
}

/// Reads failures from text without stack frames: one error with its message, or a list of class names.
fn without_frames(lines: &[LogLine]) -> Vec<Failure> {
    let (mut failures, mut rest) = (Vec::new(), lines);
    while let Some(first) = rest.iter().position(|line| Thrown::parse_among_text(&line.text).is_some()) {
        let outermost = Thrown::parse(&rest[first].text).unwrap_or_default();
        rest = &rest[first + 1..];
        let is_list = outermost.message.is_empty()
            && rest.first().is_some_and(|next| Thrown::parse_among_text(&next.text).is_some());
        let (trace, taken) = Trace::read_after(outermost, if is_list { &[] } else { rest });
        failures.push(trace.into_failure(None, UNKNOWN_ERROR));
        rest = &rest[taken..];
    }
    // The text may be a single line with a custom exception whose name does not look like a throwable.
    if failures.is_empty()
        && let Some(thrown) = lines.first().and_then(|line| Thrown::parse(&line.text))
    {
        failures.push(Trace::read_after(thrown, &[]).0.into_failure(None, UNKNOWN_ERROR));
    }
    failures
}
