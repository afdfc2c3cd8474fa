//! The cache folder, which is safe to delete. It holds Fixpick's JVM agent, recent test runs and their logs, and hashes
//! of the diffs that Fixpick wrote.

pub(crate) mod entries;

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::{Error, Result, files, history_file};

const RUNS_KEPT: usize = 30;
/// The name of a run's folder is the time in milliseconds, a dash, and random letters and digits.
const TIME_DIGITS: usize = 13;
const RANDOM_CHARACTERS: usize = 6;

/// Returns a subfolder of the cache, and creates it if needed. An empty `FIXPICK_CACHE` counts as unset.
pub(crate) fn folder(name: &str) -> Result<PathBuf> {
    let standard = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("fixpick");
    let named = std::env::var_os("FIXPICK_CACHE").filter(|folder| !folder.is_empty());
    let folder = named.map_or_else(standard, PathBuf::from).join(name);
    let made = files::create_private_folder(&folder);
    made.and_then(|()| std::path::absolute(&folder)).map_err(|cause| unusable(&folder, cause))
}

/// A hash for naming and checking cache entries. It is not stable across Rust versions.
pub(crate) fn hash_of(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

pub(crate) fn unusable(folder: &Path, cause: std::io::Error) -> Error {
    Error::Input(format!(
        "{}: it cannot be written ({cause}). Set FIXPICK_CACHE to another folder.",
        files::name(folder)
    ))
}

/// Creates a folder for one run's logs, and deletes the logs of the oldest runs.
pub(crate) fn new_log_folder() -> Result<PathBuf> {
    let logs = folder("logs")?;
    remove_old_logs(&logs);
    let made = files::private_temporary_folder(&format!("{}-", history_file::now()), &logs);
    let made = made.map_err(|cause| unusable(&logs, cause))?.keep();
    // The lock lasts until this process ends, and tells other runs that the folder is in use.
    if let Ok(folder) = File::open(&made) {
        _ = folder.lock();
        std::mem::forget(folder);
    }
    Ok(made)
}

fn remove_old_logs(logs: &Path) {
    let entries = fs::read_dir(logs).into_iter().flatten().flatten();
    let mut runs: Vec<_> = entries.filter(|entry| is_name_of_a_run(&entry.file_name().to_string_lossy())).collect();
    runs.sort_by_key(fs::DirEntry::file_name);
    for old in runs.iter().rev().skip(RUNS_KEPT).map(fs::DirEntry::path) {
        let is_in_use = File::open(&old).is_ok_and(|folder| folder.try_lock().is_err());
        if !is_in_use {
            _ = fs::remove_dir_all(old);
        }
    }
}

fn is_name_of_a_run(name: &str) -> bool {
    name.split_once('-').is_some_and(|(time, random)| {
        (time.len(), random.len()) == (TIME_DIGITS, RANDOM_CHARACTERS)
            && time.bytes().all(|byte| byte.is_ascii_digit())
            && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_the_oldest_logs_of_runs_that_have_ended_are_deleted() {
        let logs = tempfile::tempdir().unwrap();
        let run = |number: usize| {
            let prefix = format!("{}-", 1_700_000_000_000 + number);
            files::private_temporary_folder(&prefix, logs.path()).unwrap().keep()
        };
        let runs: Vec<_> = (0..RUNS_KEPT + 2).map(run).collect();
        let users_own = ["0-backup", "01", "1700000000000"].map(|name| logs.path().join(name));
        users_own.iter().for_each(|folder| fs::create_dir(folder).unwrap());
        let running = File::open(&runs[0]).unwrap();
        running.lock().unwrap();

        remove_old_logs(logs.path());
        let deleted: Vec<_> = runs.iter().chain(&users_own).filter(|folder| !folder.exists()).collect();
        assert_eq!(deleted, [&runs[1]]);
    }
}
