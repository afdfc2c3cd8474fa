//! One file of a bug: the editor's text, and the version that it was loaded as.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::OpenFile;
use super::likeness::is_mostly_same;
use crate::change::unified_diff;
use crate::error::{Result, bail};
use crate::java::SourceEncoding;
use crate::line_map::{LineMap, first_difference};
use crate::text::file_name;

/// A file that is open in the editor. Locating, patching and the editor all use this one copy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BugFile {
    /// Unique within its bug, and kept when the file is renamed.
    pub id: u32,
    pub open: OpenFile,
    /// The text as it was loaded, kept only while the editor's text differs. Pasted code has none until a patch is
    /// applied.
    unedited: Option<Arc<str>>,
    /// The id of the project sources that the file was opened from.
    pub from_sources: Option<String>,
    /// The old and new lines of each patch that the user has tried and rejected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) rejected: Vec<[String; 2]>,
}

impl BugFile {
    /// Whether it was opened from the loaded sources, and has neither edits nor marked lines.
    pub(super) fn is_only_viewed(&self) -> bool {
        self.from_sources.is_some() && !self.is_edited() && self.open.lines.is_empty()
    }

    pub(super) fn new(id: u32, open: OpenFile) -> Self {
        let mut file = Self { id, open, unedited: None, from_sources: None, rejected: Vec::new() };
        file.migrate();
        file
    }

    /// Migrates a file that was read from storage or from a link to the current format.
    pub(super) fn migrate(&mut self) {
        if let Some(saved_as) = &self.open.saved_as {
            self.unedited.iter_mut().chain([&mut self.open.text]).for_each(|text| saved_as.restore_letters(text));
        }
    }

    /// The text as it was loaded. The user's tests ran on this text, so line numbers in traces and coverage refer to
    /// it.
    pub fn as_loaded(&self) -> &Arc<str> {
        self.unedited.as_ref().unwrap_or(&self.open.text)
    }

    pub fn is_edited(&self) -> bool {
        self.unedited.is_some()
    }

    pub(super) fn is_blank(&self) -> bool {
        self.open.text.trim().is_empty()
    }

    /// Maps line numbers of the loaded text to those of the current text. A line that was removed maps to `None`.
    pub fn lines_now(&self, as_loaded: &[usize]) -> Vec<Option<usize>> {
        let map = self.unedited.as_ref().map(|unedited| LineMap::new(unedited, &self.open.text));
        as_loaded.iter().map(|&line| map.as_ref().map_or(Some(line), |map| map.line(line))).collect()
    }

    fn set_versions(&mut self, as_loaded: Arc<str>, text: Arc<str>) {
        self.unedited = (as_loaded != text).then_some(as_loaded);
        self.open.text = text;
    }

    /// Stores text that was typed in the editor. Marked lines are not updated here, because the editor moves them
    /// itself.
    pub(super) fn type_text(&mut self, text: Arc<str>) {
        if self.open.saved_as.is_some() || self.is_edited() {
            self.set_versions(self.as_loaded().clone(), text.clone());
        }
        self.open.set_text(text);
    }

    /// The lines to mark after the text changes to `text`. The editor drops marks that are pasted over, even if the
    /// pasted text has the same lines, so such marks are recovered with a diff.
    pub(super) fn marks_in(&self, text: &str, kept_by_editor: Vec<usize>) -> Vec<usize> {
        if kept_by_editor.len() < self.open.lines.len() && is_mostly_same(&[&self.open.text], &[text]) {
            return LineMap::new(&self.open.text, text).lines(&self.open.lines);
        }
        kept_by_editor
    }

    /// Replaces the text, as when a patch is applied, and moves the marks with their lines. If every marked line is
    /// removed, the first changed line is marked instead.
    pub fn rewrite(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = LineMap::new(&self.open.text, &text).lines(&self.open.lines);
        if lines.is_empty() && !self.open.lines.is_empty() {
            lines.push(first_difference(&self.open.text, &text).min(text.lines().count().max(1)));
        }
        self.open.lines = lines;
        self.set_versions(self.as_loaded().clone(), text.into());
    }

    /// Whether changing to `text` would bring the file closer to its loaded text, as reversing an applied patch does.
    pub fn would_revert(&self, text: &str) -> bool {
        let distance = |unedited: &str, text: &str| LineMap::new(unedited, text).distance;
        self.unedited.as_ref().is_some_and(|unedited| distance(unedited, text) < distance(unedited, &self.open.text))
    }

    /// A diff from the file as it is on the user's disk to these bytes.
    pub fn diff_to(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let on_disk = OpenFile { text: self.as_loaded().clone(), ..self.open.clone() }.bytes();
        SourceEncoding::for_patching(&on_disk)?;
        Ok(unified_diff(&self.open.name, &on_disk, bytes))
    }

    /// Whether `other` is a version of this file, judged by file name and package. Its folder may differ.
    pub(super) fn is_version_of(&self, other: &OpenFile) -> bool {
        let is_pasted_without_package = self.open.saved_as.is_none() && self.open.package().is_empty();
        file_name(&self.open.name) == file_name(&other.name)
            && (is_pasted_without_package || self.open.package() == other.package())
    }

    /// Loads a newer version from disk and merges in the edits made in the editor. Returns false if the editor's text
    /// could not be merged and was replaced.
    pub(super) fn update(&mut self, newer: OpenFile) -> bool {
        let is_pasted = self.open.saved_as.is_none();
        let merged = match &self.unedited {
            _ if is_pasted && LineMap::new(self.as_loaded().trim(), newer.text.trim()).distance > 0 => None,
            Some(unedited) => diffy::merge(unedited, &self.open.text, &newer.text).ok().map(Arc::from),
            None => Some(newer.text.clone()),
        };
        let keeps_edits = merged.is_some();
        let text = merged.unwrap_or_else(|| newer.text.clone());
        let lines = LineMap::new(&self.open.text, &text).lines(&self.open.lines);
        self.open = OpenFile { lines, ..newer };
        self.set_versions(self.open.text.clone(), text);
        keeps_edits
    }

    /// Undoes the change from `before` to `after`, keeping whatever was typed or marked since.
    pub(super) fn take_back(&mut self, before: &Self, after: &Self) -> Result<()> {
        if self == after {
            *self = before.clone();
            return Ok(());
        }
        let Ok(text) = diffy::merge(&after.open.text, &self.open.text, &before.open.text) else {
            bail!("the same lines of {} were edited afterwards.", file_name(&self.open.name));
        };
        let has_new_marks = self.open.lines != LineMap::new(&after.open.text, &self.open.text).lines(&after.open.lines);
        let marked = if has_new_marks { &self.open } else { &before.open };
        let lines = LineMap::new(&marked.text, &text).lines(&marked.lines);
        let was_reloaded = (before.as_loaded(), &before.open.name, &before.from_sources)
            != (after.as_loaded(), &after.open.name, &after.from_sources);
        if was_reloaded {
            *self = before.clone();
        }
        if self.rejected == after.rejected {
            self.rejected.clone_from(&before.rejected);
        }
        self.open.lines = lines;
        self.set_versions(self.as_loaded().clone(), text.into());
        Ok(())
    }
}
