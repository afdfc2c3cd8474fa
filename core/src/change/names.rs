//! Resolves a diff's file names to project paths. The diff may have been made in another folder or on another machine.

use super::read::Section;
use crate::error::{Result, bail};
use crate::java::is_in_test_folder;

const BACKUP_ENDINGS: [&str; 7] = [".orig", ".bak", ".old", ".new", ".patched", ".fixed", "~"];

/// The suffixes of a path, longest first, except that a path with git's `a/` or `b/` prefix comes second.
fn endings(name: &str) -> Vec<String> {
    let parts: Vec<_> = name.split('/').filter(|part| !part.is_empty() && *part != ".").collect();
    let inside = parts.iter().rposition(|part| *part == "..").map_or(0, |last| last + 1);
    let has_prefix = inside == 0 && parts.len() > 1 && ["a", "b"].contains(&parts[0]);
    let mut endings: Vec<_> = (inside..parts.len()).map(|skipped| parts[skipped..].join("/")).collect();
    if has_prefix {
        endings.swap(0, 1);
    }
    endings
}

/// The existing files that a section may refer to. This is one file if a suffix of its name is an exact project path,
/// and otherwise all files whose paths end with that suffix. Longer suffixes are tried first.
pub(super) fn existing(section: &Section, paths: &[String], added: &[String]) -> Result<Vec<String>> {
    let names = if section.is_rename { [&section.old_name, &None] } else { [&section.new_name, &section.old_name] };
    let mut tails = Vec::new();
    for name in names.into_iter().flatten() {
        let without_backup = BACKUP_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
        tails.extend(without_backup.into_iter().chain([name.as_str()]).flat_map(endings));
    }
    if tails.is_empty() {
        bail!("it has a hunk for no file: both names are /dev/null.");
    }
    let exists = |path: &&String| paths.binary_search(path).is_ok() || added.contains(path);
    // The sort is stable, so at equal depth the new name is tried before the old one.
    tails.sort_by_key(|tail| std::cmp::Reverse(tail.matches('/').count()));
    for tail in &tails {
        if exists(&tail) {
            return Ok(vec![tail.clone()]);
        }
        let below = format!("/{tail}");
        let deeper: Vec<_> = paths.iter().chain(added).filter(|path| path.ends_with(&below)).cloned().collect();
        if !deeper.is_empty() {
            return Ok(deeper);
        }
    }
    Ok(Vec::new())
}

/// Chooses the path of a new file: the suffix of its name that starts with the most existing project folders.
pub(super) fn new_file(name: &str, paths: &[String]) -> Result<String> {
    let tails = endings(name);
    if tails.is_empty() || name.split('/').any(|part| part == "..") {
        bail!("it adds {name}, which is not inside the project.");
    }
    let has_folder = |folder: &str| {
        paths.get(paths.partition_point(|path| path.as_str() < folder)).is_some_and(|path| path.starts_with(folder))
    };
    let known_folders = |tail: &String| tail.match_indices('/').take_while(|(at, _)| has_folder(&tail[..=*at])).count();
    if let Some(best) = tails.iter().rev().max_by_key(|tail| known_folders(tail)).filter(|tail| known_folders(tail) > 0)
    {
        return Ok(best.clone());
    }
    // A name relative to a source root, such as shop/Tax.java, goes next to the other files of its package.
    for (folder, file) in tails.iter().filter_map(|tail| tail.rsplit_once('/')) {
        let below = format!("/{folder}");
        let mut folders: Vec<_> = paths.iter().filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
        let package = format!("package {};", folder.replace('/', "."));
        folders.retain(|known| known.ends_with(&below) && !is_in_test_folder(&format!("{known}/{file}"), &package));
        folders.dedup();
        if let [only] = folders[..] {
            return Ok(format!("{only}/{file}"));
        }
    }
    if name.starts_with('/') || name.contains(":/") {
        bail!("it adds {name}, and no folder of that path is in the project.");
    }
    Ok(tails[0].clone())
}
