//! A bug whose faulty lines the user has named, in files on disk.

use std::path::{Path, PathBuf};

use fixpick_core::failure::Failure;
use fixpick_core::features::{Analysis, analyse_texts};
use fixpick_core::java::SourceFile;
use fixpick_core::limits;

use crate::workspace::path_in;
use crate::{Result, files};

#[derive(Debug, Clone)]
pub struct MarkedFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub source: SourceFile,
    /// The faulty lines: sorted, each once.
    pub lines: Vec<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct MarkedBug {
    pub files: Vec<MarkedFile>,
    /// The error class of each failing test.
    pub errors: Vec<String>,
    /// As far as they are known. Their values and the tests' code go into patches.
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
    /// With no faulty line yet.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, limits::SOURCE)?;
        let source = SourceFile::from_bytes(&files::name(path), &bytes);
        Ok(Self { path: path.to_path_buf(), bytes, source, lines: Vec::new() })
    }
}

impl MarkedBug {
    pub fn analyse(&self) -> Result<Analysis> {
        let files: Vec<_> = self
            .files
            .iter()
            .map(|file| (file.source.name.as_str(), file.source.text.as_str(), &file.lines[..]))
            .collect();
        Ok(analyse_texts(&files, self.errors.clone())?)
    }

    /// Fails if a file lies outside the project.
    pub(crate) fn lines_in(&self, project: &Path) -> Result<Vec<FaultyLines>> {
        let faulty =
            |file: &MarkedFile| Ok(FaultyLines { file: path_in(project, &file.path)?, lines: file.lines.clone() });
        self.files.iter().map(faulty).collect()
    }
}
