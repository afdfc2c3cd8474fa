//! `fixpick run`: runs the user's repair tools on one bug, tests their patches and records the outcomes.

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
    /// The order of `fixpick plan`: each tool is the best next try if those before it fail
    Plan,
    /// The order of `fixpick rank`: by P-EPR score
    Ranking,
}

/// Run your installed repair tools on a bug until a patch passes, and record the outcomes
///
/// Each tool works in its own copy of the project. Exits 0 if a patch passes, 1 if none does, and 2 on an error or an
/// inconclusive result.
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
    /// The tools.toml file with the commands that start your repair tools and run the tests
    #[arg(long, value_name = "FILE")]
    tools: PathBuf,
    /// The history file to record the outcomes in. A rerun skips the tools that already have an outcome there
    #[arg(long, value_name = "FILE")]
    history: PathBuf,
    /// Another history to order the tools by: a file or a built-in name. Can be repeated
    ///
    /// [default: pepr, plus repairbench if tools.toml has a language model]
    #[arg(long, value_name = "H")]
    evidence: Vec<String>,
    /// The order in which to run the tools
    #[arg(long, default_value = "plan")]
    order: Order,
    /// A tool to run, instead of those that Fixpick would choose. Repeat it to run several in the given order
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,
    /// How many tools to run in parallel
    #[arg(short, long, default_value = "1", value_name = "K")]
    jobs: NonZeroUsize,
    /// The project's root folder [default: `project` in tools.toml, or else that file's folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The folder for patches and logs [default: named after the history file, such as mine.runs for mine.json]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A name for the bug, such as Shop_12
    #[arg(long)]
    name: Option<String>,
    /// A failing test that the patch must fix. Can be repeated [default: all failing tests]
    ///
    /// Write it as Class, Class#method or pkg.Class#method. Other failing tests are then allowed to keep failing.
    #[arg(long, value_name = "TEST")]
    target: Vec<String>,
    /// A shell command that runs all tests [default: `test` in tools.toml, or else the Maven or Gradle build]
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// A text file with the bug report. It goes to language models, and to tool commands as {report}
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// A random seed. It goes to language models, and to tool commands as {seed}
    ///
    /// Runs with different seeds are all kept in the history, as repetitions.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Rerun the tools that the history records as crashed on this bug
    #[arg(long)]
    retry_crashed: bool,
    /// Rerun the tools that the history records as failed on this bug, for example after you fix the tests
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
        output::note("Interrupted. Unfinished tools are not recorded. Run the same command to resume.");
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
