//! Confinement on Linux, by Landlock.

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};

pub(super) fn check_works(writable: &[PathBuf]) -> io::Result<()> {
    start(writable, || Ok(()))
}

pub(super) fn command(program: &OsStr, _writable: &[PathBuf]) -> Command {
    Command::new(program)
}

/// Landlock binds a thread for good, and the processes that it starts. So each process is started by a new thread.
pub(super) fn start<T: Send>(writable: &[PathBuf], spawn: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    let confined = || match confine_this_thread(writable).map_err(io::Error::other)? {
        RulesetStatus::NotEnforced => {
            Err(io::Error::other("Landlock, of Linux 5.13 and later, is missing or switched off"))
        }
        _ => spawn(),
    };
    std::thread::scope(|scope| scope.spawn(confined).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn confine_this_thread(writable: &[PathBuf]) -> Result<RulesetStatus, landlock::RulesetError> {
    // Version 3 has every right that changes a file. An older kernel enforces those that it knows.
    let writing = AccessFs::from_write(ABI::V3);
    let rules =
        Ruleset::default().handle_access(writing)?.create()?.add_rules(path_beneath_rules(writable, writing))?;
    Ok(rules.restrict_self()?.ruleset)
}
