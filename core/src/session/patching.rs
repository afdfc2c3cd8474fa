//! Applying a suggested patch, or a model's, to the editor's copies.

use serde::{Deserialize, Serialize};

use super::{Desk, NamedBug, Sources};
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
    /// Each file's id with the lines that the patch left there.
    passages: Vec<(u32, String)>,
}

/// The lines of `new` from the first that differs from `old` to the last. Where lines were only removed, their neighbours.
fn changed_passage(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let kept = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    let end = new.len() - kept;
    let is_telling = start < end && !old.concat().contains(&new[start..end].concat());
    if is_telling { new[start..end].concat() } else { new[start.saturating_sub(1)..new.len().min(end + 1)].concat() }
}

impl NamedBug {
    /// `None` once the patch's lines are no longer as it left them.
    pub fn applied_patch(&self) -> Option<&AppliedPatch> {
        let is_there =
            |(id, passage): &(u32, String)| self.file(*id).is_some_and(|file| file.open.text.contains(passage));
        self.applied.as_ref().filter(|patch| patch.passages.iter().all(is_there))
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
            patch.passages.push((id, changed_passage(&old, new)));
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
