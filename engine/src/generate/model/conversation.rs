//! Asks a model again and again, until its samples or the budget are spent.

use std::collections::VecDeque;
use std::io::Write;

use fixpick_core::change::Change;
use fixpick_core::model::{Question, Recipient, after_reasoning, feedback, tokens_in};

use super::requests::{Exchange, Requests, StopReason};
use super::settings::ModelSetup;
use crate::generate::GeneratorReport;
use crate::generate::spending_limit::ModelFailure;
use crate::{Error, Monitor, PromptMaterial, Result, Validation, Verdict, Warning, files};

pub(super) struct Conversation<'a> {
    material: PromptMaterial<'a>,
    /// The prompt, and then answers and feedback by turns.
    messages: Vec<String>,
    /// It becomes 1 if the server's context holds no second round.
    rounds: usize,
    state: State,
    /// What it has spent so far, and how it ended.
    pub account: GeneratorReport,
}

#[derive(Default)]
struct State {
    requests: Requests,
    finished_samples: usize,
    /// Which of the limits on an answer's length is in force.
    limit_number: usize,
    /// How many tokens the server read in this sample's last round.
    tokens_read: Option<u64>,
    /// The further readings of the last answer.
    untested: VecDeque<Change>,
    /// What the model will be told of its last answer.
    feedback: Option<String>,
    /// Each change that was tested, with what the tests said of it.
    tested: Vec<(Change, String)>,
    /// Whether the model has seen the whole prompt and finished an answer. Only then can it have failed.
    has_had_chance: bool,
    /// Why its last reply was no such answer.
    hindrance: Option<ModelFailure>,
    is_over: bool,
}

impl<'a> Conversation<'a> {
    pub fn new(material: PromptMaterial<'a>, prompt: String, rounds: usize) -> Self {
        Self { material, messages: vec![prompt], rounds, state: State::default(), account: GeneratorReport::default() }
    }

    pub fn hear(&mut self, change: &Change, validation: &Validation) {
        let problem = match validation.verdict {
            Verdict::NoCompile => format!("it does not compile. {}", validation.reason),
            _ if validation.reason.is_empty() => "the tests still fail".into(),
            _ => validation.reason.clone(),
        };
        let told = feedback(&problem, &validation.output);
        self.state.tested.push((change.clone(), told.clone()));
        // Of an answer with several readings, the model hears about the likeliest.
        self.state.feedback.get_or_insert(told);
    }

    /// The next change that has not been tested. Without one, the conversation is over.
    pub fn next_change(&mut self, model: &ModelSetup, monitor: &Monitor) -> Result<Option<Change>> {
        while !self.state.is_over {
            if let Some(change) = self.state.untested.pop_front() {
                self.save(&change, model)?;
                return Ok(Some(change));
            }
            self.messages.extend(self.state.feedback.take());
            // An answer that has got no feedback is one whose test was cut short.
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
        let exchange = self.state.requests.ask(&self.messages, (limit, &turn), model, &mut self.account, monitor)?;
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
                    "The provider's filter may hold them back. Try another model",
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

    /// Ollama reports no error if its context is too small. It drops the oldest messages, or cuts a prompt to the context's size.
    fn has_lost_prompt(&self, tokens_read: Option<u64>) -> bool {
        let (Some(read), sent) = (tokens_read, self.messages.iter().map(|message| tokens_in(message)).sum::<usize>())
        else {
            return false;
        };
        let fills_a_context = [2_048, 4_096, 8_192].iter().any(|&size| read.abs_diff(size) <= 4 && sent as u64 > size);
        fills_a_context || self.state.tokens_read.is_some_and(|before| read < before)
    }

    /// If every reading has been tested before, it returns what to tell the model.
    fn queue(&mut self, readings: Vec<Change>) -> Option<String> {
        let verdict_on = |change: &Change| self.state.tested.iter().find(|(tested, _)| tested == change);
        let repeated =
            readings.first().and_then(verdict_on).map(|(_, told)| format!("You gave this patch before. {told}"));
        let untested = readings.into_iter().filter(|change| verdict_on(change).is_none()).collect();
        self.state.untested = untested;
        repeated.filter(|_| self.state.untested.is_empty())
    }

    /// For a reply that reached its limit before it held a change. The same turn is taken again if the limit can be raised.
    fn cope_with_cut(&mut self, exchange: &Exchange, limit: usize, model: &ModelSetup) -> Result<(), StopReason> {
        let reason = format!("it was cut off after {} tokens, before it gave a patch", exchange.most_tokens);
        if exchange.most_tokens < limit {
            return Err(StopReason::BudgetSpent(ModelFailure::new(
                reason,
                "The dollars that are left buy no more. Raise the budget",
            )));
        }
        if self.state.limit_number + 1 < model.settings.answer_tokens.len() {
            self.state.limit_number += 1;
            return Ok(());
        }
        let trouble = ModelFailure::new(reason, "Raise answer_tokens, or the server's context");
        // Every further reply would be spent on reasoning too.
        if after_reasoning(&exchange.answer.text).unwrap_or_default().trim().is_empty() {
            return Err(StopReason::BudgetSpent(trouble));
        }
        self.messages.push(as_repeated(&exchange.answer.text));
        (self.state.feedback, self.state.hindrance) =
            (Some(feedback("the answer is cut off. Be brief", "")), Some(trouble));
        Ok(())
    }

    fn cope_with(&mut self, interruption: StopReason, model: &ModelSetup, monitor: &Monitor) -> Result<()> {
        match interruption {
            StopReason::Cancelled => return Err(Error::Cancelled),
            StopReason::BudgetSpent(trouble) => self.stop(Some(trouble), false, model),
            StopReason::Outage(trouble) => self.stop(Some(trouble), true, model),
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
                            "Enlarge it, or lower answer_tokens",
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
            self.account.note = format!("gave no patch: {why}");
            self.account.details.reason = "no answer held a patch".into();
        }
        feedback(why, "")
    }

    fn save(&mut self, change: &Change, model: &ModelSetup) -> Result<()> {
        let patch_file = model.log.with_extension("diff");
        files::write(&patch_file, &change.to_diff())?;
        self.account.patch_file = Some(patch_file);
        self.account.note.clear();
        self.account.details.reason.clear();
        Ok(())
    }

    fn start_next_sample(&mut self) {
        self.messages.truncate(1);
        self.state.finished_samples += 1;
        self.state.tokens_read = None;
    }

    /// A budget that ends after some answers is the run that the user asked for. An outage never is.
    fn stop(&mut self, trouble: Option<ModelFailure>, is_outage: bool, model: &ModelSetup) {
        self.state.is_over = true;
        let Some(ModelFailure { reason, remedy }) = trouble else { return };
        self.account.has_crashed = is_outage || !self.state.has_had_chance;
        self.account.note = if remedy.is_empty() { reason.clone() } else { format!("{reason}: {remedy}") };
        log(model, "Stopped", &self.account.note);
        if self.account.has_crashed {
            self.account.details.reason = reason;
        }
    }
}

/// An answer is paid for again in each later round, so that goes without its reasoning, and within bounds.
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
