//! tools.toml: how to run each repair tool and the tests.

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

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolsFile {
    #[serde(default = "first_version")]
    version: u32,
    /// The folder to copy. In the file, it is relative to the file.
    #[serde(default)]
    pub project: PathBuf,
    /// Without one, the build is discovered.
    test: Option<Command>,
    #[serde(default = "two_hours")]
    pub(super) timeout: f64,
    #[serde(default = "ten_minutes")]
    test_timeout: f64,
    pub(super) tools: BTreeMap<String, ToolEntry>,
    /// The file itself, as the user named it.
    #[serde(skip)]
    pub(crate) path: PathBuf,
    /// The absolute path of its folder.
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

    /// Models of these names at the server that OpenAI's usual variables name. `None` if neither variable is set.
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

    /// The tools.toml of the current folder, or else of the project. It says where code and keys are sent, so one that
    /// may have come with a clone has to be named by the user.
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
            refuse!("version {} is from a newer Fixpick. Update Fixpick.", self.version);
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
                refuse!("{argument} is no placeholder. They are {}.", placeholders::ALL.join(", "));
            }
        }
        Ok(())
    }

    /// The named histories. With language models among the tools, the default has their family's record too.
    pub fn histories(&self, names: &[String]) -> Result<Vec<Arc<History>>> {
        if names.is_empty() && self.tools.values().any(|tool| tool.endpoint.is_some()) {
            return histories::load(&["pepr".into(), "repairbench".into()]);
        }
        histories::load(names)
    }

    /// How this bug's project is tested: by `test`, or else as the file says, or else by the discovered build.
    pub(crate) fn project_options(&self, bug: &MarkedBug, test: Option<Command>) -> Result<ProjectOptions> {
        let values = placeholders::of_bug(&bug.lines_in(&self.project)?, &bug.errors, &self.folder);
        let commands = test.or_else(|| Some(self.test.as_ref()?.with_values(values))).map(TestCommands::new);
        let timeout = commands.is_some().then(|| seconds(self.test_timeout)).transpose()?;
        Ok(ProjectOptions { commands, timeout, bug: Some(bug.clone()), ..ProjectOptions::default() })
    }
}

/// Of a file with the usual name.
fn is_tracked_by_git(path: &Path) -> bool {
    let mut git = std::process::Command::new("git");
    git.current_dir(Path::new(".").join(path.parent().unwrap_or(path)));
    // A repository's own settings could name a program for `fsmonitor`, and one of another owner must still be read.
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

pub(super) fn in_table(name: &str) -> impl Fn(Error) -> Error {
    move |error| Error::Input(format!("[tools.{name}]: {error}"))
}
