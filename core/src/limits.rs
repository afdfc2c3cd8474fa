//! How much input Fixpick takes. Past a limit it refuses at once.

use crate::error::{Result, bail};

const MB: u64 = 1_000_000;

/// The largest size of one kind of input.
#[derive(Debug, Clone, Copy)]
pub struct SizeLimit {
    /// The limit itself.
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
/// One history file in the page, which must also fit it in local storage.
pub const HISTORY_IN_PAGE: SizeLimit =
    SizeLimit { bytes: 30 * MB, what: "a history file in the page", advice: "Use the command line for it." };
/// All the Java files of a project together, unpacked.
pub const PROJECT: SizeLimit =
    SizeLimit { bytes: 200 * MB, what: "a project's sources", advice: "Bring only the module that holds the bug." };
/// One case file, unpacked.
pub const CASE: SizeLimit = SizeLimit { bytes: 50 * MB, what: "a case", advice: "Choose fewer tests with --target." };
/// One coverage file, unpacked.
pub const COVERAGE: SizeLimit =
    SizeLimit { bytes: 4_000 * MB, what: "a coverage file", advice: "Measure fewer tests or fewer packages." };
/// A coverage file other than a matrix: these are held in memory whole.
pub const COVERAGE_REPORT: SizeLimit = SizeLimit { bytes: 200 * MB, what: "a coverage report", ..COVERAGE };
/// The coverage files of a zip together, unpacked.
pub(crate) const ZIPPED_COVERAGE: SizeLimit =
    SizeLimit { bytes: 500 * MB, what: "zipped coverage", advice: "Unpack it, and bring the folder." };

/// Faulty lines in one file.
pub const FAULTY_LINES: usize = 2_000;
/// Tools in one history.
pub const TOOLS: usize = 1_000;

impl SizeLimit {
    /// Refuses a size above the limit.
    pub fn check(&self, bytes: u64) -> Result<()> {
        if bytes > self.bytes {
            bail!("this is over the {} MB limit for {}. {}", self.bytes / MB, self.what, self.advice);
        }
        Ok(())
    }
}
