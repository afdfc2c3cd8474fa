//! The result type and the helpers that all readers of console output share.

use crate::failure::Failure;
use crate::failure::log::LogLine;
use crate::failure::merge::Merger;
use crate::failure::trace::{ASSERTION, Trace};

/// What the readers have found in a log so far.
#[derive(Default)]
pub(in crate::failure) struct Recognised {
    /// The failures for which a runner printed a test name.
    pub named: Merger,
    /// Details of the crash, if the JVM ended before its tests did.
    pub crash: Option<String>,
    pub compile_error: Option<String>,
    /// The number of lines at the start of the log that belong to tests that passed.
    pub passed_up_to: usize,
    /// The class that was still running when the output ended.
    pub unfinished: Option<String>,
}

/// Splits lines into sections that start where `is_boundary` is true. Yields each section's first line and the rest.
pub(super) fn sections(
    lines: &[LogLine],
    is_boundary: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&str, &[LogLine])> {
    let chunks = lines.chunk_by(move |_, next| !is_boundary(&next.text));
    chunks.map(|chunk| (chunk[0].text.as_str(), &chunk[1..]))
}

/// Builds the failure of a named test. If the trace names no error class, a failed assertion is assumed.
pub(super) fn failure(test: String, trace: Trace) -> Failure {
    trace.into_failure(Some(test), ASSERTION)
}
