//! A model server's URL, and HTTP requests to it. This is the only place from which Fixpick sends anything.

use std::net::IpAddr;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use super::proxy::proxy_for;
use crate::error::refuse;
use crate::secrets::ApiKey;
use crate::{Monitor, Result};

const PATH: &str = "/chat/completions";
const POLL: Duration = Duration::from_millis(50);
const LONGEST_CONNECT: Duration = Duration::from_secs(20);
const LARGEST_REPLY: u64 = 10_000_000;

/// The chat-completions URL of a model server.
#[derive(Debug, Clone)]
pub(super) struct Endpoint(Uri);

pub(super) struct HttpReply {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: String,
}

pub(super) enum HttpError {
    Cancelled,
    TimedOut,
    /// The connection was lost. A retry may help.
    Dropped(String),
    /// An error that a retry will not fix.
    Permanent(String),
}

impl Endpoint {
    /// Parses a base URL or a full chat-completions URL. Error messages never quote it, because it may contain a
    /// secret.
    pub fn parse(typed: &str) -> Result<Self> {
        let (base, query) = typed.trim().split_at(typed.trim().find('?').unwrap_or(typed.trim().len()));
        let base = base.trim_end_matches('/').trim_end_matches(PATH);
        let is_on_the_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.host().is_some();
        let uri = match format!("{base}{PATH}{query}").parse::<Uri>() {
            Ok(uri) if is_on_the_web(&uri) && !base.contains('#') => uri,
            _ => refuse!("the endpoint is not an http or https URL. Write it like http://127.0.0.1:8080/v1."),
        };
        if uri.authority().is_some_and(|authority| authority.as_str().contains('@')) {
            refuse!(
                "the endpoint holds a user name. Remove it, and set api_key_env to the environment variable that \
                 holds your API key."
            );
        }
        Ok(Self(uri))
    }

    /// The host name, with the port if the URL has one.
    pub fn host(&self) -> &str {
        self.0.authority().map_or("", |authority| authority.as_str())
    }

    /// Whether the host is `localhost`, a loopback address or the unspecified address. Other names are not resolved,
    /// because what they resolve to can change.
    pub fn is_on_this_machine(&self) -> bool {
        let host = self.0.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_own = |address: IpAddr| address.to_canonical().is_loopback() || address.is_unspecified();
        host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(is_own)
    }

    /// Posts `json` to the endpoint. Redirects are not followed, and requests to a local server bypass any proxy.
    pub(super) fn post(
        &self,
        json: String,
        key: Option<&ApiKey>,
        limit: Duration,
        monitor: &Monitor,
    ) -> Result<HttpReply, HttpError> {
        let proxy = proxy_for(&self.0, |name| std::env::var(name).ok()).filter(|_| !self.is_on_this_machine());
        let proxy = proxy.as_deref().map(ureq::Proxy::new).transpose();
        let proxy = proxy
            .map_err(|_| HttpError::Permanent("a proxy variable such as https_proxy is not a valid URL".into()))?;
        let agent = ureq::Agent::config_builder()
            .max_redirects(0)
            .proxy(proxy)
            .http_status_as_error(false)
            .timeout_connect(Some(LONGEST_CONNECT))
            .timeout_global(Some(limit))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("fixpick/", env!("CARGO_PKG_VERSION")))
            .build()
            .new_agent();
        let mut request = agent.post(&self.0).content_type("application/json");
        if let Some(key) = key {
            request = request.header("Authorization", format!("Bearer {}", key.reveal()));
        }
        // The request blocks, so it runs on its own thread and the user can cancel the wait.
        let (sender, receiver) = channel();
        std::thread::spawn(move || sender.send(request.send(json).and_then(read)));
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(reply) => return reply.map_err(breakdown),
                Err(RecvTimeoutError::Timeout) if monitor.is_cancelled() => return Err(HttpError::Cancelled),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(HttpError::Permanent("the request ended unexpectedly".into()));
                }
            }
        }
    }
}

fn read(mut response: ureq::http::Response<ureq::Body>) -> Result<HttpReply, ureq::Error> {
    let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.trim().parse().ok());
    let bytes = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec()?;
    Ok(HttpReply {
        status: response.status().as_u16(),
        retry_after: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
        body: String::from_utf8_lossy(&bytes).into_owned(),
    })
}

fn breakdown(error: ureq::Error) -> HttpError {
    match error {
        ureq::Error::Timeout(ureq::Timeout::Connect) => HttpError::Permanent("the connection timed out".into()),
        ureq::Error::Timeout(_) => HttpError::TimedOut,
        ureq::Error::Io(cause) if cause.kind() == std::io::ErrorKind::ConnectionRefused => {
            HttpError::Permanent("nothing listens there. Start the server, or correct the endpoint".into())
        }
        ureq::Error::Io(cause) if cause.kind() != std::io::ErrorKind::InvalidData => {
            HttpError::Dropped(cause.to_string())
        }
        other => HttpError::Permanent(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::Endpoint;

    #[test]
    fn only_a_loopback_name_is_on_this_machine() {
        let is_local = |host: &str| {
            Endpoint::parse(&format!("http://{host}/v1")).is_ok_and(|endpoint| endpoint.is_on_this_machine())
        };
        for host in ["127.0.0.1:8080", "127.8.0.1", "LocalHost:11434", "[::1]:8000"] {
            assert!(is_local(host), "{host}");
        }
        for host in [
            "localhost.example",
            "127.0.0.1.example",
            "127.0.0.1@models.example",
            "models.example#@127.0.0.1",
            "192.0.2.1",
        ] {
            assert!(!is_local(host), "{host}");
        }
    }

    #[test]
    fn the_path_is_added_once_and_before_a_query() {
        let path = |typed: &str| Endpoint::parse(typed).unwrap().0.path_and_query().unwrap().to_string();
        assert_eq!(path("http://localhost/v1/"), "/v1/chat/completions");
        assert_eq!(path("http://localhost/v1/chat/completions"), "/v1/chat/completions");
        assert_eq!(path("https://models.example/d?api-version=1"), "/d/chat/completions?api-version=1");
    }
}
