//! `fixpick locate`: ranks suspicious lines, either by running the project's tests or from files that the user
//! supplies.

use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::locate::{Fusion, Model, SpectrumFormula, Stream};
use fixpick_engine::{
    Group, LocateOptions, Monitor, Project, ProjectOptions, Report, UserSources, described, locate, locate_in_files,
};
use serde_json::{Value, json};

use crate::case::CaseArgument;
use crate::evidence::choice;
use crate::git::GitArguments;
use crate::progress::{ProgressStyle, monitor};
use crate::report::{Format, FormatArguments, github, json, markdown, tables, text, words};
use crate::test_arguments::{BuildArguments, named};
use crate::{files, output, signals};

const LINES_IN_TABLE: usize = 20;

/// Find the lines that are most likely to cause the failing tests
///
/// By default, it runs the tests of a Maven or Gradle project in a copy, and also searches git's history for the edit
/// that broke them.
///
/// With --source, --coverage or --failure, it runs nothing and uses only the files that you give.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick locate
  fixpick locate --since origin/main --format markdown -- -pl core -am
  fixpick locate --target CartTest#total --report issue.txt --case bug.case.json
  fixpick locate --source src/main/java --failure target/surefire-reports
  fixpick locate --source src/main/java --coverage target/site/gzoltar/sfl/txt --json")]
pub struct Arguments {
    /// The project's root folder. Its tests are run, unless --source, --coverage or --failure is given
    #[arg(long, default_value = ".", value_name = "DIR")]
    project: PathBuf,
    /// A failing test to explain: Class, Class#method or pkg.Class#method. Can be repeated [default: all failing tests]
    #[arg(long, value_name = "TEST")]
    target: Vec<String>,
    /// The time limit for the build, in seconds [default: an hour for the build, and five minutes for each test]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    #[command(flatten)]
    build: BuildArguments,
    #[command(flatten)]
    git: GitArguments,
    /// Folders or zip files with the Java sources to search
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with = "since")]
    source: Vec<PathBuf>,
    /// Coverage data: GZoltar's files, JaCoCo's XML reports, or another tool's ranking of lines. May be gzipped or
    /// zipped
    #[arg(long, value_name = "DIR_OR_FILE", num_args = 1.., conflicts_with = "since")]
    coverage: Vec<PathBuf>,
    /// Files of test output, or folders of test reports such as target/surefire-reports
    #[arg(long, value_name = "FILE_OR_DIR", num_args = 1.., conflicts_with = "since")]
    failure: Vec<PathBuf>,
    /// A text file with the bug report. Its words help to find the relevant code
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// The formula that scores a line by how many failing and passing tests run it
    #[arg(long, default_value = "ochiai", value_parser = choice::<SpectrumFormula>())]
    formula: SpectrumFormula,
    /// How to combine the evidence into one score [default: the method that did best in evaluation]
    ///
    /// `supervised` uses one learned ranker. `ppo` learns how to weigh the kinds of evidence for each bug, and `fixed`
    /// weighs them equally. `spectrum` uses --formula alone, as a baseline.
    #[arg(long, value_parser = choice::<Fusion>())]
    fusion: Option<Fusion>,
    /// Kinds of evidence to ignore, separated by commas
    ///
    /// `execution` is coverage and stack traces. `structure` is the code's calls and data flow. `meaning` is the words
    /// that the code shares with the failure and the bug report.
    #[arg(long, value_delimiter = ',', value_name = "STREAMS", value_parser = choice::<Stream>())]
    without: Vec<Stream>,
    /// List the N most suspicious lines for each group of failing tests, as a table or in JSON
    ///
    /// [default: as many as fit on a screen, or in 20 KB of JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    case: CaseArgument,
    #[command(flatten)]
    output: FormatArguments,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    arguments.case.check()?;
    let format = arguments.output.chosen(json)?;
    let options = LocateOptions {
        coverage: arguments.coverage.clone(),
        bug_report: files::read_report(arguments.report.as_deref())?,
        formula: arguments.formula,
        fusion: arguments.fusion,
        without: arguments.without.clone(),
        since: arguments.git.since(&arguments.project)?,
        ..LocateOptions::default()
    };
    let monitor = &monitor(ProgressStyle::Patches);
    if arguments.source.is_empty() && arguments.coverage.is_empty() && arguments.failure.is_empty() {
        from_build(&arguments, &options, format, monitor)
    } else {
        from_files(&arguments, options, format, monitor)
    }
}

fn from_build(arguments: &Arguments, options: &LocateOptions, format: Format, monitor: &Monitor) -> Result<()> {
    signals::catch()?;
    let build =
        ProjectOptions { runs_only_targets: true, ..arguments.build.options(&arguments.target, arguments.timeout)? };
    let project = Project::open(&arguments.project, build, monitor)?;
    let report = locate(&project, options, monitor)?;
    let case_written = arguments.case.write(|| report.to_case(&project));
    let of_the_run =
        json!({ "targets": report.targets(), "already_red": report.already_red, "causes": report.causes() });
    arguments.print(&report, format, of_the_run, || {
        let bugs: Vec<_> = report.groups.iter().map(|group| &group.bug).collect();
        let mut parts = vec![text::diagnosis(&bugs, arguments.top)];
        if arguments.target.is_empty() && !report.already_red.is_empty() {
            parts.push(format!("Skipped, since they fail at that commit too: {}", named(&report.already_red)));
        }
        if arguments.top.is_none() && bugs.iter().any(|bug| bug.cause.is_none() && bug.lines.len() > 3) {
            parts.push("These lines are estimates. --top 20 lists more.".into());
        }
        let step = bugs.first().and_then(|bug| words::step_for_cause(bug, words::PLAIN));
        let usual_step = "edit the code and run fixpick check, or let fixpick repair look for a patch.";
        parts.push(format!("Next: {}", step.as_deref().unwrap_or(usual_step)));
        parts.join("\n\n")
    });
    case_written
}

fn from_files(arguments: &Arguments, mut options: LocateOptions, format: Format, monitor: &Monitor) -> Result<()> {
    let roots = if arguments.source.is_empty() { std::slice::from_ref(&arguments.project) } else { &arguments.source };
    let sources = UserSources::read(roots, monitor)?;
    options.read_failures(&arguments.failure, monitor)?;
    let report = locate_in_files(&sources, &options, &arguments.target, monitor)?;
    let case_written = arguments.case.write(|| report.to_case_of_files(&arguments.project, &sources));
    arguments.print(&report, format, json!({}), || {
        let baseline =
            if arguments.coverage.is_empty() { ">Trace alone".into() } else { format!(">Plain {}", arguments.formula) };
        let table = |Group { bug, .. }: &Group| {
            let lines = tables::first(&bug.lines, arguments.top.unwrap_or(LINES_IN_TABLE));
            let table = tables::table_with_shares(lines, &baseline);
            if report.groups.len() > 1 { format!("Failing: {}\n{table}", described(&bug.failures)) } else { table }
        };
        report.groups.iter().map(table).collect::<Vec<_>>().join("\n\n")
    });
    case_written
}

impl Arguments {
    /// Prints the report in the chosen format. `more` holds extra keys for the JSON, and `text` builds the text format.
    fn print(&self, report: &Report, format: Format, more: Value, text: impl FnOnce() -> String) {
        // With a single --source, file names in the report are relative to that folder.
        let root = if let [only] = &self.source[..] { only } else { &self.project };
        match format {
            Format::Text => output::line(text()),
            Format::Markdown => output::line(markdown::report(report)),
            Format::Github => output::line(github::report(report, root)),
            Format::Json => output::json(&self.to_json(report, more)),
        }
    }

    fn to_json(&self, report: &Report, more: Value) -> Value {
        let asked_for = self.top.or(self.output.full.then_some(usize::MAX));
        let mut value = json::of_diagnosis(report, asked_for.unwrap_or(json::MOST_LINES), |_| json!({}));
        value["fusion"] = json!(self.fusion.unwrap_or(Model::shipped().default));
        more.as_object().into_iter().flatten().for_each(|(key, entry)| value[key] = entry.clone());
        if asked_for.is_some() { value } else { json::bounded(value, report.lines(usize::MAX).len()) }
    }
}
