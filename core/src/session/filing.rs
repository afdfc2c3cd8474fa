//! Which bug of the history an entry's outcomes are recorded under. It stays the same while the user marks other lines,
//! edits them or applies a patch.

use serde::{Deserialize, Serialize};

use crate::features::{Analysis, Bug};
use crate::text::file_name;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FiledBug {
    /// As in `Cart.java:15`.
    pub name: Option<String>,
    pub features: Bug,
}

impl FiledBug {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let name = analysis.lines.first().map(|first| format!("{}:{}", file_name(&first.file), first.line));
        Self { name, features: analysis.bug.clone() }
    }
}
