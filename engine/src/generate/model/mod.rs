//! A language model as a repair tool. Each sample is a conversation in which the model gets test results for its
//! patches.

mod chat;
mod conversation;
mod price;
mod reply;
mod requests;
mod settings;

use std::path::{Path, PathBuf};

use conversation::Conversation;
use fixpick_core::model::Recipient;
pub use price::MostCost;
use settings::ModelSetup;
pub(super) use settings::{ModelSettings, estimated_price};

use super::{Generator, GeneratorReport, Job};
use crate::{Monitor, PromptMaterial, Proposal, Result, Validation, files};

/// The default tool family of a model. RepairBench's models belong to it, so a new model's estimates start from their
/// results.
pub(super) const FAMILY: &str = fixpick_core::history::ToolKind::MODEL_FAMILY;

pub(super) struct LanguageModel<'a> {
    setup: ModelSetup<'a>,
    /// `None` until the model is first asked for a patch.
    conversation: Option<Conversation<'a>>,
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
                let prompt = material.prompt(settings.prompt_tokens, Recipient::ChatModel)?;
                self.conversation.insert(Conversation::new(material, prompt, settings.rounds))
            }
        };
        Ok(conversation.next_change(&self.setup, monitor)?.map(|change| job.proposal_of(change)))
    }

    fn learn(&mut self, proposal: &Proposal, validation: &Validation) {
        if let Some(conversation) = &mut self.conversation {
            conversation.hear(&proposal.change, validation);
        }
    }

    fn report(&self) -> GeneratorReport {
        self.conversation.as_ref().map(|conversation| conversation.report.clone()).unwrap_or_default()
    }
}
