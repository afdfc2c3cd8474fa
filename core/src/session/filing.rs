//! Identifies the bug in the history that an entry's outcomes are recorded under. This identity stays the same when the
//! user marks other lines, edits the code or applies a patch.

use serde::{Deserialize, Serialize};

use crate::features::{Analysis, Bug};
use crate::text::file_name;

/// The name and features under which a bug's outcomes are recorded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FiledBug {
    /// The first faulty line, such as `Cart.java:15`.
    pub name: Option<String>,
    pub features: Bug,
}

impl FiledBug {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let name = analysis.lines.first().map(|first| format!("{}:{}", file_name(&first.file), first.line));
        Self { name, features: analysis.bug.clone() }
    }
}
