//! A path as messages and diffs give it.

use std::path::Path;

/// A path as messages, diffs and JSON show it.
pub fn name(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}
