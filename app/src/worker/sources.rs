//! Packs a project's sources into two blobs for the worker and IndexedDB. Posting two blobs is cheap, however many
//! files they hold.

use fixpick_core::InputFile;
use fixpick_core::limits;

use super::blob_reader::read_whole;
use super::outcome::JobResult;
use crate::browser::files::Picked;

/// Packs files into two blobs: a JSON index of their names and lengths, and their concatenated bytes.
pub fn pack_sources(files: &[InputFile]) -> Vec<Picked> {
    let index: Vec<_> = files.iter().map(|file| (&file.name, file.bytes.len())).collect();
    let index = serde_json::to_vec(&index).expect("it holds only names and numbers");
    vec![Picked::from_parts([&index[..]].into_iter()), Picked::from_parts(files.iter().map(|file| &file.bytes[..]))]
}

/// Restores the files from the bytes of the two blobs. `None` if those are damaged.
pub fn unpack_sources(index: &[u8], mut bytes: &[u8]) -> Option<Vec<InputFile>> {
    let index: Vec<(String, usize)> = serde_json::from_slice(index).ok()?;
    let next = |(name, length)| Some(InputFile { name, bytes: bytes.split_off(..length)?.to_vec() });
    index.into_iter().map(next).collect()
}

pub(super) fn read_sources(packed: &[Picked]) -> JobResult<Vec<InputFile>> {
    let [index, bytes] = packed else { return Ok(Vec::new()) };
    let sources = unpack_sources(&read_whole(index, limits::PROJECT)?, &read_whole(bytes, limits::PROJECT)?);
    Ok(sources.ok_or("The sources cannot be read. Choose them again.")?)
}
