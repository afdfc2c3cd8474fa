//! Fixpick's own patches.

use std::path::Path;
use std::sync::Arc;

use fixpick_core::change::Change;
use fixpick_core::java::{Library, SourceFile};
use fixpick_core::suggest::{Request, Search, Suggestion};

use super::{Candidate, Generated, Generator};
use crate::error::InFile;
use crate::jvm::ClassPath;
use crate::{Bug, Monitor, Result, Validator, path_in};

/// Fixpick's schemas, as the tool `Fixpick`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Schemas {
    /// How many patches to offer.
    pub top: usize,
    /// The project's other files, for their types and their code. The failing tests may be among them.
    pub sources: Vec<SourceFile>,
    /// The bug report.
    pub report: String,
    pub(crate) class_path: Option<Arc<ClassPath>>,
}

impl Schemas {
    pub fn new(top: usize) -> Self {
        Self { top, ..Self::default() }
    }

    pub(super) fn suggest(
        &self,
        bug: &Bug,
        files: &[SourceFile],
        faulty: &[(usize, Vec<usize>)],
        top: usize,
    ) -> Result<Vec<Suggestion>> {
        let request = Request { files, faulty, report: &self.report, errors: &bug.errors };
        let mut search = Search::new(&request);
        search.failures = &bug.failures;
        search.library = self.class_path.as_deref().map(|class_path| class_path as &dyn Library);
        Ok(search.suggestions(top)?)
    }
}

/// The best patches. Each names its file relative to the first of the `roots` that holds it, or else to its repository.
pub fn suggestions(schemas: &Schemas, bug: &Bug, roots: &[&Path]) -> Result<Vec<Candidate>> {
    let sources: Vec<_> = bug.files.iter().map(|file| &file.source).chain(&schemas.sources).cloned().collect();
    let faulty: Vec<_> = bug.files.iter().map(|file| file.lines.clone()).enumerate().collect();
    let candidate = |suggestion: Suggestion| {
        let patch = &suggestion.patch;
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
        Ok(Candidate { change, parts: vec![suggestion] })
    };
    schemas.suggest(bug, &sources, &faulty, schemas.top)?.into_iter().map(candidate).collect()
}

impl Generator for Schemas {
    fn name(&self) -> &str {
        "Fixpick"
    }

    fn generate(&self, bug: &Bug, validator: &Validator, _: &Monitor) -> Result<Generated> {
        Ok(Generated { candidates: suggestions(self, bug, &[validator.project()])?, ..Generated::default() })
    }
}
