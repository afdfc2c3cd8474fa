//! The failures and the coverage that a user brings, narrowed to the tests that they name.

use std::cell::RefCell;
use std::io::Read;
use std::path::{Path, PathBuf};

use fixpick_core::failure::Failure;
use fixpick_core::locate::{Coverage, CoverageFile, is_coverage_file};

use crate::error::{InFile, refuse};
use crate::test_name::listed;
use crate::{Event, Monitor, Result, TestName, Warning, files, inputs};

/// Any of its parts may be empty.
#[derive(Debug, Clone, Copy)]
pub(super) struct UserEvidence<'a> {
    /// Files, or folders of them.
    pub coverage: &'a [PathBuf],
    pub failures: &'a [Failure],
    /// As the user typed them. Without any, every failing test counts.
    pub targets: &'a [String],
}

/// The failures of the typed targets, or all if there are none. A failure that names no test gets a name from its trace.
/// It fails if there are failures, and a target means none of them.
pub fn failures_of_targets(failures: &[Failure], targets: &[String]) -> Result<Vec<Failure>> {
    Ok(with_names(&UserEvidence { coverage: &[], failures, targets }.wanted_failures()?))
}

pub(super) fn with_names(failures: &[Failure]) -> Vec<Failure> {
    failures.iter().cloned().map(Failure::named_by_trace).collect()
}

/// The tests that these failures name.
pub(super) fn tests_of(failures: &[Failure]) -> impl Iterator<Item = TestName> {
    failures.iter().filter_map(|failure| failure.test.as_deref()).map(TestName::printed)
}

impl UserEvidence<'_> {
    fn is_target(&self, test: &str) -> bool {
        TestName::printed(test).is_among(self.targets)
    }

    /// The first target that means none of these tests.
    fn stray_target(&self, tests: &[TestName]) -> Option<&String> {
        self.targets.iter().find(|typed| !tests.iter().any(|test| test.is_meant_by(typed)))
    }

    /// The targets' failures as they were given. Locating trusts a runner's name for a test more than one that is guessed
    /// from the trace, so it must get no guesses.
    pub fn wanted_failures(&self) -> Result<Vec<Failure>> {
        let all = with_names(self.failures);
        let tests: Vec<_> = tests_of(&all).collect();
        if let (Some(typed), false) = (self.stray_target(&tests), all.is_empty()) {
            let named = if tests.is_empty() { "no test".into() } else { listed(&tests) };
            refuse!("the target {typed} does not fail in that test output, which names {named}.");
        }
        let pairs = self.failures.iter().zip(&all);
        let wanted = pairs.filter(|(_, named)| self.is_target(named.test.as_deref().unwrap_or_default()));
        Ok(wanted.map(|(given, _)| given.clone()).collect())
    }

    /// Coverage that cannot be read is skipped with a warning, unless there is nothing else to go on.
    pub fn readable_coverage(&self, bug_report: &str, monitor: &Monitor) -> Result<Option<Coverage>> {
        if self.coverage.is_empty() {
            return Ok(None);
        }
        inputs::check_exist(self.coverage)?;
        match self.read_coverage(monitor) {
            Err(error) if !self.failures.is_empty() || !bug_report.trim().is_empty() => {
                monitor.warn(Warning::SkippedCoverage(error));
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    fn read_coverage(&self, monitor: &Monitor) -> Result<Coverage> {
        let open = |path: PathBuf| {
            let size = files::open(&path)?.metadata().in_file(&path)?.len();
            Ok(CoverageFile { name: files::name(&path), size, reader: Box::new(LazyFile(path, None)) })
        };
        let files = coverage_paths(self.coverage)?.into_iter().map(open).collect::<Result<_>>()?;
        monitor.tell(Event::Progress { task: "Reading coverage", done: 0.0 });
        let failing = RefCell::new(Vec::new());
        let is_target = |test: &str| {
            if !test.is_empty() {
                failing.borrow_mut().push(TestName::printed(test));
            }
            self.is_target(test)
        };
        let coverage = Coverage::read_for(files, &with_names(self.failures), &is_target, &mut |_| {})?;
        let failing = failing.into_inner();
        if let (Some(typed), true) = (self.stray_target(&failing), self.failures.is_empty() && !failing.is_empty()) {
            refuse!("the target {typed} does not fail in that coverage, which names {}.", listed(&failing));
        }
        Ok(coverage)
    }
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
