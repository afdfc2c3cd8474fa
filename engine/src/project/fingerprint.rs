//! Fingerprints everything that a build's results depend on, as far as Fixpick can see it, to decide whether a cached
//! run is still valid.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fixpick_core::change::Tree;
use serde::{Deserialize, Serialize};

use super::watched_run::Build;
use crate::cache::hash_of;
use crate::git::Git;
use crate::jvm::jdk_program;
use crate::workspace::Snapshot;

/// Environment variables that differ between shells, terminals or the steps of one CI job, and do not affect a build.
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

/// The extensions of files in which people commonly save a command's output.
const OUTPUT_ENDINGS: [&str; 8] = [".diff", ".gz", ".json", ".log", ".md", ".out", ".patch", ".txt"];

#[derive(Clone, PartialEq, Hash, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    /// The user's project folder.
    project: PathBuf,
    /// A hash of each of the project's files, by path. Files that look like saved command output are left out.
    pub files: BTreeMap<String, u64>,
    /// A hash of what is outside the project: the environment, the JDK, and the build tool with its settings and
    /// arguments.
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
        // The list of main sources is hashed too, because a file that the user names as faulty always counts as one.
        let main_sources: Vec<_> = snapshot.main_sources().iter().map(|source| &source.name).collect();
        let mut files = snapshot.content_hashes();
        saved_outputs(snapshot).iter().for_each(|path| _ = files.remove(path));
        Self {
            project: snapshot.project.clone(),
            files,
            set_up: hash_of((variables, outside, &build.options.build_arguments, main_sources)),
        }
    }

    /// Names one thing that differs from an earlier fingerprint, for a message. `None` if nothing does.
    pub fn change_since(&self, earlier: &Self) -> Option<String> {
        let mut paths = self.files.keys().chain(earlier.files.keys());
        match paths.find(|path| self.files.get(*path) != earlier.files.get(*path)) {
            Some(path) => Some(path.clone()),
            None => (self.set_up != earlier.set_up).then(|| "the environment, the JDK or the build's settings".into()),
        }
    }

    /// The name of the cache entry for a run of these test classes, or of all tests if `classes` is empty.
    pub fn entry_name(&self, classes: &[String]) -> String {
        format!("{}{}", start_of_entry_names(&self.project), hash_of((self, classes)))
    }
}

/// Files that look like saved command output, such as `out.json`: they are in the project's root, untracked by git, and
/// not mentioned in any source or build file.
fn saved_outputs(snapshot: &Snapshot) -> Vec<String> {
    let mut outputs = Git { project: snapshot.project.clone() }.untracked_in_root();
    outputs.retain(|name| OUTPUT_ENDINGS.iter().any(|ending| name.ends_with(ending)));
    let may_name_a_file = |path: &&String| {
        [".java", ".kt", ".groovy", ".scala", ".xml", ".gradle", ".kts", ".properties", ".yml", ".yaml", ".config"]
            .iter()
            .any(|ending| path.ends_with(ending))
    };
    for path in snapshot.paths().iter().filter(may_name_a_file) {
        if outputs.is_empty() {
            break;
        }
        let text = snapshot.read(path).unwrap_or_default();
        outputs.retain(|name| memchr::memmem::find(&text, name.as_bytes()).is_none());
    }
    outputs
}

/// The name prefix of all of a project's cached runs.
pub(super) fn start_of_entry_names(project: &Path) -> String {
    format!("run-{}-", hash_of(project))
}

/// A hash of the size and modification time of these files, and of all files in these folders.
pub(super) fn stamps_of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let entries = paths.into_iter().flat_map(|path| walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name());
    let stamp = |entry: walkdir::DirEntry| {
        let found = entry.metadata().ok().filter(std::fs::Metadata::is_file)?;
        Some((entry.into_path(), found.len(), found.modified().ok()))
    };
    hash_of(entries.flatten().filter_map(stamp).collect::<Vec<_>>())
}
