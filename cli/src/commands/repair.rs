use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use fixpick_core::failure::Failure;
use fixpick_engine::generate::Schemas;
use fixpick_engine::locate::{self, Clues};
use fixpick_engine::store::Store;
use fixpick_engine::{Bug, Monitor, Recording, Search, Trial, Validator, Verdict, apply_to_project, path_in};
use serde_json::json;

use super::suggest::to_json;
use crate::bug::{BugArguments, read_failures};
use crate::progress::{Following, Reporter};
use crate::testing::{TestArguments, exit_code, note_baseline, note_tests};
use crate::{files, output, signals};

/// Try the best patches against your tests, in a copy of the project. Exits 1 if none passes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick repair src/main/java/shop/Cart.java:15 --test 'mvn -q test'
  fixpick repair --source src/main/java --test 'mvn -q test' --failing-test 'mvn -q test -Dtest=CartTest' --apply")]
pub struct Arguments {
    /// With no FILE, the faulty lines are located first
    #[command(flatten)]
    bug: BugArguments,
    #[command(flatten)]
    testing: TestArguments,
    /// The folder to copy [default: the current one, or --source if that is elsewhere]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The sources [default: the project]
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,
    /// Coverage, for locating
    #[arg(long, value_name = "DIR_OR_FILE")]
    coverage: Vec<PathBuf>,
    /// The bug report, as text
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// How many located lines to patch
    #[arg(long, default_value_t = 3, value_name = "N")]
    located_lines: usize,
    /// How many patches to try
    #[arg(long, default_value_t = 50, value_name = "N")]
    top: usize,
    /// Go on after the first patch that passes
    #[arg(long)]
    all: bool,
    /// Apply the first passing patch to your own files
    #[arg(long)]
    apply: bool,
    /// Write the first passing patch here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Record the outcome in this history, as the tool Fixpick
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<ExitCode> {
    let here = Path::new(".");
    let elsewhere = arguments.source.as_deref().filter(|source| path_in(here, source).is_err());
    let project = arguments.project.as_deref().or(elsewhere).unwrap_or(here);
    let source_root = arguments.source.as_deref().unwrap_or(project);
    let given = given_bug(&arguments.bug, project)?;
    let failures = if given.is_none() { read_failures(arguments.bug.failure.as_deref())? } else { Vec::new() };
    path_in(project, source_root)?;
    let recording = recording(&arguments)?;
    let mut schemas = Schemas::new(arguments.top);
    schemas.sources = files::read_sources(source_root)?;
    schemas.report = files::read_report(arguments.report.as_deref())?;

    signals::catch()?;
    let reporter = Reporter::new(Following::Patches);
    let validator = Validator::new(project, arguments.testing.tests()?, &reporter.monitor)?;
    note_baseline(validator.baseline());
    let failures = if failures.is_empty() { &validator.baseline().failures } else { &failures };
    let bug = given.map_or_else(|| located(&arguments, source_root, &schemas, failures, &reporter.monitor), Ok)?;
    let mut search = Search::new(&bug, &validator);
    (search.tests_all, search.output, search.recording) = (arguments.all, arguments.output, recording);
    let Some(trial) = search.run(&[&schemas], &reporter.monitor)?.pop() else {
        bail!(fixpick_engine::Error::Cancelled)
    };

    print(&trial, &validator, &reporter, json);
    if let (true, Some(first)) = (arguments.apply, trial.passing.first()) {
        apply_to_project(&first.change, project)?;
    }
    trial.problem.map_or(Ok(exit_code(&[trial.verdict])), |problem| Err(problem.into()))
}

/// `None` if no file is named, so that the lines are to be located.
fn given_bug(arguments: &BugArguments, project: &Path) -> Result<Option<Bug>> {
    if arguments.files.is_empty() && arguments.lines.is_none() {
        arguments.typed_errors()?;
        return Ok(None);
    }
    let bug = arguments.open()?;
    bug.files.iter().try_for_each(|file| path_in(project, &file.path).map(drop))?;
    Ok(Some(bug))
}

/// Checks every output now, before the work.
fn recording(arguments: &Arguments) -> Result<Option<Recording>> {
    arguments.output.iter().try_for_each(|path| files::check_output(path))?;
    let Some(path) = &arguments.history else { return Ok(None) };
    if arguments
        .output
        .as_ref()
        .is_some_and(|output| std::path::absolute(output).ok() == std::path::absolute(path).ok())
    {
        bail!("{}: it is named for both the patch and the history. Give each a file of its own.", files::name(path));
    }
    Ok(Some(Recording::new(Store::open(path)?, None)?))
}

fn located(
    arguments: &Arguments,
    root: &Path,
    schemas: &Schemas,
    failures: &[Failure],
    monitor: &Monitor,
) -> Result<Bug> {
    let clues = Clues::new(&arguments.coverage, failures, &schemas.report);
    let mut bug = locate::bug(root, &schemas.sources, clues, arguments.located_lines, monitor)?;
    bug.errors.splice(0..0, arguments.bug.typed_errors()?);
    Ok(bug)
}

fn print(trial: &Trial, validator: &Validator, reporter: &Reporter, json: bool) {
    let (Trial { passing, tried, flaky, .. }, baseline) = (trial, validator.baseline());
    if json {
        output::json(&json!({
            "patches": Vec::from_iter(passing.iter().map(to_json)), "tried": tried, "targets": baseline.targets,
            "already_red": baseline.already_red, "flaky": flaky, "warnings": reporter.warnings(),
        }));
    } else {
        passing.iter().for_each(|passing| output::bytes(&passing.change.to_diff()));
    }
    note_tests("Flaky", flaky);
    let advice = match trial.verdict {
        Some(Verdict::Passes) => " A patch that passes can still be wrong: read it.",
        Some(Verdict::Inconclusive) => {
            " Some could not be judged, so this is inconclusive, and no outcome is recorded."
        }
        _ => "",
    };
    output::note(format!("{} of {tried} tried patches passed.{advice}", passing.len()));
}
