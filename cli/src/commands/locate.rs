use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::locate::{Fusion, Model, SpectrumFormula, Stream};
use fixpick_engine::{
    BroughtSources, Group, LocateOptions, Monitor, Project, Report, described, locate, locate_in_files,
};
use serde_json::{Value, json};

use crate::case::CaseArgument;
use crate::causes::{self, GitArguments};
use crate::evidence::choice;
use crate::progress::{Following, monitor};
use crate::testing::{AllowWrite, discovered, failing, note_tests};
use crate::{files, output, signals, suspects};

const LINES_IN_TABLE: usize = 20;

/// Find the faulty lines: by running a Maven or Gradle project's tests, or from coverage, test output and a bug report
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick locate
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
    writable: AllowWrite,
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
    /// Only the first N lines [default: 20 in the table, all in JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    case: CaseArgument,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    arguments.case.check()?;
    let top = arguments.top.unwrap_or(if json { usize::MAX } else { LINES_IN_TABLE });
    let options = LocateOptions {
        coverage: arguments.coverage.clone(),
        bug_report: files::read_report(arguments.report.as_deref())?,
        formula: arguments.formula,
        fusion: arguments.fusion,
        without: arguments.without.clone(),
        since: arguments.git.since(&arguments.project)?,
        ..LocateOptions::default()
    };
    let monitor = &monitor(Following::Patches);
    if arguments.source.is_empty() && arguments.coverage.is_empty() && arguments.failure.is_empty() {
        from_build(&arguments, &options, top, json, monitor)
    } else {
        from_files(&arguments, options, top, json, monitor)
    }
}

fn from_build(arguments: &Arguments, options: &LocateOptions, top: usize, json: bool, monitor: &Monitor) -> Result<()> {
    signals::catch()?;
    let project = Project::open(
        &arguments.project,
        discovered(&arguments.target, arguments.timeout, &arguments.writable)?,
        monitor,
    )?;
    let report = locate(&project, options, monitor)?;
    let case_written = arguments.case.write(|| report.to_case(&project));
    if json {
        let mut value = to_json(&report, arguments.fusion, top);
        (value["targets"], value["already_red"]) = (json!(report.targets()), json!(report.already_red));
        value["causes"] = json!(report.causes());
        output::json(&value);
    } else {
        print_groups(&report, |Group { bug, .. }| {
            format!(
                "{}\n{}{}",
                failing(&bug.targets),
                causes::text(bug),
                suspects::table(suspects::first(&bug.lines, top))
            )
        });
        if arguments.target.is_empty() {
            note_tests("Set aside, since they fail at that commit too (--target picks one)", &report.already_red);
        }
    }
    case_written
}

fn from_files(
    arguments: &Arguments,
    mut options: LocateOptions,
    top: usize,
    json: bool,
    monitor: &Monitor,
) -> Result<()> {
    let roots = if arguments.source.is_empty() { std::slice::from_ref(&arguments.project) } else { &arguments.source };
    let sources = BroughtSources::read(roots, monitor)?;
    options.read_failures(&arguments.failure, monitor)?;
    let report = locate_in_files(&sources, &options, &arguments.target, monitor)?;
    let case_written = arguments.case.write(|| report.to_case_of_files(&arguments.project, &sources));
    if json {
        output::json(&to_json(&report, arguments.fusion, top));
    } else {
        let baseline =
            if arguments.coverage.is_empty() { ">Trace alone".into() } else { format!(">Plain {}", arguments.formula) };
        print_groups(&report, |Group { bug, .. }| {
            let table = suspects::table_with_shares(suspects::first(&bug.lines, top), &baseline);
            if report.groups.len() > 1 { format!("Failing: {}\n{table}", described(&bug.failures)) } else { table }
        });
    }
    case_written
}

fn print_groups(report: &Report, text_of: impl Fn(&Group) -> String) {
    output::line(report.groups.iter().map(text_of).collect::<Vec<_>>().join("\n\n"));
}

fn to_json(report: &Report, fusion: Option<Fusion>, top: usize) -> Value {
    let group =
        |Group { bug, .. }: &Group| json!({ "targets": bug.targets, "lines": suspects::first(&bug.lines, top) });
    json!({
        "lines": report.lines(top),
        "groups": report.groups.iter().map(group).collect::<Value>(),
        "fusion": fusion.unwrap_or(Model::shipped().default),
        "warnings": report.warnings,
    })
}
