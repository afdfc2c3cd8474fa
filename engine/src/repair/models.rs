//! The language models that the user names for a repair.

use std::path::Path;

use fixpick_core::features::Bug;
use fixpick_core::history::Goal;
use fixpick_core::rank::{Cost, Options, plan};

use crate::error::refuse;
use crate::generate::SpendingLimit;
use crate::{Result, Toolbox, ToolsFile, files, histories, secrets};

/// The language models to ask in a repair, with their configuration and spending limit.
pub struct Models {
    file: ToolsFile,
    names: Vec<String>,
    pub(super) spending_limit: SpendingLimit,
}

/// The user's options for language models.
pub struct ModelChoice<'a> {
    /// The model names, as the user typed them.
    pub names: &'a [String],
    /// The tools.toml that the user named, if any.
    pub tools: Option<&'a Path>,
    /// The most dollars that all models may cost together.
    pub dollars: Option<f64>,
    /// Whether the user allows sending code to another machine. It applies only if no tools.toml is used.
    pub may_send_code: bool,
}

impl Models {
    /// Sets up the models that the user named, or returns `None` if they named none. The settings come from the named
    /// tools.toml, or else the one in the current folder or the project, or else OpenAI's environment variables.
    /// Configuration errors are reported here, before the slow build.
    pub fn named(choice: &ModelChoice, project: &Path) -> Result<Option<Self>> {
        choice.tools.iter().for_each(|path| secrets::hide_keys_named_in(path));
        let Some(first) = choice.names.first() else { return Ok(None) };
        let path = choice.tools.map_or_else(|| ToolsFile::find(project), |path| Ok(Some(path.into())))?;
        let described = path.as_deref().map(ToolsFile::read).transpose()?;
        let Some(file) = described.map_or_else(|| ToolsFile::of_environment(choice.names), |file| Ok(Some(file)))?
        else {
            refuse!(
                "Fixpick does not know the endpoint of the model {first}. Set OPENAI_BASE_URL and, if the server \
                 needs a key, OPENAI_API_KEY. Or write a \
                 tools.toml:\n  [tools.\"{first}\"]\n  endpoint = \"http://127.0.0.1:8080/v1\""
            );
        };
        let spending_limit = match choice.dollars {
            Some(dollars) if dollars < 0.0 => refuse!("--dollars must be 0 or more, not {dollars}."),
            dollars => dollars.map(SpendingLimit::of_dollars).unwrap_or_default(),
        };
        let (toolbox, mut names) = (Toolbox::new(&file, Vec::new())?, Vec::new());
        for typed in choice.names {
            let name = toolbox.named(typed)?;
            if !toolbox.takes_prompt(name) {
                let path = files::name(&file.path);
                refuse!(
                    "{path}: {name} is a program without {{prompt}} in its command, so it cannot be a --model. Use \
                     fixpick run for it."
                );
            }
            // A file that Fixpick found by itself may have come with the project.
            match (toolbox.risk_of(name).filter(|_| choice.tools.is_none()), path.as_deref().map(files::name)) {
                (Some(risk), Some(path)) => {
                    refuse!("{path}: {name} {risk}. If this file is yours, name it with --tools {path}.")
                }
                (Some(risk), None) if !choice.may_send_code => {
                    refuse!("asking {name} {risk}. To allow that, add --send-code.")
                }
                _ => toolbox.check_ready(name, &spending_limit)?,
            }
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        Ok(Some(Self { file, names, spending_limit }))
    }

    /// A toolbox whose evidence is RepairBench's published results plus the user's own history.
    pub(super) fn toolbox(&self, own_history: Option<&Path>) -> Result<Toolbox<'_>> {
        Toolbox::new(&self.file, histories::load(&histories::with_own("repairbench", own_history))?)
    }

    /// The models' names, in the order of the plan for this bug. Models that the plan leaves out still come last,
    /// because the user named them.
    pub(super) fn in_plan_order(&self, toolbox: &Toolbox, bug: &Bug) -> Result<Vec<String>> {
        let mut names = self.names.iter().map(|name| toolbox.named(name).cloned()).collect::<Result<Vec<_>>>()?;
        let (named, others): (Vec<_>, Vec<_>) = toolbox.evidence.tools.iter().partition(|tool| names.contains(&tool.0));
        let options = Options {
            cost: if named.iter().all(|tool| tool.1.usd.is_some()) { Cost::Usd } else { Cost::Runs },
            goal: Some(Goal::Plausible),
            excluded_tools: others.iter().map(|tool| tool.0.clone()).collect(),
            ..Options::default()
        };
        let steps = plan(bug, &toolbox.evidence, &options).steps;
        names.sort_by_key(|name| steps.iter().position(|step| step.tool == *name).unwrap_or(usize::MAX));
        Ok(names)
    }
}
