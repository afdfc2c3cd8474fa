//! Asks a model again and again, until its samples or the budget are spent.

use std::io::Write;

use fixpick_core::change::Change;
use fixpick_core::model::{Question, after_reasoning, feedback, tokens_in};

use super::ModelSetup;
use super::chat::{Answer, ChatRequest, NoAnswer};
use crate::generate::Account;
use crate::{Error, Event, Monitor, PromptMaterial, Result, Validation, Verdict, files};

/// Each seed of the user's stands for this many of the server's, so that samples differ.
const SEEDS_IN_A_RUN: u64 = 1_000;

pub(super) struct Conversation<'a> {
    material: PromptMaterial<'a>,
    /// The prompt, and then answers and feedback by turns.
    messages: Vec<String>,
    prompt_tokens: usize,
    finished_samples: usize,
    answers: u64,
    /// Each change that was tested, with what the model was told of it.
    tested: Vec<(Change, String)>,
    /// What it has spent so far, and how it ended.
    pub account: Account,
    is_over: bool,
}

/// Why no answer came.
enum Interruption {
    NoAnswer(NoAnswer),
    /// With the most that the next answer could cost.
    OutOfDollars(f64),
}

impl<'a> Conversation<'a> {
    pub fn new(material: PromptMaterial<'a>, prompt: String, prompt_tokens: usize) -> Self {
        let (finished_samples, answers, tested, account, is_over) = Default::default();
        Self { material, messages: vec![prompt], prompt_tokens, finished_samples, answers, tested, account, is_over }
    }

    pub fn hear(&mut self, change: &Change, validation: &Validation) {
        let problem = match validation.verdict {
            Verdict::NoCompile => format!("it does not compile. {}", validation.reason),
            _ if validation.reason.is_empty() => "the tests still fail".into(),
            _ => validation.reason.clone(),
        };
        let told = feedback(&problem, &validation.output);
        self.tested.push((change.clone(), told.clone()));
        self.messages.push(told);
    }

    /// The next change that has not been tested. Without one, the conversation is over.
    pub fn next_change(&mut self, model: &ModelSetup, monitor: &Monitor) -> Result<Option<Change>> {
        while !self.is_over {
            // A message that was not answered by feedback is one whose test was cut short.
            if self.messages.len() > 2 * model.settings.rounds || self.messages.len().is_multiple_of(2) {
                self.start_over();
            }
            if self.finished_samples >= model.settings.samples {
                break;
            }
            let answer = match self.ask(model, monitor) {
                Ok(answer) => answer,
                Err(Interruption::NoAnswer(NoAnswer::TooLong)) if self.make_shorter()? => continue,
                Err(stop) => return self.stop(stop, model).map(|()| None),
            };
            let problem = match self.material.change_in(&answer.text) {
                Ok(change) => match self.tested.iter().find(|(tested, _)| *tested == change) {
                    Some((_, told)) => format!("You gave this patch before. {told}"),
                    None => {
                        self.messages.push(as_repeated(&answer.text));
                        self.save(&change, model)?;
                        return Ok(Some(change));
                    }
                },
                Err(_) if answer.is_cut_off => self.unreadable("the answer is cut off at the limit of answer_tokens"),
                Err(error) => self.unreadable(&error.to_string()),
            };
            self.messages.extend([as_repeated(&answer.text), problem]);
        }
        self.is_over = true;
        Ok(None)
    }

    fn unreadable(&mut self, why: &str) -> String {
        if self.tested.is_empty() {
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

    fn start_over(&mut self) {
        self.messages.truncate(1);
        self.finished_samples += 1;
    }

    /// For a server whose context is too small. Returns whether anything could be left out.
    fn make_shorter(&mut self) -> Result<bool> {
        if self.messages.len() > 1 {
            self.start_over();
            return Ok(true);
        }
        if self.prompt_tokens <= Question::FEWEST_TOKENS {
            return Ok(false);
        }
        self.prompt_tokens = (self.prompt_tokens / 2).max(Question::FEWEST_TOKENS);
        self.messages = vec![self.material.prompt(self.prompt_tokens)?];
        Ok(true)
    }

    fn ask(&mut self, model: &ModelSetup, monitor: &Monitor) -> Result<Answer, Interruption> {
        let (settings, allowance, is_first) = (&model.settings, &model.job.allowance, self.answers == 0);
        let input_tokens: usize = self.messages.iter().map(|message| tokens_in(message)).sum();
        let price =
            |tokens: usize| settings.price.of_answer(input_tokens as u64, tokens as u64, is_first).unwrap_or(0.0);
        let most_tokens = settings.price.longest_answer(allowance.dollars_left(), input_tokens, settings.answer_tokens);
        let most_tokens = most_tokens.ok_or(Interruption::OutOfDollars(price(settings.answer_tokens)))?;
        if allowance.time_left().is_zero() {
            return Err(Interruption::NoAnswer(NoAnswer::OutOfTime));
        }
        let most_usd = price(most_tokens);
        if !allowance.reserve(most_usd) {
            return Err(Interruption::OutOfDollars(most_usd));
        }
        let turn = format!("sample {}, round {}", self.finished_samples + 1, self.messages.len().div_ceil(2));
        monitor.tell(Event::Stage(&format!("Asking {} at {} ({turn})", model.name, settings.chat.endpoint.host())));
        log(model, &format!("Sent, {turn}"), self.messages.last().map_or("", String::as_str));
        let seed = model.job.seed.map(|seed| seed.wrapping_mul(SEEDS_IN_A_RUN).wrapping_add(self.answers) % (1 << 31));
        let request = ChatRequest { messages: &self.messages, most_tokens, seed, time_left: allowance.time_left() };
        let answer = settings.chat.ask(&request, monitor);
        allowance.pay(-most_usd);
        let answer = answer.map_err(Interruption::NoAnswer)?;
        log(model, "Received", &answer.text);

        let read = answer.input_tokens.unwrap_or(input_tokens as u64);
        let written = answer.output_tokens.unwrap_or(tokens_in(&answer.text) as u64);
        let usd = answer.usd.or(settings.price.of_answer(read, written, is_first));
        allowance.pay(usd.unwrap_or(0.0));
        let add = |sum: &mut Option<u64>, more: Option<u64>| {
            *sum = more.map(|more| more.saturating_add(sum.unwrap_or(0))).or(*sum)
        };
        add(&mut self.account.details.input_tokens, answer.input_tokens);
        add(&mut self.account.details.output_tokens, answer.output_tokens);
        self.account.usd = usd.map(|usd| (usd + self.account.usd.unwrap_or(0.0)).min(1e12)).or(self.account.usd);
        self.answers += 1;
        Ok(answer)
    }

    /// A budget that ends after some answers is the run that the user asked for. An outage never is.
    fn stop(&mut self, stop: Interruption, model: &ModelSetup) -> Result<()> {
        let (why, advice, is_outage) = match stop {
            Interruption::NoAnswer(NoAnswer::Cancelled) => return Err(Error::Cancelled),
            Interruption::OutOfDollars(usd) => {
                ("too few dollars are left".into(), format!("An answer may cost ${usd:.4}"), false)
            }
            Interruption::NoAnswer(NoAnswer::OutOfTime) => ("the budget of time is spent".into(), String::new(), false),
            Interruption::NoAnswer(NoAnswer::TooLong) => {
                ("the server's context is too small".into(), "Enlarge it, or lower answer_tokens".into(), true)
            }
            Interruption::NoAnswer(NoAnswer::Outage(why, advice)) => (why, advice, true),
        };
        self.account.has_crashed = is_outage || self.answers == 0;
        self.account.note = if advice.is_empty() { why.clone() } else { format!("{why}: {advice}") };
        log(model, "Stopped", &self.account.note);
        if self.account.has_crashed {
            self.account.details.reason = why;
        }
        self.is_over = true;
        Ok(())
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

/// A log that cannot be written must not stop a repair.
fn log(model: &ModelSetup, title: &str, text: &str) {
    if let Ok(mut file) = std::fs::File::options().append(true).open(&model.log) {
        _ = writeln!(file, "\n===== {title}\n{text}");
    }
}
