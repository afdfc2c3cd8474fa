//! Guesses what kind of input the files dropped on the editor are.

use super::OpenFile;
use super::sources::{is_java, is_zip};
use crate::failure;
use crate::java::package_of;
use crate::text::{decode, file_name};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DroppedFiles {
    /// A few files to open in the editor.
    Code,
    /// A project's folder or zip.
    Sources,
    Coverage,
    TestOutput,
    /// A case file, as written by `--case`.
    Case,
}

impl DroppedFiles {
    /// Classifies the files by their paths and by `start`, the first bytes of the first file.
    pub fn of(paths: &[String], start: &[u8]) -> Self {
        let any = |test: &dyn Fn(&str) -> bool| paths.iter().any(|path| test(&path.to_lowercase()));
        let (is_folder, start) = (any(&|path| path.contains('/')), decode(start));
        let is_source = !package_of(&start).is_empty() || OpenFile::class_in(&start).is_some();
        let is_log = |path: &str| [".log", ".txt", ".out", ".xml"].iter().any(|ending| path.ends_with(ending));
        if any(&is_java) {
            if is_folder || any(&is_zip) { Self::Sources } else { Self::Code }
        } else if any(&is_named_as_coverage) || start.contains("JACOCO//DTD") {
            Self::Coverage
        } else if any(&is_zip) {
            Self::Sources
        } else if !is_folder && any(&|path| [".json", ".gz", ".case"].iter().any(|ending| path.ends_with(ending))) {
            Self::Case
        } else if !is_source && (any(&is_log) || failure::parse(&start).is_ok()) {
            Self::TestOutput
        } else if is_folder {
            Self::Sources
        } else {
            Self::Code
        }
    }
}

/// `spectra`, `matrix` or `tests`, for one of GZoltar's three files.
fn gzoltar_part(path: &str) -> Option<&'static str> {
    let name = file_name(path).to_lowercase();
    let stem = name.trim_end_matches(".gz").trim_end_matches(".csv").trim_end_matches(".txt");
    ["spectra", "matrix", "tests"].into_iter().find(|part| stem == *part)
}

fn is_named_as_coverage(path: &str) -> bool {
    let name = file_name(path);
    let is_test_report = name.starts_with("test-");
    let words = ["jacoco", "gzoltar", "flacoco", "coverage", ".ranking."];
    gzoltar_part(path).is_some_and(|part| part != "tests")
        || !is_test_report && words.iter().any(|word| name.contains(word))
}

/// Whether a file that was chosen earlier is needed to complete those chosen `now`, as GZoltar's matrix is needed with
/// its spectra.
pub fn completes_coverage(earlier: &str, now: &[String]) -> bool {
    let parts: Option<Vec<_>> = now.iter().map(|path| gzoltar_part(path)).collect();
    let is_whole = |parts: &[&str]| parts.contains(&"spectra") && parts.contains(&"matrix");
    gzoltar_part(earlier).zip(parts).is_some_and(|(part, parts)| !parts.contains(&part) && !is_whole(&parts))
}
