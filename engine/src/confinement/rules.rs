//! Where confined code may write, and the writes that it has been refused.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

#[derive(Debug, Default)]
pub(super) struct WriteRules {
    pub writable: Vec<PathBuf>,
    /// The user's project. It stays read-only even if it lies in a writable folder, such as `/tmp`.
    pub protected: Option<PathBuf>,
    /// The refused paths, by the marker of the copy that the code ran in.
    pub refused: Mutex<HashMap<OsString, BTreeSet<PathBuf>>>,
}

impl WriteRules {
    /// Whether a path belongs to the user's project, and not to a writable folder within it.
    pub fn protects(&self, path: &Path) -> bool {
        let Some(project) = self.protected.as_ref().filter(|project| path.starts_with(project)) else { return false };
        !self.writable.iter().any(|folder| folder.starts_with(project) && path.starts_with(folder))
    }
}

/// The first refused path that is not among the `usual` ones. Digits are ignored in the comparison, since the names of
/// temporary files contain random ones.
pub(crate) fn new_refusal(refused: &BTreeSet<PathBuf>, usual: &BTreeSet<PathBuf>) -> Option<String> {
    let without_digits = |path: &PathBuf| path.to_string_lossy().replace(|c: char| c.is_ascii_digit(), "");
    let usual: BTreeSet<_> = usual.iter().map(without_digits).collect();
    refused.iter().find(|path| !usual.contains(&without_digits(path))).map(|path| crate::files::name(path))
}
