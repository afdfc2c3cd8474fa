//! Finds the edit that broke some tests, by delta debugging (Zeller, "Yesterday, my program worked", 1999).
//!
//! The change since a commit is cut into edits that can each be undone. The caller runs the tests; nothing here does.

mod deliberate;
mod dependencies;
mod edited_file;
mod edits;
mod minimal;
mod partial;
mod pieces;
mod renames;

pub use deliberate::looks_deliberate;
pub use edits::{Edits, Hunk};
pub use minimal::minimal_set;
pub use renames::without_renames;
