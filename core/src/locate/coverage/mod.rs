//! Reads coverage and line rankings from other tools. The format is detected from file names and contents.

mod gzoltar;
mod jacoco;
mod matrix;
mod rankings;
mod unsupported;

use std::io::{Cursor, Read};

use matrix::Matrix;

use crate::archive;
use crate::error::{Error, Result};
use crate::failure::Failure;
use crate::limits::{self, SizeLimit};
use crate::text::{decode, file_name};

const MOST_SKIPPED_NAMED: usize = 5;

/// A coverage file. It is read once as a stream, so a matrix need not fit in memory as text.
pub struct CoverageFile<'a> {
    pub name: String,
    /// The size in bytes, before any decompression.
    pub size: u64,
    pub reader: Box<dyn Read + 'a>,
}

/// A line as coverage tools name it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CodeLine {
    pub package: String,
    /// The class name, with any nested class after a `$`, or else the file name without `.java`.
    pub class: String,
    /// The method name. Empty if the tool does not give it.
    pub method: String,
    pub line: usize,
}

/// How many failing and passing tests ran one line.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Hits {
    pub failing: f64,
    pub passing: f64,
    /// The passing tests, each weighted by how much of a failing test's path it shares.
    pub similar_passing: f64,
    /// Whether the failing test that runs the fewest lines runs this one.
    pub is_on_shortest_path: bool,
}

/// The data for each line of a `Coverage`: test counts, or scores that another tool computed.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Measure {
    Spectrum {
        hits: Vec<Hits>,
        failing: usize,
        passing: usize,
    },
    /// Suspiciousness scores from another tool.
    Scores(Vec<f64>),
}

/// Which lines the failing and passing tests ran, or how another tool scored the lines.
#[derive(Debug, Clone, PartialEq)]
pub struct Coverage {
    pub(super) lines: Vec<CodeLine>,
    pub(super) measure: Measure,
    /// The failures that the coverage files themselves report.
    pub(super) failures: Vec<Failure>,
    pub(super) warnings: Vec<String>,
}

/// Whether a file's name suggests coverage data, so that it should be read when a folder or zip is loaded.
pub fn is_coverage_file(path: &str) -> bool {
    let name = plain_name(path);
    let is_test_report = file_name(path).starts_with("TEST-");
    !is_test_report
        && (matches!(name.as_str(), "spectra" | "matrix")
            || [".csv", ".txt", ".json", ".xml", ".zip", ".exec", ".ser"].iter().any(|ending| name.ends_with(ending)))
}

fn plain_name(path: &str) -> String {
    file_name(path).to_lowercase().trim_end_matches(".gz").to_string()
}

impl<'a> CoverageFile<'a> {
    pub fn of_bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), size: bytes.len() as u64, reader: Box::new(Cursor::new(bytes)) }
    }

    fn unpacked(self, limit: SizeLimit) -> Result<Box<dyn Read + 'a>> {
        limit.check(self.size)?;
        Ok(if self.name.to_lowercase().ends_with(".gz") {
            Box::new(flate2::read::MultiGzDecoder::new(self.reader))
        } else {
            self.reader
        })
    }

    fn bytes(self) -> Result<Vec<u8>> {
        let (limit, mut bytes) = (limits::COVERAGE_REPORT, Vec::new());
        self.unpacked(limit)?.take(limit.bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        limit.check(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// Reads the whole file as text, and names it in any error.
    fn with_text<T>(self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let name = self.name.clone();
        self.bytes().and_then(|bytes| read(&decode(&bytes))).map_err(|error| error.within(name))
    }

    /// The coverage files inside this file if it is a zip, and otherwise the file itself.
    fn entries(self) -> Result<Vec<Self>> {
        if !plain_name(&self.name).ends_with(".zip") {
            return Ok(vec![self]);
        }
        let name = self.name.clone();
        let is_wanted = |entry: &str| is_coverage_file(entry) && !plain_name(entry).ends_with(".zip");
        let entries = self.bytes().and_then(|bytes| archive::unzip(&bytes, is_wanted, limits::ZIPPED_COVERAGE));
        let entries = entries.map_err(|error| error.within(&name))?;
        Ok(entries.into_iter().map(|entry| Self::of_bytes(&format!("{name}/{}", entry.name), entry.bytes)).collect())
    }
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::new(format!("the file cannot be read to its end ({cause}). Copy or compress it again."))
}

/// Given the name of a failing test, returns whether that test should count.
type IsTarget<'a> = &'a dyn Fn(&str) -> bool;

impl Coverage {
    /// Builds coverage from data in memory. `has_run(test, line)` says whether a test from `passing` or `failing` ran
    /// the line at that index of `lines`.
    pub fn of_tests(
        lines: Vec<CodeLine>,
        passing: &[usize],
        failing: &[usize],
        has_run: impl Fn(usize, usize) -> bool,
    ) -> Result<Self> {
        let mut matrix = Matrix::new(lines.len());
        for (tests, are_failing) in [(passing, false), (failing, true)] {
            for &test in tests {
                let mut bits = vec![0; lines.len().div_ceil(64)];
                (0..lines.len())
                    .filter(|&line| has_run(test, line))
                    .for_each(|line| bits[line / 64] |= 1 << (line % 64));
                matrix.push(bits, are_failing)?;
            }
        }
        Ok(Self::new(lines, matrix.summary()))
    }

    /// Reads the most informative format among the files: GZoltar's matrix, then JaCoCo reports, then a ranking.
    /// `failures` identifies the JaCoCo reports that belong to failing tests.
    pub fn read(files: Vec<CoverageFile>, failures: &[Failure], progress: &mut dyn FnMut(usize)) -> Result<Self> {
        Self::read_for(files, failures, &|_| true, progress)
    }

    /// Like [`Self::read`], but ignores the failing tests for whose names `is_target` returns false.
    pub fn read_for(
        brought: Vec<CoverageFile>,
        failures: &[Failure],
        is_target: &dyn Fn(&str) -> bool,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Self> {
        let (mut files, mut errors) = (Vec::new(), Vec::new());
        for file in brought {
            files.extend(kept(file.entries(), &mut errors).unwrap_or_default());
        }
        let unusable = Vec::from_iter(files.extract_if(.., |file| unsupported::objection_to(&file.name).is_some()));
        let Some(mut coverage) = Self::richest(files, failures, is_target, progress, &mut errors) else {
            errors.extend(unusable.iter().filter_map(|file| unsupported::objection_to(&file.name)).map(Error::new));
            let none = "no coverage was found. Use GZoltar's spectra and matrix, JaCoCo's XML reports, or a ranking.";
            return Err(errors.into_iter().next().unwrap_or_else(|| Error::new(none)));
        };
        coverage.warnings.extend(errors.iter().take(MOST_SKIPPED_NAMED).map(|error| format!("Skipped {error}")));
        Ok(coverage)
    }

    fn richest(
        mut files: Vec<CoverageFile>,
        failures: &[Failure],
        is_target: IsTarget,
        progress: &mut dyn FnMut(usize),
        errors: &mut Vec<Error>,
    ) -> Option<Self> {
        files.sort_by_key(|file| (!plain_name(&file.name).contains("ochiai"), file.name.clone()));
        let mut take = |stem: &str| {
            let found = files.iter().position(|file| plain_name(&file.name).split('.').next() == Some(stem));
            found.map(|index| files.remove(index))
        };
        let matrix = match (take("spectra"), take("matrix"), take("tests")) {
            (Some(spectra), Some(matrix), tests) => {
                kept(gzoltar::read(spectra, matrix, tests, is_target, progress), errors)
            }
            (Some(lone), None, _) | (None, Some(lone), _) => {
                let error = Error::new("GZoltar's spectra and matrix go together. Provide both, or their folder.");
                kept(Err(error.within(lone.name)), errors)
            }
            (None, None, _) => None,
        };
        let (reports, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| plain_name(&file.name).ends_with(".xml"));
        matrix
            .or_else(|| jacoco::read(reports, failures, is_target, progress, errors))
            .or_else(|| others.into_iter().find_map(|file| kept(file.with_text(rankings::read), errors)))
    }

    fn new(lines: Vec<CodeLine>, measure: Measure) -> Self {
        Self { lines, measure, failures: Vec::new(), warnings: Vec::new() }
    }
}

/// Moves an error into `errors`, so that one bad file does not prevent reading the others.
fn kept<T>(result: Result<T>, errors: &mut Vec<Error>) -> Option<T> {
    result.map_err(|error| errors.push(error)).ok()
}

impl CodeLine {
    /// Parses a class name such as `pkg.Outer$Inner` and a line number.
    fn new(class: &str, line: &str) -> Option<Self> {
        let (package, class) = class.trim().rsplit_once('.').unwrap_or(("", class.trim()));
        if class.is_empty() || class.contains(char::is_whitespace) {
            return None;
        }
        Some(Self {
            package: package.into(),
            class: class.into(),
            method: String::new(),
            line: crate::sheet::parse_whole(line)?,
        })
    }

    /// Parses GZoltar 1.7's `pkg$Cls$Inner#m(int,int):5`, or the older `pkg.Cls#20` and `pkg.Cls@20`.
    fn parse(name: &str) -> Option<Self> {
        let (class, place) = name.trim().trim_matches('"').split_once(['#', '@'])?;
        let Some((method, line)) = place.rsplit_once(':') else { return Self::new(class, place) };
        let method = method.split('(').next()?.into();
        Some(Self { method, ..Self::new(&class.replacen('$', ".", 1), line)? })
    }
}
