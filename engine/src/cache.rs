//! The folder for what Fixpick can make again: its agent, and the logs of recent runs.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result, files, history_file};

const RUNS_KEPT: usize = 30;

/// A folder in the cache, which exists.
pub(crate) fn folder(name: &str) -> Result<PathBuf> {
    let standard = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("fixpick");
    let folder = std::env::var_os("FIXPICK_CACHE").map_or_else(standard, PathBuf::from).join(name);
    fs::create_dir_all(&folder).and_then(|()| std::path::absolute(&folder)).map_err(|cause| unusable(&folder, cause))
}

pub(crate) fn unusable(folder: &Path, cause: std::io::Error) -> Error {
    Error::Input(format!(
        "{}: it cannot be written ({cause}). Set FIXPICK_CACHE to another folder.",
        files::name(folder)
    ))
}

/// A new folder for one run's logs. The oldest make way.
pub(crate) fn new_log_folder() -> Result<PathBuf> {
    let logs = folder("logs")?;
    let mut earlier: Vec<_> = fs::read_dir(&logs).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    earlier.sort();
    for old in earlier.iter().rev().skip(RUNS_KEPT) {
        _ = fs::remove_dir_all(old);
    }
    let made = tempfile::Builder::new().prefix(&format!("{}-", history_file::now())).tempdir_in(&logs);
    Ok(made.map_err(|cause| unusable(&logs, cause))?.keep())
}
