use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use fixpick_core::history::Outcome;
use fixpick_engine::history_file::read_or_new;
use fixpick_engine::{Command, Recording, ToolOrder, Toolbox, ToolsFile, ToolsOptions, ToolsReport, run_tools};

use crate::attempts::{self, AttemptRow};
use crate::bug::BugArguments;
use crate::evidence::{CostArguments, ScoringArguments};
use crate::progress::{ProgressStyle, monitor};
use crate::test_arguments::{AllowWrite, exit_code, note_tests};
use crate::{files, output, signals};

#[derive(clap::ValueEnum, Clone, Copy)]
enum Order {
    Plan,
    Ranking,
}

/// Run your repair tools in order until a patch passes, and record the outcomes. Exits 1 if none passes
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  fixpick run src/shop/Cart.java:15 --tools tools.toml --history mine.json --jobs 2

tools.toml:
  [tools.TBar]
  command = [\"{tools}/tbar.sh\", \"{project}\", \"{file}\", \"{lines}\"]
  [tools.Local]
  endpoint = \"http://127.0.0.1:8080/v1\"")]
pub struct Arguments {
    #[command(flatten)]
    bug: BugArguments,
    /// The tools' commands and the test command
    #[arg(long, value_name = "FILE")]
    tools: PathBuf,
    /// Outcomes are recorded here, and a rerun goes on from them
    #[arg(long, value_name = "FILE")]
    history: PathBuf,
    /// Further histories to order the tools by [default: pepr, and with models repairbench too]
    #[arg(long, value_name = "H")]
    evidence: Vec<String>,
    #[arg(long, default_value = "plan")]
    order: Order,
    /// Run exactly these tools, in this order
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,
    /// How many tools run at a time
    #[arg(short, long, default_value = "1", value_name = "K")]
    jobs: NonZeroUsize,
    /// The folder to copy [default: as tools.toml says]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Where patches and logs go [default: the history's name with .runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A name for the bug, such as Shop_12
    #[arg(long)]
    name: Option<String>,
    /// A failing test that a patch must mend: Class, Class#method or pkg.Class#method [default: all that fail]
    #[arg(long, value_name = "TEST")]
    target: Vec<String>,
    /// Runs all tests; a shell reads it [default: as tools.toml says, or else the Maven or Gradle build]
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// The bug report, for models and {report}
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// For models and {seed}. Runs with different seeds are kept as repetitions
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run again the tools that crashed
    #[arg(long)]
    retry_crashed: bool,
    /// Run again the tools that failed, as after mending the tests
    #[arg(long)]
    retry_failed: bool,
    #[command(flatten)]
    writable: AllowWrite,
    #[command(flatten)]
    scoring: ScoringArguments,
    #[command(flatten)]
    cost: CostArguments,
}

pub fn run(arguments: Arguments, json: bool) -> Result<ExitCode> {
    let mut tools = ToolsFile::read(&arguments.tools)?;
    tools.project = arguments.project.unwrap_or(tools.project);
    let bug = arguments.bug.open()?;
    let recording = Recording::new(&arguments.history, arguments.name, arguments.seed)?;
    let mut histories = tools.histories(&arguments.evidence)?;
    histories.push(read_or_new(&arguments.history)?.into());
    let mut toolbox = Toolbox::new(&tools, histories)?;
    arguments.scoring.ablate(&mut toolbox.evidence);
    let retried =
        [arguments.retry_crashed.then_some(Outcome::Crashed), arguments.retry_failed.then_some(Outcome::Failed)];
    let options = ToolsOptions {
        toolbox: &toolbox,
        bug: &bug,
        recording: &recording,
        retried: retried.into_iter().flatten().collect(),
        order: match arguments.order {
            _ if !arguments.tool.is_empty() => ToolOrder::Named(arguments.tool),
            Order::Plan => ToolOrder::Plan,
            Order::Ranking => ToolOrder::Ranking,
        },
        scoring: arguments.scoring.options(&toolbox.evidence, Some(&arguments.cost))?,
        jobs: arguments.jobs,
        targets: arguments.target,
        test: arguments.test.as_deref().map(Command::shell),
        writable: arguments.writable.folders,
        bug_report: arguments.report.as_deref(),
        logs: arguments.out.unwrap_or_else(|| arguments.history.with_extension("runs")),
    };
    signals::catch()?;
    let report = run_tools(&options, &monitor(ProgressStyle::Tools))?;
    print(&report, json);
    match report.trials.iter().find_map(|trial| trial.problem.clone()) {
        Some(problem) => Err(problem.into()),
        None => Ok(exit_code(report.conclusion())),
    }
}

fn print(report: &ToolsReport, json: bool) {
    if report.was_interrupted {
        output::note("Interrupted. A tool that was running is not recorded, and the same command resumes.");
    }
    report.logs.iter().for_each(|logs| output::note(format!("Logs: {}", files::name(logs))));
    note_tests("Flaky", report.trials.iter().flat_map(|trial| &trial.flaky).collect::<BTreeSet<_>>());
    let earlier = report.earlier.iter().map(|run| AttemptRow::earlier(&run.tool, &run.attempt, &run.details));
    let rows: Vec<_> = earlier.chain(report.trials.iter().map(AttemptRow::of)).collect();
    if json {
        let (fixed_by, patch) = report.fix().map(|(tool, attempt)| (tool, &attempt.patch)).unzip();
        output::json(&serde_json::json!({ "attempts": rows, "fixed_by": fixed_by, "patch": patch }));
    } else if !rows.is_empty() || !report.was_interrupted {
        output::line(attempts::table(&rows));
    }
}
