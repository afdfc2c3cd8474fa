//! The project as its build left it.

use std::path::PathBuf;
use std::sync::Arc;

use super::Snapshot;

/// The project as its build left it.
#[derive(Clone)]
pub(crate) struct Built {
    pub snapshot: Arc<Snapshot>,
    /// The tests'. Entries within the project are relative to it.
    pub class_path: Vec<PathBuf>,
}
