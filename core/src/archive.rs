//! Reads and writes zip files, such as a project's uploaded sources or a set of files to download.

use std::io::{Cursor, Read, Write};

use crate::InputFile;
use crate::error::{Error, Result, bail};
use crate::limits::SizeLimit;

const MOST_ENTRIES: usize = 200_000;

/// Unpacks the entries whose names `wanted` accepts. Their total size is checked against `limit` before unpacking, and
/// again during it, because the sizes that a zip file declares may be wrong.
pub fn unzip(bytes: &[u8], wanted: impl Fn(&str) -> bool, limit: SizeLimit) -> Result<Vec<InputFile>> {
    let damaged =
        |cause: &dyn std::fmt::Display| Error::new(format!("the zip file is damaged ({cause}). Recreate it."));
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    if archive.len() > MOST_ENTRIES {
        bail!("the zip file has more than {MOST_ENTRIES} entries. Zip only the source files.");
    }
    let is_wanted = |name: &str| wanted(name) && !name.starts_with("__MACOSX/");
    let indices: Vec<_> =
        (0..archive.len()).filter(|&index| archive.name_for_index(index).is_some_and(is_wanted)).collect();
    limit.check(
        indices
            .iter()
            .map(|&index| archive.by_index_raw(index).map_or(0, |entry| entry.size()))
            .fold(0, u64::saturating_add),
    )?;
    let (mut files, mut total) = (Vec::new(), 0);
    for index in indices {
        let entry = archive.by_index(index).map_err(|cause| damaged(&cause))?;
        let mut file = InputFile { name: entry.name().replace('\\', "/"), bytes: Vec::new() };
        total +=
            entry.take(limit.bytes + 1 - total).read_to_end(&mut file.bytes).map_err(|cause| damaged(&cause))? as u64;
        limit.check(total)?;
        files.push(file);
    }
    Ok(files)
}

/// Builds a zip file from pairs of a file name and its text. The names must be distinct.
pub fn zip(files: &[(String, String)]) -> Vec<u8> {
    let pack = || {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            writer.start_file(name, zip::write::SimpleFileOptions::default())?;
            writer.write_all(text.as_bytes())?;
        }
        writer.finish()
    };
    pack().expect("the names are distinct, and writing to memory cannot fail").into_inner()
}
