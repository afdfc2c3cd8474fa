//! One request in OpenAI's chat-completions protocol.

use std::time::Duration;

use serde_json::json;

use crate::generate::endpoint::{Endpoint, HttpError, HttpReply};
use crate::secrets::ApiKey;
use crate::{Monitor, Warning};

/// The older name of the token limit field. OpenAI's reasoning models reject it, but many other servers know only this
/// name.
const OLDER_LIMIT: &str = "max_tokens";
const NEWER_LIMIT: &str = "max_completion_tokens";

/// The connection settings for one model.
pub(super) struct Chat {
    pub endpoint: Endpoint,
    pub key: Option<ApiKey>,
    pub model: String,
    pub temperature: Option<f64>,
    /// The timeout for one request.
    pub timeout: Duration,
}

pub(super) struct ChatRequest<'a> {
    /// The conversation so far. Messages alternate between the user and the model, starting with the user.
    pub messages: &'a [String],
    pub most_tokens: usize,
    pub seed: Option<u64>,
    pub time_limit: Duration,
}

impl Chat {
    /// Sends a request. If the server rejects an optional field, the field is added to `refused` and the request is
    /// sent again without it.
    pub fn post(
        &self,
        request: &ChatRequest,
        refused: &mut Vec<&'static str>,
        monitor: &Monitor,
    ) -> Result<HttpReply, HttpError> {
        loop {
            let body = self.body(request, refused);
            let reply = self.endpoint.post(body.to_string(), self.key.as_ref(), request.time_limit, monitor)?;
            let is_refused = |field: &&str| {
                let sign = if *field == OLDER_LIMIT { NEWER_LIMIT } else { field };
                matches!(reply.status, 400 | 422)
                    && body.get(field).is_some()
                    && reply.body.to_lowercase().contains(sign)
            };
            let Some(field) = [OLDER_LIMIT, "seed", "temperature"].into_iter().find(is_refused) else {
                return Ok(reply);
            };
            refused.push(field);
            if field != OLDER_LIMIT {
                monitor.warn(Warning::FieldRefused { host: self.endpoint.host().into(), field });
            }
        }
    }

    fn body(&self, request: &ChatRequest, refused: &[&str]) -> serde_json::Value {
        let roles = ["user", "assistant"].into_iter().cycle();
        let messages: Vec<_> =
            roles.zip(request.messages).map(|(role, text)| json!({ "role": role, "content": text })).collect();
        let mut body = json!({ "model": self.model, "messages": messages, "stream": false });
        body[if refused.contains(&OLDER_LIMIT) { NEWER_LIMIT } else { OLDER_LIMIT }] = request.most_tokens.into();
        for (field, value) in [("temperature", json!(self.temperature)), ("seed", json!(request.seed))] {
            if !value.is_null() && !refused.contains(&field) {
                body[field] = value;
            }
        }
        body
    }
}
