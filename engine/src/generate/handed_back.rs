//! The patches that an outside tool leaves behind.

use std::path::{Path, PathBuf};

use fixpick_core::change::Change;
use fixpick_core::limits;

use super::Generated;
use crate::workspace::Workspace;
use crate::{Result, Validator, files};

const MOST_PATCHES: usize = 1_000;

/// The one at `{patch}`, then those in `{patches}`, with 2.diff before 10.diff.
pub(super) fn written_diffs(workspace: &Workspace) -> Vec<PathBuf> {
    let mut paths = files::expand(&workspace.patches_folder(), |_| true).unwrap_or_default();
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    paths.insert(0, workspace.patch_file());
    paths.retain(|path| std::fs::metadata(path).is_ok_and(|written| written.is_file() && written.len() > 0));
    paths.truncate(MOST_PATCHES);
    paths
}

/// Takes its diffs, or else its edits to the copy. What is saved beside `log` is exactly what will be tested.
pub(super) fn patches(
    mut generated: Generated,
    diffs: &[PathBuf],
    workspace: &Workspace,
    validator: &Validator,
    log: &Path,
) -> Result<Generated> {
    let patch_file = log.with_extension("diff");
    if diffs.is_empty() {
        add(&mut generated, workspace.edits(), validator);
    }
    for path in diffs {
        let diff = match files::read(path, limits::DIFF) {
            Ok(diff) => diff,
            Err(error) => return Ok(Generated { has_crashed: true, note: error.to_string(), ..generated }),
        };
        match validator.read_diff(&diff) {
            Ok(change) => add(&mut generated, change, validator),
            Err(refused) if generated.refused.is_none() => {
                files::write(&patch_file, &diff)?;
                (generated.refused, generated.patch_file) = (Some(*refused), Some(patch_file.clone()));
            }
            Err(_) => {}
        }
    }
    if let Some(first) = generated.candidates.first() {
        files::write(&patch_file, &first.change.to_diff())?;
        generated.patch_file = Some(patch_file);
    }
    if generated.candidates.len() > 1 {
        for (candidate, number) in generated.candidates.iter().zip(1..) {
            files::write(&log.with_extension("patches").join(format!("{number}.diff")), &candidate.change.to_diff())?;
        }
    }
    Ok(generated)
}

/// Without its edits to anything but main sources.
fn add(generated: &mut Generated, mut change: Change, validator: &Validator) {
    let objections = validator.objections(&change);
    objections.iter().for_each(|(path, _)| change.remove(path));
    if let Some((path, objection)) = objections.first() {
        let others = if objections.len() > 1 { format!(", and {} more", objections.len() - 1) } else { String::new() };
        generated.note = format!("left out its change to {path}, which {objection}{others}");
    }
    if !change.is_empty() && generated.candidates.iter().all(|other| other.change != change) {
        generated.candidates.push(change.into());
    }
}
