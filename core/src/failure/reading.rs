//! Reads the failures from one or more whole test outputs, each a log or an XML report.

use super::merge::Merger;
use super::{Failure, console, xml_report};
use crate::error::{Error, Result};
use crate::limits;
use crate::text::{counted, file_name};

const SKIPPED: &str = "Skipped";
/// How zip and gzip files start after they have been decoded as UTF-8.
const PACKED_STARTS: [&str; 2] = ["PK\x03\x04", "\x1f\u{fffd}"];
const NO_FAILURE: &str =
    "no failed test was found. Provide the part of the output with the error class and its stack trace.";
const ALL_PASS: &str = "no failed test was found: the tests passed. Provide the output of a run that fails.";

/// The failures found in test output, and any warnings from reading it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reading {
    /// Each failure once, with its most complete trace.
    pub failures: Vec<Failure>,
    pub warnings: Vec<String>,
}

impl Reading {
    /// Reads console output, XML reports, or XML reports followed by console output. Returns an error if no test
    /// failed.
    pub fn of(output: &str) -> Result<Self> {
        Self::parse_allowing_pass(output)?.unless_empty()
    }

    /// Reads several outputs, given as pairs of a file name and its text. An unreadable file is skipped with a warning,
    /// but is an error if no other file has a failure.
    pub fn of_files(files: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let (mut merger, mut warnings, mut errors, mut names) = (Merger::default(), vec![], vec![], vec![]);
        for (name, output) in files {
            match Self::parse_allowing_pass(&output) {
                Ok(reading) => {
                    merger.add(reading.failures);
                    warnings.extend(reading.warnings);
                }
                Err(error) => errors.push(error.within(&name)),
            }
            names.push(name);
        }
        if let (true, Some(error)) = (merger.failures.is_empty(), errors.first()) {
            return Err(error.clone());
        }
        warnings.extend(errors.iter().map(|error| format!("{SKIPPED} {error}")));
        let place = if let [name] = &names[..] { name.clone() } else { counted(names.len(), "file") };
        Self { failures: merger.failures, warnings }.unless_empty().map_err(|error| error.within(place))
    }

    fn unless_empty(self) -> Result<Self> {
        if self.failures.is_empty() { Err(Error::new(ALL_PASS)) } else { Ok(self) }
    }

    /// Like [`Self::of`], but returns an empty list of failures if the output shows that the tests passed.
    fn parse_allowing_pass(output: &str) -> Result<Self> {
        limits::TEXT.check(output.len() as u64)?;
        if PACKED_STARTS.iter().any(|start| output.starts_with(start)) {
            return Err(Error::new("this is a zip or gzip file. Unpack it, and use the reports or the log inside."));
        }
        let mut merger = Merger::default();
        let (reports, printed) = xml_report::read_leading(output.trim_start_matches('\u{feff}').trim())?;
        let has_reports = !reports.is_empty();
        reports.into_iter().for_each(|failures| merger.add(failures));
        let found = console::read(printed)?;
        merger.add(found.failures);
        if merger.failures.is_empty() && !has_reports && !found.is_green {
            return Err(Error::new(NO_FAILURE));
        }
        Ok(Self { failures: merger.failures, warnings: found.warnings })
    }
}

/// Returns a filter that selects the test results among a folder's paths: XML reports if there are any, otherwise logs.
pub fn reports_among(paths: &[String]) -> fn(&str) -> bool {
    fn is_report(path: &str) -> bool {
        let name = file_name(path).to_lowercase();
        name.starts_with("test") && name.contains('-') && name.ends_with(".xml") && !name.starts_with("testng-")
    }
    // Skip -output.txt files, in which Surefire stores what the tests printed, even if they passed.
    fn is_log(path: &str) -> bool {
        let name = file_name(path).to_lowercase();
        [".txt", ".log", ".out", ".xml"].iter().any(|ending| name.ends_with(ending)) && !name.ends_with("-output.txt")
    }
    if paths.iter().any(|path| is_report(path)) { is_report } else { is_log }
}

/// Joins the files that contain failures into one text, XML reports first. Also returns a warning for each unreadable
/// file. Returns an error if no file contains a failure.
pub fn joined_outputs(mut files: Vec<(String, String)>) -> Result<(String, Vec<String>)> {
    let mut warnings = Reading::of_files(files.clone())?.warnings;
    warnings.retain(|warning| warning.starts_with(SKIPPED));
    files.retain(|(_, output)| Reading::of(output).is_ok());
    files.sort_by_key(|(_, output)| !output.trim_start().starts_with('<'));
    let joined = files.into_iter().map(|(_, output)| output).collect::<Vec<_>>().join("\n");
    limits::TEXT.check(joined.len() as u64)?;
    Ok((joined, warnings))
}
