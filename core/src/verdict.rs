//! What testing a patch showed.

use serde::{Deserialize, Serialize};

/// It is stored in cases, and printed in JSON, under its name in snake case. It displays as words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The targets pass and no green test turned red, twice.
    #[strum(to_string = "passes")]
    Passes,
    #[strum(to_string = "fails")]
    Fails,
    #[strum(to_string = "does not compile")]
    NoCompile,
    #[strum(to_string = "does not apply")]
    NotApplied,
    /// The harness broke, was stopped or is flaky. This is never evidence against a patch.
    #[strum(to_string = "inconclusive")]
    Inconclusive,
}
