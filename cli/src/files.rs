//! The files that only the command line reads and writes. The engine does the reading and writing itself.

use std::path::Path;

use anyhow::Result;
use fixpick_core::history::InputFile;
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
