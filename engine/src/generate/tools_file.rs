//! tools.toml: how to run each repair tool and the tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fixpick_core::rank::Formula;
use fixpick_core::{limits, line_ranges};
use serde::Deserialize;

use crate::command::Values;
use crate::error::{InFile, refuse};
use crate::{Bug, Command, Result, Tests, files, path_in, seconds};

const PLACEHOLDERS: [&str; 7] = ["project", "tools", "patch", "bug", "file", "lines", "error"];
const VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolsFile {
    #[serde(default = "first_version")]
    version: u32,
    /// The folder to copy. In the file, it is relative to the file.
    #[serde(default)]
    pub project: PathBuf,
    test: Command,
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

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ToolEntry {
    pub command: Command,
    pub timeout: Option<f64>,
    pub usd: Option<f64>,
    /// The exit codes that mean "no patch found". Any other but 0 is a crash.
    #[serde(default)]
    pub failed_exit_codes: Vec<i32>,
}

impl ToolsFile {
    pub fn read(path: &Path) -> Result<Self> {
        let mut file: Self = toml::from_str(&files::read_text(path, limits::TEXT)?).in_file(path)?;
        file.check().in_file(path)?;
        file.folder = std::path::absolute(path).in_file(path)?.parent().map(Path::to_path_buf).unwrap_or_default();
        file.project = file.folder.join(&file.project);
        Ok(file)
    }

    fn check(&self) -> Result<()> {
        if self.version != VERSION {
            refuse!("version {} is from a newer Fixpick. Update Fixpick.", self.version);
        }
        if self.tools.is_empty() {
            refuse!("it lists no tool. Add a [tools.NAME] table with a command.");
        }
        for amount in self.tools.values().filter_map(|tool| tool.timeout).chain([self.timeout, self.test_timeout]) {
            seconds(amount)?;
        }
        let commands = self.tools.values().map(|tool| &tool.command).chain([&self.test]);
        for argument in commands.flat_map(|command| &command.arguments) {
            let word = argument.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
            if !word.is_empty() && word.chars().all(char::is_alphabetic) && !PLACEHOLDERS.contains(&word) {
                refuse!("{argument} is no placeholder. They are {}.", PLACEHOLDERS.join(", "));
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

    /// How the file says that this bug's project is tested.
    pub fn tests(&self, bug: &Bug) -> Result<Tests> {
        let mut tests = Tests::new(self.test.with_values(self.values(bug)?));
        tests.timeout = Some(seconds(self.test_timeout)?);
        Ok(tests)
    }
}
