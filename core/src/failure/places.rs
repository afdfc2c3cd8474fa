//! Maps stack traces to lines in the user's source files.

use std::collections::{HashMap, HashSet};

use super::{Failure, Frame};
use crate::java::{SourceFile, line_count, package_of};
use crate::text::file_name;

/// For each failure, the innermost frame that is in one of the non-test `files`, as a file index and a line. Duplicates
/// are removed.
pub fn lines_in(failures: &[Failure], files: &[SourceFile]) -> Vec<(usize, usize)> {
    let mut seen = HashSet::new();
    places_of(failures, files).map(|(_, place)| place).filter(|&place| seen.insert(place)).collect()
}

fn places_of<'a>(failures: &'a [Failure], files: &[SourceFile]) -> impl Iterator<Item = (&'a Failure, (usize, usize))> {
    let lengths: Vec<_> = files.iter().map(|file| line_count(&file.text)).collect();
    let mut file_of = HashMap::new();
    failures.iter().filter_map(move |failure| {
        let place = failure.own_frames().find_map(|frame| {
            let find = || files.iter().position(|file| holds(file, frame));
            let file = (*file_of.entry((&frame.class, &frame.file)).or_insert_with(find))?;
            (1..=lengths[file]).contains(&frame.line).then_some((file, frame.line))
        });
        Some((failure, place?))
    })
}

/// Picks the failure to start from, with its location as in [`lines_in`]. Among the failures that have a frame in
/// `files`, this is the first that threw `error`, or else the first of all.
pub fn lead_failure<'a>(
    failures: &'a [Failure],
    files: &[SourceFile],
    error: Option<&str>,
) -> Option<(&'a Failure, (usize, usize))> {
    let mut places = places_of(failures, files).peekable();
    let first = *places.peek()?;
    Some(places.find(|(failure, _)| Some(failure.error.as_str()) == error).unwrap_or(first))
}

fn holds(file: &SourceFile, frame: &Frame) -> bool {
    // Pasted code has no file name of its own, and may lack its package.
    let has_name = file_name(&file.name) == frame.file || file.declares(frame.file.trim_end_matches(".java"));
    let is_in_package = match (package_of(&file.text), frame.class.rsplit_once('.')) {
        ("", _) | (_, None) => true,
        (own, Some((package, _))) => own == package,
    };
    has_name && is_in_package && !file.is_test()
}
