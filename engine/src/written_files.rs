//! Remembers which files Fixpick last wrote into one of the user's folders, so that it deletes only its own files
//! there.
//!
//! The cache holds a hash of each file. Without the cache, no file counts as Fixpick's.

use std::path::{Path, PathBuf};

use crate::{cache, files};

fn list_of(folder: &Path) -> Option<PathBuf> {
    Some(cache::folder("written").ok()?.join(cache::hash_of(folder.canonicalize().ok()?)))
}

fn entry_of(path: &Path) -> String {
    cache::hash_of((path.file_name(), std::fs::read(path).ok()))
}

/// Records that Fixpick wrote these files into `folder`, replacing the earlier record for that folder.
pub fn remember(folder: &Path, paths: &[PathBuf]) {
    if let Some(list) = list_of(folder) {
        _ = files::write(&list, paths.iter().map(|path| entry_of(path)).collect::<Vec<_>>().join("\n").as_bytes());
    }
}

/// The first of these files that Fixpick did not write, or that has been edited since.
pub fn first_foreign<'a>(folder: &Path, paths: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let list = list_of(folder).and_then(|list| std::fs::read_to_string(list).ok()).unwrap_or_default();
    paths.iter().find(|path| !list.contains(&entry_of(path)))
}
