//! Asks a model again and again, until its samples or the budget are spent.

use std::io::Write;

use fixpick_core::change::Change;
use fixpick_core::model::{Question, after_reasoning, feedback, tokens_in};

use super::Model;
use super::chat::{Answer, NoAnswer, Request};
use super::context::Context;
use crate::generate::Generated;
use crate::{Error, Event, Monitor, Result, Validation, Validator, Verdict, files};

/// Each seed of the user's stands for this many of the server's, so that samples differ.
const SEEDS_IN_A_RUN: u64 = 1_000;

pub(super) struct Conversation {
    context: Context,
    /// The prompt, and then answers and feedback by turns.
    messages: Vec<String>,
    prompt_tokens: usize,
    finished_samples: usize,
    answers: u64,
    /// Each change that was tested, with what the model was told of it.
    tested: Vec<(Change, String)>,
    /// What it has spent so far, and how it ended.
    so_far: Generated,
    pub is_over: bool,
}

/// Why no answer came.
enum Stop {
    Silence(NoAnswer),
    /// With the most that the next answer could cost.
    OutOfDollars(f64),
}

impl Conversation {
    pub fn new(context: Context, prompt: String, prompt_tokens: usize) -> Self {
        let (finished_samples, answers, tested, so_far, is_over) = Default::default();
        Self { context, messages: vec![prompt], prompt_tokens, finished_samples, answers, tested, so_far, is_over }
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
    pub fn next_patch(&mut self, model: &Model, validator: &Validator, monitor: &Monitor) -> Result<Generated> {
        loop {
            // A message that was not answered by feedback is one whose test was cut short.
            if self.messages.len() > 2 * model.settings.rounds || self.messages.len().is_multiple_of(2) {
                self.start_over();
            }
            if self.finished_samples >= model.settings.samples {
                return Ok(self.end());
            }
            let answer = match self.ask(model, monitor) {
                Ok(answer) => answer,
                Err(Stop::Silence(NoAnswer::TooLong)) if self.make_shorter()? => continue,
                Err(stop) => return self.stopped(stop, model),
            };
            let problem = match self.context.change_in(&answer.text, validator) {
                Ok(change) => match self.tested.iter().find(|(tested, _)| *tested == change) {
                    Some((_, told)) => format!("You gave this patch before. {told}"),
                    None => {
                        self.messages.push(as_repeated(&answer.text));
                        return self.offer(change, model);
                    }
                },
                Err(_) if answer.is_cut_off => self.unreadable("the answer is cut off at the limit of answer_tokens"),
                Err(error) => self.unreadable(&error.to_string()),
            };
            self.messages.extend([as_repeated(&answer.text), problem]);
        }
    }

    fn unreadable(&mut self, why: &str) -> String {
        if self.tested.is_empty() {
            self.so_far.note = format!("gave no patch: {why}");
            self.so_far.details.reason = "no answer held a patch".into();
        }
        feedback(why, "")
    }

    fn offer(&mut self, change: Change, model: &Model) -> Result<Generated> {
        let patch_file = model.log.with_extension("diff");
        files::write(&patch_file, &change.to_diff())?;
        self.so_far.patch_file = Some(patch_file);
        self.so_far.note.clear();
        self.so_far.details.reason.clear();
        Ok(Generated { candidates: vec![change.into()], ..self.so_far.clone() })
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
        self.messages = vec![self.context.prompt(self.prompt_tokens)?];
        Ok(true)
    }

    fn ask(&mut self, model: &Model, monitor: &Monitor) -> Result<Answer, Stop> {
        let (settings, allowance, is_first) = (&model.settings, &model.job.allowance, self.answers == 0);
        let input_tokens: usize = self.messages.iter().map(|message| tokens_in(message)).sum();
        let price =
            |tokens: usize| settings.price.of_answer(input_tokens as u64, tokens as u64, is_first).unwrap_or(0.0);
        let most_tokens = settings.price.longest_answer(allowance.dollars_left(), input_tokens, settings.answer_tokens);
        let most_tokens = most_tokens.ok_or(Stop::OutOfDollars(price(settings.answer_tokens)))?;
        if allowance.time_left().is_zero() {
            return Err(Stop::Silence(NoAnswer::OutOfTime));
        }
        let most_usd = price(most_tokens);
        if !allowance.reserve(most_usd) {
            return Err(Stop::OutOfDollars(most_usd));
        }
        let turn = format!("sample {}, round {}", self.finished_samples + 1, self.messages.len().div_ceil(2));
        monitor.tell(Event::Stage(&format!("Asking {} at {} ({turn})", model.name, settings.chat.endpoint.host())));
        log(model, &format!("Sent, {turn}"), self.messages.last().map_or("", String::as_str));
        let seed = model.job.seed.map(|seed| seed.wrapping_mul(SEEDS_IN_A_RUN).wrapping_add(self.answers) % (1 << 31));
        let request = Request { messages: &self.messages, most_tokens, seed, time_left: allowance.time_left() };
        let answer = settings.chat.ask(&request, monitor);
        allowance.pay(-most_usd);
        let answer = answer.map_err(Stop::Silence)?;
        log(model, "Received", &answer.text);

        let read = answer.input_tokens.unwrap_or(input_tokens as u64);
        let written = answer.output_tokens.unwrap_or(tokens_in(&answer.text) as u64);
        let usd = answer.usd.or(settings.price.of_answer(read, written, is_first));
        allowance.pay(usd.unwrap_or(0.0));
        let add = |sum: &mut Option<u64>, more: Option<u64>| {
            *sum = more.map(|more| more.saturating_add(sum.unwrap_or(0))).or(*sum)
        };
        add(&mut self.so_far.details.input_tokens, answer.input_tokens);
        add(&mut self.so_far.details.output_tokens, answer.output_tokens);
        self.so_far.usd = usd.map(|usd| (usd + self.so_far.usd.unwrap_or(0.0)).min(1e12)).or(self.so_far.usd);
        self.answers += 1;
        Ok(answer)
    }

    /// A budget that ends after some answers is the run that the user asked for. An outage never is.
    fn stopped(&mut self, stop: Stop, model: &Model) -> Result<Generated> {
        let (why, advice, is_outage) = match stop {
            Stop::Silence(NoAnswer::Cancelled) => return Err(Error::Cancelled),
            Stop::OutOfDollars(usd) => {
                ("too few dollars are left".into(), format!("An answer may cost ${usd:.4}"), false)
            }
            Stop::Silence(NoAnswer::OutOfTime) => ("the budget of time is spent".into(), String::new(), false),
            Stop::Silence(NoAnswer::TooLong) => {
                ("the server's context is too small".into(), "Enlarge it, or lower answer_tokens".into(), true)
            }
            Stop::Silence(NoAnswer::Outage(why, advice)) => (why, advice, true),
        };
        self.so_far.has_crashed = is_outage || self.answers == 0;
        self.so_far.note = if advice.is_empty() { why.clone() } else { format!("{why}: {advice}") };
        log(model, "Stopped", &self.so_far.note);
        if self.so_far.has_crashed {
            self.so_far.details.reason = why;
        }
        Ok(self.end())
    }

    fn end(&mut self) -> Generated {
        self.is_over = true;
        self.so_far.clone()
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
fn log(model: &Model, title: &str, text: &str) {
    if let Ok(mut file) = std::fs::File::options().append(true).open(&model.log) {
        _ = writeln!(file, "\n===== {title}\n{text}");
    }
}
