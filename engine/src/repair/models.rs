//! The language models that the user names for a repair.

use std::path::Path;

use fixpick_core::features::Bug;
use fixpick_core::history::Goal;
use fixpick_core::rank::{Cost, Options, plan};

use crate::error::refuse;
use crate::generate::Allowance;
use crate::{Result, Toolbox, ToolsFile, files, histories, secrets};

pub struct Models {
    file: ToolsFile,
    names: Vec<String>,
    pub(super) allowance: Allowance,
}

impl Models {
    /// The named models of `tools`, or else of the tools.toml in the current folder or the project. Together they may
    /// cost `dollars`. `None` if none is named. All that could stop a model is checked now, before the build.
    pub fn named(typed: &[String], tools: Option<&Path>, project: &Path, dollars: Option<f64>) -> Result<Option<Self>> {
        tools.iter().for_each(|path| secrets::hide_keys_named_in(path));
        let Some(first) = typed.first() else { return Ok(None) };
        let Some(path) = &tools.map_or_else(|| ToolsFile::find(project), |path| Ok(Some(path.into())))? else {
            refuse!(
                "--model needs a tools.toml that says where the model listens. Write one, or name it with --tools:\n  \
                 [tools.{first}]\n  endpoint = \"http://127.0.0.1:8080/v1\""
            );
        };
        let allowance = match dollars {
            Some(dollars) if dollars < 0.0 => refuse!("--dollars must be 0 or more, not {dollars}."),
            dollars => dollars.map(Allowance::of_dollars).unwrap_or_default(),
        };
        let (file, mut names) = (ToolsFile::read(path)?, Vec::new());
        let toolbox = Toolbox::new(&file, Vec::new())?;
        for typed in typed {
            let name = toolbox.named(typed)?;
            if !toolbox.is_model(name) {
                let path = files::name(path);
                refuse!("{path}: {name} is a program, and no model with an endpoint. fixpick run starts those.");
            }
            toolbox.check_ready(name, &allowance)?;
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        Ok(Some(Self { file, names, allowance }))
    }

    /// With the published record of models, and the user's own.
    pub(super) fn toolbox(&self, own_history: Option<&Path>) -> Result<Toolbox<'_>> {
        Toolbox::new(&self.file, histories::load(&histories::with_own("repairbench", own_history))?)
    }

    /// The models' names in the order of their plan. Those that it leaves out come last, since the user named them.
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
