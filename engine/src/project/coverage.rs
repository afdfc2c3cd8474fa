//! Queries a project's test coverage, and exports it for fault localization, for a case file and for other tools.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use fixpick_core::case::LineTests;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::Coverage;
use fixpick_core::text::file_name;

use super::Project;
use crate::suite::{CoveredLine, Gzoltar, Suite, TestStatus};
use crate::validate::WarmPool;
use crate::{Error, Result, TestName, files};

fn lines_run_by<'a>(warm: &'a WarmPool, tests: &[usize]) -> impl Iterator<Item = (&'a String, usize, &'a CoveredLine)> {
    warm.coverage.lines().filter(|(.., line)| tests.iter().any(|&test| line.tests[test]))
}

fn tests_that_ran(suite: &Suite) -> Vec<usize> {
    (0..suite.tests.len()).filter(|&test| suite.tests[test].status != TestStatus::Skipped).collect()
}

impl Project {
    pub(crate) fn has_coverage(&self) -> bool {
        self.warm().is_some()
    }

    /// Whether the coverage shows that one of these tests runs a line of the main sources.
    pub(crate) fn runs_main_code(&self, tests: &BTreeSet<TestName>) -> bool {
        self.warm().is_some_and(|warm| lines_run_by(warm, &warm.suite.failing_among(tests)).next().is_some())
    }

    /// Whether the coverage shows that one of these tests runs one of these lines of a file.
    pub(crate) fn runs_any(&self, tests: &BTreeSet<TestName>, path: &str, lines: &[usize]) -> bool {
        let Some((warm, covered)) = self.warm().and_then(|warm| Some((warm, warm.coverage.files.get(path)?))) else {
            return false;
        };
        let tests = warm.suite.failing_among(tests);
        lines.iter().filter_map(|line| covered.get(line)).any(|line| tests.iter().any(|&test| line.tests[test]))
    }

    /// The coverage of the lines that the targets run in `sources`. Failing tests that are not targets are left out.
    /// `None` if there is no such coverage.
    ///
    /// The locator identifies a line by its class name. So a source that did not run is removed from `sources` if
    /// another with the same file name did.
    pub(crate) fn coverage_of(
        &self,
        targets: &BTreeSet<TestName>,
        sources: &mut Vec<SourceFile>,
    ) -> Result<Option<Coverage>> {
        let Some(warm) = self.warm() else { return Ok(None) };
        let failing = warm.suite.failing_among(targets);
        let names: BTreeSet<_> = sources.iter().map(|source| source.name.clone()).collect();
        let lines: Vec<_> = lines_run_by(warm, &failing).filter(|(path, ..)| names.contains(*path)).collect();
        if lines.is_empty() {
            return Ok(None);
        }
        let run: BTreeSet<_> = lines.iter().map(|(path, ..)| path.as_str()).collect();
        let run_names: BTreeSet<_> = run.iter().map(|path| file_name(path)).collect();
        sources.retain(|source| run.contains(source.name.as_str()) || !run_names.contains(file_name(&source.name)));

        let passing: Vec<_> = warm.suite.with_status(TestStatus::Passed).collect();
        let code_lines = lines.iter().map(|(_, number, line)| line.as_code_line(*number)).collect();
        Ok(Some(Coverage::of_tests(code_lines, &passing, &failing, |test, line| lines[line].2.tests[test])?))
    }

    /// Which tests ran each line of these files. `None` without coverage.
    pub(crate) fn line_tests(&self, paths: &BTreeSet<&str>) -> Option<LineTests> {
        let WarmPool { suite, coverage, .. } = &**self.warm()?;
        let ran = tests_that_ran(suite);
        let tests = ran.iter().map(|&test| &suite.tests[test]);
        let tests = tests.map(|test| {
            (test.name.to_string(), test.status == TestStatus::Passed || self.flaky().contains(&test.name))
        });
        let lines = coverage.lines().filter(|(path, ..)| paths.contains(path.as_str())).map(|(path, number, line)| {
            (path.as_str(), number, line.tests.ones().filter_map(|test| ran.binary_search(&test).ok()).collect())
        });
        Some(LineTests::new(tests.collect(), lines))
    }

    /// The names of the files that [`Self::write_coverage`] writes.
    pub fn coverage_files() -> [&'static str; 3] {
        Gzoltar::FILES.map(|(name, _)| name)
    }

    /// Writes GZoltar's three files into a folder that exists. Returns how many tests and lines they hold.
    pub fn write_coverage(&self, folder: &Path) -> Result<(usize, usize)> {
        let Some(warm) = self.warm() else {
            return Err(Error::Harness("there is no coverage to write, for the reason in the warning above.".into()));
        };
        let lines = warm.coverage.lines().map(|(_, number, line)| (number, line)).collect();
        let coverage = Gzoltar { suite: &warm.suite, tests: tests_that_ran(&warm.suite), lines };
        for (name, write) in Gzoltar::FILES {
            let path = folder.join(name);
            let stream = |file| {
                let mut file = BufWriter::new(file);
                write(&coverage, &mut file)?;
                file.flush()
            };
            File::create(&path).and_then(stream).map_err(|cause| files::unwritable(&path, cause))?;
        }
        Ok((coverage.tests.len(), coverage.lines.len()))
    }
}
