//! Runs child processes with timeouts, and makes sure that they do not outlive Fixpick.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use serde::{Deserialize, Serialize};

use crate::confinement::WriteAccess;
use crate::error::refuse;
use crate::output::{Output, tail};
use crate::workspace::{MARKER, WorkingCopy};
use crate::{Command, Error, Monitor, Result};

const POLL: Duration = Duration::from_millis(5);
/// How long a child gets after SIGTERM, so that it can stop its own children in other process groups.
const GRACE: Duration = Duration::from_secs(2);
/// How long to wait for Fixpick's own signal after a child was killed. A job scheduler signals Fixpick and its children
/// together, but not at the same instant.
const SIGNAL_SPREAD: Duration = Duration::from_millis(300);
/// How long to wait for remaining output after the command ends. A daemon that it started may keep the pipe open
/// forever.
const LAST_OUTPUT: Duration = Duration::from_millis(500);

/// Converts a timeout or budget that the user gave in seconds. Fails unless it is a positive, finite number.
pub fn seconds(amount: f64) -> Result<Duration> {
    match Duration::try_from_secs_f64(amount) {
        Ok(time) if !time.is_zero() => Ok(time),
        _ => refuse!("the time must be above 0 seconds, not {amount}."),
    }
}

/// How a process ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exited(i32),
    /// Killed by a signal that did not come from Fixpick.
    Killed,
    TimedOut,
    Cancelled,
    /// The process could not be started, for the given reason.
    NotStarted(String),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct TimeLimit {
    pub total: Duration,
    /// The longest time that the process may go without printing anything.
    pub silence: Duration,
}

impl From<Duration> for TimeLimit {
    fn from(total: Duration) -> Self {
        Self { total, silence: total }
    }
}

/// The result of running a command.
pub(crate) struct Finished {
    pub ending: Ending,
    /// Standard output and standard error, interleaved.
    pub output: String,
    pub is_output_cut: bool,
    pub time: Duration,
    /// The paths that the process tried to write, but was not allowed to.
    pub refused_paths: BTreeSet<PathBuf>,
}

/// Runs a command in a working copy's folder. Its output is appended to `log`.
pub(crate) fn run(
    command: &Command,
    copy: &WorkingCopy,
    limit: TimeLimit,
    log: Option<&Path>,
    monitor: &Monitor,
) -> Finished {
    let start = Instant::now();
    let log = log.and_then(crate::files::open_log);
    let output = Arc::new(Mutex::new(Output::new(log)));
    let arguments = command.filled(copy);
    let ending = match spawn(&arguments, command.variables(copy), &command.access, copy) {
        Ok((mut child, pipe)) => {
            let reader = std::thread::spawn({
                let output = output.clone();
                move || read_all(pipe, &output)
            });
            let ending = wait(child.as_mut(), limit, &output, monitor);
            end_group(child.as_mut());
            wait_until(LAST_OUTPUT, || reader.is_finished());
            ending
        }
        Err(cause) => Ending::NotStarted(format!("{} cannot be started ({cause}). Check the command.", arguments[0])),
    };
    if ending.may_be_by_signal() {
        wait_until(SIGNAL_SPREAD, || monitor.is_cancelled());
    }
    let ending = if monitor.is_cancelled() { Ending::Cancelled } else { ending };
    let mut output = output.lock().expect("the reader does not panic");
    let refused_paths = command.access.take_refused(copy);
    Finished { ending, is_output_cut: output.is_cut(), output: output.finish(), time: start.elapsed(), refused_paths }
}

impl Finished {
    /// Returns `Ok` if the command exited with code 0. Otherwise fails with `problem` and the last lines of the output.
    pub fn succeeded(&self, problem: &str) -> Result<()> {
        match self.ending {
            Ending::Exited(0) => Ok(()),
            Ending::Cancelled => Err(Error::Cancelled),
            _ => Err(Error::Harness(format!("{problem}{}", tail(&self.output)))),
        }
    }
}

impl Ending {
    /// Whether a signal may have ended the process. Shells and the JVM report a signal as exit code 128 plus the
    /// signal's number.
    pub fn may_be_by_signal(&self) -> bool {
        matches!(self, Self::Killed | Self::Exited(129..=159))
    }
}

fn spawn(
    arguments: &[String],
    variables: Vec<(String, String)>,
    access: &WriteAccess,
    copy: &WorkingCopy,
) -> std::io::Result<(Box<dyn ChildWrapper>, std::io::PipeReader)> {
    let (program, folder) = (&arguments[0], copy.folder());
    let (pipe, writer) = std::io::pipe()?;
    let mut command = access.command(if program.contains('/') { folder.join(program) } else { program.into() });
    command.args(&arguments[1..]).current_dir(folder).envs(copy.environment());
    command.envs(variables);
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    Ok((spawn_group(command, access)?, pipe))
}

/// Starts a command that was built by `access`. It gets its own process group, so that its children can be stopped with
/// it.
pub(crate) fn spawn_group(
    mut command: std::process::Command,
    access: &WriteAccess,
) -> std::io::Result<Box<dyn ChildWrapper>> {
    crate::secrets::keep_from(&mut command);
    command.envs(access.variable());
    let marker = command.get_envs().find(|(name, _)| *name == MARKER).and_then(|(_, value)| value);
    let marker = marker.unwrap_or_default().to_owned();
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    access.start(marker, move || command.spawn())
}

fn read_all(mut pipe: impl Read, output: &Mutex<Output>) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        output.lock().expect("no holder panics").add(&buffer[..length]);
    }
}

fn wait(child: &mut dyn ChildWrapper, limit: TimeLimit, output: &Mutex<Output>, monitor: &Monitor) -> Ending {
    let start = Instant::now();
    let silence = || output.lock().expect("the reader does not panic").last_heard.elapsed();
    let ending_of = |status: ExitStatus| status.code().map_or(Ending::Killed, Ending::Exited);
    loop {
        match child.try_wait() {
            Ok(Some(status)) => return ending_of(status),
            Err(_) => return Ending::Killed,
            Ok(None) if monitor.is_cancelled() => return Ending::Cancelled,
            Ok(None) if start.elapsed() > limit.total || silence() > limit.silence => return Ending::TimedOut,
            Ok(None) => std::thread::sleep(POLL),
        }
    }
}

pub(crate) fn wait_until(longest: Duration, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < longest {
        std::thread::sleep(POLL);
    }
}

/// Stops the child's whole process group. Errors are ignored, because they only mean that the group has already exited.
fn end_group(child: &mut dyn ChildWrapper) {
    #[cfg(unix)]
    if child.signal(nix::sys::signal::SIGTERM as i32).is_ok() {
        wait_until(GRACE, || !matches!(child.try_wait(), Ok(None)));
    }
    _ = child.start_kill();
    _ = child.wait();
}
