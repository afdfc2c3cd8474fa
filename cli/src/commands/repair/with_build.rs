//! A repair of a Maven or Gradle project, which needs nothing from the user.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use fixpick_engine::generate::Schemas;
use fixpick_engine::{Error, Monitor, Project, TestName, Verdict, path_in};

use super::Request;
use super::effort::Effort;
use super::models::Turn;
use super::summary::{Combined, Seconds, Summary};
use super::tally::PatchCounter;
use crate::case::CaseOrigin;
use crate::progress::{Following, Reporter};
use crate::suspects::Method;
use crate::testing::named;
use crate::{files, output, suspects};

const BUDGET: Duration = Duration::from_secs(300);
/// Each job has two JVMs.
const MOST_JOBS: NonZeroUsize = NonZeroUsize::new(8).expect("it is not 0");
/// With a short budget, the user does not want to wait long for a test that hangs either.
const LEAST_PATIENCE: Duration = Duration::from_secs(60);

struct Repair<'a> {
    request: &'a Request<'a>,
    project: &'a Project,
    tally: &'a PatchCounter,
    monitor: &'a Monitor,
    schemas: Schemas,
    seconds: Seconds,
    /// Of the budget.
    spent: Duration,
    /// The tests that the patches so far turn green.
    mended: BTreeSet<TestName>,
}

/// A case that cannot be written must not cost the summary, so that result comes apart.
pub fn repair(request: &Request) -> Result<(Summary, Result<()>)> {
    let testing = &request.arguments.testing;
    let tally = &PatchCounter::default();
    let reporter = Reporter::also_telling(Following::Budget, tally.listener());
    let monitor = &reporter.monitor;
    let mut discovery = testing.discovery()?;
    if let (None, Some(budget)) = (discovery.timeout, request.budget) {
        discovery.longest_test = budget.max(LEAST_PATIENCE);
    }
    let project = &Project::test(request.project, &discovery, monitor)?;
    tally.log_to(&project.logs.join("patches.log"));

    let mut schemas = project.schemas(request.arguments.top.unwrap_or(usize::MAX));
    schemas.report = request.report.clone();
    let seconds = Seconds { build: project.build_time, coverage: project.coverage_time, ..Seconds::default() };
    let mut repair =
        Repair { request, project, tally, monitor, schemas, seconds, spent: Duration::ZERO, mended: BTreeSet::new() };
    let groups = suspects::groups(project, &testing.target, monitor)?;
    let mut efforts = repair.try_groups(groups, request.own_share_of(request.budget.unwrap_or(BUDGET)))?;
    repair.ask_models(&mut efforts)?;
    let summary = Summary {
        combined: repair.combine(&efforts)?,
        efforts,
        already_red: &project.failing() - &project.targets(&testing.target)?,
        flaky: project.flaky.clone(),
        counts: tally.counts(),
        seconds: repair.seconds,
        logs: Some(project.logs.clone()),
        warnings: reporter.warnings(),
    };
    let case_written = summary.write_case(request, CaseOrigin::Build(project));
    Ok((summary, case_written))
}

impl Repair<'_> {
    /// The groups share the budget, and what one leaves goes to the others.
    fn try_groups(&mut self, groups: Vec<BTreeSet<TestName>>, budget: Duration) -> Result<Vec<Effort>> {
        let located = groups.into_iter().map(|targets| self.locate(targets)).collect::<Result<Vec<_>>>()?;
        let mut waiting = located.iter().filter(|effort| !effort.suspects.is_empty()).count() as u32;
        let (mut efforts, spent_before) = (Vec::new(), self.spent);
        for effort in located {
            if effort.suspects.is_empty() {
                efforts.push(effort);
                continue;
            }
            let share = budget.saturating_sub(self.spent - spent_before) / waiting;
            efforts.extend(self.try_group(effort, share)?);
            waiting -= 1;
        }
        Ok(efforts)
    }

    /// Coverage cannot show that two tests share a cause. So if no patch passes a loose group, its parts get a turn.
    fn try_group(&mut self, mut effort: Effort, budget: Duration) -> Result<Vec<Effort>> {
        let parts = self.project.by_close_likeness(&effort.targets);
        let has_parts = parts.len() > 1 && self.request.arguments.testing.target.is_empty();
        let spent_before = self.spent;
        self.search(&mut effort, if has_parts { budget / 2 } else { budget })?;
        if !has_parts || effort.trials.last().is_none_or(|trial| !trial.passing.is_empty()) {
            return Ok(vec![effort]);
        }
        output::note("No patch passes them all, so they are taken apart.");
        let parts = self.try_groups(parts, budget.saturating_sub(self.spent - spent_before))?;
        Ok(if self.mended.is_disjoint(&effort.targets) { vec![effort] } else { parts })
    }

    /// The groups that still need a patch share what is left of the user's budget.
    fn ask_models(&mut self, efforts: &mut [Effort]) -> Result<()> {
        let Self { request, project, monitor, .. } = *self;
        let Some(models) = &request.models else { return Ok(()) };
        self.tally.end();
        let mut open = Vec::from_iter(
            efforts.iter_mut().filter(|effort| !effort.suspects.is_empty() && effort.passing().is_empty()),
        );
        let (groups, mut time_left) = (open.len(), request.time_for_models(self.spent));
        for (place, effort) in open.iter_mut().enumerate() {
            if monitor.is_cancelled() || effort.targets.is_subset(&self.mended) {
                continue;
            }
            let validator = &project.validator(&effort.targets, monitor)?;
            let (start, logs) = (Instant::now(), &project.logs.join(format!("models-{}", place + 1)));
            let turn = Turn { request, effort, validator, logs, writes_output: self.mended.is_empty() };
            let trials = models.ask(&turn, time_left.map(|time| time / (groups - place) as u32), monitor)?;
            effort.trials.extend(trials);
            effort.rejected.extend(self.tally.take_rejected());
            time_left = time_left.map(|time| time.saturating_sub(start.elapsed()));
            self.seconds.confirm += validator.real_build_time();
            self.seconds.patches += start.elapsed().saturating_sub(validator.real_build_time());
            if let Some(trial) = effort.trials.last().filter(|trial| !trial.passing.is_empty()) {
                self.mended.extend(effort.targets.iter().chain(&trial.also_mended).cloned());
            }
        }
        Ok(())
    }

    /// The best patch of each mended group as one, if that passes all their targets.
    fn combine(&mut self, efforts: &[Effort]) -> Result<Option<Combined>> {
        let Self { request, project, monitor, .. } = *self;
        let best = Vec::from_iter(efforts.iter().filter_map(|effort| effort.passing().first()));
        if best.len() < 2 || monitor.is_cancelled() {
            return Ok(None);
        }
        let (start, targets) = (Instant::now(), &self.mended & &project.failing());
        output::note(format!("Testing the {} patches together.", best.len()));
        let validator = project.validator(&targets, monitor)?;
        let Some(patch) = validator.combined(&best, &self.schemas.sources) else { return Ok(None) };
        let validation = validator.validate(&patch.change, None, monitor);
        self.seconds.confirm += start.elapsed();
        match validation {
            Ok(validation) if validation.verdict == Verdict::Passes => {}
            Ok(_) | Err(Error::Cancelled) => return Ok(None),
            Err(error) => return Err(error.into()),
        }
        if let Some(path) = &request.arguments.output {
            files::write(path, &patch.change.to_diff())?;
        }
        Ok(Some(Combined { patch, targets }))
    }

    fn locate(&mut self, targets: BTreeSet<TestName>) -> Result<Effort> {
        let Self { request, project, monitor, .. } = *self;
        let start = Instant::now();
        let roots = request.source_roots.iter().map(|root| path_in(request.project, root));
        let roots = roots.collect::<fixpick_engine::Result<Vec<_>>>()?;
        let effort = Effort::new(request, targets.clone(), &project.failures(&targets), || {
            let mut suspects = suspects::of_targets(project, &targets, &request.report, &Method::default(), monitor)?;
            suspects.retain(|suspect| roots.iter().any(|root| Path::new(&suspect.place.file).starts_with(root)));
            Ok(suspects)
        });
        self.seconds.coverage += start.elapsed();
        effort
    }

    fn search(&mut self, effort: &mut Effort, budget: Duration) -> Result<()> {
        let Self { request, project, monitor, .. } = *self;
        if monitor.is_cancelled() || budget.is_zero() || effort.targets.is_subset(&self.mended) {
            return Ok(());
        }
        output::note(format!("Must pass: {}", named(&effort.targets)));
        let start = Instant::now();
        let validator = project.validator(&effort.targets, monitor)?;
        let warm_up = start.elapsed();
        self.tally.begin(budget, request.budget.unwrap_or(BUDGET));
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let mut search = effort.search(request, &validator);
        search.budget = Some(budget);
        search.testers = request.arguments.jobs.unwrap_or(cores.min(MOST_JOBS));
        if !self.mended.is_empty() {
            search.output = None;
        }
        let patches = effort.likeliest(request, &self.schemas);
        effort.trials = search.run(&[&patches], monitor)?;
        effort.rejected = self.tally.take_rejected();
        effort.revise(&patches);

        let (time, building) = (start.elapsed(), validator.real_build_time());
        self.seconds.confirm += building;
        self.seconds.patches += time - building;
        self.spent += time - warm_up;
        if let Some(trial) = effort.trials.last().filter(|trial| !trial.passing.is_empty()) {
            // Confirming one group's patch must not use up the next group's turn.
            self.spent -= building;
            self.mended.extend(effort.targets.iter().chain(&trial.also_mended).cloned());
        }
        Ok(())
    }
}
