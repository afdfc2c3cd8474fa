//! A change that has not been tested.

use std::collections::BTreeMap;

use fixpick_core::change::{Change, Tree};
use fixpick_core::java::SourceFile;
use fixpick_core::suggest::{Caution, Edit, Suggestion};
use fixpick_core::text::decode;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Candidate {
    pub change: Change,
    /// How Fixpick's own schemas came to it: as one patch, or as several that each mend some targets.
    pub parts: Vec<Suggestion>,
}

impl From<Change> for Candidate {
    fn from(change: Change) -> Self {
        Self { change, parts: Vec::new() }
    }
}

impl Candidate {
    /// The parts name files among `sources`, which are named as in `project`. `None` if two of them overlap.
    pub(crate) fn of(parts: Vec<Suggestion>, sources: &[SourceFile], project: &dyn Tree) -> Option<Self> {
        let mut edits: BTreeMap<usize, Vec<Edit>> = BTreeMap::new();
        for part in &parts {
            edits.entry(part.patch.file).or_default().extend(part.places.iter().cloned());
        }
        let mut change = Change::default();
        for (file, edits) in edits {
            let (path, old) = (&sources[file].name, project.read(&sources[file].name)?);
            let new = Edit::spanning(&edits, &decode(&old))?.applied_to_bytes(&old).ok()?;
            change.set(path, Some(old), Some(new));
        }
        Some(Self { change, parts })
    }

    /// Each once.
    pub fn cautions(&self) -> Vec<Caution> {
        let mut cautions = Vec::new();
        for caution in self.parts.iter().flat_map(|part| &part.cautions) {
            if !cautions.contains(caution) {
                cautions.push(*caution);
            }
        }
        cautions
    }
}
