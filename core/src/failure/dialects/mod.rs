//! One file for each way of printing test results. To add one, write its `read` and list it here.

mod ant;
mod counts;
mod defects4j;
mod gradle;
mod javac;
mod junit;
mod junit_platform;
mod surefire;
mod surefire_names;
mod surefire_summary;
mod test_logger;
mod testng;

use super::Failure;
use super::log::LogLine;
use super::merge::Merger;
use super::trace::{ASSERTION, Trace};

/// Each sees all the lines, and picks out its own. Where two tell of one failure, the first one's name stands.
pub(super) const DIALECTS: [fn(&[LogLine], &mut Recognised); 10] = [
    surefire::read,
    gradle::read,
    test_logger::read,
    ant::read,
    junit::read,
    junit_platform::read,
    testng::read,
    defects4j::read,
    javac::read,
    counts::read,
];

#[derive(Default)]
pub(super) struct Recognised {
    pub named: Merger,
    /// What is known of a JVM that ended before its tests did.
    pub crash: Option<String>,
    pub compile_error: Option<String>,
    /// This many lines from the start belong to tests that passed.
    pub passed_up_to: usize,
    /// The class that was still running when the output ended.
    pub unfinished: Option<String>,
}

/// Each line that `is_boundary` picks, with the lines up to the next such one.
fn sections(lines: &[LogLine], is_boundary: impl Fn(&str) -> bool) -> impl Iterator<Item = (&str, &[LogLine])> {
    let chunks = lines.chunk_by(move |_, next| !is_boundary(&next.text));
    chunks.map(|chunk| (chunk[0].text.as_str(), &chunk[1..]))
}

/// A test that failed without naming an error failed an assertion.
fn failure(test: String, trace: Trace) -> Failure {
    trace.into_failure(Some(test), ASSERTION)
}
