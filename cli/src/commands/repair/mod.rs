//! `fixpick repair`: locates the fault behind the failing tests, and searches for a patch that makes them pass.

mod json;
mod text;

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use fixpick_engine::{
    Event, LocateOptions, ModelChoice, Models, Project, ProjectOptions, Recording, RepairOptions, apply, path_in,
    repair, seconds,
};

use crate::bug::BugArguments;
use crate::case::CaseArgument;
use crate::git::GitArguments;
use crate::progress::{ProgressStyle, monitor_with};
use crate::report::{Format, FormatArguments, github, markdown};
use crate::test_arguments::{TestArguments, exit_code};
use crate::{files, output, signals};

/// Find a patch that makes the failing tests pass
///
/// It runs the tests, locates the faulty lines unless you name them, and tests candidate patches in a copy of the
/// project. Your files change only with --apply.
///
/// Exits 0 if a patch passes, 1 if none does, and 2 on an error or an inconclusive result.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick repair
  fixpick repair --target CartTest#total --budget 60 --apply
  fixpick repair --case bug.case.json
  fixpick repair --model gpt-5-mini --send-code
  fixpick repair --tools tools.toml --model Local --model Hosted --dollars 0.25
  fixpick repair src/shop/Cart.java:15 --test 'ant test'")]
pub struct Arguments {
    /// With no FILE, the faulty lines are located first
    #[command(flatten)]
    bug: BugArguments,
    #[command(flatten)]
    testing: TestArguments,
    #[command(flatten)]
    git: GitArguments,
    /// A language model or coding agent to ask if Fixpick's own patches fail. Can be repeated
    ///
    /// NAME is a `[tools.NAME]` table in tools.toml. Without that file, it is a model on the server that the
    /// OPENAI_BASE_URL environment variable names.
    #[arg(long = "model", value_name = "NAME")]
    models: Vec<String>,
    /// The tools.toml file that describes the models
    ///
    /// By default, Fixpick uses the tools.toml in the current folder or the project, but only if git does not track it,
    /// and only for models that run on your machine.
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// Allow sending your code to the server in OPENAI_BASE_URL when that is not your own machine
    #[arg(long, requires = "models")]
    send_code: bool,
    /// The most that all models together may cost, in US dollars [default: 1 for each model]
    #[arg(long, alias = "usd", requires = "models", value_name = "N", value_parser = fixpick_core::sheet::parse_amount)]
    dollars: Option<f64>,
    /// The project's root folder [default: the current folder, or the first --source if that lies outside it]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// A folder of sources that may be patched. Can be repeated [default: the project's main sources]
    #[arg(long, value_name = "DIR")]
    source: Vec<PathBuf>,
    /// With --test: coverage data that helps to locate the fault, from GZoltar or JaCoCo
    #[arg(long, value_name = "DIR_OR_FILE", requires = "test")]
    coverage: Vec<PathBuf>,
    /// A text file with the bug report. Its words help to find the relevant code
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// The time limit for trying patches, in seconds [default: 300; with --test, no limit]
    ///
    /// With --model, Fixpick's own patches get a third of this time, and the models get the rest.
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    budget: Option<f64>,
    /// How many patches to test in parallel [default: one for each core, up to 8; with --test, 1]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Patch only the N most suspicious lines [default: all; with --test and no --budget, 3]
    #[arg(long, value_name = "N")]
    located_lines: Option<usize>,
    /// Try at most N patches [default: all; with --test and no --budget, 50]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Keep searching after a patch passes, and print every patch that passes
    ///
    /// By default, the search ends soon after the first pass, and only the best patch is printed.
    #[arg(long)]
    all: bool,
    /// Apply the best passing patch to your own files
    ///
    /// A patch with a caution (a sign that it may be wrong although it passes) is not applied. Exits 1 in that case, or
    /// if some target tests still fail.
    #[arg(long)]
    apply: bool,
    /// Write the best passing patch to this file, as a diff
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Record the outcome in this history file, under the tool name Fixpick or the model's name
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    #[command(flatten)]
    case: CaseArgument,
    #[command(flatten)]
    format: FormatArguments,
}

pub fn run(arguments: Arguments, json: bool) -> Result<ExitCode> {
    let (folder, format) = (arguments.project_folder()?, arguments.format.chosen(json)?);
    let bug = arguments.bug.is_given().then(|| arguments.bug.open_for(&arguments.testing.target)).transpose()?;
    let options = arguments.options(folder)?;
    let testing = ProjectOptions { bug, longest_test: options.longest_test(), ..arguments.testing.options()? };
    signals::catch()?;
    let is_discovered = testing.commands.is_none();
    let style = if is_discovered { ProgressStyle::Budget } else { ProgressStyle::Patches };
    let monitor = &monitor_with(style, move |event| {
        if let Event::Explained(bugs) = event {
            text::print_diagnosis(bugs, is_discovered && format == Format::Text);
        }
    });
    let project = Project::open(folder, testing, monitor)?;
    let report = repair(&project, &options, monitor)?;

    let case_written = arguments.case.write(|| report.to_case(&project));
    let text = text::ReportText { report: &report, arguments: &arguments, folder, is_discovered };
    match format {
        Format::Text => text.print(),
        Format::Json => output::json(&json::of(&report, arguments.format.full)),
        Format::Markdown => output::line(markdown::report(&report)),
        Format::Github => output::line(github::report(&report, folder)),
    }
    text.print_closing_notes();
    if let Some(path) = arguments.output.as_deref().filter(|_| !report.patches.is_empty()) {
        output::note(format!("Wrote the patch to {}.", files::name(path)));
    }
    let mut conclusion = report.conclusion();
    if arguments.apply {
        let outputs = [&arguments.output, &arguments.history, &arguments.case.path];
        let outputs: Vec<_> = outputs.into_iter().filter_map(Option::as_deref).collect();
        let applied = apply(&project, &report, &outputs, monitor)?;
        text::print_applied(applied);
        conclusion = applied.conclusion(&report);
    }
    case_written?;
    if let Some(problem) = report.trials().find_map(|trial| trial.problem.clone()) {
        bail!(problem);
    }
    Ok(exit_code(conclusion))
}

impl Arguments {
    fn project_folder(&self) -> Result<&Path> {
        let here = Path::new(".");
        let elsewhere = self.source.first().map(PathBuf::as_path).filter(|source| path_in(here, source).is_err());
        let folder = self.project.as_deref().or(elsewhere).unwrap_or(here);
        if !folder.is_dir() {
            bail!("{}: there is no such folder. Name the project's folder.", files::name(folder));
        }
        Ok(folder)
    }

    /// Builds the repair options. It reads the input files and checks the output paths, so that a mistake is reported
    /// before the build runs.
    fn options(&self, folder: &Path) -> Result<RepairOptions> {
        fixpick_engine::inputs::check_exist(&self.source)?;
        self.source.iter().try_for_each(|source| path_in(folder, source).map(drop))?;
        self.check_outputs()?;
        let locate = LocateOptions {
            source_folders: self.source.clone(),
            coverage: self.coverage.clone(),
            failures: if self.bug.is_given() { Vec::new() } else { self.bug.failures()? },
            errors: self.bug.typed_errors()?,
            bug_report: files::read_report(self.report.as_deref())?,
            since: self.git.since(folder)?,
            ..LocateOptions::default()
        };
        let models = ModelChoice {
            names: &self.models,
            tools: self.tools.as_deref(),
            dollars: self.dollars,
            may_send_code: self.send_code,
        };
        Ok(RepairOptions {
            locate,
            budget: self.budget.map(seconds).transpose().context("--budget")?,
            jobs: self.jobs,
            most_lines: self.located_lines,
            most_patches: self.top,
            tests_all: self.all,
            models: Models::named(&models, folder)?,
            output: self.output.clone(),
            recording: self.history.as_deref().map(|history| Recording::new(history, None, None)).transpose()?,
        })
    }

    fn check_outputs(&self) -> Result<()> {
        self.output.iter().try_for_each(|path| files::check_diff_output(path))?;
        self.case.check()?;
        let mut named = HashMap::new();
        for (what, path) in [("patch", &self.output), ("history", &self.history), ("case", &self.case.path)] {
            let Some(path) = path else { continue };
            if let Some(other) = named.insert(std::path::absolute(path).ok(), what) {
                bail!(
                    "{}: it is named for both the {other} and the {what}. Give each a file of its own.",
                    files::name(path)
                );
            }
        }
        Ok(())
    }
}
