//! The tools in the user's tools.toml, and the generators that run them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fixpick_core::history::{Evidence, History};
use fixpick_core::model::Question;
use fixpick_core::rank::Options;
use fixpick_core::text::FileNames;

use super::endpoint::Endpoint;
use super::model::{LanguageModel, ModelSettings};
use super::outside_tool::OutsideTool;
use super::placeholders::OF_A_BUILD;
use super::tool_entry::ToolEntry;
use super::tools_file::in_table;
use super::{Generator, Job, SpendingLimit, ToolsFile, model, placeholders};
use crate::error::{InFile, refuse};
use crate::histories::evidence_of;
use crate::secrets::ApiKey;
use crate::{Command, Error, Result, files, seconds};

/// The tools of a tools.toml, under the names that the histories use for them.
pub struct Toolbox<'a> {
    pub(crate) file: &'a ToolsFile,
    entries: BTreeMap<String, &'a ToolEntry>,
    /// The evidence from the histories, extended with each of these tools and its price.
    pub evidence: Evidence,
}

impl<'a> Toolbox<'a> {
    pub fn new(file: &'a ToolsFile, mut histories: Vec<Arc<History>>) -> Result<Self> {
        let known = evidence_of(&histories);
        let (mut entries, mut described) = (BTreeMap::new(), History::default());
        for (name, entry) in &file.tools {
            let (name, mut tool) = match known.tool_named(name) {
                Some(index) => known.tools[index].clone(),
                None => (described.spelling_of_tool(name)?, Default::default()),
            };
            tool.usd = entry.usd.or(model::estimated_price(entry)).or(tool.usd);
            tool.family = entry.family.clone().unwrap_or(tool.family);
            if entry.endpoint.is_some() {
                // Fixpick's prompt may contain several methods, even if a published study gave this model only one.
                (tool.language_model, tool.single_function) = (true, false);
                if tool.family.is_empty() {
                    tool.family = model::FAMILY.into();
                }
            }
            described.describe_tool(&name, tool, 0).map_err(|error| error.within(format!("[tools.{name}]")))?;
            entries.insert(name, entry);
        }
        histories.push(described.into());
        Ok(Self { file, entries, evidence: evidence_of(&histories) })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    /// Looks up a tool's name, ignoring case.
    pub(crate) fn named(&self, typed: &str) -> Result<&String> {
        match self.names().find(|name| name.eq_ignore_ascii_case(typed)) {
            Some(name) => Ok(name),
            None => {
                refuse!("{}: it has no tool called {typed}. Add a [tools.{typed}] table.", files::name(&self.file.path))
            }
        }
    }

    /// Whether the tool is a language model, or a program that is given the prompt.
    pub(crate) fn takes_prompt(&self, name: &str) -> bool {
        self.entries[name].command.as_ref().is_none_or(|command| command.uses("prompt"))
    }

    /// Describes the risk of using this tool: it sends code to another host, or starts a program. `None` for a model on
    /// a local server.
    pub(crate) fn risk_of(&self, name: &str) -> Option<String> {
        match self.entries[name].endpoint.as_deref().map(Endpoint::parse) {
            Some(Ok(endpoint)) if endpoint.is_on_this_machine() => None,
            Some(Ok(endpoint)) => Some(format!("sends your code to {}", endpoint.host())),
            _ => Some("starts a program".into()),
        }
    }

    /// Returns `options` with all tools excluded that are not in this toolbox.
    pub fn restricted(&self, mut options: Options) -> Options {
        let others = self.evidence.tools.iter().map(|(name, _)| name).filter(|name| !self.entries.contains_key(*name));
        options.excluded_tools.extend(others.cloned());
        options
    }

    /// Checks, before the slow build, that a tool can run. Fails if its key or a required price is missing, or if the
    /// user has not allowed sending it code.
    pub(crate) fn check_ready(&self, name: &str, spending_limit: &SpendingLimit) -> Result<()> {
        let entry = self.entries[self.named(name)?];
        let checked = match entry.command {
            Some(_) => entry.api_key_env.as_deref().map(ApiKey::from_variable).transpose().map(drop),
            None => ModelSettings::new(name, entry, spending_limit.dollars_left().is_some()).map(drop),
        };
        checked.map_err(in_table(name)).in_file(&self.file.path)
    }

    /// Creates the generator that runs the named program or model on a job.
    pub(crate) fn generator<'j>(&self, name: &str, job: &Job<'j>) -> Result<Box<dyn Generator + Send + 'j>> {
        let name = self.named(name)?;
        let entry = self.entries[name];
        if let Some(command) = &entry.command {
            return Ok(Box::new(self.outside_tool(name, command, job)?));
        }
        let settings =
            ModelSettings::new(name, entry, job.spending_limit.dollars_left().is_some()).map_err(in_table(name))?;
        Ok(Box::new(LanguageModel::new(name, settings, job, self.log_of(name, &job.logs))))
    }

    fn log_of(&self, name: &str, logs: &Path) -> PathBuf {
        let mut file_names = FileNames::default();
        file_names.next("unpatched", "log");
        let up_to_it = self.names().take_while(|other| other.as_str() <= name);
        logs.join(up_to_it.fold(String::new(), |_, name| file_names.next(name, "log")))
    }

    fn outside_tool<'j>(&self, name: &str, command: &Command, job: &Job<'j>) -> Result<OutsideTool<'j>> {
        let entry = self.entries[name];
        let of_bug = placeholders::of_bug(&job.bug.faulty, &job.bug.errors, &self.file.folder);
        let mut command = command.with_values([of_bug, placeholders::of_job(job)].concat());
        command.environment.extend(entry.env.clone());
        let built = match OF_A_BUILD.iter().find(|placeholder| command.uses(placeholder)) {
            Some(placeholder) => Some(job.project.built().ok_or_else(|| {
                Error::Input(format!(
                    "[tools.{name}]: {{{placeholder}}} is known only for a Maven or Gradle build that Fixpick runs \
                     itself. Remove the test command, or replace the placeholder with the paths."
                ))
            })?),
            None => None,
        };
        let key = |variable: &String| Ok((variable.clone(), ApiKey::from_variable(variable)?));
        Ok(OutsideTool {
            name: name.into(),
            timeout: seconds(entry.timeout.unwrap_or(self.file.timeout))?,
            usd: entry.usd,
            prompt_tokens: entry.prompt_tokens.unwrap_or(Question::USUAL_TOKENS),
            failed_exit_codes: entry.failed_exit_codes.clone(),
            log: self.log_of(name, &job.logs),
            key: entry.api_key_env.as_ref().map(key).transpose().map_err(in_table(name))?,
            job: job.clone(),
            result: None,
            command,
            built,
        })
    }
}
