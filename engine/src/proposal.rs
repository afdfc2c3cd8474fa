//! A change that a generator proposes.

use std::collections::BTreeMap;

use fixpick_core::change::{Change, Tree};
use fixpick_core::java::{SourceFile, decode_source};
use fixpick_core::suggest::{Caution, Edit, Patch};

use crate::Result;

const LONGEST_CODE: usize = 120;

#[derive(Debug, Clone)]
pub struct Proposal {
    pub change: Change,
    /// Fixpick's own patches that it is made of: one, or several that each mend some targets. Empty for another tool's.
    pub parts: Vec<Patch>,
}

impl From<Change> for Proposal {
    fn from(change: Change) -> Self {
        Self { change, parts: Vec::new() }
    }
}

impl Proposal {
    /// The parts name files among `sources`, which are named as in `project`. `None` if two of them overlap.
    pub(crate) fn of(parts: Vec<Patch>, sources: &[SourceFile], project: &dyn Tree) -> Result<Option<Self>> {
        let mut edits: BTreeMap<usize, Vec<Edit>> = BTreeMap::new();
        for part in &parts {
            edits.entry(part.file).or_default().extend(part.places.iter().cloned());
        }
        let mut change = Change::default();
        for (file, edits) in edits {
            let path = &sources[file].name;
            let Some(old) = project.read(path) else { return Ok(None) };
            let Some(edit) = Edit::spanning(&edits, &decode_source(&old)) else { return Ok(None) };
            let new = edit.applied_to_bytes(&old).map_err(|error| error.within(path))?;
            change.set(path, Some(old), Some(new));
        }
        Ok(Some(Self { change, parts }))
    }

    /// One proposal with the edits of several. `None` if two of them overlap.
    pub(crate) fn joined(proposals: &[&Self], sources: &[SourceFile], project: &dyn Tree) -> Result<Option<Self>> {
        if proposals.iter().any(|proposal| proposal.parts.is_empty()) {
            let diffs: Vec<_> = proposals.iter().flat_map(|proposal| proposal.change.to_diff()).collect();
            return Ok(Change::from_diff(&diffs, project).ok().map(Self::from));
        }
        Self::of(proposals.iter().flat_map(|proposal| proposal.parts.clone()).collect(), sources, project)
    }

    /// The cautions of its parts, each once.
    pub fn cautions(&self) -> Vec<Caution> {
        let mut cautions = Vec::new();
        for caution in self.parts.iter().flat_map(|part| &part.cautions) {
            if !cautions.contains(caution) {
                cautions.push(*caution);
            }
        }
        cautions
    }

    /// The first file that it changes and the line there, as in `src/Cart.java:15`. The line is 0 if it is not known.
    pub fn place(&self) -> String {
        let file = self.change.files().next().map_or("", |(path, _)| path);
        format!("{file}:{}", self.parts.first().map_or(0, |part| part.span.from.line))
    }

    /// The new code on one line, for progress and logs.
    pub fn code(&self) -> String {
        let added = || {
            let diff = String::from_utf8_lossy(&self.change.to_diff()).into_owned();
            let lines = diff.lines().filter(|line| !line.starts_with("+++")).filter_map(|line| line.strip_prefix('+'));
            lines.collect::<Vec<_>>().join(" ").replace(char::is_control, " ").chars().take(LONGEST_CODE).collect()
        };
        let code = self.parts.last().map_or_else(added, |part| part.after.clone());
        code.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
