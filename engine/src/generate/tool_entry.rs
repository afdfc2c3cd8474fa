//! One `[tools.NAME]` table of tools.toml, which describes a program or a language model.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use fixpick_core::model::Question;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::endpoint::Endpoint;
use crate::error::refuse;
use crate::{Command, Result};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ToolEntry {
    pub timeout: Option<f64>,
    pub usd: Option<f64>,
    pub family: Option<String>,
    pub api_key_env: Option<String>,
    /// Declared only so that it can be rejected with a safe message. The error for an unknown field would quote the
    /// secret.
    #[serde(alias = "key", alias = "token", alias = "apikey")]
    api_key: Option<IgnoredAny>,

    pub command: Option<Command>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// The exit codes that mean "no patch found". Any other but 0 is a crash.
    #[serde(default)]
    pub failed_exit_codes: Vec<i32>,

    pub endpoint: Option<String>,
    pub model: Option<String>,
    #[serde(default)]
    pub send_code: bool,
    pub samples: Option<NonZeroUsize>,
    pub rounds: Option<NonZeroUsize>,
    pub temperature: Option<f64>,
    pub prompt_tokens: Option<usize>,
    pub answer_tokens: Option<NonZeroUsize>,
    pub usd_per_million_input: Option<f64>,
    pub usd_per_million_output: Option<f64>,
}

impl ToolEntry {
    /// An entry for a model with the default settings. The caller must have the user's permission to send it code.
    pub fn of_model(name: &str, endpoint: &str, api_key_env: Option<String>) -> Self {
        Self {
            model: Some(name.into()),
            endpoint: Some(endpoint.into()),
            api_key_env,
            send_code: true,
            ..Self::default()
        }
    }

    pub fn check(&self) -> Result<()> {
        if self.api_key.is_some() {
            refuse!(
                "an API key does not belong in a file. Put it in an environment variable, and set api_key_env to that \
                 variable's name."
            );
        }
        let is_variable =
            |name: &String| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !self.api_key_env.iter().all(is_variable) {
            refuse!("api_key_env takes the name of a variable, such as MY_KEY, and not the key itself.");
        }
        if let Some(name) = self.env.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
            refuse!("env: \"{name}\" is not a valid name for an environment variable.");
        }
        match (&self.command, &self.endpoint) {
            (Some(_), Some(_)) => refuse!("it has both a command and an endpoint. Keep one."),
            (None, None) => refuse!("it has neither a command nor, for a language model, an endpoint. Add one."),
            (Some(_), None) => Ok(()),
            (None, Some(endpoint)) => self.check_model(endpoint),
        }
    }

    fn check_model(&self, endpoint: &str) -> Result<()> {
        Endpoint::parse(endpoint)?;
        let prices = [self.usd_per_million_input, self.usd_per_million_output];
        if prices[0].is_some() != prices[1].is_some() {
            refuse!("give both usd_per_million_input and usd_per_million_output.");
        }
        if let Some(amount) =
            prices.iter().chain([&self.temperature]).flatten().find(|amount| !(0.0..=1e6).contains(*amount))
        {
            refuse!("a price or temperature must be from 0 to a million, not {amount}.");
        }
        if self.prompt_tokens.is_some_and(|tokens| tokens < Question::FEWEST_TOKENS) {
            refuse!("prompt_tokens must be at least {}.", Question::FEWEST_TOKENS);
        }
        Ok(())
    }
}
