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

/// Take a red build to a tested patch, in a copy of the project. Exits 1 if no patch passes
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
    /// A language model or coding agent to ask if Fixpick's own patches fail; once for each. It is a table of tools.toml, or
    /// without that file, a model at OPENAI_BASE_URL
    #[arg(long = "model", value_name = "NAME")]
    models: Vec<String>,
    /// The file that describes the models [default: an untracked tools.toml in the current folder or the project, for models on this machine]
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// Allow sending your code to the server of OPENAI_BASE_URL although that is another machine
    #[arg(long, requires = "models")]
    send_code: bool,
    /// The most that the models may cost together [default: 1 for each]
    #[arg(long, alias = "usd", requires = "models", value_name = "N", value_parser = fixpick_core::sheet::parse_amount)]
    dollars: Option<f64>,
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
    /// Apply the best passing patch to your own files, unless it has a caution. Exits 1 if targets stay red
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

    /// Every file is read, and every output checked, before the work.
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
