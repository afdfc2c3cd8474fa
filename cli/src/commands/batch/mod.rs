//! `fixpick batch`: plans repair tools for many bugs, and can print a `fixpick run` job for each.

mod manifest;
mod slurm;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fixpick_core::rank::plan;
use fixpick_core::text::FileNames;
use manifest::ListedBug;
use serde_json::json;

use crate::evidence::{CostArguments, HistoryArguments, ScoringArguments, for_planning};
use crate::output::shell_line;
use crate::test_arguments::AllowWrite;
use crate::{files, output};

/// Plan repair tools for many bugs at once, or print jobs that run them
///
/// With --tools, it prints one `fixpick run` command on each line, for GNU parallel. Add --slurm for a Slurm job array.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick batch bugs.csv --budget 3 --json
  fixpick batch bugs.csv --tools tools.toml --out jobs | parallel
  fixpick batch bugs.csv --tools tools.toml --out jobs --seeds 1,2,3 --slurm | sbatch
  fixpick history import jobs -o mine.json")]
pub struct Arguments {
    /// A CSV table of bugs, with one row for each faulty file
    ///
    /// It needs the columns bug, file and lines. The columns test_errors, project, test, targets and report are
    /// optional.
    manifest: PathBuf,
    /// The folder with each bug's project at DIR/<bug>. It is used for rows that name no project
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// The tools.toml file with the commands that start your repair tools and run the tests
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// The folder for the jobs' results. Each job writes its own history file there
    #[arg(long, default_value = "fixpick-jobs", value_name = "DIR")]
    out: PathBuf,
    /// Print one job for each bug and tool
    ///
    /// By default, each bug has one job, which stops at the first passing patch.
    #[arg(long, requires = "tools")]
    per_tool: bool,
    /// Repeat every job with each of these random seeds, separated by commas
    #[arg(long, requires = "tools", value_delimiter = ',', value_name = "SEEDS")]
    seeds: Vec<u64>,
    /// Print a Slurm job array script, to submit with sbatch
    #[arg(long, requires = "tools")]
    slurm: bool,
    /// Your Slurm cluster's MaxArraySize. If there are more jobs than this, each array task runs several
    #[arg(long, requires = "slurm", default_value = "1000", value_name = "N")]
    max_array_size: NonZeroUsize,
    #[command(flatten)]
    writable: AllowWrite,
    #[command(flatten)]
    history: HistoryArguments,
    #[command(flatten)]
    scoring: ScoringArguments,
    #[command(flatten)]
    cost: CostArguments,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let (evidence, options) =
        for_planning(arguments.tools.as_deref(), &arguments.history, &arguments.scoring, &arguments.cost)?;
    let seeds = if arguments.seeds.is_empty() {
        vec![None]
    } else {
        arguments.seeds.iter().copied().map(Some).collect::<Vec<_>>()
    };
    let (mut names, mut planned) = (FileNames::default(), Vec::new());
    for listed in manifest::read(&arguments.manifest, arguments.sources.as_deref())? {
        let analysis = listed
            .bug
            .open()
            .and_then(|bug| Ok(bug.analyse()?))
            .with_context(|| format!("{}, {}", files::name(&arguments.manifest), listed.name))?;
        let plan = plan(&analysis.bug, &evidence, &options);
        let mut jobs = Vec::new();
        if arguments.tools.is_some() {
            let steps: Vec<_> = plan.steps.iter().map(|step| step.tool.as_str()).collect();
            for tools in steps.chunks(if arguments.per_tool { 1 } else { usize::MAX }) {
                for &seed in &seeds {
                    let history =
                        names.next(&history_name(&listed.name, arguments.per_tool.then(|| tools[0]), seed), "json");
                    jobs.push(job(&arguments, &listed, tools, seed, &history)?);
                }
            }
            if jobs.is_empty() {
                output::note(format!("warning: {} gets no job. {}", listed.name, plan.warning_texts().join(" ")));
            }
        }
        planned.push((listed.name, plan, jobs));
    }
    if json {
        let bugs = planned.iter().map(
            |(bug, plan, jobs)| json!({ "bug": bug, "steps": plan.steps, "warnings": plan.warnings, "jobs": jobs }),
        );
        output::json(&json!({ "bugs": Vec::from_iter(bugs) }));
    } else if arguments.slurm {
        let jobs: Vec<_> = planned.iter().flat_map(|(.., jobs)| jobs).collect();
        let script = slurm::script(&jobs, arguments.max_array_size.get(), &arguments.out)?;
        output::bytes(script.as_bytes());
    } else if arguments.tools.is_some() {
        planned.iter().flat_map(|(.., jobs)| jobs).for_each(output::line);
    } else {
        let rows = planned.iter().map(|(bug, plan, _)| {
            let steps = &plan.steps[..plan.worthwhile_steps];
            let chance = output::chance(steps.last().map_or(0.0, |step| step.cumulative_chance));
            vec![bug.clone(), chance, steps.iter().map(|step| step.tool.as_str()).collect::<Vec<_>>().join(", ")]
        });
        output::table(&["Bug", ">Chance", "Plan"], rows);
    }
    Ok(())
}

/// The file name, without extension, of a job's history. It does not depend on the job's position in the batch, so jobs
/// still resume after the batch is planned again.
fn history_name(bug: &str, tool: Option<&str>, seed: Option<u64>) -> String {
    let parts = [Some(bug.to_string()), tool.map(String::from), seed.map(|seed| format!("seed{seed}"))];
    parts.into_iter().flatten().collect::<Vec<_>>().join("-")
}

/// The `fixpick run` command line for one job. Its paths are absolute, since a cluster may start it in any folder.
fn job(arguments: &Arguments, listed: &ListedBug, tools: &[&str], seed: Option<u64>, history: &str) -> Result<String> {
    let absolute = |path: &Path| std::path::absolute(path).map(|path| files::name(&path));
    let mut words = vec![files::name(&std::env::current_exe()?), "run".into()];
    words.extend(listed.bug.files.iter().cloned());
    words.extend(listed.bug.errors.iter().map(|error| format!("--error={error}")));
    words.extend(tools.iter().map(|tool| format!("--tool={tool}")));
    words.push(format!("--name={}", listed.name));
    words.extend(listed.test.iter().map(|test| format!("--test={test}")));
    words.extend(listed.targets.iter().map(|target| format!("--target={target}")));
    words.extend(listed.report.iter().map(|report| format!("--report={}", files::name(report))));
    words.extend(seed.map(|seed| format!("--seed={seed}")));
    if let Some(budget) = arguments.cost.budget {
        words.extend([format!("--cost={}", arguments.cost.cost), format!("--budget={budget}")]);
    }
    for (flag, path) in arguments
        .tools
        .iter()
        .map(|tools| ("tools", tools))
        .chain(arguments.writable.folders.iter().map(|folder| ("allow-write", folder)))
        .chain([("project", &listed.project), ("history", &arguments.out.join(history))])
    {
        words.push(format!("--{flag}={}", absolute(path)?));
    }
    shell_line(&words)
}
