use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use fixpick_core::features::Bug;
use fixpick_core::history::{Attempt, Outcome};
use fixpick_core::rank::{plan, rank};
use fixpick_engine::generate::{Generator, Toolbox, ToolsFile};
use fixpick_engine::store::Store;
use fixpick_engine::{Recording, Search, TestName, Trial, Validator, Verdict};
use serde::Serialize;
use serde_json::json;

use crate::bug::BugArguments;
use crate::evidence::{CostArguments, ScoringArguments, load_histories};
use crate::progress::{Following, Reporter, outcome_word};
use crate::testing::{exit_code, note_baseline, note_tests};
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
  test = [\"mvn\", \"-q\", \"test\"]
  [tools.TBar]
  command = [\"{tools}/tbar.sh\", \"{project}\", \"{file}\", \"{lines}\"]")]
pub struct Arguments {
    #[command(flatten)]
    bug: BugArguments,
    /// The tools' commands and the test command
    #[arg(long, value_name = "FILE")]
    tools: PathBuf,
    /// Outcomes are recorded here, and a rerun goes on from them
    #[arg(long, value_name = "FILE")]
    history: PathBuf,
    /// Further histories to order the tools by [default: pepr]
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

/// One tool's result. Its JSON keys are a contract.
#[derive(Serialize)]
struct Row {
    tool: String,
    outcome: Outcome,
    seconds: Option<f64>,
    usd: Option<f64>,
    patch: Option<String>,
    note: String,
    /// Why its patch fails or does not compile.
    reason: String,
    /// `None` with no patch, and for an earlier run.
    verdict: Option<Verdict>,
    flaky: Vec<TestName>,
    #[serde(skip)]
    shown_outcome: String,
}

impl Row {
    fn earlier(tool: &str, attempt: &Attempt) -> Self {
        let Attempt { outcome, seconds, usd, patch } = attempt.clone();
        let (tool, note, shown_outcome) = (tool.into(), "from an earlier run".into(), outcome.to_string());
        Self {
            tool,
            outcome,
            seconds,
            usd,
            patch,
            note,
            reason: String::new(),
            verdict: None,
            flaky: Vec::new(),
            shown_outcome,
        }
    }

    fn of(trial: &Trial) -> Self {
        let (note, flaky) = (trial.note.clone(), trial.flaky.clone());
        Self {
            note,
            reason: trial.reason.clone(),
            verdict: trial.verdict,
            flaky,
            shown_outcome: outcome_word(trial),
            ..Self::earlier(&trial.tool, &trial.attempt)
        }
    }

    fn is_fix(&self) -> bool {
        matches!(self.outcome, Outcome::Plausible | Outcome::Correct)
    }
}

pub fn run(arguments: Arguments, json: bool) -> Result<ExitCode> {
    let mut tools = ToolsFile::read(&arguments.tools)?;
    tools.project = arguments.project.clone().unwrap_or(tools.project);
    let bug = arguments.bug.open()?;
    let features = bug.analyse()?.bug;
    let store = Store::open(&arguments.history)?;
    let own = Arc::new(store.read()?);
    let toolbox = Toolbox::new(&tools, [load_histories(&arguments.evidence)?, vec![own.clone()]].concat())?;
    let earlier = |tool: &str| {
        own.own_attempt(&features, tool).filter(|attempt| match attempt.outcome {
            Outcome::Crashed => !arguments.retry_crashed,
            Outcome::Failed => !arguments.retry_failed,
            _ => true,
        })
    };
    let mut rows: Vec<_> = toolbox.names().filter_map(|tool| Some(Row::earlier(tool, earlier(tool)?))).collect();
    let is_fixed = rows.iter().any(Row::is_fix);
    let mut queue = ordered(&arguments, &toolbox, &features, is_fixed)?;
    queue.retain(|tool| earlier(tool).is_none());

    let mut trials = Vec::new();
    if !queue.is_empty() && !is_fixed {
        let recording = Recording::new(store, arguments.name.clone())?;
        let logs = arguments.out.clone().unwrap_or_else(|| arguments.history.with_extension("runs"));
        let logs = logs.join(features.record_id().replace('@', "_"));
        let outside_tools = toolbox.tools_for(&bug, &logs)?;
        let mut tests = tools.tests(&bug)?;
        (tests.targets, tests.unpatched_log) = (arguments.target.clone(), Some(logs.join("unpatched.log")));

        signals::catch()?;
        let monitor = Reporter::new(Following::Tools).monitor;
        let validator = Validator::new(&tools.project, tests, &monitor)?;
        note_baseline(validator.baseline());
        let mut search = Search::new(&bug, &validator);
        (search.jobs, search.recording) = (arguments.jobs, Some(recording));
        trials =
            search.run(&Vec::from_iter(queue.iter().map(|tool| &outside_tools[tool] as &dyn Generator)), &monitor)?;
    }
    rows.extend(trials.iter().map(Row::of));
    print(&rows, json);
    match trials.iter().find_map(|trial| trial.problem.clone()) {
        Some(problem) => Err(problem.into()),
        None if rows.iter().any(Row::is_fix) => Ok(ExitCode::SUCCESS),
        None => Ok(exit_code(&Vec::from_iter(trials.iter().map(|trial| trial.verdict)))),
    }
}

fn print(rows: &[Row], json: bool) {
    note_tests("Flaky", std::collections::BTreeSet::from_iter(rows.iter().flat_map(|row| &row.flaky)));
    if json {
        let fix = rows.iter().find(|row| row.is_fix());
        return output::json(
            &json!({ "attempts": rows, "fixed_by": fix.map(|fix| &fix.tool), "patch": fix.map(|fix| &fix.patch) }),
        );
    }
    if rows.is_empty() && signals::interruption().is_cancelled() {
        return;
    }
    let cells = |row: &Row| {
        let (seconds, note) =
            (format!("{:.1}", row.seconds.unwrap_or(0.0)), row.note.lines().next().unwrap_or_default());
        let note = if row.reason.is_empty() { note.into() } else { format!("{note} ({})", row.reason) };
        vec![row.tool.clone(), row.shown_outcome.clone(), seconds, note, row.patch.clone().unwrap_or_default()]
    };
    output::table(&["Tool", "Outcome", ">Seconds", "Note", "Patch"], rows.iter().map(cells));
}

fn ordered(arguments: &Arguments, toolbox: &Toolbox, bug: &Bug, is_fixed: bool) -> Result<Vec<String>> {
    let named = arguments.tool.iter().map(|name| match toolbox.names().find(|tool| tool.eq_ignore_ascii_case(name)) {
        Some(tool) => Ok(tool.clone()),
        None => {
            bail!("{}: it has no tool called {name}. Add a [tools.{name}] table.", files::name(&arguments.tools))
        }
    });
    let mut evidence = toolbox.evidence.clone();
    arguments.scoring.ablate(&mut evidence);
    let options = toolbox.restricted(arguments.scoring.options(&evidence, Some(&arguments.cost))?);
    match arguments.order {
        _ if !arguments.tool.is_empty() => named.collect(),
        _ if is_fixed => Ok(Vec::new()),
        Order::Ranking => {
            let ranked = rank(bug, &evidence, &options).tools.into_iter().map(|tool| tool.name);
            if options.budget.is_some() && options.cost != fixpick_core::rank::Cost::Runs {
                bail!("a ranking knows nothing of cost. Use --order plan, or a budget of runs.");
            }
            Ok(ranked.take(options.budget.map_or(usize::MAX, |runs| runs as usize)).collect())
        }
        Order::Plan => {
            let plan = plan(bug, &evidence, &options);
            output::warn(&plan.warnings);
            Ok(plan.steps.into_iter().filter(|step| step.applies).map(|step| step.tool).collect())
        }
    }
}
