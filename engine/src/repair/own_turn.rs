//! Tries Fixpick's own patches on each group of targets.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::{Budget, Repair};
use crate::generate::{OwnPatches, UndosFirst};
use crate::search::Search;
use crate::suite::Similarity;
use crate::{Event, Group, LocatedBug, Result, TestName};

/// The time limit for warming up a JVM is the longest of this, the group's share of the budget, and one test run.
const LEAST_TIME_TO_WARM_UP: Duration = Duration::from_secs(30);

impl Repair<'_> {
    pub(super) fn explain(&mut self, targets: Vec<BTreeSet<TestName>>) -> Result<Vec<LocatedBug>> {
        let start = Instant::now();
        let bugs = targets.into_iter().map(|targets| self.explainer.explain(targets)).collect::<Result<Vec<_>>>()?;
        self.report.time.coverage += start.elapsed();
        Ok(bugs)
    }

    /// Tries patches on each group in turn. The groups share the budget, and time that one does not use goes to the
    /// later ones.
    pub(super) fn try_own_patches(&mut self, bugs: Vec<LocatedBug>, budget: Budget) -> Result<Vec<Group>> {
        let mut waiting = bugs.iter().filter(|bug| bug.can_be_patched()).count();
        let (mut groups, spent_before) = (Vec::new(), self.spent);
        for group in bugs.into_iter().map(Group::from) {
            if !group.bug.can_be_patched() {
                groups.push(group);
                continue;
            }
            groups.extend(self.try_group(group, budget.less(self.spent - spent_before).for_first_of(waiting))?);
            waiting -= 1;
        }
        Ok(groups)
    }

    /// Tries patches on one group. Coverage cannot prove that tests share a cause, so if no patch fixes the whole
    /// group, it is split into smaller groups and those are tried.
    fn try_group(&mut self, mut group: Group, budget: Budget) -> Result<Vec<Group>> {
        let parts = self.project.groups_of(&group.bug.targets, Similarity::Close);
        let (has_parts, spent_before) = (parts.len() > 1 && group.bug.cause.is_none(), self.spent);
        let share = if has_parts { budget.shared_by(2) } else { budget };
        if !self.monitor.is_cancelled() && !share.is_spent() && !self.has_fixed(&group.bug) {
            self.timed(|repair| repair.search_group(&mut group, share))?;
        }
        if !has_parts || group.trials.is_empty() || group.passing_trial().is_some() {
            return Ok(vec![group]);
        }
        self.monitor.emit(Event::SplittingGroup);
        let located_before = self.report.time.coverage;
        let parts = self.explain(parts)?;
        let parts = self.try_own_patches(parts, budget.less(self.spent - spent_before))?;
        self.spent += self.report.time.coverage - located_before;
        let has_fixed_a_part = self.mended.as_ref().is_some_and(|mended| !mended.is_disjoint(&group.bug.targets));
        Ok(if has_fixed_a_part { parts } else { vec![group] })
    }

    fn search_group(&mut self, group: &mut Group, share: Budget) -> Result<()> {
        let Self { project, monitor, limits, .. } = *self;
        monitor.emit(Event::Targets { targets: &group.bug.targets, already_red: &self.report.already_red });
        let warming_start = Instant::now();
        let time_to_warm_up = share.0.map(|share| share.max(project.time_of_tests()).max(LEAST_TIME_TO_WARM_UP));
        let warming = monitor.until(time_to_warm_up.and_then(|time| warming_start.checked_add(time)));
        let validator = project.validator(&group.bug.targets, &warming)?;
        // The first group's warm-up starts the JVMs and is not charged to the budget. Later warm-ups are.
        if !self.spent.is_zero() {
            self.spent += warming_start.elapsed();
        }
        if let (Some(share), Some(budget)) = (share.0, limits.budget) {
            monitor.emit(Event::Searching { share, budget });
        }

        let (start, confirmed_before) = (Instant::now(), project.confirming_time());
        let patches = OwnPatches::new(&self.sources, &group.bug, limits.most_lines, limits.most_patches);
        let mut patches = UndosFirst::new(patches, group.bug.cause.as_ref(), project, share.0);
        let search = Search { budget: share.0, testers: limits.jobs, ..self.search(&validator, &group.bug) };
        let (result, factors) = (search.run(&mut patches, monitor)?, patches.patches.revisions());
        let is_edit_needed = patches.is_edit_needed;
        self.add_result(group, result);
        if group.passing_trial().is_none() {
            group.bug.cause.iter_mut().for_each(|cause| cause.looks_deliberate |= is_edit_needed);
        }
        group.bug.revise(|place| factors.get(&(place.file.clone(), place.line)).copied().unwrap_or(1.0));

        self.spent += start.elapsed();
        if group.passing_trial().is_some() {
            // Do not charge the real build's time for confirming a patch, or it would use up the next group's share.
            self.spent -= project.confirming_time() - confirmed_before;
        }
        Ok(())
    }
}
