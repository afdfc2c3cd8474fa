//! Limits on the size of each kind of input. Input that is over a limit is rejected with an error.

use crate::error::{Result, bail};

const MB: u64 = 1_000_000;

/// The largest size of one kind of input.
#[derive(Debug, Clone, Copy)]
pub struct SizeLimit {
    /// The largest accepted size, in bytes.
    pub bytes: u64,
    what: &'static str,
    advice: &'static str,
}

/// One Java file.
pub const SOURCE: SizeLimit =
    SizeLimit { bytes: 5 * MB, what: "a Java source", advice: "Keep only the class that holds the bug." };
/// Test output, or a bug report.
pub const TEXT: SizeLimit =
    SizeLimit { bytes: 20 * MB, what: "test output or a report", advice: "Keep only the part about the failure." };
/// One unified diff.
pub const DIFF: SizeLimit =
    SizeLimit { bytes: 20 * MB, what: "a diff", advice: "Keep only the changes to the sources." };
/// One answer of a language model.
pub const ANSWER: SizeLimit = SizeLimit { bytes: MB, what: "a model's answer", advice: "Keep only the changed code." };
/// One history file, unpacked.
pub const HISTORY: SizeLimit =
    SizeLimit { bytes: 250 * MB, what: "a history file", advice: "Split it into several histories." };
/// One history file in the browser, where it must also fit in local storage.
pub const HISTORY_IN_PAGE: SizeLimit =
    SizeLimit { bytes: 30 * MB, what: "a history file in the page", advice: "Use the command line for larger files." };
/// All the Java files of a project together, unpacked.
pub const PROJECT: SizeLimit =
    SizeLimit { bytes: 200 * MB, what: "a project's sources", advice: "Use only the module that contains the bug." };
/// One case file, unpacked.
pub const CASE: SizeLimit = SizeLimit { bytes: 50 * MB, what: "a case", advice: "Choose fewer tests with --target." };
/// One coverage file, unpacked.
pub const COVERAGE: SizeLimit =
    SizeLimit { bytes: 4_000 * MB, what: "a coverage file", advice: "Measure fewer tests or fewer packages." };
/// One coverage file other than a matrix. Its limit is lower because the whole file is held in memory.
pub const COVERAGE_REPORT: SizeLimit = SizeLimit { bytes: 200 * MB, what: "a coverage report", ..COVERAGE };
/// All the coverage files in one zip file together, unpacked.
pub(crate) const ZIPPED_COVERAGE: SizeLimit =
    SizeLimit { bytes: 500 * MB, what: "zipped coverage", advice: "Unzip it, and use the folder instead." };

/// The maximum number of faulty lines in one file.
pub const FAULTY_LINES: usize = 2_000;
/// The maximum number of tools in one history.
pub const TOOLS: usize = 1_000;

impl SizeLimit {
    /// Fails if `bytes` is over the limit, with advice on how to shrink the input.
    pub fn check(&self, bytes: u64) -> Result<()> {
        if bytes > self.bytes {
            bail!("this input is over the {} MB limit for {}. {}", self.bytes / MB, self.what, self.advice);
        }
        Ok(())
    }
}
