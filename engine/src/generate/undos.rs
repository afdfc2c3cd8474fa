//! Generates Fixpick's patches for a bug whose breaking edit is known. They undo as little of the user's work as
//! possible.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use fixpick_core::change::Change;
use fixpick_core::suggest::Caution;

use super::{Generator, OwnPatches};
use crate::{Cause, Monitor, Project, Proposal, Result, Validation};

/// An edit that added more characters than this is worth keeping, so patches to it are tried before undoing it.
const LONGEST_SMALL_EDIT: usize = 120;
const PATCHES_BEFORE_A_LARGE_UNDO: usize = 150;
/// The patches before a large undo get the search time divided by this number, so that the undo is always tried.
const PARTS_OF_THE_TIME: u32 = 3;

/// Offers partial undos, then the whole undo, and then the patches of Fixpick's schemas.
pub(crate) struct UndosFirst<'a> {
    pub patches: OwnPatches<'a>,
    cause: Option<&'a Cause>,
    partial: VecDeque<Change>,
    /// The whole undo, and how many schema patches are still to be offered before it.
    whole: Option<(Change, usize)>,
    /// The time after which the whole undo is offered without waiting for more schema patches.
    time_for_whole: Option<Instant>,
    /// Whether the whole undo fixed the targets but broke other tests, which therefore need the edit.
    pub is_edit_needed: bool,
}

impl<'a> UndosFirst<'a> {
    pub fn new(patches: OwnPatches<'a>, cause: Option<&'a Cause>, project: &Project, budget: Option<Duration>) -> Self {
        let may_be_made = |change: &&Change| project.snapshot().objections(change).is_empty();
        let whole = cause.filter(|cause| may_be_made(&&cause.undo)).map(|cause| {
            (
                cause.undo.clone(),
                if cause.size_of_new_code > LONGEST_SMALL_EDIT { PATCHES_BEFORE_A_LARGE_UNDO } else { 0 },
            )
        });
        let partial = cause.iter().flat_map(|cause| &cause.partial_undos).filter(may_be_made).cloned().collect();
        let time_for_whole = budget.and_then(|budget| Instant::now().checked_add(budget / PARTS_OF_THE_TIME));
        Self { patches, cause, partial, whole, time_for_whole, is_edit_needed: false }
    }

    fn undo(&self, change: Change) -> Proposal {
        let cautions = self.cause.filter(|cause| cause.looks_deliberate).map(|_| Caution::UndoesDeliberateEdit);
        Proposal { change, parts: Vec::new(), cautions: cautions.into_iter().collect(), undoes_change: true }
    }
}

impl Generator for UndosFirst<'_> {
    fn name(&self) -> &str {
        self.patches.name()
    }

    fn most(&self) -> Option<usize> {
        self.patches.most().filter(|_| self.cause.is_none())
    }

    fn next(&mut self, monitor: &Monitor) -> Result<Option<Proposal>> {
        if let Some(change) = self.partial.pop_front() {
            return Ok(Some(self.undo(change)));
        }
        let Some((_, patches_before)) = &mut self.whole else { return self.patches.next(monitor) };
        if *patches_before > 0
            && self.time_for_whole.is_none_or(|time| Instant::now() < time)
            && let Ok(Some(patch)) = self.patches.next(monitor)
        {
            *patches_before -= 1;
            return Ok(Some(patch));
        }
        Ok(self.whole.take().map(|(change, _)| self.undo(change)))
    }

    fn learn(&mut self, proposal: &Proposal, validation: &Validation) {
        if !proposal.undoes_change {
            return self.patches.learn(proposal, validation);
        }
        let is_whole = self.cause.is_some_and(|cause| cause.undo == proposal.change);
        self.is_edit_needed |= is_whole && validation.failing_targets.is_empty() && !validation.broken_tests.is_empty();
    }
}
