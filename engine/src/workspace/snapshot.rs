//! The project as it was at the start. Nothing runs in it, and the user may go on editing their own files.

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
    /// With a relative target inside the copy. Only `.git` has another.
    Link(PathBuf),
}

pub(crate) struct Snapshot {
    scratch: Scratch,
    /// The user's folder.
    pub project: PathBuf,
    /// By their paths below the project. A folder comes before what it holds.
    pub(super) entries: BTreeMap<PathBuf, SnapshotEntry>,
    /// The names of the files among them.
    paths: Vec<String>,
    /// The files that all working copies share. `None` if there are none.
    shared: Option<Arc<SharedFiles>>,
    /// Whether some ignored folder was not copied.
    pub is_partial: bool,
    /// The files that the user named as faulty. Such a file is a main source although it looks like a test.
    pub named_faulty: Vec<String>,
    /// The folders of the modules that only help other modules' tests. They are found when they are first needed.
    pub(super) support_modules: OnceLock<Vec<String>>,
    /// They are read when they are first needed.
    pub(super) java_files: OnceLock<JavaFiles>,
}

impl Snapshot {
    pub fn take(project: &Path, left_out: &LeftOut, monitor: &Monitor) -> Result<Self> {
        let snapshot = Self::of_folder(project, left_out, None, monitor)?;
        Ok(Self { shared: SharedFiles::among(&snapshot.entries, &snapshot.project)?.map(Arc::new), ..snapshot })
    }

    /// A snapshot of one of this snapshot's working copies. The files that have not changed there take no new room.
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
        // Each is a real folder, its path in the copy, and the real folders that links led through to it.
        let mut waiting = vec![(snapshot.project.clone(), PathBuf::new(), Vec::new())];
        while let Some((folder, below, mut through)) = waiting.pop() {
            if monitor.is_cancelled() {
                return Err(Error::Cancelled);
            }
            fs::create_dir_all(snapshot.folder().join(&below)).in_file(&folder)?;
            snapshot.entries.insert(below.clone(), SnapshotEntry::Folder);
            through.push(folder.clone());
            // A folder that the user cannot read is none that their build reads.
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
        // It is a dangling link, or another program has just removed it.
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
            // Build output from the future would look newer than any patch.
            let modified = found.modified().in_file(path)?.min(SystemTime::now());
            let entry = SnapshotEntry::File { length: found.len(), modified };
            // Nothing writes in a snapshot, so two of them can hold the same file.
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

    /// Puts one of its files into a working copy, with the given time.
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
