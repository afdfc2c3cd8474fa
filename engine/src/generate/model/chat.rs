//! OpenAI's chat-completions protocol, with retries.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::generate::endpoint::{Breakdown, Endpoint, HttpReply};
use crate::secrets::{ApiKey, without_keys};
use crate::{Monitor, Warning};

const RETRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LONGEST_COMPLAINT: usize = 300;

pub(super) struct Chat {
    pub endpoint: Endpoint,
    pub key: Option<ApiKey>,
    pub model: String,
    pub temperature: Option<f64>,
    /// For one request.
    pub timeout: Duration,
    /// OpenAI's reasoning models refuse `max_tokens`, and other servers know only that.
    pub needs_newer_limit: AtomicBool,
}

pub(super) struct ChatRequest<'a> {
    /// The user's and the model's by turns.
    pub messages: &'a [String],
    pub most_tokens: usize,
    pub seed: Option<u64>,
    pub time_left: Duration,
}

pub(super) struct Answer {
    pub text: String,
    pub is_cut_off: bool,
    /// As far as the server says.
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub usd: Option<f64>,
}

/// None of these is the model's failure.
pub(super) enum NoAnswer {
    Cancelled,
    OutOfTime,
    TooLong,
    /// Why in Fixpick's words, which a history may keep, and in the server's.
    Outage(String, String),
}

impl Chat {
    pub fn ask(&self, request: &ChatRequest, monitor: &Monitor) -> Result<Answer, NoAnswer> {
        let (start, mut retries) = (Instant::now(), 0);
        let time_left = || request.time_left.saturating_sub(start.elapsed());
        loop {
            let limit = self.timeout.min(time_left());
            let (trouble, complaint, wait) =
                match self.endpoint.post(self.body(request), self.key.as_ref(), limit, monitor) {
                    Ok(reply) if self.asks_for_newer_limit(&reply) => continue,
                    Ok(reply) if is_passing_trouble(&reply) => {
                        (status_words(reply.status), self.complaint(&reply), reply.retry_after)
                    }
                    Ok(reply) => return self.read(&reply),
                    Err(Breakdown::Dropped(cause)) => ("the connection failed".into(), cause, None),
                    Err(Breakdown::Cancelled) => return Err(NoAnswer::Cancelled),
                    Err(Breakdown::TimedOut) if limit < self.timeout => return Err(NoAnswer::OutOfTime),
                    Err(Breakdown::TimedOut) => {
                        return Err(NoAnswer::Outage(
                            format!("no answer came within {limit:.0?}"),
                            "Raise its timeout".into(),
                        ));
                    }
                    Err(Breakdown::Lasting(cause)) => {
                        return Err(NoAnswer::Outage("the server cannot be reached".into(), without_keys(&cause)));
                    }
                };
            let wait = wait.unwrap_or(FIRST_WAIT * 2_u32.pow(retries));
            if retries == RETRIES || wait > LONGEST_WAIT.min(time_left()) {
                return Err(NoAnswer::Outage(trouble, complaint));
            }
            retries += 1;
            monitor.warn(Warning::AskingAgain { host: self.endpoint.host().into(), trouble });
            crate::process::wait_until(wait, || monitor.is_cancelled());
            if monitor.is_cancelled() {
                return Err(NoAnswer::Cancelled);
            }
        }
    }

    fn body(&self, request: &ChatRequest) -> String {
        let roles = ["user", "assistant"].into_iter().cycle();
        let messages =
            Vec::from_iter(roles.zip(request.messages).map(|(role, text)| json!({ "role": role, "content": text })));
        let mut body = json!({ "model": self.model, "messages": messages, "stream": false });
        let limit = if self.needs_newer_limit.load(Ordering::Relaxed) { "max_completion_tokens" } else { "max_tokens" };
        body[limit] = request.most_tokens.into();
        if let Some(temperature) = self.temperature {
            body["temperature"] = temperature.into();
        }
        if let Some(seed) = request.seed {
            body["seed"] = seed.into();
        }
        body.to_string()
    }

    fn asks_for_newer_limit(&self, reply: &HttpReply) -> bool {
        reply.status == 400
            && reply.body.contains("'max_completion_tokens' instead")
            && !self.needs_newer_limit.swap(true, Ordering::Relaxed)
    }

    fn read(&self, reply: &HttpReply) -> Result<Answer, NoAnswer> {
        let complaint = self.complaint(reply);
        let is_about_length =
            ["context", "too long", "too large"].iter().any(|words| complaint.to_lowercase().contains(words));
        match reply.status {
            200 => {}
            300..400 => {
                return Err(NoAnswer::Outage(
                    "the server redirects".into(),
                    "Fixpick follows no redirect. Name the final address as the endpoint".into(),
                ));
            }
            400 | 413 | 422 if is_about_length => return Err(NoAnswer::TooLong),
            status => return Err(NoAnswer::Outage(status_words(status), complaint)),
        }
        let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        let (choice, usage) = (&body["choices"][0], &body["usage"]);
        if !choice["message"].is_object() {
            return Err(NoAnswer::Outage(
                "the reply is no chat completion".into(),
                "An endpoint usually ends in /v1".into(),
            ));
        }
        let text = match &choice["message"]["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().to_string(),
        };
        Ok(Answer {
            text: without_keys(&text),
            is_cut_off: choice["finish_reason"] == "length",
            input_tokens: usage["prompt_tokens"].as_u64(),
            output_tokens: usage["completion_tokens"].as_u64(),
            usd: usage["cost"].as_f64().filter(|usd| (0.0..1e6).contains(usd)),
        })
    }

    /// The server's own words, fit for a terminal.
    fn complaint(&self, reply: &HttpReply) -> String {
        let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        let said = [&body["error"]["message"], &body["error"], &body["message"]].into_iter().find_map(Value::as_str);
        let words = without_keys(said.unwrap_or(&reply.body)).replace(char::is_control, " ");
        words.trim().chars().take(LONGEST_COMPLAINT).collect()
    }
}

/// Some gateways report an error of the model's host with status 200.
fn is_passing_trouble(reply: &HttpReply) -> bool {
    let has_error = || serde_json::from_str::<Value>(&reply.body).is_ok_and(|body| !body["error"].is_null());
    matches!(reply.status, 408 | 429 | 500..) || (reply.status == 200 && has_error())
}

fn status_words(status: u16) -> String {
    match status {
        200 => "the server reports an error".into(),
        401 | 403 => format!("the server refuses the key (status {status})"),
        404 => "the server has no such address or model (status 404)".into(),
        429 => "the server limits the rate (status 429)".into(),
        _ => format!("the server answers with status {status}"),
    }
}
