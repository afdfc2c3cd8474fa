//! Parses and formats lists of line numbers and ranges, such as `3-4,7`.

use std::collections::BTreeSet;

use crate::error::{Result, bail};
use crate::limits::FAULTY_LINES;
use crate::sheet::parse_whole;
use crate::text::{counted, excerpt};

/// Parses a list of lines and ranges into sorted, distinct line numbers. `file_length` is the file's line count.
pub fn parse(typed: &str, file_length: usize) -> Result<Vec<usize>> {
    let mut lines = BTreeSet::new();
    let length = counted(file_length, "line");
    for part in typed.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()) {
        let (first, last) = part.split_once(['-', '–', '—', '−']).unwrap_or((part, part));
        let part = excerpt(part);
        let (Some(first), Some(last)) = (parse_whole(first), parse_whole(last)) else {
            bail!("\"{part}\" is not a line or a range. Write lines like 3-4,7; the file has {length}.");
        };
        if first > last {
            bail!("the range {part} runs backwards. Write {last}-{first}; the file has {length}.");
        }
        if first == 0 {
            bail!("\"{part}\" is before the start of the file. Lines count from 1, and the file has {length}.");
        }
        if last > file_length {
            bail!("\"{part}\" is past the end: the file has {length}.");
        }
        lines.extend((first..=last).take(FAULTY_LINES + 1));
        check_count(lines.len())?;
    }
    Ok(lines.into_iter().collect())
}

/// Fails if this number of faulty lines is over the limit for one file.
pub(crate) fn check_count(lines: usize) -> Result<()> {
    if lines > FAULTY_LINES {
        bail!("more than {FAULTY_LINES} faulty lines in one file. Pick only the lines that a fix would change.");
    }
    Ok(())
}

/// Writes sorted lines in the shortest form that [`parse`] reads.
pub fn format(lines: &[usize]) -> String {
    let range = |hunk: &[usize]| match hunk {
        [first, .., last] => format!("{first}-{last}"),
        _ => hunk[0].to_string(),
    };
    lines.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
