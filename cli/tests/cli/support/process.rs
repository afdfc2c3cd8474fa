//! Runs the program, and other commands, in a test's folder.

use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub use nix::sys::signal::Signal;
use nix::unistd::Pid;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::{FIXPICK, Folder, Typed, is_match, parse, sorted};

/// Only there to end a test that hangs. A first build on a busy machine can take minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// A command that has been started. It is stopped if the test ends first.
pub struct Running {
    command: String,
    child: Child,
    /// Files, because a pipe would stay open for as long as any child of the command lives.
    streams: [NamedTempFile; 2],
}

/// A `command` is the program's arguments, split into words as a shell would. A `script` is run by `sh`.
impl Folder {
    /// Runs the program, which must succeed.
    #[track_caller]
    pub fn run(&self, command: &str) -> Output {
        self.run_exiting(0, command)
    }

    #[track_caller]
    pub fn run_exiting(&self, code: i32, command: &str) -> Output {
        self.start(command).exits_with(code)
    }

    /// Runs the program with `--json`. It must succeed.
    #[track_caller]
    pub fn json(&self, command: &str) -> Value {
        self.json_exiting(0, command)
    }

    #[track_caller]
    pub fn json_exiting(&self, code: i32, command: &str) -> Value {
        parse(&self.run_exiting(code, &format!("{command} --json")).stdout)
    }

    /// The message for bad input, which must exit 2 and print no result.
    #[track_caller]
    pub fn refusal(&self, command: &str) -> String {
        let Output { stdout, stderr, .. } = self.run_exiting(2, command);
        assert_eq!(stdout, "", "{command}");
        stderr
    }

    /// Runs a script, which must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> Output {
        self.sh_exiting(0, script)
    }

    #[track_caller]
    pub fn sh_exiting(&self, code: i32, script: &str) -> Output {
        self.start_sh(script).exits_with(code)
    }

    /// Starts the program without waiting for it.
    pub fn start(&self, command: &str) -> Running {
        self.spawn(Command::new(FIXPICK).args(shlex::split(command).expect("its quotes are closed")), command)
    }

    pub fn start_sh(&self, script: &str) -> Running {
        self.spawn(Command::new("/bin/sh").args(["-c", script]), script)
    }

    fn spawn(&self, command: &mut Command, text: &str) -> Running {
        let streams = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let [stdout, stderr] = streams.each_ref().map(|stream| stream.as_file().try_clone().unwrap());
        command.current_dir(&self.root).envs(&self.variables).stdin(Stdio::null()).stdout(stdout).stderr(stderr);
        Running { command: text.into(), child: command.spawn().unwrap(), streams }
    }

    /// A history's attempts as sorted "bug tool outcome" strings.
    #[track_caller]
    pub fn attempts(&self, history: &str) -> Vec<String> {
        let shown = self.json(&format!("history show {history}"));
        let words = |attempt: &Value| ["bug", "tool", "outcome"].map(|key| attempt[key].text()).join(" ");
        sorted(shown["attempts"].items().iter().map(words))
    }

    /// How many of the processes that the file `pids` lists still run. A zombie does not.
    pub fn survivors(&self) -> usize {
        let pids = self.read("pids");
        assert!(is_match(&pids, r"^\d+( \d+)*\n$"), "not a list of processes: {pids}");
        let runs = |pid: &&str| {
            let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            is_match(&String::from_utf8_lossy(&state), r"^\s*[^Z\s]")
        };
        pids.split_whitespace().filter(runs).count()
    }

    /// A killed process takes a moment to go.
    #[track_caller]
    pub fn assert_no_survivors(&self) {
        assert!(holds_within(Duration::from_secs(20), || self.survivors() == 0), "a child process still runs");
    }
}

impl Running {
    pub fn signal(&self, signal: Signal) {
        send_signal(self.child.id(), signal);
    }

    /// Waits for a sign of the command's progress, and fails if the command ends without it.
    #[track_caller]
    pub fn wait_until(&mut self, mut condition: impl FnMut() -> bool) {
        holds_within(LONGEST_WAIT, || condition() || self.has_ended());
        assert!(condition(), "`{}` did not get that far:\n{}", self.command, self.printed()[1]);
    }

    #[track_caller]
    pub fn wait(&mut self) -> Output {
        let has_ended = holds_within(LONGEST_WAIT, || self.has_ended());
        let [stdout, stderr] = self.printed();
        assert!(has_ended, "`{}` hangs:\n{stderr}", self.command);
        Output { status: self.child.wait().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits_with(mut self, code: i32) -> Output {
        let output = self.wait();
        assert_eq!(output.status.code(), Some(code), "`{}`\n{}\n{}", self.command, output.stderr, output.stdout);
        output
    }

    fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    fn printed(&self) -> [String; 2] {
        self.streams.each_ref().map(|stream| String::from_utf8_lossy(&std::fs::read(stream).unwrap()).into_owned())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if !self.has_ended() {
            // Fixpick stops its own children on SIGTERM, which it cannot do on SIGKILL.
            self.signal(Signal::SIGTERM);
            holds_within(Duration::from_secs(10), || self.has_ended());
            _ = self.child.kill();
            _ = self.child.wait();
        }
    }
}

pub fn send_signal(process: u32, signal: Signal) {
    nix::sys::signal::kill(Pid::from_raw(process.try_into().unwrap()), signal).unwrap();
}

fn holds_within(limit: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > limit {
            return false;
        }
        std::thread::sleep((start.elapsed() / 20).clamp(Duration::from_millis(1), Duration::from_millis(50)));
    }
    true
}
