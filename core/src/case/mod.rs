//! Case files, which hold what one `repair` or `locate` run found. docs/formats.md describes the format.

mod content;
mod file;
mod findings;
mod line_tests;
mod spectrum;
mod tree;

pub use content::Content;
pub use file::{CaseFile, CaseSource};
pub use findings::{CaseAttempt, CaseCause, CaseGroup, CaseLine, CaseStep, FailedTest, Findings, TestedPatch};
pub use line_tests::{LineTests, RanBy, Reach};
pub use tree::{TreeRow, file_tree};
