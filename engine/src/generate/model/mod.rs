//! A language model as a repair tool. Each sample is a conversation, in which it hears how its patch did.

mod chat;
mod context;
mod conversation;
mod price;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use fixpick_core::limits;
use fixpick_core::model::{Question, tokens_in};

use chat::Chat;
use context::Context;
use conversation::Conversation;
use price::Price;

use super::endpoint::Endpoint;
use super::tool_entry::ToolEntry;
use super::{Candidate, Generated, Generator, Job};
use crate::error::refuse;
use crate::secrets::Key;
use crate::{Bug, Monitor, Result, Validation, Validator, files, seconds};

/// RepairBench's models are of this family, so a new one starts from their record.
pub(super) const FAMILY: &str = "LLM, one prompt";
const SAMPLES: usize = 3;
const ROUNDS: usize = 2;
const ANSWER_TOKENS: usize = 4_096;
const TIMEOUT: f64 = 600.0;
/// For a plan's estimate of a price.
const USUAL_ANSWER_TOKENS: u64 = 600;

/// What tools.toml says of a model.
pub(super) struct Settings {
    chat: Chat,
    price: Price,
    samples: usize,
    rounds: usize,
    prompt_tokens: usize,
    answer_tokens: usize,
}

impl Settings {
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
            key: entry.api_key_env.as_deref().map(Key::from_variable).transpose()?,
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

pub(super) struct Model<'a> {
    name: String,
    settings: Settings,
    job: Job<'a>,
    /// It gets every prompt and answer. The patch is saved beside it.
    log: PathBuf,
    conversation: Mutex<Option<Conversation>>,
}

impl<'a> Model<'a> {
    pub fn new(name: &str, settings: Settings, job: &Job<'a>, log: PathBuf) -> Self {
        Self { name: name.into(), settings, job: job.clone(), log, conversation: Mutex::default() }
    }

    fn conversation(&self) -> std::sync::MutexGuard<'_, Option<Conversation>> {
        self.conversation.lock().expect("no holder panics")
    }
}

impl Generator for Model<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn log(&self) -> Option<&Path> {
        Some(&self.log)
    }

    fn generate(&self, bug: &Bug, validator: &Validator, monitor: &Monitor) -> Result<Generated> {
        let report = self.job.report.as_deref().map(|path| files::read_text(path, limits::TEXT)).transpose()?;
        let context = Context::new(bug, &self.job.lines, report.unwrap_or_default(), validator)?;
        files::write(&self.log, b"")?;
        let prompt = context.prompt(self.settings.prompt_tokens)?;
        let prompt_tokens = tokens_in(&prompt);
        self.conversation()
            .insert(Conversation::new(context, prompt, prompt_tokens))
            .next_patch(self, validator, monitor)
    }

    fn again(&self, validator: &Validator, monitor: &Monitor) -> Result<Option<Generated>> {
        let mut conversation = self.conversation();
        let open = conversation.as_mut().filter(|conversation| !conversation.is_over);
        open.map(|conversation| conversation.next_patch(self, validator, monitor)).transpose()
    }

    fn learn(&self, candidate: &Candidate, validation: &Validation) {
        if let Some(conversation) = self.conversation().as_mut() {
            conversation.hear(&candidate.change, validation);
        }
    }
}
