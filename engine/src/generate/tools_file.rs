//! tools.toml: how to run each repair tool and the tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fixpick_core::rank::Formula;
use fixpick_core::{limits, line_ranges};
use serde::Deserialize;

use super::placeholders::OF_A_JOB;
use super::tool_entry::ToolEntry;
use crate::command::{FIRST_PLACEHOLDERS, Values};
use crate::error::{InFile, refuse};
use crate::{Bug, Command, Error, Result, Tests, files, path_in, seconds, secrets};

const VERSION: u32 = 1;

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
    #[serde(skip)]
    folder: PathBuf,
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
        let mut file: Self = toml::from_str(&files::read_text(path, limits::TEXT)?).in_file(path)?;
        file.check().in_file(path)?;
        file.tools.values().flat_map(|tool| &tool.api_key_env).for_each(|variable| secrets::hide(variable));
        file.folder = std::path::absolute(path).in_file(path)?.parent().map(Path::to_path_buf).unwrap_or_default();
        file.project = file.folder.join(&file.project);
        Ok(file)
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
        let placeholders = [&FIRST_PLACEHOLDERS[..], &OF_A_JOB].concat();
        for argument in commands.flat_map(|command| &command.arguments) {
            let word = argument.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
            if !word.is_empty() && word.chars().all(char::is_alphabetic) && !placeholders.contains(&word) {
                refuse!("{argument} is no placeholder. They are {}.", placeholders.join(", "));
            }
        }
        Ok(())
    }

    /// The placeholders that do not depend on the copy.
    pub(super) fn values(&self, bug: &Bug) -> Result<Values> {
        let (mut paths, mut lines) = (Vec::new(), Vec::new());
        for file in &bug.files {
            let path = path_in(&self.project, &file.path)?;
            // A name that starts with a dash would be read as a flag.
            paths.push(if path.starts_with('-') { format!("./{path}") } else { path });
            lines.push(line_ranges::format(&file.lines));
        }
        let error = Formula::Paper.error(&bug.errors).or(bug.errors.first().map(String::as_str));
        Ok(vec![
            ("tools", vec![files::name(&self.folder)]),
            ("bug", paths.iter().zip(&lines).map(|(path, lines)| format!("{path}:{lines}")).collect()),
            ("file", vec![paths.first().cloned().unwrap_or_default()]),
            ("lines", vec![lines.first().cloned().unwrap_or_default()]),
            ("error", vec![error.unwrap_or_default().to_string()]),
        ])
    }

    pub fn has_models(&self) -> bool {
        self.tools.values().any(|tool| tool.endpoint.is_some())
    }

    pub fn has_test_command(&self) -> bool {
        self.test.is_some()
    }

    /// How the file says that this bug's project is tested.
    pub fn tests(&self, bug: &Bug) -> Result<Tests> {
        let Some(test) = &self.test else {
            refuse!("tools.toml has no test command. Add one, as in test = \"ant test\".")
        };
        self.tests_by(test.with_values(self.values(bug)?))
    }

    /// Another test command, under the file's time-out.
    pub fn tests_by(&self, command: Command) -> Result<Tests> {
        let mut tests = Tests::new(command);
        tests.timeout = Some(seconds(self.test_timeout)?);
        Ok(tests)
    }
}

pub(super) fn in_table(name: &str) -> impl Fn(Error) -> Error {
    move |error| Error::Input(format!("[tools.{name}]: {error}"))
}
