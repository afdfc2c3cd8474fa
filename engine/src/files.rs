//! File helpers: reading with size limits, and atomic writing.

use std::fs;
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use fixpick_core::java::SourceFile;
use fixpick_core::limits::SizeLimit;
use fixpick_core::{archive, limits, text};
use tempfile::{NamedTempFile, TempDir};

use crate::error::{InFile, refuse};
pub use crate::path_name::name;
use crate::{Error, Result};

#[cfg(unix)]
const PRIVATE: u32 = 0o700;

pub(crate) fn open(path: &Path) -> Result<File> {
    match File::open(path) {
        Ok(_) if path.is_dir() => refuse!("{}: this is a folder. Name a file in it.", name(path)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            refuse!("{}: there is no such file. Check the path.", name(path))
        }
        other => other.in_file(path),
    }
}

/// Reads a file, or standard input if `path` is `-`. A file over the size limit is rejected before it is read.
pub fn read(path: &Path, limit: SizeLimit) -> Result<Vec<u8>> {
    let reader: Box<dyn Read> = if path == "-" {
        Box::new(std::io::stdin())
    } else {
        let file = open(path)?;
        limit.check(file.metadata().in_file(path)?.len()).in_file(path)?;
        Box::new(file)
    };
    let mut bytes = Vec::new();
    reader.take(limit.bytes + 1).read_to_end(&mut bytes).in_file(path)?;
    limit.check(bytes.len() as u64).in_file(path)?;
    Ok(bytes)
}

pub fn read_text(path: &Path, limit: SizeLimit) -> Result<String> {
    Ok(text::decode(&read(path, limit)?).into_owned())
}

/// Lists the files under a folder that `is_wanted` accepts, sorted, skipping hidden files and folders. If `path` is not
/// a folder, returns just `path`.
pub fn expand(path: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_path_buf()]);
    }
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown);
    let paths = entries.map(|entry| entry.map(walkdir::DirEntry::into_path)).collect::<walkdir::Result<Vec<_>>>();
    Ok(paths.in_file(path)?.into_iter().filter(|path| is_wanted(&name(path)) && path.is_file()).collect())
}

pub(crate) fn is_archive(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["zip", "jar"].iter().any(|known| ending.eq_ignore_ascii_case(known)) && !path.is_dir()
}

/// The Java files of a folder or zip, named relative to it.
pub fn read_sources(root: &Path) -> Result<Vec<SourceFile>> {
    let is_java = |name: &str| name.ends_with(".java");
    let sources: Vec<_> = if is_archive(root) {
        let is_java =
            |name: &str| is_java(name) && !name.split(['/', '\\']).any(|part| part.starts_with('.') && part != ".");
        let files = archive::unzip(&read(root, limits::PROJECT)?, is_java, limits::PROJECT).in_file(root)?;
        files.into_iter().map(|file| SourceFile::from_bytes(&file.name, &file.bytes)).collect()
    } else {
        let paths = expand(root, is_java)?;
        limits::PROJECT.check(paths.iter().flat_map(fs::metadata).map(|file| file.len()).sum()).in_file(root)?;
        let base = if root.is_dir() { root } else { root.parent().unwrap_or(root) };
        let read_one = |path: &PathBuf| {
            Ok(SourceFile::from_bytes(&name(path.strip_prefix(base).unwrap_or(path)), &read(path, limits::PROJECT)?))
        };
        paths.iter().map(read_one).collect::<Result<_>>()?
    };
    if sources.is_empty() {
        refuse!(
            "{}: there is no .java file in it. Name the folder that holds the sources, or their zip or -sources.jar.",
            name(root)
        );
    }
    Ok(sources)
}

/// Creates a folder and any missing parents, accessible only to the current user.
pub(crate) fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, PRIVATE);
    builder.recursive(true).create(path)
}

/// Creates a temporary folder in `parent`, accessible only to the current user.
pub(crate) fn private_temporary_folder(prefix: &str, parent: &Path) -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(PRIVATE));
    builder.prefix(prefix).tempdir_in(parent)
}

/// The path of a hidden companion file: `.NAME.ENDING` in the same folder as `path`.
pub(crate) fn beside(path: &Path, ending: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{ending}", path.file_name().unwrap_or_default().to_string_lossy()))
}

pub(crate) fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!(
        "{}: it cannot be written ({cause}). Check its permissions, or give another path.",
        name(path)
    ))
}

/// Returns the path to write to, and creates its parent folder. Symbolic links are resolved, so that writing replaces
/// the link's target and not the link.
pub(crate) fn prepared(path: &Path) -> Result<PathBuf> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_path_buf());
    target.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| unwritable(path, cause))?;
    Ok(target)
}

fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(Path::new("")))
}

/// The name prefix of the temporary files that are used to write `path`.
fn temporary_prefix(path: &Path) -> String {
    format!(".{}.fixpick-", path.file_name().unwrap_or_default().to_string_lossy())
}

/// Creates a temporary file next to `path`, with default permissions. It is deleted on drop unless it is persisted.
fn temporary_for(path: &Path) -> std::io::Result<NamedTempFile> {
    let create = |path: &Path| File::create_new(path);
    tempfile::Builder::new().prefix(&temporary_prefix(path)).suffix(".tmp").make_in(folder_of(path), create)
}

/// Removes temporary files left by processes that were killed while writing `path`. The caller must hold the file's
/// lock.
pub(crate) fn remove_temporaries(path: &Path) {
    for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(&temporary_prefix(path)) && name.ends_with(".tmp") {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Checks that [`write`] would succeed, so that a bad path is reported before hours of work. The file is not changed.
pub fn check_writable(path: &Path) -> Result<()> {
    let target = prepared(path)?;
    let tried = match fs::metadata(&target) {
        Ok(old) if old.is_dir() => return Err(unwritable(path, "it is a folder")),
        Ok(old) if !old.is_file() => return Ok(()),
        Ok(_) => File::options().append(true).open(&target).map(drop),
        Err(_) => Ok(()),
    };
    tried.and_then(|()| temporary_for(&target)).map(drop).map_err(|cause| unwritable(path, cause))
}

/// Copies the old file's owner and group where permitted. Only the superuser can change the owner, and other users can
/// only choose a group that they belong to.
#[cfg(unix)]
fn copy_owner(old: &fs::Metadata, new: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(new, None, Some(old.gid()));
    _ = fchown(new, Some(old.uid()), None);
}

/// Writes a file atomically: if the process dies, the file has either its old contents or its new ones.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = prepared(path)?;
    let replace = || {
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(&target, bytes);
        }
        let mut file = temporary_for(&target)?;
        if let Some(old) = old {
            #[cfg(unix)]
            copy_owner(&old, file.as_file());
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    replace().map_err(|cause| unwritable(path, cause))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn mode_of(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_written_file_has_the_permissions_that_it_had_or_those_of_any_new_file() {
        let folder = tempfile::tempdir().unwrap();
        let (plain, written) = (folder.path().join("plain"), folder.path().join("written"));
        fs::write(&plain, "").unwrap();
        write(&written, b"first").unwrap();
        assert_eq!(mode_of(&written), mode_of(&plain));
        fs::set_permissions(&written, fs::Permissions::from_mode(0o750)).unwrap();
        write(&written, b"second").unwrap();
        assert_eq!((mode_of(&written), fs::read(&written).unwrap()), (0o750, b"second".to_vec()));
    }

    #[test]
    fn a_written_file_keeps_its_owner() {
        use std::os::unix::fs::MetadataExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("theirs");
        fs::write(&path, "").unwrap();
        // `chown` succeeds only for the superuser, which is common in containers.
        _ = std::os::unix::fs::chown(&path, Some(1234), Some(5678));
        let owner = || fs::metadata(&path).map(|file| (file.uid(), file.gid())).unwrap();
        let before = owner();
        write(&path, b"new").unwrap();
        assert_eq!(owner(), before);
    }

    #[test]
    fn private_folders_are_closed_to_other_users() {
        let holder = tempfile::tempdir().unwrap();
        let (cache, logs) = (holder.path().join("cache"), holder.path().join("cache/logs"));
        create_private_folder(&logs).unwrap();
        let run = private_temporary_folder("run-", &logs).unwrap();
        assert_eq!([&cache, &logs, run.path()].map(mode_of), [0o700; 3]);
    }

    #[test]
    fn only_what_a_killed_writer_left_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let (history, users_own) = (folder.path().join("mine.json"), folder.path().join(".mine.json.1.tmp"));
        fs::write(&users_own, "").unwrap();
        let (_, left) = temporary_for(&history).unwrap().keep().unwrap();
        remove_temporaries(&history);
        assert_eq!((left.exists(), users_own.exists()), (false, true));
    }
}

/// Opens a log for appending. `None` if that fails, since a log that cannot be written must not stop the work.
pub(crate) fn open_log(path: &Path) -> Option<std::fs::File> {
    std::fs::File::options().create(true).append(true).open(path).ok()
}
