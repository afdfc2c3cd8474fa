//! Fixpick's own patches.

use std::path::Path;

use fixpick_core::change::Change;
use fixpick_core::java::SourceFile;
use fixpick_core::suggest::{Patch, Request, suggest};

use super::{Candidate, Generated, Generator};
use crate::error::InFile;
use crate::{Bug, Monitor, Result, Validator, path_in};

/// ELIXIR's schemas, as the tool `Fixpick`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Schemas {
    /// How many patches to offer.
    pub top: usize,
    /// The project's other files, for their types.
    pub sources: Vec<SourceFile>,
    /// The bug report.
    pub report: String,
}

impl Schemas {
    pub fn new(top: usize) -> Self {
        Self { top, ..Self::default() }
    }
}

/// The best patches. Each names its file relative to the first of the `roots` that holds it, or else to its repository.
pub fn suggestions(schemas: &Schemas, bug: &Bug, roots: &[&Path]) -> Result<Vec<Candidate>> {
    let sources: Vec<_> = bug.files.iter().map(|file| &file.source).chain(&schemas.sources).cloned().collect();
    let faulty: Vec<_> = bug.files.iter().map(|file| file.lines.clone()).enumerate().collect();
    let candidate = |patch: Patch| {
        let file = &bug.files[patch.file];
        let repository = || file.path.ancestors().find(|folder| folder.join(".git").exists());
        let below_root = roots.iter().copied().chain(repository()).find_map(|root| path_in(root, &file.path).ok());
        let path = below_root.unwrap_or_else(|| file.path.file_name().unwrap_or_default().to_string_lossy().into());
        let mut change = Change::default();
        change.set(
            &path,
            Some(file.bytes.clone()),
            Some(patch.edit.applied_to_bytes(&file.bytes).in_file(&file.path)?),
        );
        Ok(Candidate { change, patch: Some(patch) })
    };
    let request = Request { files: &sources, faulty: &faulty, report: &schemas.report, errors: &bug.errors };
    suggest(&request, schemas.top)?.into_iter().map(candidate).collect()
}

impl Generator for Schemas {
    fn name(&self) -> &str {
        "Fixpick"
    }

    fn generate(&self, bug: &Bug, validator: &Validator, _: &Monitor) -> Result<Generated> {
        Ok(Generated { candidates: suggestions(self, bug, &[validator.project()])?, ..Generated::default() })
    }
}
