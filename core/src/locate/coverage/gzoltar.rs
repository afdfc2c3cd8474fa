//! Reads GZoltar's spectra, matrix and tests files. They cannot be parsed as CSV, because names and traces contain
//! commas and are not quoted.

use std::io::{BufRead, BufReader, Read};

use super::matrix::Matrix;
use super::{CodeLine, Coverage, CoverageFile, IsTarget, unreadable};
use crate::error::{Error, Result, bail};
use crate::failure::{self, Failure};
use crate::limits;
use crate::text::{excerpt, lines};

pub(super) fn read(
    spectra: CoverageFile,
    matrix: CoverageFile,
    tests: Option<CoverageFile>,
    is_target: IsTarget,
    progress: &mut dyn FnMut(usize),
) -> Result<Coverage> {
    let name = matrix.name.clone();
    let reader = matrix.unpacked(limits::COVERAGE).map_err(|error| error.within(&name))?;
    let lines = spectra.with_text(read_spectra)?;
    let mut matrix = read_matrix(reader, lines.len(), progress).map_err(|error| error.within(&name))?;
    let (mut failures, mut warnings) = (Vec::new(), Vec::new());
    match tests.map(|tests| tests.with_text(|text| Ok(read_failures(text)))) {
        Some(Ok(read)) => failures = read,
        Some(Err(error)) => warnings.push(format!("Skipped {error}")),
        None => {}
    }
    let is_wanted = |failure: &Failure| is_target(failure.test.as_deref().unwrap_or_default());
    // No test has an empty name, so `is_target("")` is false only if the caller is filtering the tests.
    if !matrix.keep_failing(&failures.iter().map(is_wanted).collect::<Vec<_>>()) && !is_target("") {
        warnings.push("The matrix has no test names, so all failing tests count. Add its tests.csv.".into());
    }
    failures.retain(is_wanted);
    Ok(Coverage { lines, measure: matrix.summary(), failures, warnings })
}

fn read_spectra(text: &str) -> Result<Vec<CodeLine>> {
    let rows = lines(text)
        .zip(1..)
        .filter(|(row, _)| !matches!(row.trim().trim_matches('"').to_lowercase().as_str(), "" | "name"));
    let parse = |(row, number): (&str, usize)| {
        CodeLine::parse(row).ok_or_else(|| {
            Error::new(format!(
                "line {number}: \"{}\" names no source line. Run GZoltar with line granularity.",
                excerpt(row)
            ))
        })
    };
    let lines = rows.map(parse).collect::<Result<Vec<_>>>()?;
    if lines.is_empty() {
        bail!("it lists no source line. Check which classes GZoltar was told to include.");
    }
    Ok(lines)
}

fn read_matrix(reader: impl Read, columns: usize, progress: &mut dyn FnMut(usize)) -> Result<Matrix> {
    let mut reader = BufReader::with_capacity(1 << 20, reader);
    let (mut matrix, mut row, mut size) = (Matrix::new(columns), Vec::new(), 0);
    for number in 1_u64.. {
        row.clear();
        // Limit the read, because a longer row cannot be valid.
        if reader.by_ref().take(columns as u64 * 4 + 64).read_until(b'\n', &mut row).map_err(unreadable)? == 0 {
            break;
        }
        size += row.len() as u64;
        limits::COVERAGE.check(size)?;
        let Some((&verdict, cells)) = row.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&row).trim_ascii().split_last()
        else {
            continue;
        };
        let spaced_anew = || {
            cells.iter().filter(|cell| !cell.is_ascii_whitespace()).flat_map(|&cell| [cell, b' ']).collect::<Vec<_>>()
        };
        match bits(cells, columns).or_else(|| bits(&spaced_anew(), columns)) {
            Some(bits) if matches!(verdict, b'+' | b'-') => matrix.push(bits, verdict == b'-')?,
            _ => bail!(
                "line {number}: a row needs a 0 or 1 for each of the spectra's {columns} lines, then + or -. \
                 Check that both files are complete and from the same run."
            ),
        }
        if matrix.tests().is_multiple_of(256) {
            progress(matrix.tests());
        }
    }
    Ok(matrix)
}

/// Packs a row's cells, each a 0 or 1 and a space, into bits. Returns `None` if the row is malformed. The loop avoids a
/// branch per cell, because matrices can be gigabytes long.
fn bits(cells: &[u8], columns: usize) -> Option<Vec<u64>> {
    let mut stray = u16::from(cells.len() != columns * 2);
    let pack = |chunk: &[u8]| {
        chunk.as_chunks::<2>().0.iter().rev().fold(0, |word, &cell| {
            let cell = u16::from_le_bytes(cell);
            stray |= (cell | 1) ^ u16::from_le_bytes(*b"1 ");
            word << 1 | u64::from(cell & 1)
        })
    };
    let words = cells.chunks(128).map(pack).collect();
    (stray == 0).then_some(words)
}

/// Reads the failures in GZoltar's tests file. A row is `Class#method,FAIL,runtime,trace`, with the trace on one line.
fn read_failures(text: &str) -> Vec<Failure> {
    let failure = |row: &str| {
        let (test, rest) = row.split_once(",FAIL,")?;
        let trace = rest.split_once(',').map_or("", |(_, trace)| trace);
        let parsed = failure::parse(trace).ok().and_then(|failures| failures.into_iter().next());
        Some(Failure { test: Some(test.replace('#', ".")), ..parsed.unwrap_or_default() })
    };
    lines(text).filter_map(failure).collect()
}
