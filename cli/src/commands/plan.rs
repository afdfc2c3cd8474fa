//! `fixpick plan`: prints the order in which to try repair tools on a bug, or a framework's commands that run them.

use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::history::CatalogEntry;
use fixpick_core::rank::{Cost, Plan, PlanWarning, Runner, next_steps, plan};
use fixpick_engine::histories;

use crate::bug::BugArguments;
use crate::evidence::{CostArguments, HistoryArguments, ScoringArguments, choice, for_planning, with_bug};
use crate::output::shell_line;
use crate::output::{self, chance};

/// Plan which repair tools to try on a bug, in order, with the chance that each fixes it
///
/// Each step is the best next try if the steps before it have failed. `fixpick rank`, in contrast, scores each tool on
/// its own.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick plan Cart.java:15 --error NullPointerException --budget 5
  fixpick plan Cart.java:15 --any-project --jdk 17
  fixpick plan Cart.java:15 --history repairbench --goal plausible --cost usd --budget 0.05
  fixpick plan XYSeries.java:548 --runner repairthemall --id Chart-5")]
pub struct Arguments {
    #[command(flatten)]
    bug: BugArguments,
    #[command(flatten)]
    history: HistoryArguments,
    #[command(flatten)]
    scoring: ScoringArguments,
    #[command(flatten)]
    cost: CostArguments,
    /// With --any-project: the JDK version that your project uses, such as 17. Tools that need an older one are left
    /// out
    #[arg(long, requires = "any_project", value_name = "VERSION")]
    jdk: Option<u32>,
    /// Use only the tools and models that this tools.toml file defines
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// Instead of the plan, print the commands that run its tools in this repair framework
    #[arg(long, requires = "id", value_parser = choice::<Runner>())]
    runner: Option<Runner>,
    /// With --runner: the framework's name for the benchmark
    #[arg(long, default_value = "Defects4J")]
    benchmark: String,
    /// With --runner: the bug's id, such as Chart-5 for RepairThemAll, or its position in the bug list for Cerberus
    #[arg(long, requires = "runner")]
    id: Option<String>,
}

pub fn run(mut arguments: Arguments, json: bool) -> Result<()> {
    let is_advice = arguments.scoring.any_project && arguments.tools.is_none();
    if is_advice && arguments.history.names.is_empty() {
        arguments.history.names.push(histories::ALL.into());
    }
    let load = || for_planning(arguments.tools.as_deref(), &arguments.history, &arguments.scoring, &arguments.cost);
    let ((evidence, options), analysis) = with_bug(&arguments.bug, load)?;
    let mut plan = if is_advice {
        next_steps(&analysis.bug, &evidence, &options, arguments.jdk)
    } else {
        plan(&analysis.bug, &evidence, &options)
    };
    plan.warnings.splice(0..0, analysis.warnings.into_iter().map(PlanWarning::General));
    output::warn(&plan.warnings);
    if plan.steps.is_empty() && arguments.history.has_only_files() {
        output::note("--history replaces the built-in evidence. Add --history pepr to plan its tools too.");
    }
    match arguments.runner.zip(arguments.id) {
        Some((runner, id)) => {
            let tools: Vec<_> = plan.steps.iter().map(|step| step.tool.as_str()).collect();
            let runnable = runner.commands(&tools, &arguments.benchmark, &id)?;
            output::warn(
                (!runnable.missing_tools.is_empty())
                    .then(|| format!("{runner} lacks {}.", runnable.missing_tools.join(", "))),
            );
            if json {
                output::json(
                    &serde_json::json!({ "steps": plan.steps, "commands": runnable.commands, "missing_tools": runnable.missing_tools }),
                );
            } else {
                runnable.commands.iter().try_for_each(|command| shell_line(command).map(output::line))?;
            }
        }
        None if json => output::json(&plan),
        None => print(&plan),
    }
    Ok(())
}

fn print(plan: &Plan) {
    let mut notes: Vec<&String> = Vec::new();
    let mut rows = Vec::new();
    for (step, number) in plan.steps.iter().zip(1..) {
        notes.extend(step.cautions.iter().filter(|caution| !notes.contains(caution)).collect::<Vec<_>>());
        let marks = notes
            .iter()
            .zip(1..)
            .filter(|(note, _)| step.cautions.contains(note))
            .map(|(_, mark)| format!(" [{mark}]"));
        let (tool, spent) = (step.tool.clone() + &marks.collect::<String>(), plan.unit.format(step.cumulative_cost));
        rows.push(vec![
            number.to_string(),
            tool,
            CatalogEntry::of(&step.tool).map_or("not listed".into(), |listing| listing.runs_on.to_string()),
            chance(step.chance),
            chance(step.cumulative_chance),
            spent,
            step.usd.map(|usd| Cost::Usd.format(usd)).unwrap_or_default(),
            step.reason.clone(),
        ]);
    }
    output::table(&[">#", "Tool", "Runs on", ">Chance", ">So far", ">Spent", ">Price", "Why"], rows);
    if plan.steps.iter().any(|step| step.from_benchmark) {
        output::line("\nThe chances are success rates on benchmark bugs. Each assumes that earlier steps failed.");
    }
    if plan.steps.iter().any(|step| CatalogEntry::is_for_benchmarks(&step.tool)) {
        output::line("\nAdd --any-project to skip benchmark-only tools. fixpick tools lists what each tool needs.");
    }
    if plan.worthwhile_steps < plan.steps.len() {
        output::line(format!("\nStop after step {}: each later one adds under 0.5% chance.", plan.worthwhile_steps));
    }
    notes.iter().zip(1..).for_each(|(note, mark)| output::line(format!("[{mark}] {note}")));
}
