//! A bug whose faulty lines the user has named, in files on disk.

use std::path::{Path, PathBuf};

use fixpick_core::failure::Failure;
use fixpick_core::features::{Analysis, analyse_texts};
use fixpick_core::java::SourceFile;
use fixpick_core::limits;

use crate::workspace::path_in;
use crate::{Result, files};

/// A source file, and the lines in it that the user marked as faulty.
#[derive(Debug, Clone)]
pub struct MarkedFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub source: SourceFile,
    /// The faulty lines, sorted and without duplicates.
    pub lines: Vec<usize>,
}

/// A bug whose faulty lines the user has named.
#[derive(Debug, Clone, Default)]
pub struct MarkedBug {
    pub files: Vec<MarkedFile>,
    /// The error class of each failing test.
    pub errors: Vec<String>,
    /// The test failures, if known. Patch generation takes values from them and from the failing tests' code.
    pub failures: Vec<Failure>,
}

/// The faulty lines of one file of a project.
#[derive(Debug, Clone, PartialEq)]
pub struct FaultyLines {
    /// Relative to the project.
    pub file: String,
    pub lines: Vec<usize>,
}

impl MarkedFile {
    /// Reads a source file. No line is marked yet.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, limits::SOURCE)?;
        let source = SourceFile::from_bytes(&files::name(path), &bytes);
        Ok(Self { path: path.to_path_buf(), bytes, source, lines: Vec::new() })
    }
}

impl MarkedBug {
    /// Extracts the bug's features from its marked lines and error classes.
    pub fn analyse(&self) -> Result<Analysis> {
        let files: Vec<_> = self
            .files
            .iter()
            .map(|file| (file.source.name.as_str(), file.source.text.as_str(), &file.lines[..]))
            .collect();
        Ok(analyse_texts(&files, self.errors.clone())?)
    }

    /// The faulty lines, with paths relative to `project`. Fails if a file is outside the project.
    pub(crate) fn lines_in(&self, project: &Path) -> Result<Vec<FaultyLines>> {
        let faulty =
            |file: &MarkedFile| Ok(FaultyLines { file: path_in(project, &file.path)?, lines: file.lines.clone() });
        self.files.iter().map(faulty).collect()
    }
}
