//! A private stand-in for the user's local Maven repository. A patched build can download into it and install into it,
//! and leaves the user's own as it is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fixpick_core::change::Tree;
use serde::{Deserialize, Serialize};

use super::mirror::{self, Mirrored};
use crate::error::InFile;
use crate::workspace::{WorkingCopy, poms};
use crate::{Result, files};

/// The depth of a file at `group/artifact/version/file`. A shallower file is not a downloaded artifact, and Maven may
/// rewrite it.
const DEPTH_OF_ARTIFACTS: usize = 4;

/// The user's local Maven repository, from which each working copy gets its private stand-in.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MavenRepository {
    users_own: PathBuf,
    /// The artifact ids of the project's modules. `install` overwrites their files, so those cannot be links.
    own_artifacts: BTreeSet<String>,
}

impl MavenRepository {
    pub fn new(users_own: PathBuf, project: &dyn Tree) -> Self {
        Self { users_own, own_artifacts: poms::artifact_ids(project) }
    }

    /// The JVM option that points Maven at this copy's stand-in repository, which the first call creates.
    ///
    /// `None` if the path contains whitespace, because Maven's start script splits its options at every space. Maven
    /// then reads the user's own repository.
    pub fn stand_in_for(&self, copy: &WorkingCopy) -> Result<Option<String>> {
        let stand_in = copy.maven_repository();
        let option = format!("-Dmaven.repo.local={}", files::name(&stand_in));
        if option.contains(char::is_whitespace) {
            return Ok(None);
        }
        if !stand_in.exists() {
            mirror::make(&self.users_own, &stand_in, |entry| self.choice(entry)).in_file(&stand_in)?;
        }
        Ok(Some(option))
    }

    /// How to mirror an entry of the user's repository. Maven rewrites its records of where and when it downloaded a
    /// file, so those are left out or copied. Without such a record, Maven accepts the file as it is.
    fn choice(&self, entry: &walkdir::DirEntry) -> Mirrored {
        let name = entry.file_name().to_string_lossy();
        let artifact_id = entry.path().ancestors().nth(2).and_then(Path::file_name).unwrap_or_default();
        let is_about_versions = name.starts_with("maven-metadata") || name == "resolver-status.properties";
        if name == "_remote.repositories" || name == ".locks" || name.ends_with(".sha1") {
            Mirrored::Nothing
        } else if entry.file_type().is_dir()
            || entry.depth() < DEPTH_OF_ARTIFACTS
            || is_about_versions
            || name.ends_with(".lastUpdated")
            || self.own_artifacts.contains(&*artifact_id.to_string_lossy())
        {
            Mirrored::Copy
        } else {
            Mirrored::Link
        }
    }
}
