//! Applying a suggested patch, or a model's, to the editor's copies.

use super::applied_patch::{AppliedPatch, Passage};
use serde::{Deserialize, Serialize};

use super::{BugFile, NamedBug, Session, Sources};
use crate::change::unified_diff;
use crate::error::Result;
use crate::features::Analysis;
use crate::history::ToolKind;
use crate::line_map::first_difference;

/// A file of the bug or of its sources, with the text that a patch gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    pub path: String,
    pub text: String,
}

impl NamedBug {
    fn place_of(&self, passage: &Passage) -> Option<usize> {
        passage.place_in(&self.file(passage.file)?.open.text)
    }

    /// `None` once the patch's lines are no longer as it left them.
    pub fn applied_patch(&self) -> Option<&AppliedPatch> {
        self.applied.as_ref().filter(|patch| patch.passages.iter().all(|passage| self.place_of(passage).is_some()))
    }

    /// Takes the applied patch out of the editor's copies, and leaves all other edits. It is not suggested again.
    pub fn reject_patch(&mut self) {
        let Some(patch) = self.applied_patch().cloned() else { return };
        for passage in patch.passages {
            let Some((start, file)) = self.place_of(&passage).zip(self.file_mut(passage.file)) else { continue };
            let mut text = file.open.text.to_string();
            text.replace_range(start..start + passage.new.len(), &passage.old);
            file.rewrite(&text);
            file.rejected.push([passage.old, passage.new]);
        }
        self.applied = None;
    }

    /// Opens the files first if need be. Returns a file's id and a line that changed.
    fn rewrite(
        &mut self,
        by: ToolKind,
        rewrites: &[Rewrite],
        sources: Option<&Sources>,
    ) -> Result<Option<(u32, usize)>> {
        let (mut patch, mut place) = (AppliedPatch { by, diff: String::new(), passages: Vec::new() }, None);
        for Rewrite { path, text } in rewrites {
            let id = self.open_source(path, sources)?;
            let file = self.file_mut(id).expect("it was just opened");
            let old = file.open.text.clone();
            file.rewrite(text);
            let new = &file.open.text;
            patch.diff += &String::from_utf8_lossy(&unified_diff(path, old.as_bytes(), new.as_bytes()));
            patch.passages.push(Passage::between(id, &old, new));
            place = Some((id, first_difference(&old, new)));
        }
        self.applied = Some(patch);
        Ok(place)
    }

    /// All that differs from the files as they were loaded, as one diff.
    pub fn changes(&self) -> Result<Vec<u8>> {
        let diffs = self.files.iter().filter(|file| file.is_edited()).map(|file| file.diff_to(&file.open.bytes()));
        Ok(diffs.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The same as it would be with a patch applied.
    pub fn changes_with(&self, rewrites: &[Rewrite], sources: Option<&Sources>) -> Result<Vec<u8>> {
        let mut patched = self.clone();
        patched.rewrite(ToolKind::Fixpick, rewrites, sources)?;
        patched.changes()
    }
}

impl BugFile {
    /// Whether the user has tried the patch that gives this file the text `patched`, and rejected it.
    pub fn has_rejected(&self, patched: &str) -> bool {
        let is_same = |[old, new]: &[String; 2]| {
            let passage = Passage::between(self.id, &self.open.text, &patched.replace("\r\n", "\n"));
            (&passage.old, &passage.new) == (old, new)
        };
        self.rejected.iter().any(is_same)
    }
}

impl Session {
    /// One step. Outcomes stay with the bug as it was before. Returns a file's id and a line that changed.
    pub fn apply_patch(
        &mut self,
        by: ToolKind,
        rewrites: &[Rewrite],
        sources: Option<&Sources>,
        marked: Option<&Analysis>,
    ) -> Result<Option<(u32, usize)>> {
        let filed = self.bug().filed(self.history(), marked);
        self.change_bug("Applied the patch to the editor’s copy. Your own files are not changed.", |bug| {
            bug.filed_as = filed;
            bug.rewrite(by, rewrites, sources)
        })
    }
}
