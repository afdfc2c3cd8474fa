//! A chat-completions server on the loopback interface, which plays back the replies that a test gives it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{Folder, Typed, parse};

#[derive(Clone)]
pub enum Reply {
    /// A status, header lines that each end in CRLF, and a body.
    Http(u16, String, String),
    /// Closes the connection without a word.
    HangUp,
    /// Keeps the connection open, and sends nothing.
    Silence,
}

impl Reply {
    /// A model's whole answer.
    pub fn text(content: &str) -> Self {
        Self::completion(json!(content), "stop")
    }

    /// Each completion uses 1,000 tokens of input and 100 of output.
    pub fn completion(content: Value, finish_reason: &str) -> Self {
        let choice = json!({ "message": { "role": "assistant", "content": content }, "finish_reason": finish_reason });
        let body = json!({ "choices": [choice], "usage": { "prompt_tokens": 1000, "completion_tokens": 100 } });
        Self::Http(200, String::new(), body.to_string())
    }

    /// An error that allows another try at once.
    pub fn error(status: u16, message: &str) -> Self {
        Self::Http(status, "retry-after: 0\r\n".into(), json!({ "error": { "message": message } }).to_string())
    }

    /// An answer to the shop's Invoice bug.
    pub fn returning(value: &str) -> Self {
        Self::text(&answer_returning(value))
    }
}

/// An answer to the shop's Invoice bug, whose method returns this.
pub fn answer_returning(value: &str) -> String {
    format!(
        "The tax is left out.

```java
public int amountDue() {{
    int tax = net * taxPercent / 100;
    int gross = net + tax;
    return {value};
}}
```"
    )
}

#[derive(Clone)]
pub struct Request {
    pub path: String,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

impl Request {
    /// The text of each message of the conversation.
    pub fn messages(&self) -> Vec<&str> {
        self.body["messages"].texts_of("content")
    }

    pub fn last_message(&self) -> &str {
        self.messages().pop().unwrap()
    }

    fn read(stream: &TcpStream) -> Self {
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(head.as_bytes()).unwrap();
        let pair =
            |header: &httparse::Header| (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into());
        let headers: BTreeMap<String, String> = request.headers.iter().map(pair).collect();
        let mut body = String::new();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        reader.take(length).read_to_string(&mut body).unwrap();
        let body = if body.is_empty() { Value::Null } else { parse(&body) };
        Self { path: request.path.unwrap().into(), headers, body }
    }
}

pub struct MockModel {
    /// As in `http://127.0.0.1:1234`.
    pub origin: String,
    pub endpoint: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl MockModel {
    /// The last reply repeats. The server runs until the test program ends.
    pub fn serve(replies: impl Into<Vec<Reply>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let (replies, requests) = (replies.into(), Arc::new(Mutex::new(Vec::new())));
        let heard = Arc::clone(&requests);
        std::thread::spawn(move || {
            for (number, mut stream) in listener.incoming().flatten().enumerate() {
                let request = Request::read(&stream);
                heard.lock().unwrap().push(request);
                match &replies[number.min(replies.len() - 1)] {
                    Reply::Http(status, headers, body) => {
                        let own = format!("connection: close\r\ncontent-length: {}\r\n", body.len());
                        _ = stream.write_all(format!("HTTP/1.1 {status} Mock\r\n{own}{headers}\r\n{body}").as_bytes());
                    }
                    Reply::HangUp => {}
                    // This read ends when the client gives up.
                    Reply::Silence => _ = stream.read_exact(&mut [0]),
                }
            }
        });
        Self { endpoint: format!("{origin}/v1"), origin, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Folder {
    /// Runs this entry of tools.toml on the shop as the tool `Mock`, and returns its attempt.
    #[track_caller]
    pub fn attempt_of(&self, model: Value, flags: &str) -> Value {
        let output = self.start(&format!("{} {flags} --json", self.set_up_run(&[("Mock", model)]))).wait();
        assert!(!output.stdout.is_empty(), "{}", output.stderr);
        parse(&output.stdout)["attempts"][0].take()
    }
}
