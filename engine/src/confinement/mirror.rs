//! Makes a writable mirror of a read-only folder, mostly from symbolic links so that few files are copied.

use std::path::Path;
use std::{fs, io};

use crate::workspace::link;

/// What the mirror holds for a file or a folder of the original.
pub(super) enum Mirrored {
    Nothing,
    Link,
    /// A copy of a file. For a folder, a new folder whose entries are mirrored in turn.
    Copy,
}

/// Creates `mirror` from `original`. `choose` decides how each entry is mirrored. Unreadable entries are skipped.
pub(super) fn make(original: &Path, mirror: &Path, choose: impl Fn(&walkdir::DirEntry) -> Mirrored) -> io::Result<()> {
    fs::create_dir_all(mirror)?;
    let mut walk = walkdir::WalkDir::new(original).min_depth(1).follow_links(true).into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let path = mirror.join(entry.path().strip_prefix(original).map_err(io::Error::other)?);
        let (choice, is_folder) = (choose(&entry), entry.file_type().is_dir());
        if is_folder && !matches!(choice, Mirrored::Copy) {
            walk.skip_current_dir();
        }
        match choice {
            Mirrored::Nothing => {}
            Mirrored::Link => link(entry.path(), &path)?,
            Mirrored::Copy if is_folder => fs::create_dir(path)?,
            Mirrored::Copy => match fs::copy(entry.path(), path) {
                Err(cause) if cause.kind() == io::ErrorKind::StorageFull => return Err(cause),
                _ => {}
            },
        }
    }
    Ok(())
}
