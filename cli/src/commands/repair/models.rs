//! The language models that get a turn when Fixpick's own patches fail.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fixpick_core::history::Goal;
use fixpick_core::rank::{Cost, Options, plan};
use fixpick_engine::generate::{Allowance, Job, Toolbox, ToolsFile};
use fixpick_engine::{Monitor, Trial, Validator};

use super::Request;
use super::effort::Effort;
use crate::evidence::{load_histories, with_own};
use crate::{files, output};

#[derive(clap::Args)]
pub struct ModelArguments {
    /// A language model of tools.toml to ask if Fixpick's own patches fail; once for each. Your code is sent to it
    #[arg(long = "model", value_name = "NAME")]
    pub names: Vec<String>,
    /// The file that describes the models [default: tools.toml in the project, or else in the current folder]
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// The most that the models may cost together
    #[arg(long, alias = "usd", requires = "names", value_name = "N", value_parser = fixpick_core::sheet::parse_amount)]
    dollars: Option<f64>,
}

pub struct Models {
    file: ToolsFile,
    names: Vec<String>,
    allowance: Allowance,
}

impl Models {
    /// `None` if the user names none. All that could stop one is checked now, before the build.
    pub fn of(arguments: &ModelArguments, project: &Path) -> Result<Option<Self>> {
        let usual = [project.join("tools.toml"), "tools.toml".into()].into_iter().find(|path| path.is_file());
        let Some(first) = arguments.names.first() else {
            // Reading the file hides its keys from the tests.
            arguments.tools.iter().chain(&usual).for_each(|path| drop(ToolsFile::read(path)));
            return Ok(None);
        };
        let Some(path) = arguments.tools.clone().or(usual) else {
            bail!(
                "--model needs a tools.toml that says where the model listens. Write one, or name it with --tools:\n  \
                 [tools.{first}]\n  endpoint = \"http://127.0.0.1:8080/v1\""
            );
        };
        let allowance = match arguments.dollars {
            Some(dollars) if dollars < 0.0 => bail!("--dollars must be 0 or more, not {dollars}."),
            dollars => dollars.map(Allowance::of_dollars).unwrap_or_default(),
        };
        let (file, mut names) = (ToolsFile::read(&path)?, Vec::new());
        let toolbox = Toolbox::new(&file, Vec::new())?;
        for typed in &arguments.names {
            let name = toolbox.named(typed).with_context(|| files::name(&path))?;
            if !toolbox.is_model(name) {
                bail!(
                    "{}: {name} is a program, and no model with an endpoint. fixpick run starts those.",
                    files::name(&path)
                );
            }
            toolbox.check_ready(name, &allowance).with_context(|| files::name(&path))?;
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        Ok(Some(Self { file, names, allowance }))
    }

    /// Each in plan order, until one's patch passes or the time is up.
    pub fn ask(&self, turn: &Turn, time: Option<Duration>, monitor: &Monitor) -> Result<Vec<Trial>> {
        let Turn { request, effort, validator, .. } = *turn;
        let histories = load_histories(&with_own("repairbench", request.arguments.history.as_deref()))?;
        let toolbox = Toolbox::new(&self.file, histories)?;
        let mut job = Job::new(turn.logs);
        job.allowance = time.map_or(self.allowance.clone(), |time| self.allowance.within(time));
        job.lines = effort.suspects.iter().map(|suspect| suspect.place.clone()).collect();
        job.report = request.arguments.report.clone();

        let mut trials: Vec<Trial> = Vec::new();
        for name in self.in_plan_order(&toolbox, effort)? {
            if monitor.is_cancelled() || trials.iter().any(|trial| !trial.passing.is_empty()) {
                break;
            }
            let (model, mut search) = (toolbox.generator(&name, &effort.bug, &job)?, effort.search(request, validator));
            if !turn.writes_output {
                search.output = None;
            }
            for trial in search.run(&[&*model], monitor)? {
                output::note(format!("{name}: {}.", trial.note.trim_end_matches('.')));
                trials.push(trial);
            }
        }
        Ok(trials)
    }

    /// Those that a plan leaves out come last, since the user named them.
    fn in_plan_order(&self, toolbox: &Toolbox, effort: &Effort) -> Result<Vec<String>> {
        let mut names = self.names.iter().map(|name| toolbox.named(name).cloned()).collect::<Result<Vec<_>, _>>()?;
        let (named, others): (Vec<_>, Vec<_>) = toolbox.evidence.tools.iter().partition(|tool| names.contains(&tool.0));
        let options = Options {
            cost: if named.iter().all(|tool| tool.1.usd.is_some()) { Cost::Usd } else { Cost::Runs },
            goal: Some(Goal::Plausible),
            excluded_tools: others.iter().map(|tool| tool.0.clone()).collect(),
            ..Options::default()
        };
        let steps = plan(&effort.bug.analyse()?.bug, &toolbox.evidence, &options).steps;
        names.sort_by_key(|name| steps.iter().position(|step| step.tool == *name).unwrap_or(usize::MAX));
        Ok(names)
    }
}

/// The models' turn at one group of targets.
pub struct Turn<'a> {
    pub request: &'a Request<'a>,
    pub effort: &'a Effort,
    pub validator: &'a Validator,
    pub logs: &'a Path,
    /// Whether a passing patch goes to --output.
    pub writes_output: bool,
}
