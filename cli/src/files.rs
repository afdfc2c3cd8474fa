//! The files that only the command line reads and writes. The engine does the reading and writing itself.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use fixpick_core::InputFile;
use fixpick_core::limits;
pub use fixpick_engine::files::{expand, name, read, read_sources, read_text};
use fixpick_engine::{files, history_file};

pub fn read_input(path: &Path) -> Result<InputFile> {
    Ok(InputFile { name: name(path), bytes: read(path, limits::HISTORY)? })
}

pub fn read_report(path: Option<&Path>) -> Result<String> {
    Ok(path.map_or(Ok(String::new()), |path| read_text(path, limits::TEXT))?)
}

/// Reads `root/bug/file`, the layout of a study's sources.
pub fn study_file(root: &Path, bug: &str, file: &str) -> Result<Vec<u8>, String> {
    read(&root.join(bug).join(file.replace('\\', "/")), limits::SOURCE).map_err(|error| error.to_string())
}

/// For an output that is no history: it must be writable, and must not take the place of one.
pub fn check_output(path: &Path) -> Result<()> {
    history_file::check_is_no_history(path)?;
    Ok(files::check_writable(path)?)
}

/// For a diff that Fixpick is about to write. It replaces only a diff that begins as Fixpick's do, and so none of git's.
pub fn check_diff_output(path: &Path) -> Result<()> {
    check_output_of_kind(path, "diff of Fixpick's", |start| start.starts_with(b"--- "))
}

/// `is_of_kind` gets the first bytes of a file that is already there, and is not empty.
pub fn check_output_of_kind(path: &Path, kind: &str, is_of_kind: impl Fn(&[u8]) -> bool) -> Result<()> {
    const START: u64 = 65_536;
    check_output(path)?;
    let mut start = Vec::new();
    if path.is_file() {
        std::fs::File::open(path).and_then(|file| file.take(START).read_to_end(&mut start)).context(name(path))?;
    }
    if !start.is_empty() && !is_of_kind(&start) {
        bail!(
            "{}: it exists and is not a {kind}, so it is left alone. Name another place, or delete it first.",
            name(path)
        );
    }
    Ok(())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    history_file::check_is_no_history(path)?;
    Ok(files::write(path, bytes)?)
}

pub fn write_or_print(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path {
        Some(path) => write(path, bytes)?,
        None => crate::output::bytes(bytes),
    }
    Ok(())
}

pub fn write_all(folder: &Path, files: &[(String, String)]) -> Result<()> {
    files.iter().try_for_each(|(name, _)| check_output(&folder.join(name)))?;
    files.iter().try_for_each(|(name, text)| write(&folder.join(name), text.as_bytes()))
}
