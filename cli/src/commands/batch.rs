use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fixpick_core::history::bug_id;
use fixpick_core::rank::plan;
use fixpick_core::text::FileNames;
use fixpick_core::{limits, sheet};
use fixpick_engine::generate::{Toolbox, ToolsFile};
use serde_json::json;

use super::plan::shell_line;
use crate::bug::BugArguments;
use crate::evidence::{CostArguments, HistoryArguments, ScoringArguments, load_histories};
use crate::{files, output};

/// Plan many bugs in one call. With --tools, print one job a line for GNU parallel or a Slurm array
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick batch bugs.csv --budget 3 --json
  fixpick batch bugs.csv --tools tools.toml --out jobs | parallel
  fixpick history import jobs -o mine.json")]
pub struct Arguments {
    /// One row a file: bug, file, lines, and optionally test_errors and project (a folder, relative to this table)
    manifest: PathBuf,
    /// Without a project column, a bug's project is DIR/<bug>
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// The tools' commands and the test command
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// Each job records into a history of its own in this folder
    #[arg(long, default_value = "fixpick-jobs", value_name = "DIR")]
    out: PathBuf,
    /// One job for each bug and tool, in place of one for each bug that stops at the first passing patch
    #[arg(long, requires = "tools")]
    per_tool: bool,
    #[command(flatten)]
    history: HistoryArguments,
    #[command(flatten)]
    scoring: ScoringArguments,
    #[command(flatten)]
    cost: CostArguments,
}

struct Listed {
    name: String,
    project: PathBuf,
    bug: BugArguments,
}

fn read_manifest(arguments: &Arguments) -> Result<Vec<Listed>> {
    let folder = std::path::absolute(&arguments.manifest)?.parent().map(Path::to_path_buf).unwrap_or_default();
    let sources = arguments.sources.as_deref().map(std::path::absolute).transpose()?;
    let (mut bugs, mut places) = (Vec::new(), std::collections::HashMap::new());
    let read = sheet::read(
        &files::read_text(&arguments.manifest, limits::HISTORY)?,
        &[&["bug"], &["file"], &["lines"]],
        |row| {
            let (name, project) = (row.filled(&["bug"])?, row.text(&["project"]));
            let project = sources
                .as_ref()
                .filter(|_| project.is_empty())
                .map_or_else(|| folder.join(project), |sources| sources.join(name));
            let place = *places.entry(bug_id(name)).or_insert_with(|| {
                let errors = fixpick_core::failure::typed_errors(row.text(&["test_errors", "error"]));
                bugs.push(Listed {
                    name: name.into(),
                    project: project.clone(),
                    bug: BugArguments { errors, ..BugArguments::default() },
                });
                bugs.len() - 1
            });
            bugs[place].bug.files.push(format!(
                "{}:{}",
                files::name(&project.join(row.text(&["file"]))),
                row.text(&["lines"])
            ));
            Ok(())
        },
    );
    read.with_context(|| files::name(&arguments.manifest))?;
    Ok(bugs)
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let tools = arguments.tools.as_deref().map(ToolsFile::read).transpose()?;
    let toolbox = tools
        .as_ref()
        .map(|tools| anyhow::Ok(Toolbox::new(tools, load_histories(&arguments.history.names)?)?))
        .transpose()?;
    let mut evidence =
        toolbox.as_ref().map_or_else(|| arguments.history.evidence(), |toolbox| Ok(toolbox.evidence.clone()))?;
    arguments.scoring.ablate(&mut evidence);
    let options = arguments.scoring.options(&evidence, Some(&arguments.cost))?;
    let options = toolbox.as_ref().map_or(options.clone(), |toolbox| toolbox.restricted(options));
    let (mut names, mut planned) = (FileNames::default(), Vec::new());
    for listed in read_manifest(&arguments)? {
        let analysis = listed
            .bug
            .open()
            .and_then(|bug| Ok(bug.analyse()?))
            .with_context(|| format!("{}, {}", files::name(&arguments.manifest), listed.name))?;
        let plan = plan(&analysis.bug, &evidence, &options);
        let steps: Vec<_> =
            plan.steps.iter().filter(|step| step.applies && toolbox.is_some()).map(|step| step.tool.as_str()).collect();
        let groups = steps.chunks(if arguments.per_tool { 1 } else { usize::MAX });
        let jobs = groups
            .map(|tools| job(&arguments, &listed, tools, &names.next(&listed.name, "json")))
            .collect::<Result<Vec<_>>>()?;
        planned.push((listed.name, plan, jobs));
    }
    if json {
        let bugs = planned.iter().map(
            |(bug, plan, jobs)| json!({ "bug": bug, "steps": plan.steps, "warnings": plan.warnings, "jobs": jobs }),
        );
        output::json(&json!({ "bugs": Vec::from_iter(bugs) }));
    } else if toolbox.is_some() {
        planned.iter().flat_map(|(.., jobs)| jobs).for_each(output::line);
    } else {
        let rows = planned.iter().map(|(bug, plan, _)| {
            let steps = &plan.steps[..plan.worthwhile_steps];
            let chance = output::percent(steps.last().map_or(0.0, |step| step.cumulative_chance));
            vec![bug.clone(), chance, Vec::from_iter(steps.iter().map(|step| step.tool.as_str())).join(", ")]
        });
        output::table(&["Bug", ">Chance", "Plan"], rows);
    }
    Ok(())
}

/// Paths are absolute, since a cluster may start the job anywhere.
fn job(arguments: &Arguments, listed: &Listed, tools: &[&str], history: &str) -> Result<String> {
    let absolute = |path: &Path| std::path::absolute(path).map(|path| files::name(&path));
    let mut words = vec![files::name(&std::env::current_exe()?), "run".into()];
    words.extend(listed.bug.files.iter().cloned());
    words.extend(listed.bug.errors.iter().map(|error| format!("--error={error}")));
    words.extend(tools.iter().map(|tool| format!("--tool={tool}")));
    words.push(format!("--name={}", listed.name));
    for (flag, path) in arguments
        .tools
        .iter()
        .map(|tools| ("tools", tools))
        .chain([("project", &listed.project), ("history", &arguments.out.join(history))])
    {
        words.push(format!("--{flag}={}", absolute(path)?));
    }
    shell_line(&words)
}
