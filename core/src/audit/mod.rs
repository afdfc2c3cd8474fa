//! Looks for the benchmark faults that Renzullo et al. name: duplicated code, leaked projects and unlike settings.

mod duplicates;
mod studies;
mod tables;
mod units;

pub use duplicates::{CodeOverlap, Duplicate, Likeness, UnreadableSide, find_duplicates};
pub use studies::{Review, StudySummary, review};
pub use units::{CodeFile, CodePlace, Level, bug_files};
