//! The result of testing a patch.

use serde::{Deserialize, Serialize};

/// The result of testing a patch. Case files and JSON output use the variant's name in snake case, and `Display` gives
/// plain words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// In two separate runs, the target tests pass and no test that passed before fails.
    #[strum(to_string = "passes")]
    Passes,
    #[strum(to_string = "fails")]
    Fails,
    #[strum(to_string = "does not compile")]
    NoCompile,
    #[strum(to_string = "does not apply")]
    NotApplied,
    /// The test harness broke or was stopped, or the tests are flaky. This is never evidence against a patch.
    #[strum(to_string = "inconclusive")]
    Inconclusive,
}
