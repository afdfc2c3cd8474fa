//! Applies hunks by matching their content, with line numbers only as hints. Untouched lines keep their exact bytes.

use std::borrow::Cow;

use super::read::{Hunk, Sign, without_line_end};
use crate::error::{Result, bail};
use crate::java::SourceEncoding;
use crate::text::excerpt;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Normalises a line for comparison by dropping a byte-order mark and trailing whitespace. With `ignores_indentation`,
/// it also drops leading whitespace and non-ASCII bytes, because tools decode legacy encodings in different ways.
fn comparable(line: &[u8], ignores_indentation: bool) -> Cow<'_, [u8]> {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_end();
    if !ignores_indentation {
        return line.into();
    }
    line.trim_ascii_start().iter().copied().filter(u8::is_ascii).collect()
}

/// Finds the line, counted from 0, at which a hunk applies. If it matches in several places, the one nearest to its
/// header's line number wins. `drift` is how far the previous hunk was from its own header's line number.
fn place(file: &[&[u8]], from: usize, hunk: &Hunk, number: usize, drift: isize) -> Result<usize> {
    let old: Vec<_> = hunk.lines.iter().filter(|line| line.sign != Sign::Added).map(|line| &line.text[..]).collect();
    let named = hunk
        .old_range
        .map(|(start, _)| start.saturating_sub(usize::from(!old.is_empty())).saturating_add_signed(drift));
    if old.is_empty() {
        return match named {
            Some(named) if (from..=file.len()).contains(&named) => Ok(named),
            _ if file.is_empty() => Ok(0),
            _ => bail!("hunk {number} has no place in the file: it has no context lines and no valid line number."),
        };
    }
    for ignores_indentation in [false, true] {
        let old: Vec<_> = old.iter().map(|line| comparable(line, ignores_indentation)).collect();
        let fits = |&start: &usize| {
            start + old.len() <= file.len()
                && old.iter().zip(&file[start..]).all(|(old, line)| *old == comparable(line, ignores_indentation))
        };
        if let Some(named) = named.filter(|named| (from..file.len()).contains(named)).filter(fits) {
            return Ok(named);
        }
        let places: Vec<_> = (from..file.len()).filter(fits).collect();
        match (named, &places[..]) {
            (_, []) => {}
            (_, [only]) => return Ok(*only),
            (Some(named), _) => {
                return Ok(places.into_iter().min_by_key(|start| start.abs_diff(named)).unwrap_or(named));
            }
            (None, _) => bail!("hunk {number} fits {} places, and has no line number to choose by.", places.len()),
        }
    }
    let is_absent = |line: &&&[u8]| file.iter().all(|other| comparable(other, true) != comparable(line, true));
    match old.iter().take(20).find(is_absent) {
        Some(line) => bail!(
            "hunk {number} does not match: the file has no line \"{}\".",
            excerpt(String::from_utf8_lossy(line).trim())
        ),
        None => bail!("hunk {number} does not match: the file does not have the hunk's lines in that order."),
    }
}

/// Applies the hunks, in order, to a file's bytes.
pub(super) fn hunks(original: &[u8], hunks: &[Hunk]) -> Result<Vec<u8>> {
    let file: Vec<_> = original.split_inclusive(|&byte| byte == b'\n').collect();
    let mut patched: Vec<Cow<[u8]>> = Vec::new();
    let old_encoding = old_encoding_of(&file);
    let (mut next, mut drift) = (0, 0);
    for (hunk, number) in hunks.iter().zip(1..) {
        let start = place(&file, next, hunk, number, drift)?;
        drift = hunk
            .old_range
            .filter(|range| range.1 > 0)
            .map_or(drift, |(named, _)| (start + 1).wrapping_sub(named) as isize);
        patched.extend(file[next..start].iter().map(|&line| Cow::from(line)));
        next = start;
        // If the hunk matches the file byte for byte, trust its line endings. Otherwise the tool may have changed them,
        // so added lines get the file's line ending.
        let old_lines = hunk.lines.iter().filter(|line| line.sign != Sign::Added);
        let is_exact = old_lines.clone().zip(&file[start..]).all(|(line, own)| line.text == *own)
            && (file.is_empty() || old_lines.count() > 0);
        let own_end = line_end(&file, start);
        let is_utf8 = hunk.lines.iter().all(|line| str::from_utf8(&line.text).is_ok());
        let encoded = |text: &[u8]| match old_encoding {
            Some(encoding) if is_utf8 => encoding.encode(&String::from_utf8_lossy(text)),
            _ => text.to_vec(),
        };
        for line in &hunk.lines {
            match line.sign {
                Sign::Kept => patched.push(file[next].into()),
                Sign::Removed => {}
                Sign::Added if is_exact || !line.text.ends_with(b"\n") => patched.push(encoded(&line.text).into()),
                Sign::Added => patched.push([&encoded(without_line_end(&line.text)), own_end].concat().into()),
            }
            next += usize::from(line.sign != Sign::Added);
        }
    }
    patched.extend(file[next..].iter().map(|&line| Cow::from(line)));
    let last = patched.len().saturating_sub(1);
    for line in patched[..last].iter_mut().filter(|line| !line.ends_with(b"\n")) {
        line.to_mut().extend(line_end(&file, 0));
    }
    Ok(patched.concat())
}

/// The file's legacy encoding, if it has non-ASCII lines and none of them is valid UTF-8.
fn old_encoding_of(file: &[&[u8]]) -> Option<SourceEncoding> {
    let mut beyond_ascii = file.iter().filter(|line| !line.is_ascii());
    let first = beyond_ascii.clone().next()?;
    beyond_ascii.all(|line| str::from_utf8(line).is_err()).then(|| SourceEncoding::for_patching(first).ok())?
}

/// The line ending of the line at `at`, or of the nearest earlier line that has one.
fn line_end(file: &[&[u8]], at: usize) -> &'static [u8] {
    let ended = file.iter().take(at + 1).rfind(|line| line.ends_with(b"\n"));
    if ended.is_some_and(|line| line.ends_with(b"\r\n")) { b"\r\n" } else { b"\n" }
}
