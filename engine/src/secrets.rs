//! API keys. They are read from the environment, and no child process inherits them.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::Result;
use crate::error::refuse;

/// The environment belongs to the whole process, and so does this list of its variables.
static HIDDEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub(crate) fn hide(variable: &str) {
    HIDDEN.lock().expect("no holder panics").insert(variable.into());
}

/// A key goes under any name that it has. One that the command was given on purpose stays.
pub(crate) fn keep_from(command: &mut std::process::Command) {
    let keys = Vec::from_iter(HIDDEN.lock().expect("no holder panics").iter().filter_map(std::env::var_os));
    for (variable, value) in std::env::vars_os() {
        let is_given = command.get_envs().any(|(given, _)| given == variable);
        if !value.is_empty() && keys.contains(&value) && !is_given {
            command.env_remove(variable);
        }
    }
}

/// It has no `Debug` or `Display` that shows it.
#[derive(Clone)]
pub(crate) struct ApiKey(String);

impl ApiKey {
    pub fn from_variable(variable: &str) -> Result<Self> {
        match std::env::var(variable).unwrap_or_default().trim() {
            "" => refuse!("the variable {variable} is not set. Export the key under that name."),
            key if !key.chars().all(|c| c.is_ascii_graphic()) => {
                refuse!("the key in {variable} holds a space or a character that no key has. Copy it again.")
            }
            key => Ok(Self(key.into())),
        }
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Servers quote a key that they refuse.
    pub fn removed_from(&self, text: &str) -> String {
        /// A shorter one is a stand-in for a local server, such as "none", and may be a word of the code.
        const SHORTEST_SECRET: usize = 8;
        if self.0.len() < SHORTEST_SECRET { text.into() } else { text.replace(&self.0, "[key]") }
    }
}

impl std::fmt::Debug for ApiKey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("ApiKey")
    }
}
