//! Recognises the files that configure a build.

use std::path::PathBuf;

use fixpick_core::text::file_name;

/// Whether Maven, Gradle or Ant reads this file to decide how to build, as it does a pom or a version catalogue.
pub(crate) fn is_build_setting(path: &str) -> bool {
    let name = file_name(path);
    ["pom.xml", "build.xml", "gradle.properties", "maven.config", "jvm.config", "gradle.lockfile"].contains(&name)
        || [".gradle", ".kts", ".versions.toml"].iter().any(|ending| name.ends_with(ending))
}

/// Gradle's user home, which holds the user's Gradle settings and downloads.
pub(crate) fn gradle_user_home() -> Option<PathBuf> {
    let named = std::env::var_os("GRADLE_USER_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    std::path::absolute(named.or_else(|| Some(dirs::home_dir()?.join(".gradle")))?).ok()
}
