//! All that a build's results depend on, as far as Fixpick can see it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::watched_run::Build;
use crate::cache::hash_of;
use crate::jvm::jdk_program;
use crate::workspace::Snapshot;

/// The names of variables that differ between shells, terminals or the steps of one CI job, and say nothing to a build.
const VOLATILE_VARIABLES: [&str; 19] = [
    "_",
    "COLUMNS",
    "GITHUB_ACTION",
    "GITHUB_ENV",
    "GITHUB_OUTPUT",
    "GITHUB_PATH",
    "GITHUB_STATE",
    "GITHUB_STEP_SUMMARY",
    "GPG_TTY",
    "LINES",
    "OLDPWD",
    "PWD",
    "SHLVL",
    "SSH_CLIENT",
    "SSH_CONNECTION",
    "SSH_TTY",
    "TERM_SESSION_ID",
    "TMUX_PANE",
    "WINDOWID",
];

#[derive(Clone, PartialEq, Hash, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    /// The user's folder.
    project: PathBuf,
    /// A hash of each of the project's files, by its path.
    pub files: BTreeMap<String, u64>,
    /// A hash of what is outside the project: the environment, the JDK, and the build tool with its settings and arguments.
    pub set_up: String,
}

impl Fingerprint {
    pub fn of(snapshot: &Snapshot, build: &Build) -> Self {
        let mut variables: BTreeMap<_, _> = std::env::vars_os().collect();
        variables.retain(|name, _| !VOLATILE_VARIABLES.iter().any(|volatile| name == volatile));
        let programs = [jdk_program("javac").ok().map(PathBuf::from), which::which(build.tool.program()).ok()];
        let programs = programs.into_iter().flatten().filter_map(|program| program.canonicalize().ok());
        // Arguments such as `--settings FILE` name further files.
        let named =
            build.options.build_arguments.iter().map(|argument| argument.rsplit('=').next().unwrap_or_default());
        let named = named.map(PathBuf::from).filter(|path| path.is_absolute() && path.is_file());
        let outside = stamps_of(programs.chain(build.tool.settings_files()).chain(named));
        // A file that the user names as faulty is a main source whatever it looks like.
        let main_sources: Vec<_> = snapshot.main_sources().iter().map(|source| &source.name).collect();
        Self {
            project: snapshot.project.clone(),
            files: snapshot.content_hashes(),
            set_up: hash_of((variables, outside, &build.options.build_arguments, main_sources)),
        }
    }

    /// The name in the cache of a run of these test classes, or without any, of all tests.
    pub fn entry_name(&self, classes: &[String]) -> String {
        format!("{}{}", start_of_entry_names(&self.project), hash_of((self, classes)))
    }
}

/// How the names of all cached runs of a project start.
pub(super) fn start_of_entry_names(project: &Path) -> String {
    format!("run-{}-", hash_of(project))
}

/// A hash of the length and time of these files, and of all files in these folders.
pub(super) fn stamps_of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let entries = paths.into_iter().flat_map(|path| walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name());
    let stamp = |entry: walkdir::DirEntry| {
        let found = entry.metadata().ok().filter(std::fs::Metadata::is_file)?;
        Some((entry.into_path(), found.len(), found.modified().ok()))
    };
    hash_of(entries.flatten().filter_map(stamp).collect::<Vec<_>>())
}
