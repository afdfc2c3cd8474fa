//! Writes a repair's best patch into the user's own files.

use std::path::Path;

use crate::error::{InFile, refuse};
use crate::{Conclusion, Error, Monitor, Project, Report, Result, files, path_in};

/// What [`apply`] did.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Applied {
    /// The patch is in the files, and all targets pass with it.
    Fully,
    /// The patch is in the files, but some targets still fail with it.
    Partly,
    /// The files are unchanged, because the best patch has a caution.
    HeldBack,
    NoPatch,
}

impl Applied {
    /// The conclusion of a run with `--apply`. A partial or unapplied patch does not count as success, because a script
    /// that continues afterwards relies on the targets passing.
    pub fn conclusion(self, report: &Report) -> Conclusion {
        match self {
            Self::Fully | Self::NoPatch => report.conclusion(),
            Self::Partly | Self::HeldBack => Conclusion::NoPatchPasses,
        }
    }
}

/// Writes the report's best patch into the user's files, unless the patch has a caution. Fails without writing if the
/// run was interrupted, or if the project has changed since the patch was tested. `outputs` are the files that this run
/// wrote itself, such as its history; changes to them are ignored.
pub fn apply(project: &Project, report: &Report, outputs: &[&Path], monitor: &Monitor) -> Result<Applied> {
    let Some(best) = report.patches.first() else { return Ok(Applied::NoPatch) };
    if !best.proposal.cautions.is_empty() {
        return Ok(Applied::HeldBack);
    }
    let (snapshot, change) = (project.snapshot(), &best.proposal.change);
    let in_project = |path: &str| snapshot.project.join(path);
    let outputs: Vec<_> = outputs.iter().filter_map(|path| path_in(&snapshot.project, path).ok()).collect();
    let mut patched = change.files().map(|(path, _)| path.to_string());
    let changed = patched.find(|path| snapshot.has_changed(path));
    if let Some(path) = changed.or_else(|| snapshot.first_change_in_project(&outputs)) {
        refuse!(
            "{path}: it changed while the patches were tried, so the patch is not applied. Test the printed patch again \
             with fixpick check, and apply it yourself."
        );
    }
    // Check every file first, so that a multi-file patch is not left half applied.
    change.files().try_for_each(|(path, _)| files::check_writable(&in_project(path)))?;
    if monitor.is_cancelled() {
        return Err(Error::Cancelled);
    }
    for (path, file) in change.files() {
        let path = in_project(path);
        match &file.new {
            Some(bytes) => files::write(&path, bytes)?,
            None => std::fs::remove_file(&path).in_file(&path)?,
        }
    }
    Ok(if best.still_failing.is_empty() { Applied::Fully } else { Applied::Partly })
}
