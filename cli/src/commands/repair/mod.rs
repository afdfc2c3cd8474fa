mod case;
mod effort;
mod models;
mod summary;
mod tally;
mod with_build;
mod with_command;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fixpick_core::failure::Failure;
use fixpick_engine::store::Store;
use fixpick_engine::{Bug, Recording, apply_to_project, path_in, seconds};

use models::{ModelArguments, Models};

use crate::bug::BugArguments;
use crate::case::CaseArgument;
use crate::testing::{TestArguments, exit_code};
use crate::{files, signals};

/// Take a red build to a tested patch, in a copy of the project. Exits 1 if no patch passes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick repair
  fixpick repair --target CartTest#total --budget 60 --apply
  fixpick repair --case bug.case.json
  fixpick repair --model Local --model Hosted --dollars 0.25
  fixpick repair src/shop/Cart.java:15 --test 'ant test'")]
pub struct Arguments {
    /// With no FILE, the faulty lines are located first
    #[command(flatten)]
    bug: BugArguments,
    #[command(flatten)]
    testing: TestArguments,
    #[command(flatten)]
    models: ModelArguments,
    /// The project's root [default: the current folder, or --source if that is elsewhere]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The sources to patch, once for each folder [default: the project's]
    #[arg(long, value_name = "DIR")]
    source: Vec<PathBuf>,
    /// Coverage to locate by, with --test
    #[arg(long, value_name = "DIR_OR_FILE", requires = "test")]
    coverage: Vec<PathBuf>,
    /// The bug report, as text
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Seconds for trying patches; with --model, Fixpick's own get a third [default: 300; with --test, none]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    budget: Option<f64>,
    /// How many patches are tested at a time [default: one for each core, up to 8; with --test, 1]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The most located lines to patch [default: all; with --test and no budget, 3]
    #[arg(long, value_name = "N")]
    located_lines: Option<usize>,
    /// The most patches to try [default: all; with --test and no budget, 50]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Test and print every patch, not just a few more after the first that passes
    #[arg(long)]
    all: bool,
    /// Apply the best passing patch to your own files
    #[arg(long)]
    apply: bool,
    /// Write the best passing patch here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Record the outcome in this history, as the tool Fixpick or the model
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    #[command(flatten)]
    case: CaseArgument,
}

/// The arguments, with every file read and every output checked before the work.
struct Request<'a> {
    arguments: &'a Arguments,
    project: &'a Path,
    /// At least one.
    source_roots: Vec<PathBuf>,
    /// `None` if the lines are to be located.
    given_bug: Option<Bug>,
    given_failures: Vec<Failure>,
    report: String,
    budget: Option<Duration>,
    recording: Option<Recording>,
    models: Option<Models>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<ExitCode> {
    let request = Request::of(&arguments)?;
    let (summary, case_written) = match arguments.testing.commands()? {
        Some(tests) => with_command::repair(&request, tests)?,
        None => with_build::repair(&request)?,
    };
    summary.print(arguments.history.as_deref(), arguments.all, json)?;
    if let (true, Some(best)) = (arguments.apply, summary.best()) {
        apply_to_project(&best.change, request.project)?;
    }
    case_written?;
    if let Some(problem) = summary.trials().find_map(|trial| trial.problem.clone()) {
        bail!(problem);
    }
    let verdicts = Vec::from_iter(summary.trials().map(|trial| trial.verdict));
    Ok(exit_code(&verdicts))
}

impl<'a> Request<'a> {
    fn of(arguments: &'a Arguments) -> Result<Self> {
        let here = Path::new(".");
        let elsewhere = arguments.source.first().map(PathBuf::as_path).filter(|source| path_in(here, source).is_err());
        let project = arguments.project.as_deref().or(elsewhere).unwrap_or(here);
        if !project.is_dir() {
            bail!("{}: there is no such folder. Name the project's folder.", files::name(project));
        }
        let source_roots = if arguments.source.is_empty() { vec![project.into()] } else { arguments.source.clone() };
        let given_bug = given_bug(arguments, project)?;
        let given_failures = if given_bug.is_none() { arguments.bug.failures()? } else { Vec::new() };
        source_roots.iter().try_for_each(|root| path_in(project, root).map(drop))?;
        let budget = arguments.budget.map(seconds).transpose().context("--budget")?;
        let (recording, report) = (recording(arguments)?, files::read_report(arguments.report.as_deref())?);
        let models = Models::of(&arguments.models, project)?;
        signals::catch()?;
        Ok(Self { arguments, project, source_roots, given_bug, given_failures, report, budget, recording, models })
    }

    /// The part of a budget that goes to Fixpick's own patches.
    fn own_share_of(&self, budget: Duration) -> Duration {
        if self.models.is_some() { budget / 3 } else { budget }
    }

    /// The rest of the budget. The models keep their share even if Fixpick's own patches overran theirs.
    fn time_for_models(&self, spent: Duration) -> Option<Duration> {
        self.budget.map(|budget| budget - spent.min(self.own_share_of(budget)))
    }
}

fn given_bug(Arguments { bug, testing, .. }: &Arguments, project: &Path) -> Result<Option<Bug>> {
    if bug.sorted_files().0.is_empty() && bug.lines.is_none() {
        bug.typed_errors()?;
        return Ok(None);
    }
    let bug = bug.open_for(&testing.target)?;
    bug.files.iter().try_for_each(|file| path_in(project, &file.path).map(drop))?;
    Ok(Some(bug))
}

fn recording(arguments: &Arguments) -> Result<Option<Recording>> {
    arguments.output.iter().try_for_each(|path| files::check_output(path))?;
    arguments.case.check()?;
    let outputs = [("patch", &arguments.output), ("history", &arguments.history), ("case", &arguments.case.path)];
    let mut named = std::collections::HashMap::new();
    for (what, path) in outputs {
        let Some(path) = path else { continue };
        if let Some(other) = named.insert(std::path::absolute(path).ok(), what) {
            bail!(
                "{}: it is named for both the {other} and the {what}. Give each a file of its own.",
                files::name(path)
            );
        }
    }
    let Some(path) = &arguments.history else { return Ok(None) };
    Ok(Some(Recording::new(Store::open(path)?, None)?))
}
