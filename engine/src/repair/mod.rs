//! The `repair` command: searches for a tested patch for a failing build. It tries Fixpick's own patches on each group
//! of targets, then the language models, and finally the best patches of all groups combined.

mod budget;
mod models;
mod models_turn;
mod options;
mod own_turn;
mod passing;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Instant;

use budget::Budget;
pub use models::{ModelChoice, Models};
pub use options::RepairOptions;
use options::SearchLimits;

use crate::explain::{Explainer, TIME_FOR_CAUSES};
use crate::generate::PatchSources;
use crate::search::{Search, SearchResult};
use crate::validate::Validator;
use crate::{Event, Group, LocatedBug, Monitor, Project, Report, Result, TestName, advice};

/// The state of a repair in progress.
struct Repair<'a> {
    project: &'a Project,
    options: &'a RepairOptions,
    monitor: &'a Monitor,
    limits: SearchLimits,
    explainer: Explainer<'a>,
    sources: PatchSources<'a>,
    /// The report so far. Counts and times are updated along the way; groups and patches are added at the end.
    report: Report,
    /// How much of the budget Fixpick's own patches have used.
    spent: std::time::Duration,
    /// The tests that the patches found so far make pass. `None` until a patch passes.
    mended: Option<BTreeSet<TestName>>,
}

/// Locates the faults behind a project's failing tests, and searches for patches that fix them. After an interruption,
/// the report holds what was found so far. The user's files are not changed.
pub fn repair(project: &Project, options: &RepairOptions, monitor: &Monitor) -> Result<Report> {
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let (limits, mut report) =
        (options.limits(project.is_discovered(), cores), Report::of_first_run(project, &options.locate.bug_report)?);
    let time_for_causes = Budget(limits.budget).for_causes().unwrap_or(TIME_FOR_CAUSES);
    let explainer = Explainer::new(project, &options.locate, time_for_causes, &mut report, monitor)?;
    let (targets, sources) = (explainer.groups()?, PatchSources::of(project, &options.locate.bug_report));
    let mut repair = Repair {
        project,
        options,
        monitor,
        limits,
        explainer,
        report,
        sources,
        spent: Default::default(),
        mended: None,
    };
    let bugs = repair.explain(targets)?;
    monitor.emit(Event::Explained(&bugs));
    let mut groups = repair.try_own_patches(bugs, Budget(limits.budget).for_own_patches(options.models.is_some()))?;
    repair.ask_models(&mut groups)?;
    let mut groups = joined_by_patches(groups);
    repair.explainer.warn_of_unrelated(&groups);
    let patches = repair.passing_patches(&groups)?;

    for group in &mut groups {
        group.is_fixed = group.passing_trial().is_some() || repair.has_fixed(&group.bug);
    }
    advice::add_plans(&mut groups, repair.own_history(), project.jdk())?;
    let mut report = Report {
        groups,
        patches,
        warnings: monitor.warnings(),
        was_interrupted: monitor.is_cancelled(),
        ..repair.report
    };
    report.flaky.extend(report.groups.iter().flat_map(|group| &group.trials).flat_map(|trial| trial.flaky.clone()));
    Ok(report)
}

/// Merges groups that one patch fixes, since they were related after all.
fn joined_by_patches(groups: Vec<Group>) -> Vec<Group> {
    let (mut joined, others): (Vec<_>, Vec<_>) =
        groups.into_iter().enumerate().partition(|(_, group)| group.passing_trial().is_some());
    for (place, other) in others {
        let mends = |(_, group): &&mut (usize, Group)| {
            group
                .passing_trial()
                .is_some_and(|trial| other.bug.targets.iter().all(|test| trial.also_fixed.contains(test)))
        };
        match joined.iter_mut().find(mends).filter(|_| other.bug.cause.is_none() && other.trials.is_empty()) {
            Some((_, group)) => {
                group.bug.targets.extend(other.bug.targets);
                group.bug.failures.extend(other.bug.failures);
                // Only the best patch is known to fix the added targets too.
                group.trials.last_mut().into_iter().for_each(|trial| trial.passing.truncate(1));
            }
            None => joined.push((place, other)),
        }
    }
    joined.sort_by_key(|(place, _)| *place);
    joined.into_iter().map(|(_, group)| group).collect()
}

impl<'a> Repair<'a> {
    fn own_history(&self) -> Option<&'a Path> {
        self.options.recording.as_ref().map(|recording| recording.history.path())
    }

    /// Whether a patch that was found for another group makes these targets pass too.
    fn has_fixed(&self, bug: &LocatedBug) -> bool {
        self.mended.as_ref().is_some_and(|mended| bug.targets.is_subset(mended))
    }

    /// A search with the user's settings. Only the first patch that passes goes to the output file.
    fn search<'s>(&self, validator: &'s Validator, bug: &'s LocatedBug) -> Search<'s>
    where
        'a: 's,
    {
        Search {
            tests_all: self.options.tests_all,
            output: self.options.output.as_deref().filter(|_| self.mended.is_none()),
            patch_log: self.project.logs().map(|logs| logs.join("patches.log")),
            recording: self.options.recording.as_ref().zip(bug.features.as_ref()),
            ..Search::new(validator)
        }
    }

    fn add_result(&mut self, group: &mut Group, result: SearchResult) {
        self.report.verdicts += result.verdicts;
        group.rejected.extend(result.rejected);
        group.trials.extend(result.trial);
        if let Some(trial) = group.passing_trial() {
            self.mended.get_or_insert_default().extend(group.bug.targets.iter().chain(&trial.also_fixed).cloned());
        }
    }

    /// Runs `work` and adds its time to the report. Time in the real build counts as `confirm`, and the rest as
    /// `patches`.
    fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (start, confirmed_before) = (Instant::now(), self.project.confirming_time());
        let result = work(self);
        let confirming = self.project.confirming_time() - confirmed_before;
        self.report.time.confirm += confirming;
        self.report.time.patches += start.elapsed().saturating_sub(confirming);
        result
    }
}
