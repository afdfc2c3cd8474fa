//! Reads a dropped file in chunks, so that a large coverage matrix never has to fit in memory.

use std::io::{Error, Read};

use fixpick_core::limits::SizeLimit;
use js_sys::Uint8Array;
use web_sys::FileReaderSync;

use crate::browser::files::Picked;

pub struct BlobReader<'a> {
    picked: &'a Picked,
    offset: u64,
    /// Called with the size of each chunk that is read.
    on_read: &'a dyn Fn(usize),
}

impl<'a> BlobReader<'a> {
    pub fn new(picked: &'a Picked, on_read: &'a dyn Fn(usize)) -> Self {
        Self { picked, offset: 0, on_read }
    }
}

impl Read for BlobReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = (buffer.len() as u64).min(self.picked.size() - self.offset) as usize;
        if length > 0 {
            let piece =
                self.picked.file.slice_with_f64_and_f64(self.offset as f64, (self.offset + length as u64) as f64);
            let bytes = piece.and_then(|piece| FileReaderSync::new()?.read_as_array_buffer(&piece));
            Uint8Array::new(&bytes.map_err(|_| Error::other("it has moved or changed since it was chosen"))?.into())
                .copy_to(&mut buffer[..length]);
            self.offset += length as u64;
            (self.on_read)(length);
        }
        Ok(length)
    }
}

pub fn read_whole(picked: &Picked, limit: SizeLimit) -> Result<Vec<u8>, String> {
    limit.check(picked.size()).map_err(|error| error.within(&picked.path).to_string())?;
    let mut bytes = vec![0; picked.size() as usize];
    BlobReader::new(picked, &|_| {}).read_exact(&mut bytes).map_err(|cause| format!("{}: {cause}.", picked.path))?;
    Ok(bytes)
}
