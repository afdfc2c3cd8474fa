//! Text helpers: decoding, gzip, line and column positions, file names, and wording for messages.

use std::borrow::Cow;
use std::io::{Read, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::limits::SizeLimit;
use crate::{Error, Result};

/// Decodes bytes as UTF-8, or as the encoding that a byte-order mark names. Invalid bytes become U+FFFD. For Java
/// files, use [`crate::java::decode_source`] instead.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(crate) fn is_utf16(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff])
}

/// Decompresses gzip data. Fails as soon as the result exceeds the limit.
pub fn gunzip(bytes: &[u8], limit: SizeLimit) -> Result<Vec<u8>> {
    let mut unpacked = Vec::new();
    let read = flate2::read::MultiGzDecoder::new(bytes).take(limit.bytes + 1).read_to_end(&mut unpacked);
    read.map_err(|cause| Error::new(format!("the gzip data is damaged or cut short ({cause}).")))?;
    limit.check(unpacked.len() as u64)?;
    Ok(unpacked)
}

/// Compresses with gzip. The same input always gives the same output.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}

/// Formats a count with its noun in the singular or plural: "1 bug", "2 bugs".
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])) {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}{}", if noun.ends_with("ch") { "es" } else { "s" }),
    }
}

/// Formats a fraction as a percentage, with one decimal if it is below 9.5%: "29%", "5.5%".
pub fn percent(share: f64) -> String {
    format!("{:.*}%", usize::from(share.abs() < 0.095), share * 100.0)
}

/// The start of a value, short enough to quote in a message.
pub(crate) fn excerpt(value: &str) -> String {
    let mut start: String = value.chars().take(60).filter(|c| !c.is_control()).collect();
    if value.chars().nth(60).is_some() {
        start.push('…');
    }
    start
}

/// A position in a text, as editors count it: lines from 1, and columns from 0 in UTF-16 units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The range of a file between two positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub from: Position,
    pub to: Position,
}

/// Where each line of a text starts. LF, CRLF and a lone CR all end a line.
#[derive(Debug, Clone)]
pub(crate) struct LineIndex {
    starts: Vec<usize>,
    length: usize,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| !bytes[at..].starts_with(b"\r\n");
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line);
        let starts = std::iter::once(0).chain(ends.map(|at| at + 1)).collect();
        Self { starts, length: bytes.len() }
    }

    /// The number of lines. A line ending at the very end of the text does not start another line.
    pub fn count(&self) -> usize {
        self.starts.len() - usize::from(self.starts.last() == Some(&self.length))
    }

    /// The line, counted from 1, that contains a byte offset.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// The byte range of a line, counted from 1, including its line ending. Empty past the last line.
    pub fn range(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| self.starts.get(line.saturating_sub(1)).copied().unwrap_or(self.length);
        start_of(line)..start_of(line.saturating_add(1))
    }

    /// Converts a byte range of `text` to line and column positions.
    pub fn span(&self, text: &str, bytes: Range<usize>) -> Span {
        let position = |offset: usize| {
            let line = self.line_of(offset);
            let before = &text[self.range(line).start..text.floor_char_boundary(offset)];
            Position { line, column: if before.is_ascii() { before.len() } else { before.encode_utf16().count() } }
        };
        Span { from: position(bytes.start), to: position(bytes.end) }
    }
}

/// The byte lengths of the common prefix and the common suffix of two texts. The two never overlap.
pub(crate) fn shared_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    // Compare whole blocks first for speed, because this runs on every keystroke.
    const BLOCK: usize = 256;
    let blocks = old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK));
    let mut start = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    start += old[start..].iter().zip(&new[start..]).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let blocks = old.rchunks_exact(BLOCK).zip(new.rchunks_exact(BLOCK));
    let end = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    let rest = old[..old.len() - end].iter().rev().zip(new[..new.len() - end].iter().rev());
    (start, end + rest.take_while(|(a, b)| a == b).count())
}

/// The lines of a text, without their line endings. LF, CRLF and a lone CR all end a line.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The last part of a path, with either kind of slash.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Turns users' names into distinct file names that are safe on any disk.
#[derive(Default)]
pub struct FileNames(std::collections::HashSet<String>);

impl FileNames {
    /// Returns a safe file name for `name`, numbered if that is needed to differ from the earlier ones.
    pub fn next(&mut self, name: &str, extension: &str) -> String {
        let safe = |c: char| if c.is_ascii_alphanumeric() || "-_.".contains(c) { c } else { '_' };
        let stem: String = name.chars().take(100).map(safe).collect();
        let stem = if stem.starts_with(['.', '-']) { format!("_{stem}") } else { stem };
        let candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        let free = candidates.map(|stem| format!("{stem}.{extension}")).find(|file| self.0.insert(file.to_lowercase()));
        free.expect("the numbers never run out")
    }
}

/// `Cart` for `src/shop/Cart.java`, which is the name of the class that the file usually declares.
pub fn java_file_stem(path: &str) -> &str {
    file_name(path).trim_end_matches(".java")
}
