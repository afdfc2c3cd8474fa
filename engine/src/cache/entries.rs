//! Cache entries: results that are kept for a later run, one per file. An entry is valid only for the Fixpick
//! executable that wrote it.
//!
//! Nothing here fails: an entry that is missing, damaged or too old counts as absent.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::hash_of;
use crate::secrets::holds_key;

pub(crate) const LONGEST_LIFE: Duration = Duration::from_secs(24 * 3_600);
pub(crate) const LARGEST_ENTRY: u64 = 250_000_000;
const MOST_BYTES: u64 = 1_000_000_000;
const MOST_ENTRIES: usize = 60;
const ENDING: &str = "fixpick-entry";

fn folder() -> Option<PathBuf> {
    super::folder("runs").ok()
}

fn path_of(name: &str) -> Option<PathBuf> {
    Some(folder()?.join(format!("{name}.{ENDING}")))
}

/// The checksum of an entry. It also covers the executable's size and timestamp, because another build of Fixpick may
/// use another data layout.
fn checksum(bytes: &[u8]) -> String {
    let program = std::env::current_exe().and_then(fs::metadata).ok();
    hash_of((program.map(|program| (program.len(), program.modified().ok())), bytes))
}

/// Stores an entry, unless it is too large or contains an API key. The least recently used entries are evicted to make
/// room.
pub(crate) fn write(name: &str, bytes: &[u8]) {
    let (Some(folder), Some(path)) = (folder(), path_of(name)) else { return };
    _ = fs::remove_file(&path);
    if bytes.len() as u64 > LARGEST_ENTRY || holds_key(bytes) {
        return;
    }
    let write_whole = || {
        let mut file = tempfile::Builder::new().suffix(&format!(".{ENDING}")).tempfile_in(&folder)?;
        file.write_all(bytes)?;
        file.write_all(checksum(bytes).as_bytes())?;
        Ok::<_, std::io::Error>(file.persist(path)?)
    };
    _ = write_whole();
    prune(&folder, MOST_BYTES);
}

pub(crate) fn read(name: &str) -> Option<Vec<u8>> {
    let path = path_of(name)?;
    let mut bytes = fs::read(&path).ok()?;
    let noted = bytes.split_off(bytes.len().checked_sub(checksum(&[]).len())?);
    _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
    (noted == checksum(&bytes).as_bytes()).then_some(bytes)
}

/// The name of the most recently used entry whose name begins with `start`.
pub(crate) fn latest(start: &str) -> Option<String> {
    let name_of = |(path, _): (PathBuf, _)| Some(path.file_stem()?.to_str()?.to_string());
    by_last_use(&folder()?).into_iter().filter_map(name_of).find(|name| name.starts_with(start))
}

/// Lists the entries in `folder`, most recently used first.
fn by_last_use(folder: &Path) -> Vec<(PathBuf, fs::Metadata)> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = files.filter_map(|file| Some((file.path(), file.metadata().ok()?)));
    let mut entries: Vec<_> = files.filter(|(path, _)| path.extension().is_some_and(|end| end == ENDING)).collect();
    entries.sort_by_key(|(_, found)| std::cmp::Reverse(found.modified().ok()));
    entries
}

fn prune(folder: &Path, most_bytes: u64) {
    let mut bytes = 0;
    for (index, (path, found)) in by_last_use(folder).into_iter().enumerate() {
        bytes += found.len();
        let age = found.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
        if index >= MOST_ENTRIES || bytes > most_bytes || age > LONGEST_LIFE {
            _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_takes_the_old_and_the_least_recently_used_entries_and_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, hours_old: u64| {
            let path = folder.path().join(name);
            fs::write(&path, [0; 10]).unwrap();
            let time = SystemTime::now() - Duration::from_secs(hours_old * 3_600);
            File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
            path
        };
        let entry = |hours_old| file(&format!("{hours_old}.{ENDING}"), hours_old);
        let files = [entry(1), entry(2), entry(3), entry(25), file("notes.txt", 99)];
        prune(folder.path(), 1_000);
        assert_eq!(files.each_ref().map(|path| path.exists()), [true, true, true, false, true]);
        prune(folder.path(), 25);
        assert_eq!(files.each_ref().map(|path| path.exists()), [true, true, false, false, true]);
    }
}
