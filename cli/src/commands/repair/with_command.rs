//! A repair whose tests run by the user's own command.

use std::time::Instant;

use anyhow::Result;
use fixpick_core::limits;
use fixpick_core::locate::{SpectrumFormula, locate};
use fixpick_engine::generate::Schemas;
use fixpick_engine::inputs::read_sources;
use fixpick_engine::locate::{Clues, signals};
use fixpick_engine::{Monitor, Tests, Validator, path_in};

use super::Request;
use super::effort::Effort;
use super::models::Turn;
use super::summary::{Seconds, Summary};
use super::tally::PatchCounter;
use crate::case::CaseOrigin;
use crate::progress::{Following, Reporter};
use crate::suspects::{LINES_OF_A_BUG, Suspect};
use crate::testing::note_baseline;
use crate::{files, output, suspects};

const PATCHES_WITHOUT_A_BUDGET: usize = 50;

pub fn repair(request: &Request, tests: Tests) -> Result<(Summary, Result<()>)> {
    let Request { arguments, project, budget, .. } = *request;
    let mut schemas =
        Schemas::new(arguments.top.unwrap_or(if budget.is_some() { usize::MAX } else { PATCHES_WITHOUT_A_BUDGET }));
    schemas.report = request.report.clone();

    let (tally, start) = (PatchCounter::default(), Instant::now());
    let reporter = Reporter::also_telling(Following::Patches, tally.listener());
    let monitor = &reporter.monitor;
    schemas.sources = read_sources(&request.source_roots, monitor)?;
    let validator = Validator::new(project, tests, monitor)?;
    let (baseline, build) = (validator.baseline(), start.elapsed());
    note_baseline(baseline);

    let clues = match &request.given_failures[..] {
        [] => Clues::new(&arguments.coverage, &baseline.failures, &request.report),
        given => Clues::new(&arguments.coverage, given, &request.report).about(&arguments.testing.target),
    };
    let failures = &clues.failures()?;
    let mut effort =
        Effort::new(request, baseline.targets.clone(), failures, || located(request, &schemas, clues, monitor))?;
    let coverage = start.elapsed() - build;

    let mut search = effort.search(request, &validator);
    (search.budget, search.testers) =
        (budget.map(|budget| request.own_share_of(budget)), arguments.jobs.unwrap_or(search.testers));
    let trials = if budget.is_some() {
        for source in &mut schemas.sources {
            source.name = in_project(request, &source.name)?;
        }
        search.run(&[&effort.likeliest(request, &schemas)], monitor)?
    } else {
        search.run(&[&schemas], monitor)?
    };
    effort.trials = trials;
    if let (Some(models), []) = (&request.models, effort.passing()) {
        let logs = &fixpick_engine::new_log_folder()?;
        output::note(format!("What is sent and received is kept in {}.", files::name(logs)));
        let turn = Turn { request, effort: &effort, validator: &validator, logs, writes_output: true };
        let spent = start.elapsed() - build - coverage;
        let trials = models.ask(&turn, request.time_for_models(spent), monitor)?;
        effort.trials.extend(trials);
    }
    effort.rejected = tally.take_rejected();
    let summary = Summary {
        efforts: vec![effort],
        combined: None,
        already_red: baseline.already_red.clone(),
        flaky: Default::default(),
        counts: tally.counts(),
        seconds: Seconds { build, coverage, patches: start.elapsed() - build - coverage, ..Seconds::default() },
        logs: None,
        warnings: reporter.warnings(),
    };
    let read = |path: &str| files::read(&project.join(path), limits::SOURCE).ok();
    let case_written = summary.write_case(request, CaseOrigin::Files(&read));
    Ok((summary, case_written))
}

fn located(request: &Request, schemas: &Schemas, clues: Clues, monitor: &Monitor) -> Result<Vec<Suspect>> {
    let signals = signals(&schemas.sources, clues, SpectrumFormula::default(), monitor)?;
    let mut suspects = suspects::with_code(locate(&signals, &schemas.sources, None, &[]).lines, &schemas.sources);
    for Suspect { place, .. } in suspects.iter().take(request.arguments.located_lines.unwrap_or(LINES_OF_A_BUG)) {
        output::note(format!("Located {}:{}", place.file, place.line));
    }
    for Suspect { place, .. } in &mut suspects {
        place.file = in_project(request, &place.file)?;
    }
    Ok(suspects)
}

/// From a source's name as it was read.
fn in_project(request: &Request, name: &str) -> Result<String> {
    let path = if let [only] = &request.source_roots[..] { only.join(name) } else { name.into() };
    Ok(path_in(request.project, &path)?)
}
