//! A read-only copy of the project as it was when Fixpick started. Commands run in working copies of it, never in the
//! snapshot itself, and the user may go on editing their own files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use fixpick_core::change::Tree;

use super::roles::JavaFiles;
use super::scratch::{PREFIX, Scratch};
use super::shared_files::SharedFiles;
use super::{GitRepository, LeftOut, copy};
use crate::error::{InFile, refuse};
use crate::{Error, Monitor, Result, files};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum SnapshotEntry {
    Folder,
    File {
        length: u64,
        modified: SystemTime,
    },
    /// A symbolic link, with its target. The target is relative and inside the copy, except for `.git`.
    Link(PathBuf),
}

pub(crate) struct Snapshot {
    scratch: Scratch,
    /// The user's folder.
    pub project: PathBuf,
    /// Every file, link and folder, by its path relative to the project. A folder comes before its contents.
    pub(super) entries: BTreeMap<PathBuf, SnapshotEntry>,
    /// The sorted paths of the regular files in `entries`.
    paths: Vec<String>,
    /// The files that all working copies share. `None` if there are none.
    shared: Option<Arc<SharedFiles>>,
    /// Whether some ignored folder was not copied.
    pub is_partial: bool,
    /// The files that the user named as faulty. Outside a test folder, such a file counts as a main source even if it
    /// looks like a test.
    pub named_faulty: Vec<String>,
    /// The folders of the modules that only help other modules' tests. They are found when they are first needed.
    pub(super) support_modules: OnceLock<Vec<String>>,
    /// The Java sources, which are read when they are first needed.
    pub(super) java_files: OnceLock<JavaFiles>,
}

impl Snapshot {
    pub fn take(project: &Path, left_out: &LeftOut, monitor: &Monitor) -> Result<Self> {
        let snapshot = Self::of_folder(project, left_out, None, monitor)?;
        Ok(Self { shared: SharedFiles::among(&snapshot.entries, &snapshot.project)?.map(Arc::new), ..snapshot })
    }

    /// Takes a snapshot of one of this snapshot's working copies. Unchanged files are hard links, and take no more
    /// space.
    pub(super) fn of_copy(&self, copy: &Path, monitor: &Monitor) -> Result<Self> {
        Ok(Self { shared: self.shared.clone(), ..Self::of_folder(copy, &LeftOut::default(), Some(self), monitor)? })
    }

    fn of_folder(project: &Path, left_out: &LeftOut, earlier: Option<&Self>, monitor: &Monitor) -> Result<Self> {
        if !project.is_dir() {
            refuse!("{}: there is no such folder. Name the project's folder.", files::name(project));
        }
        let project = project.canonicalize().in_file(project)?;
        let mut snapshot = Self {
            scratch: Scratch::new()?,
            project,
            entries: BTreeMap::new(),
            paths: Vec::new(),
            shared: None,
            is_partial: false,
            named_faulty: Vec::new(),
            support_modules: OnceLock::new(),
            java_files: OnceLock::new(),
        };
        // The folders still to copy. Each entry has the real folder, its path in the snapshot, and the real folders on
        // the way to it, which reveal cycles of links.
        let mut waiting = vec![(snapshot.project.clone(), PathBuf::new(), Vec::new())];
        while let Some((folder, below, mut through)) = waiting.pop() {
            if monitor.is_cancelled() {
                return Err(Error::Cancelled);
            }
            fs::create_dir_all(snapshot.folder().join(&below)).in_file(&folder)?;
            snapshot.entries.insert(below.clone(), SnapshotEntry::Folder);
            through.push(folder.clone());
            // Skip an unreadable folder: the user's build cannot read it either.
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let (name, path) = (entry.file_name(), entry.path());
                if name == ".git" || name.to_string_lossy().starts_with(PREFIX) {
                    continue;
                }
                let Some(inner) = snapshot.add(&path, below.join(&name), earlier)? else { continue };
                if left_out.holds_for(&path, &snapshot.project) {
                    snapshot.is_partial = true;
                } else if !through.iter().any(|outer| outer.starts_with(&inner)) {
                    waiting.push((inner, below.join(&name), through.clone()));
                }
            }
        }
        let files = snapshot.entries.iter().filter(|(_, entry)| matches!(entry, SnapshotEntry::File { .. }));
        snapshot.paths = files.map(|(path, _)| files::name(path)).collect();
        snapshot.paths.sort_unstable();
        Ok(snapshot)
    }

    /// Copies a file or a link, or returns the real folder to copy. A link within the project stays a link. One that
    /// leaves it is copied as what it points to, so that no write in the copy reaches the user's files.
    fn add(&mut self, path: &Path, below: PathBuf, earlier: Option<&Self>) -> Result<Option<PathBuf>> {
        // Skip a dangling link, or a file that another program has just removed.
        let (Ok(real), Ok(found)) = (path.canonicalize(), fs::metadata(path)) else { return Ok(None) };
        let copied = self.folder().join(&below);
        if let (true, Ok(inside)) = (path.is_symlink(), real.strip_prefix(&self.project)) {
            let up = below.components().skip(1).map(|_| Path::new(".."));
            let target = PathBuf::from_iter(up.chain([Path::new("."), inside]));
            copy::link(&target, &copied).in_file(path)?;
            self.entries.insert(below, SnapshotEntry::Link(target));
        } else if found.is_dir() {
            return Ok(Some(real));
        } else if found.is_file() {
            // Cap the time at the present: build output dated in the future would look newer than any patch.
            let modified = found.modified().in_file(path)?.min(SystemTime::now());
            let entry = SnapshotEntry::File { length: found.len(), modified };
            // Nothing writes to a snapshot, so two snapshots can share a file through a hard link.
            let unchanged = earlier.filter(|earlier| earlier.entries.get(&below) == Some(&entry));
            let is_linked =
                unchanged.is_some_and(|earlier| fs::hard_link(earlier.folder().join(&below), &copied).is_ok());
            match if is_linked { Ok(()) } else { copy::file(path, &copied, modified) } {
                Ok(()) => _ = self.entries.insert(below, entry),
                Err(cause)
                    if matches!(cause.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::PermissionDenied) => {}
                Err(cause) => refuse!("{}: it cannot be copied ({cause}).", files::name(path)),
            }
        }
        Ok(None)
    }

    /// Gives each working copy a `.git`. They all share one copy of the repository, which may be large.
    pub fn add_git(&mut self, repository: &GitRepository) -> Result<()> {
        let copy = self.scratch.path().join("git");
        repository.copy_to(&copy).in_file(&copy)?;
        self.entries.insert(".git".into(), SnapshotEntry::Link(copy));
        Ok(())
    }

    /// Copies one of the snapshot's files into a working copy, with the given modification time. A shared file is
    /// hard-linked instead.
    pub(super) fn copy_file(&self, below: &Path, to: &Path, modified: SystemTime) -> std::io::Result<()> {
        let original = self.folder().join(below);
        let is_linked = |shared: &Arc<SharedFiles>| {
            copy::stamp_of(&original).is_some_and(|stamp| shared.link(below, &original, stamp, to))
        };
        if self.shared.as_ref().is_some_and(is_linked) { Ok(()) } else { copy::file(&original, to, modified) }
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.scratch.path().join("snapshot")
    }

    /// Where a path leads once the links in it are followed.
    pub fn real_path(&self, path: &str) -> String {
        super::path_in(&self.folder(), &self.folder().join(path)).unwrap_or_else(|_| path.to_string())
    }
}

impl Tree for Snapshot {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        fs::read(self.folder().join(path)).ok()
    }
}
