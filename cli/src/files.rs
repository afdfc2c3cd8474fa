//! Reads the command line's input files and writes its output files, with checks against overwriting the user's data.
//! The file operations themselves are in `fixpick-engine`.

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

/// Reads the bug report. Returns an empty string if there is no path.
pub fn read_report(path: Option<&Path>) -> Result<String> {
    Ok(path.map_or(Ok(String::new()), |path| read_text(path, limits::TEXT))?)
}

/// Reads one source file of a study, which is stored at `root/bug/file`.
pub fn study_file(root: &Path, bug: &str, file: &str) -> Result<Vec<u8>, String> {
    read(&root.join(bug).join(file.replace('\\', "/")), limits::SOURCE).map_err(|error| error.to_string())
}

/// Checks the path of an output other than a history. It must be writable, and must not hold a history.
pub fn check_output(path: &Path) -> Result<()> {
    history_file::check_is_no_history(path)?;
    Ok(files::check_writable(path)?)
}

/// Checks the path of a diff that is about to be written. An existing file must start with `--- `, as Fixpick's diffs
/// do. Git's diffs start differently, so they are never overwritten.
pub fn check_diff_output(path: &Path) -> Result<()> {
    check_output_of_kind(path, "diff written by Fixpick", |start| start.starts_with(b"--- "))
}

/// Like [`check_output`], and also refuses to overwrite a file of another kind. If a non-empty file exists,
/// `is_of_kind` decides from its first bytes. `kind` names the expected kind in the error.
pub fn check_output_of_kind(path: &Path, kind: &str, is_of_kind: impl Fn(&[u8]) -> bool) -> Result<()> {
    const START: u64 = 65_536;
    check_output(path)?;
    let mut start = Vec::new();
    if path.is_file() {
        std::fs::File::open(path).and_then(|file| file.take(START).read_to_end(&mut start)).context(name(path))?;
    }
    if !start.is_empty() && !is_of_kind(&start) {
        bail!(
            "{}: it exists and is not a {kind}, so it was not overwritten. Choose another path, or delete it first.",
            name(path)
        );
    }
    Ok(())
}

/// Writes a file, but refuses to overwrite a history.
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

/// Writes each pair of name and text into `folder`. All paths are checked before the first file is written.
pub fn write_all(folder: &Path, files: &[(String, String)]) -> Result<()> {
    files.iter().try_for_each(|(name, _)| check_output(&folder.join(name)))?;
    files.iter().try_for_each(|(name, text)| write(&folder.join(name), text.as_bytes()))
}
