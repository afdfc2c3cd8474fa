//! A bug in files on disk.

use std::path::{Path, PathBuf};

use fixpick_core::failure::Failure;
use fixpick_core::features::{Analysis, analyse_texts};
use fixpick_core::java::SourceFile;
use fixpick_core::{limits, text};

use crate::{Result, files};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BugFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub source: SourceFile,
    /// The faulty ones: sorted, each once.
    pub lines: Vec<usize>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Bug {
    pub files: Vec<BugFile>,
    /// The error class of each failing test.
    pub errors: Vec<String>,
    /// As far as they are known. Their values and the tests' code go into patches.
    pub failures: Vec<Failure>,
}

impl BugFile {
    /// With no faulty line yet.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, limits::SOURCE)?;
        let source = SourceFile { name: files::name(path), text: text::decode(&bytes).into_owned() };
        Ok(Self { path: path.to_path_buf(), bytes, source, lines: Vec::new() })
    }
}

impl Bug {
    pub fn new(files: Vec<BugFile>, errors: Vec<String>) -> Self {
        Self { files, errors, failures: Vec::new() }
    }

    pub fn analyse(&self) -> Result<Analysis> {
        let files =
            self.files.iter().map(|file| (file.source.name.as_str(), file.source.text.as_str(), &file.lines[..]));
        Ok(analyse_texts(&Vec::from_iter(files), self.errors.clone())?)
    }
}
