//! Commands to run in a copy of the project, and the expansion of `{name}` placeholders in them.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::confinement::{Confinement, MavenRepository, WriteAccess};
use crate::workspace::WorkingCopy;
use crate::{Result, files};

/// Placeholder names, each with its values.
pub(crate) type Values = Vec<(&'static str, Vec<String>)>;

/// A program with its arguments. It runs in a private copy of the project.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Command {
    pub(crate) arguments: Vec<String>,
    /// The placeholders' values. `None` if the command does not use placeholders, so that braces are left alone.
    values: Option<Values>,
    /// Options to append to environment variables such as `MAVEN_OPTS`, as (variable, option) pairs.
    pub(crate) options: Vec<(&'static str, String)>,
    /// Environment variables to set, replacing any inherited value. Their values may contain placeholders.
    pub(crate) environment: Vec<(String, String)>,
    /// Environment variables to set to the path of a file in the copy's notes folder, as (variable, file name) pairs.
    pub(crate) files_in_notes: Vec<(&'static str, &'static str)>,
    pub(crate) access: WriteAccess,
}

/// Parses a command from tools.toml: a list of arguments, or one string that is split as a shell would split it.
/// Splitting happens before placeholders are expanded.
impl TryFrom<toml::Value> for Command {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let arguments = match value {
            toml::Value::String(line) => shlex::split(&line),
            toml::Value::Array(items) => items.iter().map(|item| item.as_str().map(String::from)).collect(),
            _ => None,
        };
        match arguments {
            Some(arguments) if !arguments.is_empty() => Ok(Self::of(arguments)),
            _ => Err("write a command as a list of strings, such as [\"mvn\", \"-q\", \"test\"]"),
        }
    }
}

impl Command {
    /// A command that runs `line` in the system's shell.
    pub fn shell(line: &str) -> Self {
        let shell = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
        Self::of([shell[0], shell[1], line].map(String::from))
    }

    pub(crate) fn of(arguments: impl Into<Vec<String>>) -> Self {
        let (options, environment, files_in_notes, access) = Default::default();
        Self { arguments: arguments.into(), values: None, options, environment, files_in_notes, access }
    }

    /// Returns this command with its write access restricted, for running patched code in `copy`. `repository` is
    /// `Some` if the command runs Maven.
    pub(crate) fn confined_by(
        &self,
        confinement: &Confinement,
        copy: &WorkingCopy,
        repository: Option<&MavenRepository>,
    ) -> Result<Self> {
        let mut command = Self { access: confinement.access.clone(), ..self.clone() };
        command.environment.extend(confinement.gradle_variables()?);
        if let Some(repository) = repository {
            command.options.extend(repository.stand_in_for(copy)?.map(|option| ("MAVEN_OPTS", option)));
        }
        Ok(command)
    }

    pub(crate) fn with_arguments(&self, more: &[&str]) -> Self {
        let mut command = self.clone();
        command.arguments.extend(more.iter().map(|argument| argument.to_string()));
        command
    }

    /// Returns this command with additional placeholder values. `{project}`, `{patch}` and `{notes}` are added later,
    /// because they depend on the copy that the command runs in.
    pub(crate) fn with_values(&self, values: Values) -> Self {
        Self { values: Some([self.values.clone().unwrap_or_default(), values].concat()), ..self.clone() }
    }

    /// Makes Maven and Gradle continue with the other modules after a test fails, even when a script starts them.
    pub(crate) fn keep_going(&mut self) {
        self.options.push(("GRADLE_OPTS", "-Dorg.gradle.continue=true".into()));
        // With `install` or `deploy`, ignoring test failures would make Maven publish broken code.
        let mut words = self.arguments.iter().flat_map(|argument| argument.split_whitespace());
        if !words.any(|word| ["install", "deploy"].contains(&word)) {
            self.options.push(("MAVEN_OPTS", "-Dmaven.test.failure.ignore=true".into()));
        }
    }

    /// Returns this command with the Gradle daemon disabled, for an unconfined run. Otherwise the user's own builds
    /// could reuse the daemon, and it would be killed in the middle of one when Fixpick exits.
    pub(crate) fn without_gradle_daemon(&self) -> Self {
        let mut command = self.clone();
        command.options.push(("GRADLE_OPTS", "-Dorg.gradle.daemon=false".into()));
        command
    }

    /// Whether an argument or an environment value contains `{placeholder}`.
    pub(crate) fn uses(&self, placeholder: &str) -> bool {
        let mut texts = self.arguments.iter().chain(self.environment.iter().map(|(_, value)| value));
        texts.any(|text| {
            text.match_indices(&format!("{{{placeholder}}}")).any(|(at, _)| may_start_placeholder(&text[..at]))
        })
    }

    /// The environment variables to set when the command runs in `copy`. Fixpick's options are appended after the
    /// user's own, so that they take precedence.
    pub(crate) fn variables(&self, copy: &WorkingCopy) -> Vec<(String, String)> {
        let mut with_options = BTreeMap::new();
        for (variable, option) in &self.options {
            let users_own = || std::env::var(variable).unwrap_or_default();
            let value = with_options.entry(variable.to_string()).or_insert_with(users_own);
            *value = format!("{value} {option}").trim_start().to_string();
        }
        let values = self.values_in(copy);
        let own = self.environment.iter().map(|(variable, value)| (variable.clone(), fill(value, &values).join(" ")));
        let paths = self.files_in_notes.iter();
        let paths = paths.map(|(variable, file)| (variable.to_string(), files::name(&copy.notes_folder().join(file))));
        with_options.into_iter().chain(own).chain(paths).collect()
    }

    /// The arguments, with placeholders expanded for `copy`.
    pub(crate) fn filled(&self, copy: &WorkingCopy) -> Vec<String> {
        let values = self.values_in(copy);
        self.arguments.iter().flat_map(|argument| fill(argument, &values)).collect()
    }

    fn values_in(&self, copy: &WorkingCopy) -> Values {
        let Some(mut values) = self.values.clone() else { return Values::new() };
        values.push(("project", vec![files::name(copy.folder())]));
        values.push(("patch", vec![files::name(&copy.patch_file())]));
        values.push(("notes", vec![files::name(&copy.notes_folder())]));
        values
    }
}

/// Whether a `{` that follows this text can start a placeholder. `${name}` is always a shell variable.
fn may_start_placeholder(before: &str) -> bool {
    !before.ends_with('$')
}

/// Fills in each `{name}` in one pass, so that a value is never read as a placeholder.
/// An argument that is only a placeholder becomes one argument for each of its values.
fn fill(argument: &str, values: &Values) -> Vec<String> {
    let at = |offset: usize| {
        let (before, rest) = argument.split_at(offset);
        values.iter().find(|(name, _)| rest.starts_with(&format!("{{{name}}}")) && may_start_placeholder(before))
    };
    if let Some((_, all)) = at(0).filter(|(name, _)| name.len() + 2 == argument.len()) {
        return all.clone();
    }
    let (mut filled, mut offset) = (String::new(), 0);
    while let Some(next) = argument[offset..].chars().next() {
        let (text, length) =
            at(offset).map_or((next.to_string(), next.len_utf8()), |(name, all)| (all.join(" "), name.len() + 2));
        filled += &text;
        offset += length;
    }
    vec![filled]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_filled_in_once_and_a_shells_variables_are_left_alone() {
        let values = vec![("file", vec!["{bug}.java".into()]), ("bug", vec!["A:1".into(), "B:2".into()])];
        assert_eq!(fill("{bug}", &values), ["A:1", "B:2"]);
        assert_eq!(fill("--at={bug}", &values), ["--at=A:1 B:2"]);
        assert_eq!(fill("file={file}; echo ${file} {other}", &values), ["file={bug}.java; echo ${file} {other}"]);
    }
}
