//! Reads the failures and coverage that the user supplies, and narrows them to the target tests.

use std::cell::RefCell;
use std::io::Read;
use std::path::{Path, PathBuf};

use fixpick_core::failure::Failure;
use fixpick_core::locate::{Coverage, CoverageFile, is_coverage_file};

use crate::error::{InFile, refuse};
use crate::test_name::listed;
use crate::{Event, Monitor, Result, TestName, Warning, files, inputs};

/// The coverage, failures and targets to locate a fault from. Any of them may be empty.
#[derive(Debug, Clone, Copy)]
pub(super) struct UserEvidence<'a> {
    /// Coverage files, or folders of them.
    pub coverage: &'a [PathBuf],
    pub failures: &'a [Failure],
    /// The targets as the user typed them. If there are none, every failing test counts.
    pub targets: &'a [String],
}

/// The failures of the given targets, or all failures if `targets` is empty. A failure without a test name gets one
/// from its stack trace. Fails if there are failures and a target matches none of them.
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

    /// The first target that matches none of these tests.
    fn stray_target(&self, tests: &[TestName]) -> Option<&String> {
        self.targets.iter().find(|typed| !tests.iter().any(|test| test.is_meant_by(typed)))
    }

    /// The targets' failures, without any test names guessed from stack traces. The locator would trust a guessed name
    /// as much as one that the test runner gave.
    pub fn wanted_failures(&self) -> Result<Vec<Failure>> {
        let all = with_names(self.failures);
        let tests: Vec<_> = tests_of(&all).collect();
        if let (Some(typed), false) = (self.stray_target(&tests), all.is_empty()) {
            let named = if tests.is_empty() { "no test".into() } else { listed(&tests) };
            refuse!("the target {typed} does not fail in that test output. The failures there name {named}.");
        }
        let pairs = self.failures.iter().zip(&all);
        let wanted = pairs.filter(|(_, named)| self.is_target(named.test.as_deref().unwrap_or_default()));
        Ok(wanted.map(|(given, _)| given.clone()).collect())
    }

    /// Reads the coverage. If it is unreadable, it is skipped with a warning, unless there is no other evidence.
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
        monitor.emit(Event::Progress { task: "Reading coverage", done: 0.0 });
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
            refuse!(
                "the target {typed} does not fail in that coverage. The failing tests there are {}.",
                listed(&failing)
            );
        }
        Ok(coverage)
    }
}

/// A reader that opens its file on the first read, because there may be a JaCoCo report for each of thousands of tests.
struct LazyFile(PathBuf, Option<std::fs::File>);

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        match &mut self.1 {
            Some(file) => file.read(buffer),
            None => self.1.insert(std::fs::File::open(&self.0)?).read(buffer),
        }
    }
}

/// Expands the given paths to coverage files. Naming just one of GZoltar's files also selects the others in its folder.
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
