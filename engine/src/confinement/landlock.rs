//! Confinement on Linux, by Landlock.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, mpsc};

use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};

use super::rules::WriteRules;
use super::seccomp;

/// Fails if Landlock is not available.
pub(super) fn check_works(rules: &Arc<WriteRules>) -> io::Result<()> {
    start(rules, OsString::new(), || Ok(()))
}

pub(super) fn command(program: &OsStr, _rules: &WriteRules) -> Command {
    Command::new(program)
}

/// Calls `spawn` under confinement, and records the new process's refused writes under `marker`.
///
/// Landlock permanently restricts a thread and the processes that it starts, so each process is started from a new
/// thread.
pub(super) fn start<T: Send>(
    rules: &Arc<WriteRules>,
    marker: OsString,
    spawn: impl FnOnce() -> io::Result<T> + Send,
) -> io::Result<T> {
    let ((sender, receiver), shared_rules) = (mpsc::channel(), rules.clone());
    std::thread::spawn(move || {
        receiver.recv().map(|listener| seccomp::answer_calls(&listener, &shared_rules, &marker))
    });
    let confined = move || {
        if confine_this_thread(&rules.writable).map_err(io::Error::other)? == RulesetStatus::NotEnforced {
            return Err(io::Error::other("Landlock, of Linux 5.13 and later, is missing or switched off"));
        }
        if let Some(listener) = seccomp::listen_to_this_thread() {
            sender.send(listener).map_err(io::Error::other)?;
        }
        spawn()
    };
    std::thread::scope(|scope| scope.spawn(confined).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn confine_this_thread(writable: &[PathBuf]) -> Result<RulesetStatus, landlock::RulesetError> {
    // Landlock's ABI 3 covers every right that changes a file. An older kernel enforces the rights that it knows.
    let writing = AccessFs::from_write(ABI::V3);
    let rules =
        Ruleset::default().handle_access(writing)?.create()?.add_rules(path_beneath_rules(writable, writing))?;
    Ok(rules.restrict_self()?.ruleset)
}
