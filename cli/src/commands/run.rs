use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fixpick_core::features;
use fixpick_core::history::Outcome;
use fixpick_core::rank::{Cost, plan, rank};
use fixpick_engine::generate::{Allowance, Job, Toolbox, ToolsFile};
use fixpick_engine::store::Store;
use fixpick_engine::{Bug, Command, Monitor, Project, Recording, Search, Trial, Validator};

use crate::attempts::{self, Row};
use crate::bug::BugArguments;
use crate::evidence::{CostArguments, ScoringArguments, histories_for};
use crate::progress::{Following, Reporter};
use crate::testing::{discovery, exit_code, note_baseline, note_tests};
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
    scoring: ScoringArguments,
    #[command(flatten)]
    cost: CostArguments,
}

pub fn run(arguments: Arguments, json: bool) -> Result<ExitCode> {
    let mut tools = ToolsFile::read(&arguments.tools)?;
    tools.project = arguments.project.clone().unwrap_or(tools.project);
    let bug = arguments.bug.open()?;
    let features = bug.analyse()?.bug;
    let store = Store::open(&arguments.history)?;
    let own = Arc::new(store.read()?);
    let toolbox = Toolbox::new(&tools, [histories_for(&tools, &arguments.evidence)?, vec![own.clone()]].concat())?;
    let seed = arguments.seed.map(|seed| seed.to_string());
    let on_record = || toolbox.names().filter_map(|tool| own.own_repetition(&features, tool, seed.as_deref()));
    let standing = on_record().filter(|(_, attempt)| match attempt.outcome {
        Outcome::Crashed => !arguments.retry_crashed,
        Outcome::Failed => !arguments.retry_failed,
        _ => true,
    });
    let mut rows = Vec::from_iter(standing.map(|(key, attempt)| Row::earlier(&key.tool, attempt, own.details(key))));
    let mut queue = ordered(&arguments, &toolbox, &features, &rows)?;
    queue.retain(|tool| rows.iter().all(|row| row.tool != *tool));

    let mut trials = Vec::new();
    if !queue.is_empty() && !rows.iter().any(Row::is_fix) {
        let logs = arguments.out.clone().unwrap_or_else(|| arguments.history.with_extension("runs"));
        let repetition = seed.as_ref().map(|seed| format!("-seed{seed}")).unwrap_or_default();
        let mut job = Job::new(&logs.join(features.record_id().replace('@', "_") + &repetition));
        (job.name, job.seed, job.report) =
            (arguments.name.clone().unwrap_or_default(), arguments.seed, arguments.report.clone());
        if let (Cost::Usd, Some(budget)) = (arguments.cost.cost, arguments.cost.budget) {
            job.allowance =
                Allowance::of_dollars(budget - on_record().filter_map(|(_, attempt)| attempt.usd).sum::<f64>());
        }
        let recording = Recording::new(store, arguments.name.clone())?.with_seed(arguments.seed);
        trials =
            Work { arguments: &arguments, tools: &tools, toolbox: &toolbox, bug: &bug }.run(&queue, job, recording)?;
    }
    rows.extend(trials.iter().map(Row::of));
    print(&rows, json);
    match trials.iter().find_map(|trial| trial.problem.clone()) {
        Some(problem) => Err(problem.into()),
        None if rows.iter().any(Row::is_fix) => Ok(ExitCode::SUCCESS),
        None => Ok(exit_code(&Vec::from_iter(trials.iter().map(|trial| trial.verdict)))),
    }
}

struct Work<'a> {
    arguments: &'a Arguments,
    tools: &'a ToolsFile,
    toolbox: &'a Toolbox<'a>,
    bug: &'a Bug,
}

impl Work<'_> {
    fn run(&self, queue: &[String], job: Job, recording: Recording) -> Result<Vec<Trial>> {
        let Self { arguments, tools, toolbox, bug } = *self;
        files::read_report(arguments.report.as_deref())?;
        for tool in queue {
            toolbox.check_ready(tool, &job.allowance).with_context(|| files::name(&arguments.tools))?;
        }
        // The bug's files must lie in the project, and a build takes long to find that out.
        bug.files.iter().try_for_each(|file| fixpick_engine::path_in(&tools.project, &file.path).map(drop))?;
        signals::catch()?;
        let monitor = &Reporter::new(Following::Tools).monitor;
        let discovers = arguments.test.is_none() && !tools.has_test_command();
        let build =
            discovers.then(|| anyhow::Ok(Project::test(&tools.project, &discovery(None)?, monitor)?)).transpose()?;
        let mut job = job;
        job.build = build.as_ref();
        let validator = self.validator(&mut job, monitor)?;
        note_baseline(validator.baseline());
        if let (Cost::Seconds, Some(budget)) = (arguments.cost.cost, arguments.cost.budget) {
            job.allowance = job.allowance.within(Duration::try_from_secs_f64(budget).unwrap_or(Duration::MAX));
        }
        let generators = queue.iter().map(|tool| toolbox.generator(tool, bug, &job)).collect::<Result<Vec<_>, _>>()?;
        let mut search = Search::new(bug, &validator);
        (search.jobs, search.recording) = (arguments.jobs, Some(recording));
        let trials = search.run(&Vec::from_iter(generators.iter().map(|generator| &**generator)), monitor)?;
        if monitor.is_cancelled() {
            output::note("Interrupted. A tool that was running is not recorded, and the same command resumes.");
        }
        output::note(format!("Logs: {}", files::name(&job.logs)));
        Ok(trials)
    }

    /// It also tells the job where the tests' output is.
    fn validator(&self, job: &mut Job, monitor: &Monitor) -> Result<Validator> {
        let Self { arguments, tools, bug, .. } = *self;
        if let Some(build) = job.build {
            job.test_output = Some(build.logs.join("build.log"));
            return Ok(build.validator(&build.targets(&arguments.target)?, monitor)?);
        }
        let mut tests =
            arguments.test.as_deref().map_or_else(|| tools.tests(bug), |test| tools.tests_by(Command::shell(test)))?;
        job.test_output = Some(job.logs.join("unpatched.log"));
        (tests.targets, tests.unpatched_log) = (arguments.target.clone(), job.test_output.clone());
        Ok(Validator::new(&tools.project, tests, monitor)?)
    }
}

fn print(rows: &[Row], json: bool) {
    note_tests("Flaky", std::collections::BTreeSet::from_iter(rows.iter().flat_map(|row| &row.flaky)));
    if json {
        let fix = rows.iter().find(|row| row.is_fix());
        let (fixed_by, patch) = (fix.map(|fix| &fix.tool), fix.map(|fix| &fix.patch));
        output::json(&serde_json::json!({ "attempts": rows, "fixed_by": fixed_by, "patch": patch }));
    } else if !rows.is_empty() || !signals::interruption().is_cancelled() {
        output::line(attempts::table(rows));
    }
}

/// `standing` are the earlier runs that are not to be repeated.
fn ordered(arguments: &Arguments, toolbox: &Toolbox, bug: &features::Bug, standing: &[Row]) -> Result<Vec<String>> {
    let named =
        arguments.tool.iter().map(|name| toolbox.named(name).cloned().with_context(|| files::name(&arguments.tools)));
    let mut evidence = toolbox.evidence.clone();
    arguments.scoring.ablate(&mut evidence);
    let options = toolbox.restricted(arguments.scoring.options(&evidence, Some(&arguments.cost))?);
    // A plan would leave out the tools that are to run again, or under another seed.
    evidence.forget_own_runs(bug, |tool| toolbox.named(tool).is_ok() && standing.iter().all(|row| row.tool != tool));
    match arguments.order {
        _ if !arguments.tool.is_empty() => named.collect(),
        _ if standing.iter().any(Row::is_fix) => Ok(Vec::new()),
        Order::Ranking => {
            let ranked = rank(bug, &evidence, &options).tools.into_iter().map(|tool| tool.name);
            if options.budget.is_some() && options.cost != Cost::Runs {
                bail!("a ranking knows nothing of cost. Use --order plan, or a budget of runs.");
            }
            Ok(ranked.take(options.budget.map_or(usize::MAX, |runs| runs as usize)).collect())
        }
        Order::Plan => {
            let plan = plan(bug, &evidence, &options);
            // No chance is shown here.
            output::warn(plan.warnings.iter().filter(|warning| !warning.contains("chance")));
            let planned = Vec::from_iter(plan.steps.into_iter().map(|step| step.tool));
            let is_left_out = |tool: &&String| !planned.contains(tool) && standing.iter().all(|row| row.tool != **tool);
            let left_out = Vec::from_iter(toolbox.names().filter(is_left_out).map(String::as_str));
            if !left_out.is_empty() {
                output::note(format!(
                    "Not in the plan: {}. --tool NAME runs a tool all the same.",
                    left_out.join(", ")
                ));
            }
            Ok(planned)
        }
    }
}
