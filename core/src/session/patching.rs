//! Applies patches from Fixpick or a language model to the editor's files, and removes them again.

use serde::{Deserialize, Serialize};

use super::applied_patch::{AppliedPatch, Passage};
use super::{BugFile, NamedBug, Session, Sources};
use crate::change::unified_diff;
use crate::error::Result;
use crate::features::Analysis;
use crate::history::ToolKind;
use crate::line_map::first_difference;

/// The new text that a patch gives to one file, which is either open or among the bug's sources.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    pub path: String,
    pub text: String,
}

impl NamedBug {
    fn place_of(&self, passage: &Passage) -> Option<usize> {
        passage.place_in(&self.file(passage.file)?.open.text)
    }

    /// The patch that is currently applied. `None` if there is none, or if its lines have been edited since.
    pub fn applied_patch(&self) -> Option<&AppliedPatch> {
        self.applied.as_ref().filter(|patch| patch.passages.iter().all(|passage| self.place_of(passage).is_some()))
    }

    /// Removes the applied patch from the editor's files, keeping all other edits. The patch is not suggested again.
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

    /// Applies the rewrites, opening their files first if necessary. Returns a file id and a line that changed.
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

    /// One diff of all changes made to the files since they were loaded.
    pub fn changes(&self) -> Result<Vec<u8>> {
        let diffs = self.files.iter().filter(|file| file.is_edited()).map(|file| file.diff_to(&file.open.bytes()));
        Ok(diffs.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The diff that [`Self::changes`] would return after applying `rewrites`.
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
    /// Applies a patch to the editor's files, in one undo step. The bug keeps its identity in the history, and so its
    /// outcomes. Returns a file id and a line that changed.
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
