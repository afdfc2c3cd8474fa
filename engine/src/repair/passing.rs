//! Collects the patches that pass: each group's own, and the one that combines them.

use std::collections::BTreeSet;

use super::Repair;
use crate::validate::Depth;
use crate::{Error, Event, Group, PassingPatch, Proposal, Result, TestName, Verdict, files};

impl Repair<'_> {
    /// All passing patches, best first: those that leave the fewest targets failing.
    pub(super) fn passing_patches(&mut self, groups: &[Group]) -> Result<Vec<PassingPatch>> {
        let all_targets: BTreeSet<_> = groups.iter().flat_map(|group| &group.bug.targets).cloned().collect();
        let mut patches = Vec::new();
        let mended = &self.mended.clone().unwrap_or_default() & &self.project.failing();
        if let Some(proposal) = self.timed(|repair| repair.joined(groups, &mended))? {
            patches.push(PassingPatch {
                proposal,
                origin: None,
                still_failing: &all_targets - &mended,
                targets: mended,
            });
        }
        for (index, group) in groups.iter().enumerate() {
            let Some(trial) = group.passing_trial() else { continue };
            let also_fixed = trial.also_fixed.iter().cloned().collect();
            patches.extend(trial.passing.iter().map(|proposal| PassingPatch {
                proposal: proposal.clone(),
                origin: Some((trial.tool.clone(), index)),
                targets: group.bug.targets.clone(),
                still_failing: &(&all_targets - &group.bug.targets) - &also_fixed,
            }));
        }
        patches.sort_by_key(|patch| patch.still_failing.len());
        Ok(patches)
    }

    /// Combines the best patch of each fixed group into one. `None` unless there are several, and the combination makes
    /// all of `targets` pass.
    fn joined(&self, groups: &[Group], targets: &BTreeSet<TestName>) -> Result<Option<Proposal>> {
        let Self { project, monitor, .. } = *self;
        let best: Vec<_> = groups.iter().filter_map(|group| group.passing_trial()?.passing.first()).collect();
        if best.len() < 2 || monitor.is_cancelled() {
            return Ok(None);
        }
        let Some(joined) = Proposal::joined(&best, &self.sources.files, &**project.snapshot())? else {
            return Ok(None);
        };
        monitor.emit(Event::Combining(best.len()));
        match project.validator(targets, monitor)?.validate(&joined.change, Depth::EveryRedTest, None, monitor) {
            Ok(validation) if validation.verdict == Verdict::Passes => {}
            Ok(_) | Err(Error::Cancelled) => return Ok(None),
            Err(error) => return Err(error),
        }
        if let Some(path) = &self.options.output {
            files::write(path, &joined.change.to_diff())?;
        }
        Ok(Some(joined))
    }
}
