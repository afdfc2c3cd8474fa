//! Finds the faulty lines from files on disk.

use std::cell::RefCell;
use std::io::Read;
use std::path::{Path, PathBuf};

use fixpick_core::failure::{Failure, error_classes};
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{
    Coverage, CoverageFile, Inputs, Location, Signals, SpectrumFormula, is_coverage_file, locate,
};

use crate::error::{InFile, refuse};
use crate::test_name::listed;
use crate::{Bug, BugFile, Event, Monitor, Result, TestName, files, inputs};

/// What is known of a failure.
#[derive(Debug, Clone, Copy)]
pub struct Clues<'a> {
    coverage: &'a [PathBuf],
    failures: &'a [Failure],
    report: &'a str,
    targets: &'a [String],
}

impl<'a> Clues<'a> {
    /// `coverage` names files, or folders of them. Any of the three may be empty.
    pub fn new(coverage: &'a [PathBuf], failures: &'a [Failure], report: &'a str) -> Self {
        Self { coverage, failures, report, targets: &[] }
    }

    /// Leaves the other failing tests out. A target is `Class`, `Class#method` or `pkg.Class#method`.
    pub fn about(self, targets: &'a [String]) -> Self {
        Self { targets, ..self }
    }

    fn is_target(&self, test: &str) -> bool {
        self.targets.is_empty() || self.targets.iter().any(|typed| TestName::printed(test).is_meant_by(typed))
    }

    /// Those of the targets. It fails if there are failures, and a target means none of them.
    pub fn failures(&self) -> Result<Vec<Failure>> {
        Ok(with_names(&self.failures_as_given()?))
    }

    /// Locating trusts a runner's name for a test more than one that is guessed from the trace, so it gets no guesses.
    fn failures_as_given(&self) -> Result<Vec<Failure>> {
        let all = with_names(self.failures);
        let tests = all.iter().filter_map(|failure| failure.test.as_deref());
        let tests = Vec::from_iter(tests.map(TestName::printed));
        let stray = self.targets.iter().find(|typed| !tests.iter().any(|test| test.is_meant_by(typed)));
        if !self.failures.is_empty()
            && let Some(typed) = stray
        {
            let named = if tests.is_empty() { "no test".into() } else { listed(&tests) };
            refuse!("the target {typed} does not fail in that test output, which names {named}.");
        }
        let mut wanted = Vec::new();
        for (given, named) in self.failures.iter().zip(&all) {
            if self.is_target(named.test.as_deref().unwrap_or_default()) {
                wanted.push(given.clone());
            }
        }
        Ok(wanted)
    }
}

fn with_names(failures: &[Failure]) -> Vec<Failure> {
    failures.iter().cloned().map(Failure::named_by_trace).collect()
}

/// Opens its file at the first read: there may be a JaCoCo report for each of thousands of tests.
struct LazyFile(PathBuf, Option<std::fs::File>);

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        match &mut self.1 {
            Some(file) => file.read(buffer),
            None => self.1.insert(std::fs::File::open(&self.0)?).read(buffer),
        }
    }
}

/// Naming one of GZoltar's files brings the others beside it.
fn coverage_paths(given: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let is_gzoltar = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.is_file() && ["spectra", "matrix", "tests"].contains(&name.split('.').next().unwrap_or(""))
    };
    match given {
        [only] if is_gzoltar(only) => {
            let siblings = std::fs::read_dir(Path::new(".").join(only.parent().unwrap_or(only))).in_file(only)?;
            Ok(siblings.flatten().map(|entry| entry.path()).filter(|path| is_gzoltar(path)).collect())
        }
        _ => Ok(given.iter().map(|path| files::expand(path, is_coverage_file)).collect::<Result<Vec<_>>>()?.concat()),
    }
}

fn read_coverage(clues: Clues, monitor: &Monitor) -> Result<Coverage> {
    let open = |path: PathBuf| {
        let size = files::open(&path)?.metadata().in_file(&path)?.len();
        Ok(CoverageFile { name: files::name(&path), size, reader: Box::new(LazyFile(path, None)) })
    };
    let files = coverage_paths(clues.coverage)?.into_iter().map(open).collect::<Result<_>>()?;
    monitor.tell(Event::Progress { task: "Reading coverage", done: 0.0 });
    let failing = RefCell::new(Vec::new());
    let is_target = |test: &str| {
        if !test.is_empty() {
            failing.borrow_mut().push(TestName::printed(test));
        }
        clues.is_target(test)
    };
    let coverage = Coverage::read_for(files, &with_names(clues.failures), &is_target, &mut |_| {})?;
    let failing = failing.into_inner();
    let stray = clues.targets.iter().find(|typed| !failing.iter().any(|test| test.is_meant_by(typed)));
    if let (Some(typed), true) = (stray, clues.failures.is_empty() && !failing.is_empty()) {
        refuse!("the target {typed} does not fail in that coverage, which names {}.", listed(&failing));
    }
    Ok(coverage)
}

/// The evidence for each line of the sources. Its warnings go to the monitor too.
pub fn signals(files: &[SourceFile], clues: Clues, formula: SpectrumFormula, monitor: &Monitor) -> Result<Signals> {
    inputs::check_exist(clues.coverage)?;
    let (failures, mut coverage) = (&clues.failures_as_given()?, None);
    if !clues.coverage.is_empty() {
        match read_coverage(clues, monitor) {
            Ok(read) => coverage = Some(read),
            Err(error) if failures.is_empty() && clues.report.trim().is_empty() => return Err(error),
            Err(error) => monitor.warn(&format!("Skipped the coverage: {error}")),
        }
    }
    let inputs = Inputs { files, coverage: coverage.as_ref(), failures, report: clues.report, formula };
    gather(&inputs, monitor)
}

pub(crate) fn gather(inputs: &Inputs, monitor: &Monitor) -> Result<Signals> {
    let signals = Signals::gather(inputs, &mut |done| monitor.tell(Event::Progress { task: "Parsing", done }))?;
    signals.warnings.iter().for_each(|warning| monitor.warn(warning));
    Ok(signals)
}

/// The bug on the most suspicious lines of the sources, which are named relative to `root`.
pub fn bug(root: &Path, sources: &[SourceFile], clues: Clues, lines: usize, monitor: &Monitor) -> Result<Bug> {
    let signals = signals(sources, clues, SpectrumFormula::default(), monitor)?;
    let mut located = locate(&signals, sources, None, &[]).lines;
    located.truncate(lines);
    located.iter().for_each(|place| monitor.tell(Event::Located { file: &place.file, line: place.line }));
    bug_at(root, &located, &clues.failures()?)
}

/// The bug on these lines, whose files are named relative to `root`.
pub fn bug_at(root: &Path, lines: &[Location], failures: &[Failure]) -> Result<Bug> {
    let mut files: Vec<BugFile> = Vec::new();
    for place in lines {
        let path = root.join(&place.file);
        let index = files.iter().position(|file| file.path == path).unwrap_or(files.len());
        if index == files.len() {
            files.push(BugFile::read(&path)?);
        }
        files[index].lines.push(place.line);
        files[index].lines.sort_unstable();
    }
    Ok(Bug { failures: failures.to_vec(), ..Bug::new(files, error_classes(failures)) })
}
