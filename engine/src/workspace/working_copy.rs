//! A writable copy of the snapshot, in which commands run. It is reset to the snapshot before each change.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use fixpick_core::change::{Change, Tree};
use fixpick_core::limits;
use fixpick_core::text::file_name;

use super::copy::{Stamp, stamp_of};
use super::scratch::{MARKER, Scratch};
use super::snapshot::SnapshotEntry;
use super::{Snapshot, copy};
use crate::error::InFile;
use crate::{Monitor, Result, files};

/// How far ahead sources are dated, so that builds compile them. Ant treats a source as unchanged unless it is one
/// second newer than its class, or two seconds on FAT.
const AHEAD_OF_ANY_CLASS: Duration = Duration::from_secs(3);

pub(crate) struct WorkingCopy {
    scratch: Scratch,
    folder: PathBuf,
    snapshot: Arc<Snapshot>,
    /// The length and modification time of each file that is known to match the snapshot.
    intact: HashMap<PathBuf, Stamp>,
}

impl WorkingCopy {
    pub fn new(snapshot: &Arc<Snapshot>) -> Result<Self> {
        let scratch = Scratch::new()?;
        // Gradle names a project after its folder.
        let folder = scratch.path().join("copy").join(snapshot.project.file_name().unwrap_or("project".as_ref()));
        Ok(Self { scratch, folder, snapshot: snapshot.clone(), intact: HashMap::new() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name of this copy's temporary folder: the only part of its path that differs between copies. All such names
    /// have the same length.
    pub fn unique_name(&self) -> String {
        self.scratch.path().file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Where a tool may write its diff.
    pub fn patch_file(&self) -> PathBuf {
        self.scratch.path().join("patch.diff")
    }

    /// Where a tool may write several diffs.
    pub fn patches_folder(&self) -> PathBuf {
        self.scratch.path().join("patches")
    }

    /// Where a tool may report what its run cost.
    pub fn cost_file(&self) -> PathBuf {
        self.scratch.path().join("cost.json")
    }

    /// A coding agent reads its task from here.
    pub fn prompt_file(&self) -> PathBuf {
        self.scratch.path().join("prompt.md")
    }

    /// Where Fixpick's Java agent writes its notes on the tests.
    pub fn notes_folder(&self) -> PathBuf {
        self.scratch.path().join("notes")
    }

    /// Tells the Java agent to stop any test that takes longer than this.
    pub fn set_test_time_limit(&self, test_time_limit: Duration) -> Result<()> {
        files::write(
            &self.notes_folder().join("test-time-limit"),
            test_time_limit.as_secs().max(1).to_string().as_bytes(),
        )
    }

    /// Where Maven keeps its artifacts when it builds patched code here.
    pub fn maven_repository(&self) -> PathBuf {
        self.scratch.path().join("maven-repository")
    }

    /// The environment variables for every process that runs in this copy.
    pub fn environment(&self) -> [(&'static str, OsString); 3] {
        [
            // Git in the copy must not find a repository in a parent folder.
            ("GIT_CEILING_DIRECTORIES", self.scratch.path().into()),
            ("PWD", self.folder.clone().into()),
            (MARKER, self.marker()),
        ]
    }

    /// The value of the variable that marks the processes of this copy.
    pub fn marker(&self) -> OsString {
        self.scratch.marker().into()
    }

    /// Resets the copy to the snapshot and applies the change. Whatever an earlier run built or left is removed.
    ///
    /// Every source is dated later than every class, so that no build mistakes a stale class for a current one. That
    /// includes the classes into which a changed constant was inlined.
    pub fn prepare(&mut self, change: &Change) -> Result<()> {
        let fresh = SystemTime::now() + AHEAD_OF_ANY_CLASS;
        let notes = self.notes_folder();
        copy::remove(&notes).and_then(|()| fs::create_dir(&notes)).in_file(&notes)?;
        self.restore_all(Some(fresh))?;
        self.write(change, fresh)
    }

    /// Writes a change into a built copy, without resetting it. If the change has resources, returns a new folder that
    /// holds them, laid out as a class path entry.
    pub fn apply_to_built_copy(&mut self, change: &Change) -> Result<Option<PathBuf>> {
        if change.is_empty() {
            return Ok(None);
        }
        self.write(change, SystemTime::now())?;
        let folder = self.scratch.path().join("resources");
        copy::remove(&folder).in_file(&folder)?;
        for (path, file) in change.files() {
            if let (Some((_, below)), Some(bytes)) = (path.split_once("resources/"), &file.new) {
                let path = folder.join(below);
                fs::create_dir_all(path.parent().unwrap_or(&folder))
                    .and_then(|()| fs::write(&path, bytes))
                    .in_file(&path)?;
            }
        }
        Ok(folder.exists().then_some(folder))
    }

    fn write(&mut self, change: &Change, fresh: SystemTime) -> Result<()> {
        for (below, file) in change.files() {
            let path = self.folder.join(below);
            self.intact.remove(Path::new(below));
            copy::remove(&path).in_file(&path)?;
            if let Some(bytes) = &file.new {
                let folder = path.parent().unwrap_or(&self.folder);
                let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes));
                written.and_then(|()| copy::set_modified(&path, fresh)).in_file(&path)?;
            } else {
                self.remove_classes_of(below)?;
            }
        }
        Ok(())
    }

    /// A snapshot of this copy, with all that commands have built in it.
    pub fn snapshot_as_it_is(&self, monitor: &Monitor) -> Result<Snapshot> {
        self.snapshot.of_copy(&self.folder, monitor)
    }

    /// Resets the copy to the snapshot with its original modification times, for commands that build nothing.
    pub fn reset(&mut self) -> Result<()> {
        self.restore_all(None)
    }

    fn restore_all(&mut self, time_of_sources: Option<SystemTime>) -> Result<()> {
        self.remove_changed_files();
        for (below, entry) in &self.snapshot.clone().entries {
            let path = self.folder.join(below);
            match entry {
                SnapshotEntry::Folder => fs::create_dir_all(&path),
                SnapshotEntry::Link(_) if path.is_symlink() => Ok(()),
                SnapshotEntry::Link(target) => copy::link(target, &path),
                SnapshotEntry::File { modified, .. } if below.extension().is_some_and(|ending| ending == "java") => {
                    self.restore(below, time_of_sources.unwrap_or(*modified))
                }
                SnapshotEntry::File { modified, .. } => self.restore(below, *modified),
            }
            .in_file(&path)?;
        }
        Ok(())
    }

    /// Removes the old classes of a deleted source, which no build would do. Classes of the same name in other packages
    /// are removed too, and the build compiles them again.
    fn remove_classes_of(&mut self, source: &str) -> Result<()> {
        let Some(name) = file_name(source).strip_suffix(".java") else { return Ok(()) };
        let is_its_class = |path: &&String| {
            file_name(path).strip_suffix(".class").is_some_and(|class| class.split('$').next() == Some(name))
        };
        for below in self.snapshot.paths().iter().filter(is_its_class) {
            self.intact.remove(Path::new(below));
            copy::remove(&self.folder.join(below)).in_file(&self.folder.join(below))?;
        }
        Ok(())
    }

    /// Removes everything that is not in the snapshot, or that differs from it.
    fn remove_changed_files(&self) {
        let mut walk = walkdir::WalkDir::new(&self.folder).min_depth(1).into_iter();
        while let Some(entry) = walk.next() {
            let Ok(entry) = entry else { continue };
            let below = entry.path().strip_prefix(&self.folder).unwrap_or(entry.path());
            let is_intact = match self.snapshot.entries.get(below) {
                Some(SnapshotEntry::Folder) => entry.file_type().is_dir(),
                Some(SnapshotEntry::Link(target)) => fs::read_link(entry.path()).is_ok_and(|found| found == *target),
                Some(SnapshotEntry::File { .. }) => {
                    stamp_of(entry.path()).is_some_and(|stamp| self.intact.get(below) == Some(&stamp))
                }
                None => false,
            };
            if !is_intact {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                _ = copy::remove(entry.path());
            }
        }
    }

    fn restore(&mut self, below: &Path, modified: SystemTime) -> std::io::Result<()> {
        let path = self.folder.join(below);
        match stamp_of(&path) {
            Some((_, time)) if time == modified => return Ok(()),
            Some(_) => copy::set_modified(&path, modified)?,
            None => self.snapshot.copy_file(below, &path, modified)?,
        }
        self.intact.extend(stamp_of(&path).map(|stamp| (below.to_path_buf(), stamp)));
        Ok(())
    }

    /// The files that commands have created or rewritten, by their paths relative to the copy.
    pub fn written_files(&self) -> impl Iterator<Item = String> {
        let entries = walkdir::WalkDir::new(&self.folder).sort_by_file_name().into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
            let below = entry.path().strip_prefix(&self.folder).ok()?;
            (self.intact.get(below).copied() != stamp_of(entry.path())).then(|| files::name(below))
        })
    }

    /// The edits that a tool has made to this copy's sources. A tool's own output folders may hold Java files too, so a
    /// new file counts only in or below a folder that already held sources.
    pub fn edits(&self) -> Change {
        let is_source = |path: &&String| path.ends_with(".java") || path.contains("src/main/");
        let folder_of = |path: &str| Path::new(path).parent().map(Path::to_path_buf).unwrap_or_default();
        let known: Vec<_> = self.snapshot.paths().iter().filter(is_source).cloned().collect();
        let source_folders: std::collections::HashSet<_> = known.iter().map(|path| folder_of(path)).collect();
        let is_among_sources = |path: &String| {
            let folder = folder_of(path);
            let is_below_sources = folder.ancestors().any(|above| above != "" && source_folders.contains(above));
            let is_below_main = path
                .split_once("src/main/")
                .is_some_and(|(module, _)| self.snapshot.folder().join(module).join("src/main").is_dir());
            path.ends_with(".java") && (source_folders.contains(&folder) || is_below_sources || is_below_main)
        };
        let is_link =
            |path: &String| matches!(self.snapshot.entries.get(Path::new(path)), Some(SnapshotEntry::Link(_)));
        let read = |path: &str| files::read(&self.folder.join(path), limits::PROJECT).ok();
        let (links, others): (Vec<_>, Vec<_>) = self.written_files().partition(is_link);
        let mut change = Change::default();
        for path in others.iter().filter(|path| is_among_sources(path)).chain(&known) {
            change.set(path, self.snapshot.read(path), read(path));
        }
        // `sed -i` and many editors replace a link with a regular file. Count that as an edit of the link's target.
        for link in links.iter().filter(is_source).filter(|link| read(link) != self.snapshot.read(link)) {
            change.set(&self.snapshot.real_path(link), self.snapshot.read(link), read(link));
        }
        change
    }
}
