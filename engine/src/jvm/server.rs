//! Starts a long-running helper JVM, and exchanges requests and replies with it over its standard streams.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;

use super::fields::{self, Fields};
use crate::confinement::WriteAccess;
use crate::{Monitor, process};

const REPLY_MARK: char = '\u{1}';
/// Start-up options for a JVM that loads classes again and again, or runs for only a few seconds. They turn off
/// bytecode verification: all classes come from javac, and the real build confirms every pass.
pub(crate) const QUICK_START: [&str; 3] =
    ["-XX:TieredStopAtLevel=1", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"];
const POLL: Duration = Duration::from_millis(50);

/// Why a JVM did not reply to a request.
pub(crate) enum NoReply {
    /// The time is up, or the user has cancelled.
    Unanswered,
    /// The JVM has exited. The value is its exit code, or `None` if a signal ended it.
    Ended(Option<i32>),
    /// Fixpick's Java code threw an exception. The value is the first line of its root cause.
    Broken(String),
}

pub(crate) struct JvmServer {
    child: Box<dyn ChildWrapper>,
    requests: ChildStdin,
    replies: Receiver<Fields>,
}

impl JvmServer {
    pub fn start(mut command: std::process::Command, access: &WriteAccess) -> Result<Self, String> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child =
            process::spawn_group(command, access).map_err(|cause| format!("java cannot be started ({cause})"))?;
        let requests = child.stdin().take().expect("it is piped");
        let output = child.stdout().take().expect("it is piped");
        let (sender, replies) = channel();
        std::thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            let mut replies =
                lines.filter_map(|line| Fields::read(String::from_utf8_lossy(&line).split_once(REPLY_MARK)?.1));
            replies.try_for_each(|reply| sender.send(reply))
        });
        Ok(Self { child, requests, replies })
    }

    /// Sends a request. Write errors are ignored, because [`Self::receive`] notices a JVM that has exited.
    pub fn send(&mut self, word: &str, fields: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        _ = self.requests.write_all(fields::line(word, fields).as_bytes());
    }

    pub fn receive(&mut self, deadline: Instant, monitor: &Monitor) -> Result<Fields, NoReply> {
        while Instant::now() < deadline && !monitor.is_cancelled() {
            match self.replies.recv_timeout(POLL) {
                Ok(reply) if reply.word == "broken" => return Err(NoReply::Broken(innermost_cause(&reply.text(0)))),
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let code = self.child.wait().ok().and_then(|status| status.code());
                    return Err(NoReply::Ended(code.filter(|code| !process::Ending::Exited(*code).may_be_by_signal())));
                }
            }
        }
        Err(NoReply::Unanswered)
    }
}

fn innermost_cause(trace: &str) -> String {
    trace.rsplit("Caused by: ").next().and_then(|cause| cause.lines().next()).unwrap_or_default().to_string()
}

impl Drop for JvmServer {
    fn drop(&mut self) {
        _ = self.child.start_kill();
        _ = self.child.wait();
    }
}
