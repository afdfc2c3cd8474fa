//! A model's settings, with their defaults.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use fixpick_core::model::Question;

use super::chat::Chat;
use super::price::{MostCost, Price};
use crate::error::refuse;
use crate::generate::Job;
use crate::generate::endpoint::Endpoint;
use crate::generate::tool_entry::ToolEntry;
use crate::secrets::ApiKey;
use crate::{Result, seconds};

const SAMPLES: usize = 3;
const ROUNDS: usize = 2;
const ANSWER_TOKENS: [usize; 3] = [4_096, 16_384, 32_768];
/// The spending cap for each model, if the user gives no budget.
const DEFAULT_DOLLARS: f64 = 1.0;
/// A model of unknown price gets enough requests for this many groups of failing tests.
const GROUPS_AT_UNKNOWN_PRICE: usize = 3;
const TIMEOUT: f64 = 600.0;
/// The typical length of an answer, used to estimate a model's price for a plan.
const USUAL_ANSWER_TOKENS: u64 = 600;

/// A model's settings from tools.toml, with the defaults filled in.
pub(in crate::generate) struct ModelSettings {
    pub(super) chat: Chat,
    pub(super) price: Price,
    pub(super) samples: usize,
    pub(super) rounds: usize,
    pub(super) prompt_tokens: usize,
    /// Increasing limits on output tokens. The next limit is used when an answer is cut off before it gives a patch.
    pub(super) answer_tokens: Vec<usize>,
}

impl ModelSettings {
    /// Reads a model's settings. Fails if the user has not allowed sending code to the endpoint, if the API key is
    /// missing, or if a dollar budget is set and the price is unknown.
    pub fn new(name: &str, entry: &ToolEntry, has_dollar_limit: bool) -> Result<Self> {
        let endpoint = Endpoint::parse(entry.endpoint.as_deref().unwrap_or_default())?;
        if !endpoint.is_on_this_machine() && !entry.send_code {
            refuse!("{} is not on this machine. To send it your code, add send_code = true.", endpoint.host());
        }
        let price = Price::of(entry, endpoint.is_on_this_machine());
        if has_dollar_limit && price == Price::Unknown {
            refuse!(
                "a budget in dollars needs the model's prices. Add usd_per_million_input and usd_per_million_output \
                 to its table in tools.toml."
            );
        }
        let chat = Chat {
            endpoint,
            key: entry.api_key_env.as_deref().map(ApiKey::from_variable).transpose()?,
            model: entry.model.as_deref().unwrap_or(name).into(),
            temperature: entry.temperature,
            timeout: seconds(entry.timeout.unwrap_or(TIMEOUT))?,
        };
        Ok(Self {
            chat,
            price,
            samples: entry.samples.map_or(SAMPLES, NonZeroUsize::get),
            rounds: entry.rounds.map_or(ROUNDS, NonZeroUsize::get),
            prompt_tokens: entry.prompt_tokens.unwrap_or(Question::USUAL_TOKENS),
            answer_tokens: entry.answer_tokens.map_or(ANSWER_TOKENS.into(), |tokens| vec![tokens.get()]),
        })
    }

    /// The spending cap if the user gives no budget. It is never less than what all samples and rounds for one bug may
    /// cost.
    pub(super) fn default_dollars(&self) -> f64 {
        if self.price == Price::ByRun(0.0) {
            return f64::INFINITY;
        }
        let (written, answers) = (self.answer_tokens[0] as u64, self.samples.saturating_mul(self.rounds) as u64);
        let read = (self.prompt_tokens as u64).saturating_add(written.saturating_mul(self.rounds as u64 - 1));
        let of_one_bug = self.price.of_answer(answers.saturating_mul(read), answers.saturating_mul(written), true);
        of_one_bug.unwrap_or(0.0).max(DEFAULT_DOLLARS)
    }

    /// The limit on requests in one run. Only a model of unknown price has one.
    pub(super) fn most_requests(&self) -> Option<usize> {
        (self.price == Price::Unknown)
            .then(|| self.samples.saturating_mul(self.rounds).saturating_mul(GROUPS_AT_UNKNOWN_PRICE))
    }

    pub(super) fn most_cost(&self, budget: Option<f64>) -> MostCost {
        match (self.most_requests(), budget) {
            _ if self.price == Price::ByRun(0.0) => MostCost::Free,
            (Some(count), _) => {
                MostCost::Requests { count, most_tokens: self.answer_tokens.last().copied().unwrap_or(0) }
            }
            (_, Some(dollars)) => MostCost::Budget(dollars),
            (_, None) => MostCost::DefaultCap(self.default_dollars()),
        }
    }
}

/// The estimated cost of one conversation, in dollars.
pub(in crate::generate) fn estimated_price(entry: &ToolEntry) -> Option<f64> {
    let is_on_this_machine = Endpoint::parse(entry.endpoint.as_deref()?).ok()?.is_on_this_machine();
    let prompt_tokens = entry.prompt_tokens.unwrap_or(Question::USUAL_TOKENS) as u64;
    Price::of(entry, is_on_this_machine).of_answer(prompt_tokens, USUAL_ANSWER_TOKENS, true)
}

/// The settings and the job, which stay the same during a conversation.
pub(super) struct ModelSetup<'a> {
    pub name: String,
    pub settings: ModelSettings,
    pub job: Job<'a>,
    /// The log file for every prompt and answer. The patch is saved next to it.
    pub log: PathBuf,
}
