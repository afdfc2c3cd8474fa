//! Explains a red build: groups the failing tests by their likely cause, and finds each group's suspicious lines.

mod clues;
mod from_files;
mod options;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use fixpick_core::java::SourceFile;
use fixpick_core::limits;
use fixpick_core::locate::Location;

pub use clues::failures_of_targets;
use clues::{Clues, tests_of, with_names};
pub use from_files::{BroughtSources, described, locate_in_files};
pub use options::LocateOptions;

use crate::error::refuse;
use crate::suite::Similarity;
use crate::{
    Event, FaultyLines, Group, LocatedBug, MarkedBug, Monitor, Project, Report, Result, Suspect, TestName, Warning,
    advice, path_in,
};

/// The suspicious lines behind a project's failing tests. No patch is tried.
pub fn locate(project: &Project, options: &LocateOptions, monitor: &Monitor) -> Result<Report> {
    let (mut report, start) = (Report::of_first_run(project, &options.bug_report)?, Instant::now());
    for targets in target_groups(project, monitor)? {
        report.groups.push(Group::from(explain(project, targets, options, monitor)?));
    }
    report.time.coverage += start.elapsed();
    advice::add_plans(&mut report.groups, None, project.jdk())?;
    report.warnings = monitor.warnings();
    Ok(report)
}

/// The targets in groups by their likely cause, the most promising first.
pub(crate) fn target_groups(project: &Project, monitor: &Monitor) -> Result<Vec<BTreeSet<TestName>>> {
    let groups = project.groups_of(&project.targets()?, Similarity::Loose);
    if project.is_discovered() {
        monitor.tell(Event::FirstRun { passed: project.passed_count(), failed: project.failing().len() });
    }
    if groups.len() > 1 {
        monitor.warn(Warning::TargetsGrouped(groups.len()));
    }
    Ok(groups)
}

/// The bug behind one group of targets: on the lines that the user named, or else on located ones.
pub(crate) fn explain(
    project: &Project,
    targets: BTreeSet<TestName>,
    options: &LocateOptions,
    monitor: &Monitor,
) -> Result<LocatedBug> {
    match project.marked_bug() {
        Some(marked) => on_marked_lines(project, targets, marked),
        None => on_located_lines(project, targets, options, monitor),
    }
}

/// Each line is as likely as the next.
fn on_marked_lines(project: &Project, targets: BTreeSet<TestName>, marked: &MarkedBug) -> Result<LocatedBug> {
    let faulty = marked.lines_in(project.folder())?;
    let score = 1.0 / faulty.iter().map(|faulty| faulty.lines.len()).sum::<usize>() as f64;
    let mut places = Vec::new();
    for FaultyLines { file, lines } in &faulty {
        places.extend(lines.iter().map(|&line| Location {
            file: file.clone(),
            line,
            score,
            shares: [0.0; 3],
            baseline: 0.0,
        }));
    }
    Ok(LocatedBug {
        failures: [marked.failures.clone(), with_names(&project.failures(&targets))].concat(),
        targets,
        errors: marked.errors.clone(),
        lines: Suspect::with_code(places, project.snapshot().sources()),
        faulty,
        features: Some(marked.analyse()?.bug),
    })
}

fn on_located_lines(
    project: &Project,
    targets: BTreeSet<TestName>,
    options: &LocateOptions,
    monitor: &Monitor,
) -> Result<LocatedBug> {
    let own_failures = project.failures(&targets);
    let clues = match project.has_coverage() {
        true => Clues { coverage: &[], failures: &own_failures, targets: &[] },
        false if options.failures.is_empty() => {
            Clues { coverage: &options.coverage, failures: &own_failures, targets: &[] }
        }
        false => Clues { coverage: &options.coverage, failures: &options.failures, targets: project.typed_targets() },
    };
    let failures = clues.wanted_failures()?;
    let named_failures = with_names(&failures);
    // Words alone could still point to a line, but would crowd out the lines of the groups that have coverage.
    if !project.runs_main_code(&targets) && project.runs_main_code(&project.failing()) {
        return Ok(LocatedBug::new(targets, named_failures, &options.errors, Vec::new(), &[]));
    }

    let mut files = suspect_sources(project, options)?;
    let coverage = match project.coverage_of(&targets, &mut files)? {
        Some(own) => Some(own),
        None => clues.readable_coverage(&options.bug_report, monitor)?,
    };
    let main_count = files.len();
    let tests: BTreeSet<_> = tests_of(&named_failures).chain(targets.iter().cloned()).collect();
    files.extend(project.snapshot().sources_of(&tests).into_iter().cloned());
    let mut lines = options.rank_lines(&files, coverage.as_ref(), &failures, monitor)?;
    // Locating falls back on the tests' own lines if it takes no file for main code.
    lines.retain(|place| files[main_count..].iter().all(|test| test.name != place.file));
    Ok(LocatedBug::new(targets, named_failures, &options.errors, lines, &files))
}

/// The main sources in the folders that the user named.
fn suspect_sources(project: &Project, options: &LocateOptions) -> Result<Vec<SourceFile>> {
    let folders: Vec<_> =
        options.source_folders.iter().map(|folder| path_in(project.folder(), folder)).collect::<Result<_>>()?;
    let is_wanted = |source: &&SourceFile| {
        folders.is_empty() || folders.iter().any(|folder| Path::new(&source.name).starts_with(folder))
    };
    let wanted = || project.snapshot().main_sources().iter().filter(is_wanted);
    if wanted().next().is_none() {
        let place = if folders.is_empty() { "the project".into() } else { folders.join(" or ") };
        refuse!("there is no .java file of the main code in {place}. Name the folder that holds the sources.");
    }
    limits::PROJECT.check(wanted().map(|source| source.text.len() as u64).sum())?;
    Ok(wanted().cloned().collect())
}
