//! Edits to files, and unified diffs of them.

mod write;

pub use write::unified_diff;
