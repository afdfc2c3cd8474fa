//! A bug in files on disk.

use std::path::{Path, PathBuf};

use fixpick_core::failure::Failure;
use fixpick_core::features::{Analysis, FaultyFile, analyse};
use fixpick_core::java::{Detail, Parser, SourceFile};
use fixpick_core::{limits, text};

use crate::error::InFile;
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
        let parse = |file: &BugFile| {
            Parser::default().parse(&file.source.text, Detail::Around(&file.lines)).in_file(&file.path)
        };
        let sources = self.files.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let faulty = self.files.iter().zip(&sources).map(|(file, source)| FaultyFile {
            name: &file.source.name,
            source,
            lines: &file.lines,
        });
        Ok(analyse(&Vec::from_iter(faulty), self.errors.clone())?)
    }
}
