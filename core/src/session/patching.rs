//! Applying a suggested patch, or a model's, to the editor's copies.

use serde::{Deserialize, Serialize};

use super::{BugFile, Desk, NamedBug, Sources};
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

/// The last patch that was applied.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AppliedPatch {
    pub by: ToolKind,
    pub diff: String,
    passages: Vec<Passage>,
}

/// The lines of one file that a patch replaced, and those that it left there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Passage {
    file: u32,
    /// In bytes, when the patch was applied.
    start: usize,
    old: String,
    new: String,
}

impl Passage {
    /// From the first line that differs to the last. Where the new lines alone would not show the patch, with their neighbours.
    fn between(file: u32, old: &str, new: &str) -> Self {
        let (old, new): (Vec<_>, Vec<_>) = (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
        let mut start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let mut kept =
            old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
        if old.concat().contains(&new[start..new.len() - kept].concat()) {
            (start, kept) = (start.saturating_sub(1), kept.saturating_sub(1));
        }
        let lines = |all: &[&str]| all[start..all.len() - kept].concat();
        Self { file, start: new[..start].concat().len(), old: lines(&old), new: lines(&new) }
    }

    /// Where its new lines are now.
    fn place_in(&self, bug: &NamedBug) -> Option<usize> {
        let places = bug.file(self.file)?.open.text.match_indices(&self.new).map(|(place, _)| place);
        places.min_by_key(|place| place.abs_diff(self.start))
    }
}

impl NamedBug {
    /// `None` once the patch's lines are no longer as it left them.
    pub fn applied_patch(&self) -> Option<&AppliedPatch> {
        self.applied.as_ref().filter(|patch| patch.passages.iter().all(|passage| passage.place_in(self).is_some()))
    }

    /// Takes the applied patch out of the editor's copies, and leaves all other edits. It is not suggested again.
    pub fn reject_patch(&mut self) {
        let Some(patch) = self.applied_patch().cloned() else { return };
        for passage in patch.passages {
            let Some((start, file)) = passage.place_in(self).zip(self.file_mut(passage.file)) else { continue };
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

impl Desk {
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
