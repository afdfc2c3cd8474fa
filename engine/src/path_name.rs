//! Formats paths for display.

use std::path::Path;

/// Formats a path for messages, diffs and JSON, with `/` as the separator on every system.
pub fn name(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}
