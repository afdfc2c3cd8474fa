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

/// Find the faulty lines: by running a Maven or Gradle project's tests, or from coverage, test output and a bug report
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick locate
  fixpick locate --since origin/main --format markdown -- -pl core -am
  fixpick locate --target CartTest#total --report issue.txt --case bug.case.json
  fixpick locate --source src/main/java --failure target/surefire-reports
  fixpick locate --source src/main/java --coverage target/site/gzoltar/sfl/txt --json")]
pub struct Arguments {
    /// The project's root. Its tests are run, unless --source, --coverage or --failure is given
    #[arg(long, default_value = ".", value_name = "DIR")]
    project: PathBuf,
    /// A failing test to explain: Class, Class#method or pkg.Class#method [default: all that fail]
    #[arg(long, value_name = "TEST")]
    target: Vec<String>,
    /// Seconds for the build [default: an hour, and five minutes for one test]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    #[command(flatten)]
    build: BuildArguments,
    #[command(flatten)]
    git: GitArguments,
    /// A folder or zip of Java files, or several
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with = "since")]
    source: Vec<PathBuf>,
    /// GZoltar's files, JaCoCo's reports or a ranking, plain, gzipped or zipped
    #[arg(long, value_name = "DIR_OR_FILE", num_args = 1.., conflicts_with = "since")]
    coverage: Vec<PathBuf>,
    /// Test output: files, or a folder of reports
    #[arg(long, value_name = "FILE_OR_DIR", num_args = 1.., conflicts_with = "since")]
    failure: Vec<PathBuf>,
    /// The bug report, as text
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[arg(long, default_value = "ochiai", value_parser = choice::<SpectrumFormula>())]
    formula: SpectrumFormula,
    /// spectrum is the plain formula [default: the one that won on held-out projects]
    #[arg(long, value_parser = choice::<Fusion>())]
    fusion: Option<Fusion>,
    /// Streams to leave out
    #[arg(long, value_delimiter = ',', value_name = "STREAMS", value_parser = choice::<Stream>())]
    without: Vec<Stream>,
    /// The first N lines of each group, as a table or in JSON [default: as many as fit on a screen, or in 20 KB of JSON]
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
            parts.push(format!("Set aside, since they fail at that commit too: {}", named(&report.already_red)));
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
    /// `more` has further keys for the JSON.
    fn print(&self, report: &Report, format: Format, more: Value, text: impl FnOnce() -> String) {
        // The names of sources that were brought start below their folder.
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
