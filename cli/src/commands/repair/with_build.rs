//! A repair of a Maven or Gradle project, which needs nothing from the user.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use fixpick_engine::generate::Schemas;
use fixpick_engine::{Monitor, Project, path_in};

use super::Request;
use super::effort::Effort;
use super::summary::{Seconds, Summary};
use super::tally::Tally;
use crate::output;
use crate::progress::{Following, Reporter};
use crate::suspects::{self, Method};
use crate::testing::named;

const BUDGET: Duration = Duration::from_secs(300);
/// Each job has two JVMs.
const MOST_JOBS: NonZeroUsize = NonZeroUsize::new(8).expect("it is not 0");
/// With a short budget, the user does not want to wait long for a test that hangs either.
const LEAST_PATIENCE: Duration = Duration::from_secs(30);

pub fn repair(request: &Request) -> Result<Summary> {
    let testing = &request.arguments.testing;
    let tally = Tally::default();
    let reporter = Reporter::also_telling(Following::Budget, tally.listener());
    let monitor = &reporter.monitor;
    let mut discovery = testing.discovery()?;
    if let (None, Some(budget)) = (discovery.timeout, request.budget) {
        discovery.longest_test = budget.max(LEAST_PATIENCE);
    }
    let project = Project::test(request.project, &discovery, monitor)?;
    tally.log_to(&project.logs.join("patches.log"));

    let start = Instant::now();
    let mut efforts = Vec::new();
    let root = path_in(request.project, request.source_root)?;
    for targets in suspects::groups(&project, &testing.target, monitor)? {
        let located = || {
            let mut suspects = suspects::of_targets(&project, &targets, &request.report, &Method::default(), monitor)?;
            suspects.retain(|suspect| Path::new(&suspect.place.file).starts_with(&root));
            Ok(suspects)
        };
        efforts.push(Effort::new(request, targets.clone(), &project.failures(&targets), located)?);
    }
    let coverage = project.coverage_time + start.elapsed();

    let start = Instant::now();
    let confirm = try_each(&mut efforts, request, &project, &tally, monitor)?;
    Ok(Summary {
        efforts,
        already_red: &project.failing() - &project.targets(&testing.target)?,
        flaky: project.flaky.clone(),
        counts: tally.counts(),
        seconds: Seconds { build: project.build_time, coverage, patches: start.elapsed() - confirm, confirm },
        logs: Some(project.logs.clone()),
        warnings: reporter.warnings(),
    })
}

/// The groups share the budget, and what one leaves goes to the others. Returns how long the real build ran.
fn try_each(
    efforts: &mut [Effort],
    request: &Request,
    project: &Project,
    tally: &Tally,
    monitor: &Monitor,
) -> Result<Duration> {
    let mut schemas = Schemas::new(request.arguments.top.unwrap_or(usize::MAX));
    (schemas.sources, schemas.report) = (project.sources(), request.report.clone());
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let (mut budget, mut confirm) = (request.budget.unwrap_or(BUDGET), Duration::ZERO);
    let (mut mended, mut has_patch) = (BTreeSet::new(), false);
    let mut waiting: Vec<_> = efforts.iter_mut().filter(|effort| !effort.suspects.is_empty()).rev().collect();
    while let (false, Some(effort)) = (monitor.is_cancelled(), waiting.pop()) {
        output::note(format!("Must pass: {}", named(&effort.targets)));
        let validator = project.validator(&effort.targets, monitor)?;
        let (share, start) = (budget / (waiting.len() as u32 + 1), Instant::now());
        tally.begin(share);
        let mut search = effort.search(request, &validator);
        search.budget = Some(share);
        search.testers = request.arguments.jobs.unwrap_or(cores.min(MOST_JOBS));
        if has_patch {
            search.output = None;
        }
        let trial = search.run(&[&effort.likeliest(request, &schemas)], monitor)?.pop();
        budget = budget.saturating_sub(start.elapsed().min(share));
        confirm += validator.real_build_time();
        if let Some(trial) = &trial {
            has_patch |= !trial.passing.is_empty();
            mended.extend(trial.also_mended.iter().cloned());
        }
        effort.trial = trial;
        waiting.retain(|effort| !effort.targets.is_subset(&mended));
    }
    Ok(confirm)
}
