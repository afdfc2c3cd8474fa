//! Checks for the benchmark flaws that Renzullo et al. describe: duplicated code, projects that are in both training
//! and test data, and studies with different settings.

mod duplicates;
mod studies;
mod tables;
mod units;

pub use duplicates::{CodeOverlap, Duplicate, Likeness, UnreadableSide, find_duplicates};
pub use studies::{Review, StudySummary, review};
pub use units::{CodeFile, CodePlace, Level, bug_files};
