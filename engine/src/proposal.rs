//! A change that a generator proposes.

use std::collections::{BTreeMap, BTreeSet};

use fixpick_core::change::{Change, Tree};
use fixpick_core::failure::Failure;
use fixpick_core::java::{SourceFile, decode_source};
use fixpick_core::suggest::{Caution, Edit, Patch, cautions};

use crate::workspace::Snapshot;
use crate::{Result, TestName};

const LONGEST_CODE: usize = 120;

/// A candidate patch from Fixpick, a language model or another tool.
#[derive(Debug, Clone, Default)]
pub struct Proposal {
    pub change: Change,
    /// The Fixpick patches that the change consists of: one, or several that each fix some targets. Empty for an undo,
    /// and for another tool's change.
    pub parts: Vec<Patch>,
    /// Signs that the patch may be wrong even if it passes, without duplicates.
    pub cautions: Vec<Caution>,
    /// Whether it only takes back some or all of the edit that broke the tests.
    pub undoes_change: bool,
}

impl Proposal {
    /// Wraps a change from a model or another tool, and works out its cautions from these failures.
    pub(crate) fn of_change(change: Change, failures: &[Failure], snapshot: &Snapshot) -> Self {
        let names: Vec<_> =
            failures.iter().filter_map(|failure| failure.test.as_deref()).map(TestName::printed).collect();
        let tests: Vec<_> = snapshot.sources_of(&names).into_iter().cloned().collect();
        let text = |bytes: &Option<Vec<u8>>| decode_source(bytes.as_deref().unwrap_or_default()).into_owned();
        let sources = change.files().filter(|(path, _)| path.ends_with(".java"));
        let cautions =
            each_once(sources.flat_map(|(_, file)| cautions(&text(&file.old), &text(&file.new), failures, &tests)));
        Self { change, cautions, ..Self::default() }
    }

    /// Builds a proposal from Fixpick's own patches. Each part's file index refers to `sources`, whose names are paths
    /// in `project`. `None` if two parts overlap.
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
        let cautions = each_once(parts.iter().flat_map(|part| part.cautions.clone()));
        Ok(Some(Self { change, parts, cautions, undoes_change: false }))
    }

    /// Combines several proposals into one. `None` if two of them overlap.
    pub(crate) fn joined(proposals: &[&Self], sources: &[SourceFile], project: &dyn Tree) -> Result<Option<Self>> {
        if proposals.iter().any(|proposal| proposal.parts.is_empty()) {
            let diffs: Vec<_> = proposals.iter().flat_map(|proposal| proposal.change.to_diff()).collect();
            let cautions = each_once(proposals.iter().flat_map(|proposal| proposal.cautions.clone()));
            let undoes_change = proposals.iter().all(|proposal| proposal.undoes_change);
            let joined = |change| Self { change, parts: Vec::new(), cautions, undoes_change };
            return Ok(Change::from_diff(&diffs, project).ok().map(joined));
        }
        Self::of(proposals.iter().flat_map(|proposal| proposal.parts.clone()).collect(), sources, project)
    }

    /// The first changed file and line, as in `src/Cart.java:15`. The line is 0 if it is not known.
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

fn each_once(cautions: impl Iterator<Item = Caution>) -> Vec<Caution> {
    cautions.collect::<BTreeSet<_>>().into_iter().collect()
}
