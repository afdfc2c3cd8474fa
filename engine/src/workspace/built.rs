//! The built project, for repair tools that need its compiled classes and class path.

use std::path::PathBuf;
use std::sync::Arc;

use super::Snapshot;

/// A snapshot of the project after its first build, with its class path.
#[derive(Clone)]
pub(crate) struct Built {
    pub snapshot: Arc<Snapshot>,
    /// The tests' class path. Entries inside the project are relative to its root.
    pub class_path: Vec<PathBuf>,
}
