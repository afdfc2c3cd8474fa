//! Gets one answer from a model. Enforces the budget, retries temporary errors, and records the cost of every request.

use std::time::Duration;

use fixpick_core::model::tokens_in;

use super::chat::ChatRequest;
use super::reply::{self, Answer, NoAnswer, Usage};
use super::settings::ModelSetup;
use crate::generate::GeneratorReport;
use crate::generate::endpoint::HttpError;
use crate::generate::spending_limit::ModelFailure;
use crate::secrets::without_keys;
use crate::{Event, Monitor, Warning};

const RETRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// Each user seed maps to a range of this many request seeds, so that the samples of one run differ.
const SEEDS_IN_A_RUN: u64 = 1_000;

/// The state that carries over between the requests of one conversation.
#[derive(Default)]
pub(super) struct Requests {
    answers: u64,
    refused_fields: Vec<&'static str>,
}

/// Why no answer came.
pub(super) enum StopReason {
    Cancelled,
    ContextTooSmall,
    /// The user's budget, or the default cap, allows no further request.
    BudgetSpent(ModelFailure),
    Outage(ModelFailure),
}

/// One answered request.
pub(super) struct Exchange {
    pub answer: Answer,
    pub usage: Usage,
    /// The request's limit on output tokens. The budget may have lowered it.
    pub most_tokens: usize,
}

impl Requests {
    /// Asks the model for one answer, with retries. `turn` names the sample and the round in progress messages. The
    /// cost of the requests is added to `report`.
    pub fn ask(
        &mut self,
        messages: &[String],
        (answer_tokens, turn): (usize, &str),
        model: &ModelSetup,
        report: &mut GeneratorReport,
        monitor: &Monitor,
    ) -> Result<Exchange, StopReason> {
        let (spending_limit, host) = (&model.job.spending_limit, model.settings.chat.endpoint.host());
        for retries in 0.. {
            let (failure, wait) = match self.ask_once(messages, (answer_tokens, turn), model, report, monitor)? {
                Ok(exchange) => return Ok(exchange),
                Err(NoAnswer::Busy(failure, wait)) => (failure, wait.unwrap_or(FIRST_WAIT * 2_u32.pow(retries))),
                Err(NoAnswer::ContextTooSmall) => return Err(StopReason::ContextTooSmall),
                Err(NoAnswer::Refused(failure)) => return Err(StopReason::Outage(failure)),
                Err(NoAnswer::Permanent(failure)) => {
                    spending_limit.with_ledger(&model.name, |ledger| ledger.permanent_failure = Some(failure.clone()));
                    return Err(StopReason::Outage(failure));
                }
            };
            if retries == RETRIES || wait > LONGEST_WAIT.min(spending_limit.time_left()) {
                return Err(StopReason::Outage(failure));
            }
            monitor.warn(Warning::AskingAgain { host: host.into(), reason: failure.reason });
            crate::process::wait_until(wait, || monitor.is_cancelled());
            if monitor.is_cancelled() {
                break;
            }
        }
        Err(StopReason::Cancelled)
    }

    fn ask_once(
        &mut self,
        messages: &[String],
        (answer_tokens, turn): (usize, &str),
        model: &ModelSetup,
        report: &mut GeneratorReport,
        monitor: &Monitor,
    ) -> Result<Result<Exchange, NoAnswer>, StopReason> {
        let (ModelSetup { settings, job, .. }, is_first) = (model, self.answers == 0);
        let estimate: usize = messages.iter().map(|message| tokens_in(message)).sum();
        let (most_tokens, reserved) = reserve(estimate, answer_tokens, is_first, model, monitor)?;
        monitor.emit(Event::Stage(&format!("Asking {} ({turn})", model.name)));
        let seed = job.seed.map(|seed| seed.wrapping_mul(SEEDS_IN_A_RUN).wrapping_add(self.answers) % (1 << 31));
        let time_limit = settings.chat.timeout.min(job.spending_limit.time_left());
        let reply = settings.chat.post(
            &ChatRequest { messages, most_tokens, seed, time_limit },
            &mut self.refused_fields,
            monitor,
        );

        let (answer, usage) = match reply.as_ref().map(reply::read) {
            Ok((answer, usage)) => (Some(answer), usage),
            Err(_) => (None, Usage::default()),
        };
        // If the server reports no token count, estimate it. A cut-off answer is charged the full limit, because the
        // server may have billed reasoning that the answer does not show.
        let written = match &answer {
            Some(Ok(answer)) => {
                usage
                    .output_tokens
                    .or(Some(if answer.is_cut_off { most_tokens } else { tokens_in(&answer.text) } as u64))
            }
            _ => usage.output_tokens,
        };
        let by_price = written.and_then(|written| {
            settings.price.of_answer(usage.input_tokens.unwrap_or(estimate as u64), written, is_first)
        });
        let usd = usage.usd.or(by_price);
        add_to(report, &usage, usd);
        // The server goes on writing, and billing, after Fixpick has stopped waiting.
        let spent = if matches!(reply, Err(HttpError::TimedOut)) { reserved } else { usd.unwrap_or(0.0) };
        job.spending_limit.pay(spent - reserved);
        job.spending_limit.with_ledger(&model.name, |ledger| ledger.dollars += spent);

        match (answer, reply) {
            (Some(answer), _) => {
                self.answers += u64::from(answer.is_ok());
                Ok(answer.map(|answer| Exchange { answer, usage, most_tokens }))
            }
            (_, Err(HttpError::Dropped(cause))) => {
                Ok(Err(NoAnswer::Busy(ModelFailure::new("the connection failed", cause), None)))
            }
            (_, Err(HttpError::Permanent(cause))) => {
                Ok(Err(NoAnswer::Permanent(ModelFailure::new("the server cannot be reached", without_keys(&cause)))))
            }
            (_, Err(HttpError::TimedOut)) if time_limit < settings.chat.timeout => Err(out_of_time()),
            (_, Err(HttpError::TimedOut)) => Err(StopReason::Outage(ModelFailure::new(
                format!("no answer came within {time_limit:.0?}"),
                "Raise the model's timeout in tools.toml",
            ))),
            _ => Err(StopReason::Cancelled),
        }
    }
}

fn out_of_time() -> StopReason {
    StopReason::BudgetSpent(ModelFailure::new("the time budget is used up", ""))
}

/// Reserves the maximum cost of a request from the budget. Returns the output token limit that the budget allows, and
/// the dollars reserved.
fn reserve(
    estimate: usize,
    answer_tokens: usize,
    is_first: bool,
    model: &ModelSetup,
    monitor: &Monitor,
) -> Result<(usize, f64), StopReason> {
    let ModelSetup { name, settings, job, .. } = model;
    let (ledger, users_limit) =
        (job.spending_limit.with_ledger(name, |ledger| ledger.clone()), job.spending_limit.dollars_left());
    if let Some(failure) = ledger.permanent_failure {
        return Err(StopReason::Outage(failure));
    }
    if job.spending_limit.time_left().is_zero() {
        return Err(out_of_time());
    }
    if settings.most_requests().is_some_and(|most| ledger.requests >= most) {
        let remedy = "Give its prices in tools.toml, and a budget in dollars";
        return Err(StopReason::BudgetSpent(ModelFailure::new(
            "a model of unknown price gets no more requests in one run",
            remedy,
        )));
    }
    // Add a margin, because code with many digits or symbols has more tokens than the estimate.
    let input_tokens = estimate + estimate / 2;
    let dollars = users_limit.unwrap_or(settings.default_dollars() - ledger.dollars);
    let price = |tokens: usize| settings.price.of_answer(input_tokens as u64, tokens as u64, is_first).unwrap_or(0.0);
    let most_tokens = settings.price.longest_answer(dollars, input_tokens, answer_tokens);
    let Some(most_tokens) =
        most_tokens.filter(|&tokens| price(tokens) <= dollars + 1e-12 && job.spending_limit.reserve(price(tokens)))
    else {
        let remedy = format!("An answer may cost ${:.4}. Raise the budget in dollars", price(answer_tokens));
        return Err(StopReason::BudgetSpent(ModelFailure::new(
            "too few dollars are left in the budget for another request",
            remedy,
        )));
    };
    if ledger.requests == 0 {
        monitor.emit(Event::FirstRequest {
            model: name,
            host: settings.chat.endpoint.host(),
            cost: settings.most_cost(users_limit),
        });
    }
    job.spending_limit.with_ledger(name, |ledger| ledger.requests += 1);
    Ok((most_tokens, price(most_tokens)))
}

fn add_to(report: &mut GeneratorReport, usage: &Usage, usd: Option<f64>) {
    let add = |sum: &mut Option<u64>, more: Option<u64>| {
        *sum = more.map(|more| more.saturating_add(sum.unwrap_or(0))).or(*sum)
    };
    add(&mut report.details.input_tokens, usage.input_tokens);
    add(&mut report.details.output_tokens, usage.output_tokens);
    report.usd = usd.map(|usd| (usd + report.usd.unwrap_or(0.0)).min(1e12)).or(report.usd);
}
