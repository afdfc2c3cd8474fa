//! Runs the tools of a tools.toml on one bug until a patch passes, and records each outcome.

mod order;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use fixpick_core::features::Bug;
use fixpick_core::history::{Attempt, Details, Outcome};
use fixpick_core::limits;
use fixpick_core::rank::{Cost, Options};
pub use order::ToolOrder;

use crate::explain::on_marked_lines;
use crate::generate::{Generator, Job, SpendingLimit};
use crate::search::Search;
use crate::{
    Cancel, Command, Conclusion, Event, MarkedBug, Monitor, Project, ProjectOptions, Recording, Result, Toolbox, Trial,
    files,
};

/// The options of [`run_tools`].
pub struct ToolsOptions<'a> {
    /// The tools to choose from. Its evidence decides their order, and should include the history of `recording`.
    pub toolbox: &'a Toolbox<'a>,
    pub bug: &'a MarkedBug,
    /// The history to record outcomes in. A tool that already has an outcome there is not run again.
    pub recording: &'a Recording,
    /// The recorded outcomes after which a tool is run again anyway.
    pub retried: Vec<Outcome>,
    pub order: ToolOrder,
    /// How the tools are scored, and the budget.
    pub scoring: Options,
    /// How many tools run at a time.
    pub jobs: NonZeroUsize,
    /// The failing tests that a patch must fix, as the user typed them.
    pub targets: Vec<String>,
    /// A test command that overrides the one in tools.toml.
    pub test: Option<Command>,
    /// Folders in which patched code may write. The tools themselves may write everywhere.
    pub writable: Vec<PathBuf>,
    pub bug_report: Option<&'a Path>,
    /// The folder for logs and patches, with a subfolder for each bug and seed.
    pub logs: PathBuf,
}

/// A tool's recorded outcome from an earlier run, which is reused instead of running the tool again.
#[derive(Debug)]
pub struct EarlierRun {
    pub tool: String,
    pub attempt: Attempt,
    pub details: Details,
}

/// The result of [`run_tools`].
#[derive(Debug, Default)]
pub struct ToolsReport {
    pub earlier: Vec<EarlierRun>,
    /// The trials of this run, in the order in which they ended. Tools that were cancelled are left out.
    pub trials: Vec<Trial>,
    /// The folder of this bug's logs and patches. `None` if no tool had to run.
    pub logs: Option<PathBuf>,
    pub was_interrupted: bool,
}

impl ToolsReport {
    /// The first tool whose patch passes and was not judged wrong, with its attempt.
    pub fn fix(&self) -> Option<(&str, &Attempt)> {
        let earlier = self.earlier.iter().map(|run| (run.tool.as_str(), &run.attempt));
        let mut attempts = earlier.chain(self.trials.iter().map(|trial| (trial.tool.as_str(), &trial.attempt)));
        attempts.find(|(_, attempt)| matches!(attempt.outcome, Outcome::Plausible | Outcome::Correct))
    }

    pub fn conclusion(&self) -> Conclusion {
        match self.fix() {
            Some(_) => Conclusion::PatchPasses,
            None => Conclusion::of(self.trials.iter().map(|trial| trial.verdict)),
        }
    }
}

/// Runs the tools on one bug until a patch passes. Tools with a recorded outcome are skipped, so the same call resumes
/// after an interruption.
pub fn run_tools(options: &ToolsOptions, monitor: &Monitor) -> Result<ToolsReport> {
    let ToolsOptions { toolbox, scoring, .. } = options;
    let features = options.bug.analyse()?.bug;
    let mut earlier = runs_on_record(options, &features)?;
    let dollars_spent: f64 = earlier.iter().filter_map(|run| run.attempt.usd).sum();
    earlier.retain(|run| !options.retried.contains(&run.attempt.outcome));
    let mut report = ToolsReport { earlier, ..ToolsReport::default() };
    if report.fix().is_some() {
        return Ok(report);
    }
    let done: Vec<_> = report.earlier.iter().map(|run| run.tool.as_str()).collect();
    let tools = options.order.tools(toolbox, &features, scoring, &done, monitor)?;
    if tools.is_empty() {
        return Ok(report);
    }

    let repetition = options.recording.seed.map(|seed| format!("-seed{seed}")).unwrap_or_default();
    let logs = options.logs.join(features.record_id().replace('@', "_") + &repetition);
    let spending_limit = match (scoring.cost, scoring.budget) {
        (Cost::Usd, Some(budget)) => SpendingLimit::of_dollars(budget - dollars_spent),
        _ => SpendingLimit::default(),
    };
    report.trials = run_in_order(&tools, options, spending_limit, &logs, monitor)?;
    Ok(ToolsReport { logs: Some(logs), was_interrupted: monitor.is_cancelled(), ..report })
}

fn runs_on_record(options: &ToolsOptions, bug: &Bug) -> Result<Vec<EarlierRun>> {
    let (history, seed) = (options.recording.history.read()?, options.recording.seed.map(|seed| seed.to_string()));
    let run_of = |tool: &String| {
        let (key, attempt) = history.own_repetition(bug, tool, seed.as_deref())?;
        let details = history.details(key).cloned().unwrap_or_default();
        Some(EarlierRun { tool: key.tool.clone(), attempt: attempt.clone(), details })
    };
    Ok(options.toolbox.names().filter_map(run_of).collect())
}

fn run_in_order(
    tools: &[String],
    options: &ToolsOptions,
    mut spending_limit: SpendingLimit,
    logs: &Path,
    monitor: &Monitor,
) -> Result<Vec<Trial>> {
    let ToolsOptions { toolbox, recording, scoring, .. } = options;
    let bug_report = options.bug_report.map(|path| files::read_text(path, limits::TEXT)).transpose()?;
    tools.iter().try_for_each(|tool| toolbox.check_ready(tool, &spending_limit))?;
    let project_options = ProjectOptions {
        targets: options.targets.clone(),
        writable: options.writable.clone(),
        unpatched_log: Some(logs.join("unpatched.log")),
        ..toolbox.file.project_options(options.bug, options.test.clone())?
    };
    let project = &Project::open(&toolbox.file.project, project_options, monitor)?;
    let bug = &on_marked_lines(project, project.targets()?, project.marked_bug().expect("it was opened with one"))?;
    let validator = &project.validator(&bug.targets, monitor)?;
    monitor.emit(Event::Targets { targets: &bug.targets, already_red: &validator.unpatched.already_red });

    if let (Cost::Seconds, Some(budget)) = (scoring.cost, scoring.budget) {
        spending_limit = spending_limit.within(Duration::try_from_secs_f64(budget).unwrap_or(Duration::MAX));
    }
    let job = Job {
        project,
        bug,
        logs: logs.into(),
        name: recording.name.as_deref(),
        seed: recording.seed,
        bug_report: bug_report.as_deref().unwrap_or_default(),
        bug_report_file: options.bug_report,
        spending_limit,
    };
    let generators = tools.iter().map(|tool| toolbox.generator(tool, &job)).collect::<Result<_>>()?;
    let search = Search { recording: Some(*recording).zip(bug.features.as_ref()), ..Search::new(validator) };
    until_one_passes(generators, &search, options.jobs, monitor)
}

/// Runs the generators, `jobs` at a time. A passing patch, or an outcome that cannot be saved, cancels the tools that
/// are still running.
fn until_one_passes(
    generators: Vec<Box<dyn Generator + Send + '_>>,
    search: &Search,
    jobs: NonZeroUsize,
    monitor: &Monitor,
) -> Result<Vec<Trial>> {
    let (jobs, done) = (jobs.get().min(generators.len()), Cancel::default());
    let monitor = &monitor.also_cancelled_by(&done);
    let (waiting, trials) = (Mutex::new(generators.into_iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no job panics").next();
    let work = || -> Result<()> {
        while !monitor.is_cancelled()
            && let Some(mut generator) = next()
        {
            let Some(trial) = search.run(&mut *generator, monitor).inspect_err(|_| done.cancel())?.trial else { break };
            if !trial.passing.is_empty() || trial.problem.is_some() {
                done.cancel();
            }
            trials.lock().expect("no job panics").push(trial);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let jobs: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("no job panics"))
    })?;
    Ok(trials.into_inner().expect("no job panics"))
}
