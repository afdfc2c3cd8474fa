//! A project's sources on their way to the worker: two blobs, which cost nothing to post however many files they hold.

use fixpick_core::history::InputFile;
use fixpick_core::limits;

use super::blob_reader::read_whole;
use super::outcome::JobResult;
use crate::browser::files::Picked;

/// The files' names and lengths, then all their bytes.
pub fn pack_sources(files: &[InputFile]) -> Vec<Picked> {
    let index = Vec::from_iter(files.iter().map(|file| (&file.name, file.bytes.len())));
    let index = serde_json::to_vec(&index).expect("it holds only names and numbers");
    vec![Picked::from_parts([&index[..]].into_iter()), Picked::from_parts(files.iter().map(|file| &file.bytes[..]))]
}

pub(super) fn unpack_sources(packed: &[Picked]) -> JobResult<Vec<InputFile>> {
    let [index, bytes] = packed else { return Ok(Vec::new()) };
    let index: Vec<(String, usize)> = serde_json::from_slice(&read_whole(index, limits::PROJECT)?)?;
    let bytes = read_whole(bytes, limits::PROJECT)?;
    let mut rest = &bytes[..];
    let next = |(name, length)| {
        let own;
        (own, rest) = rest.split_at(length);
        InputFile { name, bytes: own.to_vec() }
    };
    Ok(index.into_iter().map(next).collect())
}
