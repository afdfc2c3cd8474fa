//! Reads and writes history files. Writes are locked and atomic, and refuse to discard existing records.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use fixpick_core::InputFile;
use fixpick_core::history::{BUILT_IN, History, Import, ImportContext};
use fixpick_core::limits;

use crate::error::{InFile, refuse};
use crate::{Result, files};

/// Milliseconds since 1970.
pub fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// Reads a history file. A missing or empty file gives an empty history.
pub fn read_or_new(path: &Path) -> Result<History> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(History::default()),
        Ok(file) if file.is_file() && file.len() == 0 => Ok(History::default()),
        _ => Ok(History::from_file(&files::name(path), &files::read(path, limits::HISTORY)?)?),
    }
}

/// A history file that many processes may write.
#[derive(Debug, Clone)]
pub struct HistoryFile {
    path: PathBuf,
}

impl HistoryFile {
    /// Opens a history file and checks that it can be written. The file itself is created by the first update.
    pub fn open(path: &Path) -> Result<Self> {
        if path == "none" || BUILT_IN.iter().any(|built_in| path == built_in.name) {
            refuse!(
                "{}: a built-in history cannot be changed. Name a file of your own, such as mine.json.",
                files::name(path)
            );
        }
        let file = Self { path: path.to_path_buf() };
        let _lock = file.lock()?;
        files::check_writable(path)?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn read(&self) -> Result<History> {
        read_or_new(&self.path)
    }

    fn lock(&self) -> Result<File> {
        let lock = File::create(files::beside(&files::prepared(&self.path)?, "lock"));
        lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(|cause| files::unwritable(&self.path, cause))
    }

    /// Reads, changes and writes the history under a lock, so that concurrent processes never lose each other's
    /// records.
    pub fn update<T>(&self, change: impl FnOnce(&mut History) -> Result<T>) -> Result<T> {
        let _lock = self.lock()?;
        files::remove_temporaries(&files::prepared(&self.path)?);
        let mut history = self.read()?;
        let result = change(&mut history)?;
        history.check_size()?;
        let bytes = history.to_file(&files::name(&self.path));
        let too_large = |error: fixpick_core::Error| error.within("it would grow too large to open");
        limits::HISTORY.check(bytes.len() as u64).map_err(too_large).in_file(&self.path)?;
        files::write(&self.path, &bytes)?;
        Ok(result)
    }

    /// Replaces the file's contents with `history`. Fails if that would lose records, except those from the origin that
    /// `may_go` names.
    pub fn replace(&self, history: History, may_go: Option<&str>) -> Result<()> {
        self.update(|old| {
            if let Some(lost) = old.lost_in(&history, may_go) {
                return Err(would_drop(&self.path, &lost));
            }
            *old = history;
            Ok(())
        })
    }
}

fn would_drop(path: &Path, lost: &str) -> crate::Error {
    let name = files::name(path);
    crate::Error::Input(format!(
        "{name}: it holds {lost} that overwriting it would drop. Write to another file, or delete it first."
    ))
}

/// Fails if `path` is a Fixpick history, so that other output does not overwrite it.
pub fn check_is_no_history(path: &Path) -> Result<()> {
    const GZIP: [u8; 2] = [0x1f, 0x8b];
    let mut start = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    }
    let may_be_history = start.starts_with(&GZIP) || fixpick_core::text::decode(&start).trim_start().starts_with('{');
    if may_be_history && read_or_new(path).is_ok() {
        refuse!(
            "{}: it is a history, and overwriting it would drop its records. Write to another file.",
            files::name(path)
        );
    }
    Ok(())
}

/// Writes a history's attempts as CSV. Fails if the file is itself a history, or holds attempts that `history` lacks.
pub fn export_csv(history: &History, path: &Path) -> Result<()> {
    check_is_no_history(path)?;
    if path.is_file() {
        let old = [InputFile { name: files::name(path), bytes: files::read(path, limits::HISTORY)? }];
        let context = ImportContext { current: history, origin: None, find_source: &|_| None, now: 0 };
        let old_attempts = Import::read(&old, &context).map(|old| old.history.attempts).unwrap_or_default();
        let lost = old_attempts.iter().filter(|(key, _)| !history.attempts.knows(key)).count();
        if lost > 0 {
            return Err(would_drop(path, &fixpick_core::text::counted(lost, "attempt")));
        }
    }
    files::write(path, history.to_csv().as_bytes())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_is_absent_or_empty_is_an_empty_history() {
        let folder = tempfile::tempdir().unwrap();
        let [absent, empty, endless_link] = ["absent", "empty", "link"].map(|name| folder.path().join(name));
        fs::write(&empty, "").unwrap();
        std::os::unix::fs::symlink(&endless_link, &endless_link).unwrap();
        assert_eq!([absent, empty, endless_link].map(|path| read_or_new(&path).is_ok()), [true, true, false]);
    }
}
