//! Protects API keys. Keys are read from the environment, withheld from child processes, and redacted from everything
//! that is stored or sent.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use fixpick_core::limits;
use regex_lite::Regex;

use crate::error::refuse;
use crate::{Result, files};

/// Shorter keys are not redacted. They are dummy values for a local server, such as "none", and may also occur in code.
const SHORTEST_SECRET: usize = 8;
pub(crate) const TOOLS_FILE: &str = "tools.toml";
const STAND_IN: &str = "[key]";

/// The names of the environment variables that hold keys. The set is global because the environment is.
static HIDDEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// The paths to search for a tools.toml if the user names none: the current folder, and then the project.
pub(crate) fn usual_tools_files(project: &Path) -> [PathBuf; 2] {
    [TOOLS_FILE.into(), project.join(TOOLS_FILE)]
}

/// Marks as secret the keys named by a tools.toml in the current folder or the project, even if that file is unused or
/// has a typo.
pub(crate) fn hide_keys_around(project: &Path) {
    usual_tools_files(project).iter().for_each(|path| hide_keys_named_in(path));
}

pub(crate) fn hide_keys_named_in(tools_file: &Path) {
    if tools_file.is_file() {
        hide_keys_named_by(&files::read_text(tools_file, limits::TEXT).unwrap_or_default());
    }
}

/// Marks as secret the variables that `api_key_env` names in the text of a tools.toml.
pub(crate) fn hide_keys_named_by(tools_text: &str) {
    HIDDEN.lock().expect("no holder panics").extend(key_variables(tools_text).map(String::from));
}

/// Marks the value of an environment variable as secret.
pub(crate) fn hide_key_in(variable: &str) {
    HIDDEN.lock().expect("no holder panics").insert(variable.into());
}

fn key_variables(tools_text: &str) -> impl Iterator<Item = &str> {
    static SETTING: LazyLock<Regex> = LazyLock::new(|| {
        // Matches `api_key_env` or a misspelling of it as a TOML key, followed by a word that does not start a path.
        let name = r"api[\w-]*e[nv]+|api[_-]?key|key[_-]?env";
        let pattern = format!(r#"(?im)(?:^|[{{,.])[ \t"']*(?:{name})[ \t"']*[=:][^\w\n/]*(\w+)(?:[^\w/]|$)"#);
        Regex::new(&pattern).expect("a fixed pattern")
    });
    SETTING.captures_iter(tools_text).filter_map(|setting| Some(setting.get(1)?.as_str()))
}

fn keys() -> Vec<String> {
    let variables = HIDDEN.lock().expect("no holder panics");
    let values = variables.iter().filter_map(|variable| std::env::var(variable).ok());
    values.map(|value| value.trim().to_string()).filter(|key| !key.is_empty()).collect()
}

/// Removes every variable whose value is an API key from the command's environment, whatever its name. Variables that
/// were set explicitly on the command are kept.
pub(crate) fn keep_from(command: &mut std::process::Command) {
    let keys = keys();
    for (variable, value) in std::env::vars_os() {
        let is_given = command.get_envs().any(|(given, _)| given == variable);
        if keys.iter().any(|key| key == value.to_string_lossy().trim()) && !is_given {
            command.env_remove(variable);
        }
    }
}

/// Replaces API keys in `text` with `[key]`. A test may print a key that it found in a project file, and servers quote
/// keys that they reject.
pub(crate) fn without_keys(text: &str) -> String {
    String::from_utf8_lossy(&bytes_without_keys(text.as_bytes())).into_owned()
}

pub(crate) fn bytes_without_keys(bytes: &[u8]) -> Vec<u8> {
    let mut filter = KeyFilter::default();
    [filter.pass(bytes), filter.finish()].concat()
}

pub(crate) fn holds_key(bytes: &[u8]) -> bool {
    KeyFilter::default().keys.iter().any(|key| memchr::memmem::find(bytes, key.as_bytes()).is_some())
}

/// Redacts API keys from output that arrives in chunks.
pub(crate) struct KeyFilter {
    keys: Vec<String>,
    /// The end of the previous chunk, held back because it may be the start of a key.
    held_back: Vec<u8>,
}

impl Default for KeyFilter {
    fn default() -> Self {
        Self { keys: keys().into_iter().filter(|key| key.len() >= SHORTEST_SECRET).collect(), held_back: Vec::new() }
    }
}

impl KeyFilter {
    /// Takes the next chunk, and returns the bytes that are safe to output so far.
    pub fn pass(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.held_back, piece].concat();
        for key in &self.keys {
            bytes = with_stand_in(&bytes, key);
        }
        let starts_of_keys = self.keys.iter().flat_map(|key| (1..key.len()).map(|length| &key.as_bytes()[..length]));
        let held = starts_of_keys.filter(|start| bytes.ends_with(start)).map(<[u8]>::len).max().unwrap_or(0);
        self.held_back = bytes.split_off(bytes.len() - held);
        bytes
    }

    /// Returns the bytes that are still held back. Call it once the output has ended.
    pub fn finish(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.held_back)
    }
}

fn with_stand_in(bytes: &[u8], key: &str) -> Vec<u8> {
    let (mut replaced, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for start in memchr::memmem::find_iter(bytes, key) {
        replaced.extend(&bytes[copied..start]);
        replaced.extend(STAND_IN.as_bytes());
        copied = start + key.len();
    }
    replaced.extend(&bytes[copied..]);
    replaced
}

/// An API key. It implements neither `Debug` nor `Display`, so it cannot be printed by accident.
#[derive(Clone)]
pub(crate) struct ApiKey(String);

impl ApiKey {
    pub fn from_variable(variable: &str) -> Result<Self> {
        match std::env::var(variable).unwrap_or_default().trim() {
            "" => refuse!("the variable {variable} is not set. Set it to your API key."),
            key if !key.chars().all(|c| c.is_ascii_graphic()) => {
                refuse!("the key in {variable} contains a space or another invalid character. Copy the key again.")
            }
            key => Ok(Self(key.into())),
        }
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keys_variable_is_found_although_the_file_has_a_typo() {
        let typed = [
            "api_key_env = \"MY_KEY\"",
            "[tools.Hosted\napi_key_env = \"MY_KEY",
            "api_key_evn = 'MY_KEY'",
            "apiKeyEnv: MY_KEY",
            "api-key-env = “MY_KEY”",
            "Hosted = { \"api_key_env\" = \"${MY_KEY}\" }",
        ];
        for text in typed {
            assert_eq!(Vec::from_iter(key_variables(text)), ["MY_KEY"], "{text}");
        }
        let no_keys = [
            "model = \"HOME\"\nenv = { SORT_KEY = \"PATH\", API_KEY_FILE = \"$HOME\" }",
            "command = [\"sh\", \"-c\", \"mytool --key-file=$HOME/.key --keystore=$JAVA_HOME\"]",
            "command = [\"env\", \"API_KEY=$HOME/key\", \"mytool\"]",
        ];
        for text in no_keys {
            assert_eq!(key_variables(text).next(), None, "{text}");
        }
    }

    #[test]
    fn a_key_is_cut_wherever_the_output_is_split() {
        let output = b"made-made-up-key-1 \xff made-up-key-1, made-up";
        for size in 1..=output.len() {
            let mut filter = KeyFilter { keys: vec!["made-up-key-1".into()], held_back: Vec::new() };
            let mut passed: Vec<_> = output.chunks(size).flat_map(|piece| filter.pass(piece)).collect();
            passed.extend(filter.finish());
            assert_eq!(passed, b"made-[key] \xff [key], made-up", "in pieces of {size}");
        }
    }
}
