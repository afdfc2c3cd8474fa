//! What the readers of all test runners' output share: their result, and two helpers.

use crate::failure::Failure;
use crate::failure::log::LogLine;
use crate::failure::merge::Merger;
use crate::failure::trace::{ASSERTION, Trace};

#[derive(Default)]
pub(in crate::failure) struct Recognised {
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
pub(super) fn sections(
    lines: &[LogLine],
    is_boundary: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&str, &[LogLine])> {
    let chunks = lines.chunk_by(move |_, next| !is_boundary(&next.text));
    chunks.map(|chunk| (chunk[0].text.as_str(), &chunk[1..]))
}

/// A test that failed without naming an error failed an assertion.
pub(super) fn failure(test: String, trace: Trace) -> Failure {
    trace.into_failure(Some(test), ASSERTION)
}
