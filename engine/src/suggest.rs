//! Suggests Fixpick's own patches for files on disk, without testing them.

use std::path::Path;

use fixpick_core::change::Change;
use fixpick_core::java::SourceFile;
use fixpick_core::suggest::{Patch, PatchSearch};

use crate::error::InFile;
use crate::{MarkedBug, Proposal, Result, path_in};

/// Returns the best `top` patches for a bug. `others` are more files of the project, used as a source of types and
/// code.
///
/// A patch's file path is relative to the first of `roots` that contains the file, or else to its git repository.
pub fn suggest(
    bug: &MarkedBug,
    others: Vec<SourceFile>,
    bug_report: &str,
    top: usize,
    roots: &[&Path],
) -> Result<Vec<Proposal>> {
    let files: Vec<_> = bug.files.iter().map(|file| file.source.clone()).chain(others).collect();
    let faulty: Vec<_> = bug.files.iter().map(|file| file.lines.clone()).enumerate().collect();
    let search = PatchSearch {
        files: &files,
        faulty: &faulty,
        report: bug_report,
        errors: &bug.errors,
        failures: &bug.failures,
        library: None,
    };
    let proposal = |patch: Patch| {
        let file = &bug.files[patch.file];
        let repository = || file.path.ancestors().find(|folder| folder.join(".git").exists());
        let below_root = roots.iter().copied().chain(repository()).find_map(|root| path_in(root, &file.path).ok());
        let path = below_root.unwrap_or_else(|| file.path.file_name().unwrap_or_default().to_string_lossy().into());
        let mut change = Change::default();
        let patched = patch.edit.applied_to_bytes(&file.bytes).in_file(&file.path)?;
        change.set(&path, Some(file.bytes.clone()), Some(patched));
        Ok(Proposal { change, cautions: patch.cautions.clone(), parts: vec![patch], undoes_change: false })
    };
    search.patches(top)?.into_iter().map(proposal).collect()
}
