//! Loads the benchmark bugs that have coverage, and computes their signals for each combination of inputs that a user
//! might provide.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fixpick_core::failure::{self, Failure};
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{Coverage, CoverageFile, Inputs, Signals, SpectrumFormula};

use crate::data::{read_table, read_text, read_tree};

/// A combination of inputs with which a bug is located.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub name: &'static str,
    pub coverage: bool,
    failures: bool,
    report: bool,
    pub test_code: bool,
}

pub const ALL_INPUTS: View = View { name: "all inputs", coverage: true, failures: true, report: true, test_code: true };
pub const VIEWS: [View; 7] = [
    ALL_INPUTS,
    View { name: "no test code", test_code: false, ..ALL_INPUTS },
    View { name: "no report", report: false, ..ALL_INPUTS },
    View { name: "no report or test code", report: false, test_code: false, ..ALL_INPUTS },
    View { name: "no coverage", coverage: false, ..ALL_INPUTS },
    View { name: "test output alone", coverage: false, report: false, test_code: false, ..ALL_INPUTS },
    View { name: "report alone", coverage: false, failures: false, test_code: false, ..ALL_INPUTS },
];

/// A bug's name and the folders that hold its files.
pub struct Entry {
    pub name: String,
    spectra: PathBuf,
    sources: PathBuf,
}

impl Entry {
    /// The bugs of `data/spectra`, whose code is in `sources/trees` and `sources/tests`.
    pub fn all(data: &Path, sources: &Path) -> Result<Vec<Self>> {
        let mut entries = Vec::new();
        for folder in fs::read_dir(data.join("spectra"))? {
            let folder = folder?;
            let name = folder.file_name().to_string_lossy().into_owned();
            entries.push(Self { name, spectra: folder.path(), sources: sources.into() });
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    pub fn project(&self) -> &str {
        self.name.rsplit_once('_').map_or(&self.name, |(project, _)| project)
    }

    pub fn read(&self) -> Result<Bug> {
        let mut files = read_tree(&self.sources.join("trees").join(&self.name))?;
        let main_files = files.len();
        for test in read_tree(&self.sources.join("tests").join(&self.name))? {
            files.push(SourceFile { name: format!("src/test/java/{}", test.name), ..test });
        }
        let open = |name: &str| {
            let reader = Box::new(fs::File::open(self.spectra.join(name))?);
            anyhow::Ok(CoverageFile { name: name.into(), size: 0, reader })
        };
        let faulty = read_table(&self.spectra.join("faulty.csv"))?.into_iter();
        Ok(Bug {
            files,
            main_files,
            coverage: Coverage::read(vec![open("spectra.csv.gz")?, open("matrix.txt.gz")?], &[], &mut |_| {})?,
            failures: failure::parse(&read_text(&self.spectra.join("failing_tests"))?)?,
            report: read_text(&self.spectra.join("report.txt")).unwrap_or_default(),
            faulty: faulty.map(|row| Ok((row["file"].clone(), row["line"].parse()?))).collect::<Result<_>>()?,
        })
    }
}

pub struct Bug {
    /// The main code, then the tests.
    files: Vec<SourceFile>,
    main_files: usize,
    coverage: Coverage,
    failures: Vec<Failure>,
    report: String,
    pub faulty: BTreeSet<(String, usize)>,
}

/// A bug's candidate lines under one view.
pub struct Lines {
    pub signals: Signals,
    pub is_right: Vec<bool>,
}

impl Bug {
    /// Computes the candidate lines from the inputs in `view`. Returns `None` if those inputs give nothing to rank.
    pub fn lines(&self, view: View, formula: SpectrumFormula) -> Option<Lines> {
        let inputs = Inputs {
            files: if view.test_code { &self.files } else { &self.files[..self.main_files] },
            coverage: view.coverage.then_some(&self.coverage),
            failures: if view.failures { &self.failures } else { &[] },
            report: if view.report { &self.report } else { "" },
            formula,
        };
        let signals = Signals::gather(&inputs, &mut |_| {}).ok()?;
        let is_faulty = |&(file, line): &(usize, usize)| self.faulty.contains(&(self.files[file].name.clone(), line));
        Some(Lines { is_right: signals.places.iter().map(is_faulty).collect(), signals })
    }
}
