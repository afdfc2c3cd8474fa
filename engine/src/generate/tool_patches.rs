//! Collects the patches that an external tool produced.

use std::path::{Path, PathBuf};

use fixpick_core::change::Change;
use fixpick_core::limits;

use super::GeneratorReport;
use crate::validate::read_diff;
use crate::workspace::{Snapshot, WorkingCopy};
use crate::{Result, files};

const MOST_PATCHES: usize = 1_000;

/// The diff files that the tool wrote: the one at `{patch}`, then those in `{patches}`, with 2.diff before 10.diff.
pub(super) fn written_diffs(copy: &WorkingCopy) -> Vec<PathBuf> {
    let mut paths = files::expand(&copy.patches_folder(), |_| true).unwrap_or_default();
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    paths.insert(0, copy.patch_file());
    paths.retain(|path| std::fs::metadata(path).is_ok_and(|written| written.is_file() && written.len() > 0));
    paths.truncate(MOST_PATCHES);
    paths
}

/// Reads the tool's diffs or, if it wrote none, its edits to the copy. Exactly the changes that will be tested are
/// saved next to `log`.
pub(super) fn changes(
    diffs: &[PathBuf],
    copy: &WorkingCopy,
    snapshot: &Snapshot,
    log: &Path,
    report: &mut GeneratorReport,
) -> Result<Vec<Change>> {
    let (patch_file, mut changes) = (log.with_extension("diff"), Vec::new());
    if diffs.is_empty() {
        add(copy.edits(), &mut changes, snapshot, report);
    }
    for path in diffs {
        let diff = match files::read(path, limits::DIFF) {
            Ok(diff) => diff,
            Err(error) => {
                (report.has_crashed, report.note) = (true, error.to_string());
                return Ok(changes);
            }
        };
        match read_diff(&diff, snapshot) {
            Ok(change) => add(change, &mut changes, snapshot, report),
            Err(refused) if report.refused.is_none() => {
                files::write(&patch_file, &diff)?;
                (report.refused, report.patch_file) = (Some(*refused), Some(patch_file.clone()));
            }
            Err(_) => {}
        }
    }
    if let Some(first) = changes.first() {
        files::write(&patch_file, &first.to_diff())?;
        report.patch_file = Some(patch_file);
    }
    if changes.len() > 1 {
        for (change, number) in changes.iter().zip(1..) {
            files::write(&log.with_extension("patches").join(format!("{number}.diff")), &change.to_diff())?;
        }
    }
    Ok(changes)
}

/// Adds a change to `changes`, after dropping its edits to files that a patch may not touch.
fn add(mut change: Change, changes: &mut Vec<Change>, snapshot: &Snapshot, report: &mut GeneratorReport) {
    let objections = snapshot.objections(&change);
    objections.iter().for_each(|(path, _)| change.remove(path));
    if let Some((path, objection)) = objections.first() {
        let others = if objections.len() > 1 { format!(", and {} more", objections.len() - 1) } else { String::new() };
        report.note = format!("left out its change to {path}, which {objection}{others}");
    }
    if !change.is_empty() && !changes.contains(&change) {
        changes.push(change);
    }
}
