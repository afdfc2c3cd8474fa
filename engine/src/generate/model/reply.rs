//! Parses a model server's reply, and hides the differences between providers.

use std::time::Duration;

use serde_json::Value;

use crate::generate::endpoint::HttpReply;
use crate::generate::spending_limit::ModelFailure;
use crate::secrets::without_keys;

const LONGEST_COMPLAINT: usize = 300;
/// Lower-case phrases with which OpenAI, Gemini, OpenRouter, Anthropic and DeepSeek report an exhausted quota or
/// balance. A retry will not help with those.
const EXHAUSTED: [&str; 8] = [
    "insufficient_quota",
    "perday",
    "per day",
    "per-day",
    "limit: 0,",
    "credit balance",
    "usage limit",
    "insufficient balance",
];
/// The values of `finish_reason` with which OpenRouter and DeepSeek report an outage.
const BROKEN_OFF: [&str; 2] = ["error", "insufficient_system_resource"];

pub(super) struct Answer {
    /// The answer's text. Empty if a content filter blocked it.
    pub text: String,
    pub is_cut_off: bool,
}

/// Why a reply contains no answer.
pub(super) enum NoAnswer {
    /// A temporary error, so a retry may help. The server may say how long to wait.
    Busy(ModelFailure, Option<Duration>),
    /// An error that every request would get, whatever the bug.
    Permanent(ModelFailure),
    /// The server rejected this particular request.
    Refused(ModelFailure),
    ContextTooSmall,
}

/// The tokens and cost of one request, where the server reports them.
#[derive(Default)]
pub(super) struct Usage {
    pub input_tokens: Option<u64>,
    /// The output tokens, including the model's reasoning.
    pub output_tokens: Option<u64>,
    pub usd: Option<f64>,
}

pub(super) fn read(reply: &HttpReply) -> (Result<Answer, NoAnswer>, Usage) {
    let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
    // Gemini puts an error in a list.
    let body = body.get(0).unwrap_or(&body);
    (answer(reply, body), usage(&body["usage"]))
}

fn answer(reply: &HttpReply, body: &Value) -> Result<Answer, NoAnswer> {
    let choice = &body["choices"][0];
    let finish_reason = choice["finish_reason"].as_str().unwrap_or_default();
    let error = [&body["error"], &choice["error"]].into_iter().find(|error| !error.is_null());
    if reply.status != 200 || error.is_some() || BROKEN_OFF.contains(&finish_reason) {
        let said = error
            .into_iter()
            .flat_map(|error| [&error["message"], error])
            .chain([&body["message"], &choice["finish_reason"]]);
        let complaint = said.filter_map(Value::as_str).next().unwrap_or(&reply.body);
        // A gateway passes on the status of the model's host.
        let inner_status = error.and_then(|error| error["code"].as_u64()).filter(|_| reply.status == 200);
        return Err(no_answer(inner_status.unwrap_or(reply.status.into()), complaint, reply));
    }
    if !choice.is_object() {
        let is_filtered = body["choices"].is_array();
        return match is_filtered {
            true => Ok(Answer { text: String::new(), is_cut_off: false }),
            false => Err(NoAnswer::Permanent(ModelFailure::new(
                "the reply contains no chat completion",
                "Check the endpoint, which usually ends in /v1",
            ))),
        };
    }
    let text = match &choice["message"]["content"] {
        // Discard the partial answer that came before the content filter stopped the model.
        _ if finish_reason.starts_with("content_filter") => String::new(),
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_string(),
    };
    Ok(Answer { text: without_keys(&text), is_cut_off: finish_reason == "length" })
}

fn no_answer(status: u64, complaint: &str, reply: &HttpReply) -> NoAnswer {
    let complaint: String =
        without_keys(complaint).replace(char::is_control, " ").trim().chars().take(LONGEST_COMPLAINT).collect();
    let says = |text: &str, phrases: &[&str]| phrases.iter().any(|phrase| text.to_lowercase().contains(phrase));
    let failure = |reason: &str| ModelFailure::new(format!("{reason} (status {status})"), &*complaint);
    let is_about_length =
        says(&complaint, &["context"]) || says(&complaint, &["too long", "too large"]) && !says(&complaint, &["max_"]);
    match status {
        _ if status == 402 || says(&reply.body, &EXHAUSTED) => {
            NoAnswer::Permanent(failure("the quota or the credit is used up"))
        }
        300..400 => NoAnswer::Permanent(ModelFailure::new(
            "the server redirects",
            "Fixpick does not follow redirects. Use the final URL as the endpoint",
        )),
        400 | 413 | 422 if is_about_length => NoAnswer::ContextTooSmall,
        401 | 403 => NoAnswer::Permanent(failure("the server refuses the key")),
        404 => NoAnswer::Permanent(failure("the server has no such address or model")),
        429 => NoAnswer::Busy(
            failure("the server's rate limit was reached"),
            reply.retry_after.or_else(|| delay_in(&reply.body)),
        ),
        200 | 408 | 500.. => NoAnswer::Busy(failure("the server reports an error"), reply.retry_after),
        _ => NoAnswer::Refused(failure("the server refuses the request")),
    }
}

/// Gemini says in the body how long to wait, as in `"retryDelay": "38s"`.
fn delay_in(body: &str) -> Option<Duration> {
    let seconds = body.split_once("\"retryDelay\"")?.1.split('"').nth(1)?.strip_suffix('s')?;
    Duration::try_from_secs_f64(seconds.parse().ok()?).ok()
}

fn usage(usage: &Value) -> Usage {
    let input_tokens = usage["prompt_tokens"].as_u64();
    // Gemini counts its thinking only in the total.
    let beyond_input =
        usage["total_tokens"].as_u64().zip(input_tokens).map(|(total, input)| total.saturating_sub(input));
    let dollars = |amount: &Value| amount.as_f64().filter(|usd| (0.0..1e6).contains(usd));
    let (cost, of_provider) = (dollars(&usage["cost"]), dollars(&usage["cost_details"]["upstream_inference_cost"]));
    // With the user's own key for a provider, OpenRouter's cost is only its fee.
    let has_own_key = usage["is_byok"].as_bool().unwrap_or(of_provider > cost);
    let usd = if has_own_key { of_provider.map(|bill| bill + cost.unwrap_or(0.0)) } else { cost };
    Usage { input_tokens, output_tokens: usage["completion_tokens"].as_u64().max(beyond_input), usd }
}
