//! Keeps a bug's open files in sync with the project sources that the user loaded.

use super::{BugFile, NamedBug, OpenFile, Sources, StoredFiles};
use crate::error::{Result, bail};

impl NamedBug {
    /// Whether `sources` seem to be a different project: the user has edited or marked files from earlier sources, and
    /// `sources` contain none of the files opened from those.
    pub(super) fn is_of_another_project(&self, sources: &Sources) -> bool {
        let earlier = || self.files.iter().filter(|file| file.from_sources.is_some());
        earlier().any(|file| file.is_edited() || !file.open.lines.is_empty())
            && earlier().all(|file| sources.version_of(file).is_none())
    }

    /// Updates the open files from newly loaded sources. Returns false if some of the user's text was replaced.
    pub(super) fn take_sources(&mut self, sources: &Sources, id: &str) -> bool {
        let mut keeps_text = true;
        let mut files: Vec<BugFile> = Vec::new();
        for mut file in std::mem::take(&mut self.files) {
            let newer =
                sources.version_of(&file).filter(|newer| files.iter().all(|other| other.open.name != newer.name));
            if let Some(newer) = newer {
                keeps_text &= file.update(newer);
                file.from_sources = Some(id.to_string());
            } else if file.is_only_viewed() {
                continue;
            }
            files.push(file);
        }
        self.files = files;
        self.ensure_a_file();
        for index in 0..self.files.len() {
            if self.files[index].from_sources.as_deref() != Some(id) {
                self.make_name_unique(index);
            }
        }
        self.sources = Some(StoredFiles { id: id.to_string(), label: sources.label.clone() });
        keeps_text
    }

    /// Opens a file from disk, or updates it if it is already open. Returns its id, and false if some of the user's
    /// text was replaced.
    pub(super) fn take_file(&mut self, mut file: OpenFile, sources: Option<&Sources>) -> Result<(u32, bool)> {
        if let Some(known) = sources.and_then(|sources| sources.version_of(&BugFile::new(0, file.clone()))) {
            file.name = known.name;
        }
        let Some(open) = self.files.iter_mut().find(|open| !open.is_blank() && open.is_version_of(&file)) else {
            return Ok((self.add(file)?, true));
        };
        if open.open.saved_as.is_some() {
            file.name = open.open.name.clone();
        }
        open.from_sources = None;
        let (id, keeps_text) = (open.id, open.update(file));
        let index = self.files.iter().position(|file| file.id == id).expect("it was just updated");
        self.make_name_unique(index);
        Ok((id, keeps_text))
    }

    /// The id of the open file with this name. It is opened from the sources if it is not open yet.
    pub fn open_source(&mut self, name: &str, sources: Option<&Sources>) -> Result<u32> {
        if let Some(file) = self.file_named(name) {
            return Ok(file.id);
        }
        let Some(file) = sources.and_then(|sources| sources.named(name)) else {
            if self.case.is_some() && sources.is_none() {
                bail!("{name} is in a case file that this browser no longer stores. Open the case file again.");
            }
            bail!("{name} is not among the sources.");
        };
        let file = OpenFile::from_disk(&file.name, &file.bytes)?;
        let id = self.add(file.clone()).or_else(|full| {
            // Too many files are open, so close one that was only viewed.
            let is_spare = |file: &&BugFile| file.is_only_viewed();
            self.close(self.files.iter().find(is_spare).ok_or(full)?.id);
            self.add(file)
        })?;
        let from_sources = self.sources.as_ref().map(|sources| sources.id.clone());
        self.file_mut(id).expect("it was just added").from_sources = from_sources;
        Ok(id)
    }
}
