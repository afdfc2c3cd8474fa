//! Represents an edit to one or more files, and converts it to and from unified diffs.

mod apply;
mod names;
mod read;
mod shown;
mod write;

use std::collections::BTreeMap;

pub use shown::{LineRole, ShownChange, ShownLine, grouped_by};
pub use write::unified_diff;

use crate::error::{Result, bail};
use crate::limits;

/// The contents of one file before and after an edit. `None` means that the file does not exist on that side.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

/// The files that an edit changes, adds or deletes. Paths are relative to the project, with `/` between folders.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Change {
    files: BTreeMap<String, FileChange>,
}

/// The name and changed lines of each file in a diff, except deleted files. Lines are numbered as in the new file, and
/// a removal counts as the line that follows it.
pub(crate) fn changed_lines(diff: &[u8]) -> Result<Vec<(String, Vec<usize>)>> {
    limits::DIFF.check(diff.len() as u64)?;
    let mut files = Vec::new();
    let sections = read::sections(diff)?;
    if sections.is_empty() {
        bail!("it is not a unified diff: it has no --- and +++ lines followed by a hunk. Make it with git diff.");
    }
    for section in sections {
        let (mut lines, mut growth) = (Vec::new(), 0_isize);
        for hunk in &section.hunks {
            let Some((start, length)) = hunk.old_range else { continue };
            // In a hunk with no old lines, the header gives the line before the insertion.
            let mut line = start.saturating_add(usize::from(length == 0)).saturating_add_signed(growth);
            for sign in hunk.lines.iter().map(|line| line.sign) {
                lines.extend((sign != read::Sign::Kept).then_some(line));
                line = line.saturating_add(usize::from(sign != read::Sign::Removed));
                growth += isize::from(sign == read::Sign::Added) - isize::from(sign == read::Sign::Removed);
            }
        }
        files.extend(section.new_name.map(|name| (name, lines)));
    }
    Ok(files)
}

/// Read access to the files of the project that a diff is applied to.
pub trait Tree {
    /// The paths of all files, sorted.
    fn paths(&self) -> &[String];
    fn read(&self, path: &str) -> Option<Vec<u8>>;
}

impl Change {
    /// Records a change to a file. If the file was already changed, its original `old` contents are kept.
    pub fn set(&mut self, path: &str, old: Option<Vec<u8>>, new: Option<Vec<u8>>) {
        let old = self.files.remove(path).map_or(old, |earlier| earlier.old);
        if old != new {
            self.files.insert(path.to_string(), FileChange { old, new });
        }
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &FileChange)> {
        self.files.iter().map(|(path, file)| (path.as_str(), file))
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn remove(&mut self, path: &str) {
        self.files.remove(path);
    }

    /// Writes a diff that `git apply` and `patch -p1` accept in the project's folder.
    pub fn to_diff(&self) -> Vec<u8> {
        self.files().flat_map(|(path, file)| write::diff(path, file.old.as_deref(), file.new.as_deref())).collect()
    }

    /// Reads a unified diff and applies it in memory to the files of `tree`. The error says why it does not apply.
    ///
    /// The flaws of real tools' diffs are tolerated: names may have any prefix or a backup suffix, line endings may
    /// differ from the file's, and line numbers are only hints. A hunk's lines must match the file, apart from leading
    /// and trailing whitespace and non-ASCII characters.
    pub fn from_diff(diff: &[u8], tree: &dyn Tree) -> Result<Self> {
        limits::DIFF.check(diff.len() as u64)?;
        let sections = read::sections(diff)?;
        if sections.is_empty() {
            bail!(
                "it is not a unified diff: it has no --- and +++ lines followed by a hunk. Make it with diff -u or git diff."
            );
        }
        let mut change = Self::default();
        for section in &sections {
            change.add(section, tree)?;
        }
        Ok(change)
    }

    fn current(&self, path: &str, tree: &dyn Tree) -> Option<Vec<u8>> {
        self.files.get(path).map_or_else(|| tree.read(path), |file| file.new.clone())
    }

    fn add(&mut self, section: &read::Section, tree: &dyn Tree) -> Result<()> {
        let added: Vec<_> = self.files.keys().cloned().collect();
        let candidates = names::existing(section, tree.paths(), &added)?;
        let new_path = names::new_file(section.new_name.as_deref().unwrap_or_default(), tree.paths());
        let is_absent = new_path.as_ref().is_ok_and(|path| self.current(path, tree).is_none());
        if section.old_name.is_none() || (section.starts_empty() && is_absent) {
            let path = new_path?;
            let old = self.current(&path, tree);
            if old.as_ref().is_some_and(|old| !old.is_empty()) {
                bail!("it adds {path}, which exists already.");
            }
            let new = apply::hunks(b"", &section.hunks).map_err(|error| error.within(&path))?;
            self.set(&path, old, Some(new));
            return Ok(());
        }
        let (path, old, new) = self.patched(section, &candidates, tree)?;
        match &section.new_name {
            None if !new.is_empty() => bail!("it deletes {path}, but that file has more lines than the diff removes."),
            None => self.set(&path, Some(old), None),
            Some(name) if section.is_rename => {
                let renamed = names::new_file(name, tree.paths())?;
                if self.current(&renamed, tree).is_some() {
                    bail!("it renames {path} to {renamed}, which exists already.");
                }
                self.set(&path, Some(old), None);
                self.set(&renamed, None, Some(new));
            }
            Some(_) => self.set(&path, Some(old), Some(new)),
        }
        Ok(())
    }

    /// Applies the hunks to the one candidate file that they match. Returns its path, and its bytes before and after.
    fn patched(
        &self,
        section: &read::Section,
        candidates: &[String],
        tree: &dyn Tree,
    ) -> Result<(String, Vec<u8>, Vec<u8>)> {
        let (mut fits, mut first_error) = (Vec::new(), None);
        for path in candidates {
            let Some(old) = self.current(path, tree) else { continue };
            match apply::hunks(&old, &section.hunks) {
                Ok(new) => fits.push((path.clone(), old, new)),
                Err(error) => _ = first_error.get_or_insert(error.within(path)),
            }
        }
        match (fits.len(), first_error) {
            (1, _) => Ok(fits.remove(0)),
            (0, Some(error)) => Err(error),
            (0, None) => bail!("the project has no file {}.", section.name()),
            _ => bail!("{} could be {} or {}. Give the full path in the diff.", section.name(), fits[0].0, fits[1].0),
        }
    }
}
