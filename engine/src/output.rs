//! Captures a process's output in bounded memory, keeping the start and the end.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;
use std::time::Instant;

use regex_lite::Regex;

use crate::secrets::KeyFilter;

/// How much of the output's start and end is kept. The sum stays under the size limit for test output. The end gets
/// more, because test runners print their summary last.
const HEAD_BYTES: usize = 4_000_000;
const TAIL_BYTES: usize = 12_000_000;

/// The captured output of one process, with API keys redacted.
pub(crate) struct Output {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    left_out: u64,
    /// The log file. The start of the output is written as it arrives, so that a long run can be watched.
    log: Option<File>,
    /// When output last arrived. It stops advancing once output is dropped, so a process that prints forever times out.
    pub last_heard: Instant,
    key_filter: KeyFilter,
}

impl Output {
    pub fn new(log: Option<File>) -> Self {
        let (head, tail, key_filter) = Default::default();
        Self { head, tail, left_out: 0, log, last_heard: Instant::now(), key_filter }
    }

    /// Write errors are ignored, because an unwritable log must not change a verdict.
    fn write_to_log(&mut self, bytes: &[u8]) {
        if let Some(log) = &mut self.log {
            _ = log.write_all(bytes);
        }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        let without_keys = self.key_filter.pass(bytes);
        self.keep(&without_keys);
    }

    fn keep(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(HEAD_BYTES - self.head.len()));
        self.write_to_log(head);
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(TAIL_BYTES);
        self.tail.drain(..excess);
        self.left_out += excess as u64;
        if self.left_out == 0 {
            self.last_heard = Instant::now();
        }
    }

    pub fn is_cut(&self) -> bool {
        self.left_out > 0
    }

    /// Writes the rest of the log, and returns all the output that was kept.
    pub fn finish(&mut self) -> String {
        let held_back = self.key_filter.finish();
        self.keep(&held_back);
        let mut rest = Vec::new();
        if self.is_cut() {
            rest.extend(format!("\n[Fixpick left out {} bytes here.]\n", self.left_out).bytes());
        }
        rest.extend(std::mem::take(&mut self.tail));
        self.write_to_log(&rest);
        self.log = None;
        String::from_utf8_lossy(&[std::mem::take(&mut self.head), rest].concat()).into_owned()
    }
}

/// The last lines of `output`, indented for appending to a message. Empty if the output is blank.
pub(crate) fn tail(output: &str) -> String {
    const LINES: usize = 15;
    const LONGEST_LINE: usize = 600;
    static COLOUR_CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("a fixed pattern"));
    // Ant warns about every source file, because the working copy gives them timestamps in the future.
    let says_something = |line: &str| !line.trim().is_empty() && !line.ends_with("modified in the future.");
    let lines = output
        .lines()
        .rev()
        .map(|line| COLOUR_CODE.replace_all(line, ""))
        .filter(|line| says_something(line))
        .take(LINES);
    // Maven names the cause at the end of a long line.
    let shortened = |line: &str| {
        if line.len() <= LONGEST_LINE {
            return format!("\n  {line}");
        }
        let (head, tail) =
            (line.floor_char_boundary(LONGEST_LINE / 2), line.ceil_char_boundary(line.len() - LONGEST_LINE / 2));
        format!("\n  {} ... {}", &line[..head], &line[tail..])
    };
    let mut lines: Vec<_> = lines.map(|line| shortened(&line)).collect();
    lines.reverse();
    lines.concat()
}
