mod from_files;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::locate::{Fusion, Model, SpectrumFormula, Stream};
use fixpick_engine::Project;
use serde_json::json;

use crate::case::{CaseArgument, CaseDraft, CaseOrigin};
use crate::evidence::choice;
use crate::progress::{Following, Reporter};
use crate::suspects::Method;
use crate::testing::{discovery, failing};
use crate::{files, output, suspects};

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
    /// A folder or zip of Java files, or several
    #[arg(long, value_name = "DIR", num_args = 1..)]
    source: Vec<PathBuf>,
    /// GZoltar's files, JaCoCo's reports or a ranking, plain, gzipped or zipped
    #[arg(long, value_name = "DIR_OR_FILE", num_args = 1..)]
    coverage: Vec<PathBuf>,
    /// Test output: files, or a folder of reports
    #[arg(long, value_name = "FILE_OR_DIR", num_args = 1..)]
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

impl Arguments {
    fn draft<'a>(&'a self, origin: CaseOrigin<'a>, report: &'a str, reporter: &Reporter) -> CaseDraft<'a> {
        CaseDraft {
            project: &self.project,
            origin,
            report,
            already_red: BTreeSet::new(),
            warnings: reporter.warnings(),
        }
    }
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    arguments.case.check()?;
    let top = arguments.top.unwrap_or(if json { usize::MAX } else { LINES_IN_TABLE });
    if arguments.source.is_empty() && arguments.coverage.is_empty() && arguments.failure.is_empty() {
        from_build(&arguments, top, json)
    } else {
        from_files::run(&arguments, top, json)
    }
}

fn from_build(arguments: &Arguments, top: usize, json: bool) -> Result<()> {
    let report = files::read_report(arguments.report.as_deref())?;
    let method = Method { formula: arguments.formula, fusion: arguments.fusion, without: arguments.without.clone() };
    crate::signals::catch()?;
    let reporter = Reporter::new(Following::Patches);
    let project = Project::test(&arguments.project, &discovery(arguments.timeout)?, &reporter.monitor)?;
    let mut groups = Vec::new();
    for targets in suspects::groups(&project, &arguments.target, &reporter.monitor)? {
        let lines = suspects::of_targets(&project, &targets, &report, &method, &reporter.monitor)?;
        groups.push((targets, lines));
    }
    let targets = project.targets(&arguments.target)?;
    let already_red = &project.failing() - &targets;
    // Reported after the lines, which a failed write must not cost.
    let case_written = arguments.case.path.as_ref().map_or(Ok(()), |path| {
        let mut draft = arguments.draft(CaseOrigin::Build(&project), &report, &reporter);
        draft.already_red = already_red.clone();
        draft.write_located(path, groups.iter().map(|(targets, lines)| (project.failures(targets), &lines[..])))
    });
    groups.iter_mut().for_each(|(_, lines)| lines.truncate(top));
    if !json {
        let shown = groups.iter().map(|(targets, lines)| format!("{}\n{}", failing(targets), suspects::table(lines)));
        output::line(Vec::from_iter(shown).join("\n\n"));
        return case_written;
    }
    output::json(&json!({
        "lines": Vec::from_iter(suspects::merged(groups.iter().map(|(_, lines)| lines)).into_iter().take(top)),
        "groups": Vec::from_iter(groups.iter().map(|(targets, lines)| json!({ "targets": targets, "lines": lines }))),
        "already_red": already_red, "targets": targets,
        "fusion": arguments.fusion.unwrap_or(Model::shipped().default), "warnings": reporter.warnings(),
    }));
    case_written
}
