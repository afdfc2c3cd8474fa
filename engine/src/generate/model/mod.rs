//! A language model as a repair tool. Each sample is a conversation, in which it hears how its patch did.

mod chat;
mod conversation;
mod price;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use fixpick_core::model::{Question, tokens_in};

use chat::Chat;
use conversation::Conversation;
use price::Price;

use super::endpoint::Endpoint;
use super::tool_entry::ToolEntry;
use super::{Account, Generator, Job};
use crate::error::refuse;
use crate::secrets::ApiKey;
use crate::{Monitor, PromptMaterial, Proposal, Result, Validation, files, seconds};

/// RepairBench's models are of this family, so a new one starts from their record.
pub(super) const FAMILY: &str = fixpick_core::history::ToolKind::MODEL_FAMILY;
const SAMPLES: usize = 3;
const ROUNDS: usize = 2;
const ANSWER_TOKENS: usize = 4_096;
const TIMEOUT: f64 = 600.0;
/// For a plan's estimate of a price.
const USUAL_ANSWER_TOKENS: u64 = 600;

/// What tools.toml says of a model.
pub(super) struct ModelSettings {
    chat: Chat,
    price: Price,
    samples: usize,
    rounds: usize,
    prompt_tokens: usize,
    answer_tokens: usize,
}

impl ModelSettings {
    /// It fails unless the user lets code go there, and the key and any needed price are at hand.
    pub fn new(name: &str, entry: &ToolEntry, has_dollar_limit: bool) -> Result<Self> {
        let endpoint = Endpoint::parse(entry.endpoint.as_deref().unwrap_or_default())?;
        if !endpoint.is_on_this_machine() && !entry.send_code {
            refuse!("{} is not on this machine. To send it your code, add send_code = true.", endpoint.host());
        }
        let price = Price::of(entry, endpoint.is_on_this_machine());
        if has_dollar_limit && price == Price::Unknown {
            refuse!("a budget in dollars needs its prices. Add usd_per_million_input and usd_per_million_output.");
        }
        let chat = Chat {
            endpoint,
            key: entry.api_key_env.as_deref().map(ApiKey::from_variable).transpose()?,
            model: entry.model.as_deref().unwrap_or(name).into(),
            temperature: entry.temperature,
            timeout: seconds(entry.timeout.unwrap_or(TIMEOUT))?,
            needs_newer_limit: false.into(),
        };
        Ok(Self {
            chat,
            price,
            samples: entry.samples.map_or(SAMPLES, NonZeroUsize::get),
            rounds: entry.rounds.map_or(ROUNDS, NonZeroUsize::get),
            prompt_tokens: entry.prompt_tokens.unwrap_or(Question::USUAL_TOKENS),
            answer_tokens: entry.answer_tokens.map_or(ANSWER_TOKENS, NonZeroUsize::get),
        })
    }
}

/// About what one conversation costs.
pub(super) fn estimated_price(entry: &ToolEntry) -> Option<f64> {
    let is_on_this_machine = Endpoint::parse(entry.endpoint.as_deref()?).ok()?.is_on_this_machine();
    let prompt_tokens = entry.prompt_tokens.unwrap_or(Question::USUAL_TOKENS) as u64;
    Price::of(entry, is_on_this_machine).of_answer(prompt_tokens, USUAL_ANSWER_TOKENS, true)
}

pub(super) struct LanguageModel<'a> {
    setup: ModelSetup<'a>,
    /// `None` until it is first asked.
    conversation: Option<Conversation<'a>>,
}

/// What stays the same during a conversation.
struct ModelSetup<'a> {
    name: String,
    settings: ModelSettings,
    job: Job<'a>,
    /// It gets every prompt and answer. The patch is saved beside it.
    log: PathBuf,
}

impl<'a> LanguageModel<'a> {
    pub fn new(name: &str, settings: ModelSettings, job: &Job<'a>, log: PathBuf) -> Self {
        Self { setup: ModelSetup { name: name.into(), settings, job: job.clone(), log }, conversation: None }
    }
}

impl Generator for LanguageModel<'_> {
    fn name(&self) -> &str {
        &self.setup.name
    }

    fn log(&self) -> Option<&Path> {
        Some(&self.setup.log)
    }

    fn next(&mut self, monitor: &Monitor) -> Result<Option<Proposal>> {
        let ModelSetup { settings, job, log, .. } = &self.setup;
        let conversation = match &mut self.conversation {
            Some(conversation) => conversation,
            None => {
                let material = PromptMaterial::of_located(job.project, job.bug, job.bug_report.into());
                files::write(log, b"")?;
                let prompt = material.prompt(settings.prompt_tokens)?;
                let prompt_tokens = tokens_in(&prompt);
                self.conversation.insert(Conversation::new(material, prompt, prompt_tokens))
            }
        };
        Ok(conversation.next_change(&self.setup, monitor)?.map(|change| job.proposal_of(change)))
    }

    fn learn(&mut self, proposal: &Proposal, validation: &Validation) {
        if let Some(conversation) = &mut self.conversation {
            conversation.hear(&proposal.change, validation);
        }
    }

    fn account(&self) -> Account {
        self.conversation.as_ref().map(|conversation| conversation.account.clone()).unwrap_or_default()
    }
}
