//! Helpers that copy, link and remove files, with the permissions and modification times that builds rely on.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

/// A file's length, and when it was last written.
pub(super) type Stamp = (u64, SystemTime);

/// The stamp of the file at `path`. `None` unless it is a regular file.
pub(super) fn stamp_of(path: &Path) -> Option<Stamp> {
    let found = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((found.len(), found.modified().ok()?))
}

pub(super) fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    File::options().read(true).write(cfg!(windows)).open(path)?.set_modified(time)
}

pub(super) fn is_executable(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o100 != 0;
    #[cfg(not(unix))]
    false
}

/// Copies a file with its permissions, and sets the copy's modification time.
pub(super) fn file(from: &Path, to: &Path, modified: SystemTime) -> io::Result<()> {
    fs::copy(from, to)?;
    set_modified(to, modified)
}

#[cfg(unix)]
pub(crate) fn link(target: &Path, at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

#[cfg(windows)]
pub(crate) fn link(target: &Path, at: &Path) -> io::Result<()> {
    if at.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, at)
    } else {
        std::os::windows::fs::symlink_file(target, at)
    }
}

/// Removes a file, link or folder, if it exists, without following links. It also removes read-only folders, which
/// tests may leave behind.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Err(_) => Ok(()),
        Ok(found) if !found.is_dir() => fs::remove_file(path),
        Ok(_) => fs::remove_dir_all(path).or_else(|_| {
            unlock_folders(path);
            fs::remove_dir_all(path)
        }),
    }
}

fn unlock_folders(root: &Path) {
    #[cfg(unix)]
    for entry in walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
        _ = fs::set_permissions(entry.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700));
    }
}
