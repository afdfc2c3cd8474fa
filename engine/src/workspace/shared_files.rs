//! Shares large git-ignored data, such as a database dump, between working copies. All copies have hard links to one
//! instance of each such file, so it is stored only twice: as that instance, and in the snapshot.
//!
//! A copy can delete or replace its link freely. If a run writes to a shared file in place, the file's modification
//! time shows it, and from then on each copy gets its own. The first run has no other job beside it, so such a write is
//! noticed before jobs run in parallel.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::copy::{self, Stamp};
use super::left_out::{is_ignored, is_output_folder};
use super::scratch::Scratch;
use super::snapshot::SnapshotEntry;
use crate::Result;

/// An ignored file or folder of at least this many bytes is shared.
const LARGE: u64 = 20_000_000;

pub(super) struct SharedFiles {
    scratch: Scratch,
    /// The files that are still shared, by their paths relative to the project.
    paths: Mutex<HashSet<PathBuf>>,
}

impl SharedFiles {
    /// Picks the files to share among a snapshot's entries. `None` if there are none. Sources and build output are
    /// never shared, since patches change them.
    pub fn among(entries: &BTreeMap<PathBuf, SnapshotEntry>, project: &Path) -> Result<Option<Self>> {
        let is_data = |path: &Path| {
            let is_code = path.extension().is_some_and(|ending| ending == "java" || ending == "class");
            !is_code && !path.iter().any(|name| is_output_folder(&name.to_string_lossy()))
        };
        let (mut data, mut sizes) = (Vec::new(), HashMap::<&Path, u64>::new());
        for (path, entry) in entries.iter().filter(|(path, _)| is_data(path)) {
            if let SnapshotEntry::File { length, .. } = entry {
                path.ancestors().for_each(|holder| *sizes.entry(holder).or_default() += length);
                data.push(path);
            }
        }
        sizes.retain(|&path, size| *size >= LARGE && path != "" && is_ignored(&project.join(path)));
        data.retain(|path| path.ancestors().any(|holder| sizes.contains_key(holder)));
        if data.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { scratch: Scratch::new()?, paths: Mutex::new(data.into_iter().cloned().collect()) }))
    }

    /// Makes `link` a hard link to the shared instance of `original`, which has this stamp. False if the file is not
    /// shared.
    pub fn link(&self, below: &Path, original: &Path, stamp: Stamp, link: &Path) -> bool {
        let mut paths = self.paths.lock().expect("no holder panics");
        if !paths.contains(below) {
            return false;
        }
        let instance = self.scratch.path().join("shared").join(below);
        if let Some(folder) = instance.parent().filter(|_| !instance.exists()) {
            _ = fs::create_dir_all(folder).and_then(|()| copy::file(original, &instance, stamp.1));
        }
        let is_linked = copy::stamp_of(&instance) == Some(stamp) && fs::hard_link(&instance, link).is_ok();
        if !is_linked {
            paths.remove(below);
        }
        is_linked
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::MetadataExt;
    use std::sync::Arc;

    use super::*;
    use crate::workspace::{LeftOut, Snapshot, WorkingCopy};
    use crate::{Monitor, files};

    #[test]
    fn copies_share_large_ignored_data_until_a_run_writes_to_it() {
        let project = tempfile::tempdir().unwrap();
        files::write(&project.path().join(".gitignore"), b"data/\n").unwrap();
        for (name, length) in [("data/dump.bin", LARGE), ("data/shop.db", 3), ("tracked.bin", LARGE)] {
            files::write(&project.path().join(name), b"").unwrap();
            fs::File::options().write(true).open(project.path().join(name)).unwrap().set_len(length).unwrap();
        }
        let copy_of = |snapshot: &Arc<Snapshot>| {
            let mut copy = WorkingCopy::new(snapshot).unwrap();
            copy.reset().unwrap();
            copy
        };
        let snapshot = Arc::new(Snapshot::take(project.path(), &LeftOut::default(), &Monitor::silent()).unwrap());
        let mut first = copy_of(&snapshot);
        fs::write(first.folder().join("data/shop.db"), "written").unwrap();
        let built = Arc::new(first.snapshot_as_it_is(&Monitor::silent()).unwrap());
        let (second, of_built) = (copy_of(&snapshot), copy_of(&built));
        first.reset().unwrap();

        let copies = [&first, &second, &of_built];
        let instances =
            |name| HashSet::from(copies.map(|copy| copy.folder().join(name).metadata().unwrap().ino())).len();
        assert_eq!(["data/dump.bin", "data/shop.db", "tracked.bin"].map(instances), [1, 3, 3]);
        let databases = copies.map(|copy| fs::read(copy.folder().join("data/shop.db")).unwrap());
        assert_eq!(databases, [&[0, 0, 0][..], &[0, 0, 0], b"written"]);
    }
}
