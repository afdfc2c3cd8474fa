//! A project's coverage, for locating and for other tools.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use fixpick_core::case::LineTests;
use fixpick_core::change::Tree;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{Coverage, CoverageFile, Inputs, Signals, SpectrumFormula};
use fixpick_core::text::file_name;

use super::Project;
use crate::suite::{CoveredLine, Gzoltar, Status};
use crate::validate::WarmPool;
use crate::{Error, Monitor, Result, TestName, files, locate};

type Writer = fn(&Gzoltar, &mut dyn Write) -> std::io::Result<()>;

const GZOLTAR_FILES: [(&str, Writer); 3] = [
    ("spectra.csv", |coverage, file| coverage.write_spectra(file)),
    ("matrix.txt", |coverage, file| coverage.write_matrix(file)),
    ("tests.csv", |coverage, file| coverage.write_tests(file)),
];

pub(super) fn lines_run_by<'a>(
    warm: &'a WarmPool,
    targets: &BTreeSet<TestName>,
) -> Vec<(&'a String, usize, &'a CoveredLine)> {
    let targets = warm.suite.failing_among(targets);
    warm.coverage.lines().filter(|(.., line)| targets.iter().any(|&test| line.tests[test])).collect()
}

impl Project {
    /// The evidence for each line that the targets run, and the files that it refers to. Other red tests are left out.
    pub fn signals(
        &self,
        targets: &BTreeSet<TestName>,
        report: &str,
        formula: SpectrumFormula,
        monitor: &Monitor,
    ) -> Result<(Signals, Vec<SourceFile>)> {
        let (mut files, mut coverage) = (self.sources(), None);
        if let Some(warm) = &self.warm
            && self.runs_main_code(targets)
        {
            let lines = lines_run_by(warm, targets);
            // GZoltar's names do not tell namesakes in two modules apart, so the one that did not run is left out.
            let run: BTreeSet<_> = lines.iter().map(|(path, ..)| path.as_str()).collect();
            let run_names: BTreeSet<_> = run.iter().map(|path| file_name(path)).collect();
            files.retain(|file| run.contains(file.name.as_str()) || !run_names.contains(file_name(&file.name)));
            coverage = Some(in_memory(&Gzoltar {
                suite: &warm.suite,
                tests: warm.suite.with_status(Status::Passed).chain(warm.suite.failing_among(targets)).collect(),
                lines: lines.into_iter().map(|(_, number, line)| (number, line)).collect(),
            })?);
        }
        files.extend(self.sources_of_tests(targets));
        let failures = &self.failures(targets);
        let inputs = Inputs { files: &files, coverage: coverage.as_ref(), failures, report, formula };
        Ok((locate::gather(&inputs, monitor)?, files))
    }

    /// The files that hold these tests.
    pub fn sources_of_tests(&self, targets: &BTreeSet<TestName>) -> Vec<SourceFile> {
        let endings: BTreeSet<_> = targets.iter().map(TestName::source_ending).collect();
        let paths = self.snapshot.paths().iter().filter(|path| endings.iter().any(|ending| path.ends_with(ending)));
        paths.filter_map(|path| self.source(path)).filter(SourceFile::is_test).collect()
    }

    /// Which tests ran each line of these files. `None` if the tests could not be followed.
    pub fn line_tests(&self, paths: &BTreeSet<&str>) -> Option<LineTests> {
        let WarmPool { suite, coverage, .. } = &**self.warm.as_ref()?;
        let ran = Vec::from_iter((0..suite.tests.len()).filter(|&test| suite.tests[test].status != Status::Skipped));
        let tests = ran.iter().map(|&test| &suite.tests[test]);
        let tests =
            tests.map(|test| (test.name.to_string(), test.status == Status::Passed || self.flaky.contains(&test.name)));
        let lines = coverage.lines().filter(|(path, ..)| paths.contains(path.as_str())).map(|(path, number, line)| {
            (path.as_str(), number, line.tests.ones().filter_map(|test| ran.binary_search(&test).ok()).collect())
        });
        Some(LineTests::new(tests.collect(), lines))
    }

    /// The names of the files that [`Self::write_coverage`] writes.
    pub fn coverage_files() -> [&'static str; 3] {
        GZOLTAR_FILES.map(|(name, _)| name)
    }

    /// Writes GZoltar's three files into a folder that exists. Returns how many tests and lines they hold.
    pub fn write_coverage(&self, folder: &Path) -> Result<(usize, usize)> {
        let Some(warm) = &self.warm else {
            return Err(Error::Harness("there is no coverage to write, for the reason in the warning above.".into()));
        };
        let tests = (0..warm.suite.tests.len()).filter(|&test| warm.suite.tests[test].status != Status::Skipped);
        let lines = warm.coverage.lines().map(|(_, number, line)| (number, line)).collect();
        let coverage = Gzoltar { suite: &warm.suite, tests: tests.collect(), lines };
        for (name, write) in GZOLTAR_FILES {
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

fn in_memory(coverage: &Gzoltar) -> Result<Coverage> {
    let file = |(name, write): (&str, Writer)| {
        let mut bytes = Vec::new();
        write(coverage, &mut bytes).expect("memory can be written");
        CoverageFile::of_bytes(name, bytes)
    };
    Ok(Coverage::read(GZOLTAR_FILES.map(file).into(), &[], &mut |_| {})?)
}
