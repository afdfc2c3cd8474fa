//! A private Gradle user home for confined builds. It shares the user's settings, distributions and downloads, but has
//! its own daemons: a daemon that was started outside would run patched code unconfined.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::mirror::{self, Mirrored};
use crate::build_settings::gradle_user_home;
use crate::error::InFile;
use crate::workspace::Scratch;
use crate::{Result, files};

/// The entries of the user's Gradle home that hold settings. Gradle only reads them, so they can be links.
const SETTINGS: [&str; 6] =
    ["gradle.properties", "init.gradle", "init.gradle.kts", "init.d", "develocity", "enterprise"];
const READ_ONLY_CACHE: &str = "GRADLE_RO_DEP_CACHE";

pub(super) struct GradleHome {
    scratch: Scratch,
    users_own: Option<PathBuf>,
    is_filled: OnceLock<Result<()>>,
}

impl GradleHome {
    pub fn new() -> Result<Self> {
        Ok(Self { scratch: Scratch::new()?, users_own: gradle_user_home(), is_filled: OnceLock::new() })
    }

    /// The environment variables that make Gradle use this home. The first call fills the home; by then the unpatched
    /// build has finished its downloads.
    pub fn variables(&self) -> Result<Vec<(String, String)>> {
        let home = self.scratch.path().join("gradle");
        let mut variables = vec![("GRADLE_USER_HOME".to_string(), files::name(&home))];
        let Some(users_own) = &self.users_own else { return Ok(variables) };
        self.is_filled.get_or_init(|| mirror::make(users_own, &home, choice).in_file(&home)).clone()?;
        // Offer the user's downloads as a read-only cache, which Gradle reads without locking. If the user has set such
        // a cache already, keep it: it holds the artifacts that their home lacks.
        if users_own.join("caches/modules-2").is_dir() && std::env::var_os(READ_ONLY_CACHE).is_none() {
            variables.push((READ_ONLY_CACHE.into(), files::name(&users_own.join("caches"))));
        }
        Ok(variables)
    }
}

/// How to mirror an entry of the user's Gradle home. Gradle creates a lock file beside each JDK (in `jdks`) and each
/// distribution (in `wrapper/dists/NAME/HASH`), so those folders must be writable and cannot be links.
fn choice(entry: &walkdir::DirEntry) -> Mirrored {
    let name = entry.file_name().to_string_lossy();
    let is_in_jdks = || entry.path().parent().and_then(Path::file_name).is_some_and(|folder| folder == "jdks");
    match entry.depth() {
        1 if SETTINGS.contains(&&*name) => Mirrored::Link,
        1 if name == "jdks" || name == "wrapper" => Mirrored::Copy,
        1 => Mirrored::Nothing,
        _ if name.ends_with(".lck") || name.ends_with(".lock") => Mirrored::Nothing,
        2 if is_in_jdks() => Mirrored::Link,
        2..=4 => Mirrored::Copy,
        _ => Mirrored::Link,
    }
}
