//! Hashes a snapshot's contents, so that two snapshots can be compared.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::Path;

use super::Snapshot;
use super::snapshot::SnapshotEntry;
use crate::files;

impl Snapshot {
    /// A hash for each file, link and folder, by its path relative to the project. Modification times are ignored.
    pub fn content_hashes(&self) -> BTreeMap<String, u64> {
        let mut buffer = vec![0; 1 << 16];
        let hash = |(below, entry): (&std::path::PathBuf, &SnapshotEntry)| {
            let mut hasher = DefaultHasher::new();
            match entry {
                SnapshotEntry::Folder => {}
                SnapshotEntry::Link(target) => target.hash(&mut hasher),
                SnapshotEntry::File { .. } => _ = add_file(&self.folder().join(below), &mut buffer, &mut hasher),
            }
            (files::name(below), hasher.finish())
        };
        self.entries.iter().filter(|(below, _)| *below != ".git").map(hash).collect()
    }
}

fn add_file(path: &Path, buffer: &mut [u8], hasher: &mut DefaultHasher) -> std::io::Result<()> {
    let mut file = std::fs::File::open(path)?;
    super::copy::is_executable(&file.metadata()?).hash(hasher);
    while let length @ 1.. = file.read(buffer)? {
        hasher.write(&buffer[..length]);
    }
    Ok(())
}
