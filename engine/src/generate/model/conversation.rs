//! Asks a model for patches and feeds test results back to it, until its samples or the budget run out.

use std::collections::VecDeque;
use std::io::Write;

use fixpick_core::change::Change;
use fixpick_core::model::{Question, Recipient, after_reasoning, feedback, tokens_in};

use super::requests::{Exchange, Requests, StopReason};
use super::settings::ModelSetup;
use crate::generate::GeneratorReport;
use crate::generate::spending_limit::ModelFailure;
use crate::{Error, Monitor, PromptMaterial, Result, Validation, Verdict, Warning, files};

/// The exchange with one model about one bug. Each sample starts again from the prompt, and may take several rounds.
pub(super) struct Conversation<'a> {
    material: PromptMaterial<'a>,
    /// The prompt, followed by alternating answers and feedback.
    messages: Vec<String>,
    /// The most rounds in one sample. It is lowered if the server's context window is too small.
    rounds: usize,
    state: State,
    /// What the conversation has cost so far, and how it ended.
    pub report: GeneratorReport,
}

#[derive(Default)]
struct State {
    requests: Requests,
    finished_samples: usize,
    /// The index of the current limit in the settings' `answer_tokens`.
    limit_number: usize,
    /// How many tokens the server read in this sample's last round.
    tokens_read: Option<u64>,
    /// The interpretations of the last answer that have not been tested yet.
    untested: VecDeque<Change>,
    /// The feedback to send to the model about its last answer.
    feedback: Option<String>,
    /// Each change that was tested, with the feedback on it.
    tested: Vec<(Change, String)>,
    /// Whether the model has seen the whole prompt and finished an answer. Only then can its attempt count as failed.
    has_had_chance: bool,
    /// Why the last reply did not count as a finished answer.
    hindrance: Option<ModelFailure>,
    is_over: bool,
}

impl<'a> Conversation<'a> {
    pub fn new(material: PromptMaterial<'a>, prompt: String, rounds: usize) -> Self {
        Self { material, messages: vec![prompt], rounds, state: State::default(), report: GeneratorReport::default() }
    }

    /// Records the test result for a change, to be sent to the model as feedback.
    pub fn hear(&mut self, change: &Change, validation: &Validation) {
        let problem = match validation.verdict {
            Verdict::NoCompile => format!("it does not compile. {}", validation.reason),
            _ if validation.reason.is_empty() => "the tests still fail".into(),
            _ => validation.reason.clone(),
        };
        let told = feedback(&problem, &validation.output);
        self.state.tested.push((change.clone(), told.clone()));
        // If an answer has several interpretations, the model gets feedback on the first and likeliest.
        self.state.feedback.get_or_insert(told);
    }

    /// The next change that has not been tested. `None` means that the conversation is over.
    pub fn next_change(&mut self, model: &ModelSetup, monitor: &Monitor) -> Result<Option<Change>> {
        while !self.state.is_over {
            if let Some(change) = self.state.untested.pop_front() {
                self.save(&change, model)?;
                return Ok(Some(change));
            }
            self.messages.extend(self.state.feedback.take());
            // An even message count means that the last answer got no feedback, because its test was cut short.
            if self.messages.len() > self.rounds.saturating_mul(2) || self.messages.len().is_multiple_of(2) {
                self.start_next_sample();
            }
            if self.state.finished_samples >= model.settings.samples {
                let hindrance = self.state.hindrance.take().filter(|_| !self.state.has_had_chance);
                self.stop(hindrance, false, model);
            } else if let Err(interruption) = self.take_turn(model, monitor) {
                self.cope_with(interruption, model, monitor)?;
            }
        }
        Ok(None)
    }

    fn take_turn(&mut self, model: &ModelSetup, monitor: &Monitor) -> Result<(), StopReason> {
        let turn = format!("sample {}, round {}", self.state.finished_samples + 1, self.messages.len().div_ceil(2));
        log(model, &format!("Sent, {turn}"), self.messages.last().map_or("", String::as_str));
        let limit = model.settings.answer_tokens[self.state.limit_number];
        let exchange = self.state.requests.ask(&self.messages, (limit, &turn), model, &mut self.report, monitor)?;
        log(model, "Received", &exchange.answer.text);
        if self.has_lost_prompt(exchange.usage.input_tokens) {
            return Err(StopReason::ContextTooSmall);
        }
        let problem = match self.material.readings_of(&exchange.answer.text) {
            Ok(readings) => self.queue(readings.into_iter().map(|reading| reading.change).collect()),
            Err(_) if exchange.answer.is_cut_off => return self.cope_with_cut(&exchange, limit, model),
            Err(_) if after_reasoning(&exchange.answer.text).unwrap_or_default().trim().is_empty() => {
                self.state.hindrance = Some(ModelFailure::new(
                    "its replies are empty",
                    "The provider's content filter may be blocking them. Try another model",
                ));
                self.start_next_sample();
                return Ok(());
            }
            Err(error) => Some(self.unreadable(&error.to_string())),
        };
        self.messages.push(as_repeated(&exchange.answer.text));
        (self.state.feedback, self.state.has_had_chance, self.state.tokens_read) =
            (problem, true, exchange.usage.input_tokens);
        Ok(())
    }

    /// Whether the server seems to have silently truncated the conversation. Ollama reports no error if its context is
    /// too small: it drops the oldest messages, or cuts the prompt to fit.
    fn has_lost_prompt(&self, tokens_read: Option<u64>) -> bool {
        let (Some(read), sent) = (tokens_read, self.messages.iter().map(|message| tokens_in(message)).sum::<usize>())
        else {
            return false;
        };
        let fills_a_context = [2_048, 4_096, 8_192].iter().any(|&size| read.abs_diff(size) <= 4 && sent as u64 > size);
        fills_a_context || self.state.tokens_read.is_some_and(|before| read < before)
    }

    /// Queues the interpretations of an answer that have not been tested. If all have been, returns the feedback for
    /// the model.
    fn queue(&mut self, readings: Vec<Change>) -> Option<String> {
        let verdict_on = |change: &Change| self.state.tested.iter().find(|(tested, _)| tested == change);
        let repeated =
            readings.first().and_then(verdict_on).map(|(_, told)| format!("You gave this patch before. {told}"));
        let untested = readings.into_iter().filter(|change| verdict_on(change).is_none()).collect();
        self.state.untested = untested;
        repeated.filter(|_| self.state.untested.is_empty())
    }

    /// Handles a reply that hit the token limit before it gave a change. If the limit can be raised, the same request
    /// is repeated.
    fn cope_with_cut(&mut self, exchange: &Exchange, limit: usize, model: &ModelSetup) -> Result<(), StopReason> {
        let written = exchange.usage.output_tokens.unwrap_or(exchange.most_tokens as u64);
        let reason = format!("it was cut off after {written} tokens, before it gave a patch");
        if exchange.most_tokens < limit {
            return Err(StopReason::BudgetSpent(ModelFailure::new(
                reason,
                "Too few dollars are left for a longer answer. Raise the budget",
            )));
        }
        if self.state.limit_number + 1 < model.settings.answer_tokens.len() {
            self.state.limit_number += 1;
            return Ok(());
        }
        let failure = ModelFailure::new(
            reason,
            "Raise the server's context size and output limit, or answer_tokens in tools.toml",
        );
        // The model used the whole limit for reasoning, and further replies would do the same.
        if after_reasoning(&exchange.answer.text).unwrap_or_default().trim().is_empty() {
            return Err(StopReason::BudgetSpent(failure));
        }
        self.messages.push(as_repeated(&exchange.answer.text));
        (self.state.feedback, self.state.hindrance) =
            (Some(feedback("the answer is cut off. Be brief", "")), Some(failure));
        Ok(())
    }

    fn cope_with(&mut self, interruption: StopReason, model: &ModelSetup, monitor: &Monitor) -> Result<()> {
        match interruption {
            StopReason::Cancelled => return Err(Error::Cancelled),
            StopReason::BudgetSpent(failure) => self.stop(Some(failure), false, model),
            StopReason::Outage(failure) => self.stop(Some(failure), true, model),
            StopReason::ContextTooSmall => {
                let prompt_tokens = tokens_in(&self.messages[0]);
                monitor.warn(Warning::ContextTooSmall { model: model.name.clone() });
                if self.messages.len() > 1 {
                    self.rounds = self.messages.len() / 2;
                } else if prompt_tokens > Question::FEWEST_TOKENS {
                    let shorter = (prompt_tokens / 2).max(Question::FEWEST_TOKENS);
                    self.messages = vec![self.material.prompt(shorter, Recipient::ChatModel)?];
                } else {
                    self.stop(
                        Some(ModelFailure::new(
                            "the server's context is too small",
                            "Enlarge it, or lower answer_tokens in tools.toml",
                        )),
                        true,
                        model,
                    );
                }
            }
        }
        Ok(())
    }

    fn unreadable(&mut self, why: &str) -> String {
        if self.state.tested.is_empty() {
            self.report.note = format!("gave no patch: {why}");
            self.report.details.reason = "no answer held a patch".into();
        }
        feedback(why, "")
    }

    fn save(&mut self, change: &Change, model: &ModelSetup) -> Result<()> {
        let patch_file = model.log.with_extension("diff");
        files::write(&patch_file, &change.to_diff())?;
        self.report.patch_file = Some(patch_file);
        self.report.note.clear();
        self.report.details.reason.clear();
        Ok(())
    }

    fn start_next_sample(&mut self) {
        self.messages.truncate(1);
        self.state.finished_samples += 1;
        self.state.tokens_read = None;
    }

    /// Ends the conversation. An outage always counts as a crash. Any other early end, such as a spent budget, counts
    /// as a crash only if the model never finished an answer.
    fn stop(&mut self, failure: Option<ModelFailure>, is_outage: bool, model: &ModelSetup) {
        self.state.is_over = true;
        let Some(ModelFailure { reason, remedy }) = failure else { return };
        self.report.has_crashed = is_outage || !self.state.has_had_chance;
        self.report.note = if remedy.is_empty() { reason.clone() } else { format!("{reason}: {remedy}") };
        log(model, "Stopped", &self.report.note);
        if self.report.has_crashed {
            self.report.details.reason = reason;
        }
    }
}

/// An answer as it is sent back in later rounds: without its reasoning and limited in length, because each round pays
/// for it again.
fn as_repeated(answer: &str) -> String {
    const LONGEST: usize = 20_000;
    match after_reasoning(answer).unwrap_or_default().trim() {
        "" => "(no answer)".into(),
        said => said[..said.floor_char_boundary(LONGEST)].into(),
    }
}

/// Adds a prompt or an answer to the model's log.
fn log(model: &ModelSetup, title: &str, text: &str) {
    if let Some(mut file) = crate::files::open_log(&model.log) {
        _ = writeln!(file, "\n===== {title}\n{text}");
    }
}
