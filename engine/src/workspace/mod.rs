//! Private copies of the user's project, and which of its files a change may touch.

mod build_outputs;
mod built;
mod changes_since;
mod content_hashes;
mod copy;
mod git;
mod left_out;
pub(crate) mod poms;
mod roles;
mod scratch;
mod shared_files;
mod snapshot;
mod support_modules;
mod working_copy;

use std::path::{Path, PathBuf};

pub(crate) use build_outputs::BuildOutputs;
pub(crate) use built::Built;
pub(crate) use copy::link;
pub(crate) use git::GitRepository;
pub(crate) use left_out::LeftOut;
pub(crate) use scratch::{MARKER, PREFIX as COPY_PREFIX, Scratch};
pub(crate) use snapshot::Snapshot;
pub(crate) use working_copy::WorkingCopy;

use crate::error::{InFile, refuse};
use crate::{Result, files};

/// A file's path relative to the project, with `/` between folders. Links within the project are followed. Fails if the
/// file is outside the project.
pub fn path_in(project: &Path, file: &Path) -> Result<String> {
    let root = project.canonicalize().in_file(project)?;
    let file_as_named = std::path::absolute(file).in_file(file)?;
    // If a link leads out of the project, keep the link's name in the path instead of resolving it.
    let below_root = |ancestor: &Path| {
        let inside = ancestor.canonicalize().ok()?.strip_prefix(&root).ok()?.to_path_buf();
        let rest = file_as_named.strip_prefix(ancestor).ok()?;
        let stays_inside = rest.components().all(|part| matches!(part, std::path::Component::Normal(_)));
        stays_inside.then(|| inside.components().chain(rest.components()).collect::<PathBuf>())
    };
    match file_as_named.ancestors().find_map(below_root) {
        Some(path) => Ok(files::name(&path)),
        None => refuse!(
            "{}: it is outside the project {}. Name the project's folder with --project.",
            files::name(file),
            files::name(&root)
        ),
    }
}
