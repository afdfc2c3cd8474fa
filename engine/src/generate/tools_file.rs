//! Reads and validates tools.toml, which says how to run each repair tool and the tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fixpick_core::history::History;
use fixpick_core::limits;
use serde::Deserialize;

use super::endpoint::Endpoint;
use super::placeholders;
use super::tool_entry::ToolEntry;
use crate::error::{InFile, refuse};
use crate::{Command, Error, MarkedBug, ProjectOptions, Result, TestCommands, files, histories, seconds, secrets};

const VERSION: u32 = 1;
const ENDPOINT_VARIABLE: &str = "OPENAI_BASE_URL";
const KEY_VARIABLE: &str = "OPENAI_API_KEY";
const USUAL_ENDPOINT: &str = "https://api.openai.com/v1";

/// The contents of a tools.toml.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolsFile {
    #[serde(default = "first_version")]
    version: u32,
    /// The project folder. In tools.toml, the path is relative to that file.
    #[serde(default)]
    pub project: PathBuf,
    /// The test command. Without one, Fixpick finds and runs the Maven or Gradle build.
    test: Option<Command>,
    #[serde(default = "two_hours")]
    pub(super) timeout: f64,
    #[serde(default = "ten_minutes")]
    test_timeout: f64,
    pub(super) tools: BTreeMap<String, ToolEntry>,
    /// The path of tools.toml, as the user gave it.
    #[serde(skip)]
    pub(crate) path: PathBuf,
    /// The absolute path of the folder that contains tools.toml.
    #[serde(skip)]
    pub(super) folder: PathBuf,
}

fn first_version() -> u32 {
    1
}

fn two_hours() -> f64 {
    7200.0
}

fn ten_minutes() -> f64 {
    600.0
}

impl ToolsFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path, limits::TEXT)?;
        secrets::hide_keys_named_by(&text);
        let mut file: Self = toml::from_str(&text).in_file(path)?;
        file.check().in_file(path)?;
        file.folder = std::path::absolute(path).in_file(path)?.parent().map(Path::to_path_buf).unwrap_or_default();
        file.path = path.into();
        file.project = file.folder.join(&file.project);
        Ok(file)
    }

    /// Configures the named models from `OPENAI_BASE_URL` and `OPENAI_API_KEY`. `None` if neither variable is set.
    pub(crate) fn of_environment(models: &[String]) -> Result<Option<Self>> {
        let value_of = |variable| std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
        let api_key_env = value_of(KEY_VARIABLE).map(|_| KEY_VARIABLE.to_string());
        let Some(endpoint) = value_of(ENDPOINT_VARIABLE).or(api_key_env.as_ref().map(|_| USUAL_ENDPOINT.into())) else {
            return Ok(None);
        };
        Endpoint::parse(&endpoint).in_file(Path::new(ENDPOINT_VARIABLE))?;
        secrets::hide_key_in(KEY_VARIABLE);
        let entry = |name: &String| (name.clone(), ToolEntry::of_model(name, &endpoint, api_key_env.clone()));
        Ok(Some(Self {
            version: VERSION,
            project: PathBuf::new(),
            test: None,
            timeout: two_hours(),
            test_timeout: ten_minutes(),
            tools: models.iter().map(entry).collect(),
            path: ENDPOINT_VARIABLE.into(),
            folder: PathBuf::new(),
        }))
    }

    /// Finds the tools.toml in the current folder, or else in the project. Fails if git tracks it: the file says where
    /// code and keys are sent, so one that may have come with a clone must be named explicitly.
    pub(crate) fn find(project: &Path) -> Result<Option<PathBuf>> {
        let Some(path) = secrets::usual_tools_files(project).into_iter().find(|path| path.is_file()) else {
            return Ok(None);
        };
        if is_tracked_by_git(&path) {
            let name = files::name(&path);
            refuse!(
                "{name}: git tracks this file, so it may have come with the project, and it says where your code and your \
                 key are sent. Read it, and then name it with --tools {name}."
            );
        }
        Ok(Some(path))
    }

    fn check(&self) -> Result<()> {
        if self.version != VERSION {
            refuse!(
                "this Fixpick reads version {VERSION}, not {}. If the file is from a newer Fixpick, update Fixpick.",
                self.version
            );
        }
        if self.tools.is_empty() {
            refuse!("it lists no tool. Add a [tools.NAME] table with a command or an endpoint.");
        }
        for (name, tool) in &self.tools {
            tool.check().map_err(in_table(name))?;
        }
        for amount in self.tools.values().filter_map(|tool| tool.timeout).chain([self.timeout, self.test_timeout]) {
            seconds(amount)?;
        }
        let commands = self.tools.values().flat_map(|tool| &tool.command).chain(&self.test);
        for argument in commands.flat_map(|command| &command.arguments) {
            let word = argument.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
            if !word.is_empty() && word.chars().all(char::is_alphabetic) && !placeholders::ALL.contains(&word) {
                refuse!(
                    "{argument} is not a known placeholder. The placeholders are {}.",
                    placeholders::ALL.join(", ")
                );
            }
        }
        Ok(())
    }

    /// Loads the named histories. The default is `pepr`, plus `repairbench` if any tool is a language model.
    pub fn histories(&self, names: &[String]) -> Result<Vec<Arc<History>>> {
        if names.is_empty() && self.tools.values().any(|tool| tool.endpoint.is_some()) {
            return histories::load(&["pepr".into(), "repairbench".into()]);
        }
        histories::load(names)
    }

    /// The options for testing this bug's project. It is tested by `test` if given, or else by this file's test
    /// command, or else by its Maven or Gradle build.
    pub(crate) fn project_options(&self, bug: &MarkedBug, test: Option<Command>) -> Result<ProjectOptions> {
        let values = placeholders::of_bug(&bug.lines_in(&self.project)?, &bug.errors, &self.folder);
        let commands = test.or_else(|| Some(self.test.as_ref()?.with_values(values))).map(TestCommands::new);
        let timeout = commands.is_some().then(|| seconds(self.test_timeout)).transpose()?;
        Ok(ProjectOptions { commands, timeout, bug: Some(bug.clone()), ..ProjectOptions::default() })
    }
}

/// Whether git tracks `path`, which must be a file named tools.toml.
fn is_tracked_by_git(path: &Path) -> bool {
    let mut git = std::process::Command::new("git");
    git.current_dir(Path::new(".").join(path.parent().unwrap_or(path)));
    // Disable `fsmonitor`, through which a repository's config could run a program. `safe.directory` lets git read a
    // repository that another user owns.
    git.args([
        "-c",
        "core.fsmonitor=false",
        "-c",
        "safe.directory=*",
        "ls-files",
        "--error-unmatch",
        secrets::TOOLS_FILE,
    ]);
    git.output().is_ok_and(|output| output.status.success())
}

/// Returns a function that prefixes an error with `[tools.NAME]`.
pub(super) fn in_table(name: &str) -> impl Fn(Error) -> Error {
    move |error| Error::Input(format!("[tools.{name}]: {error}"))
}
