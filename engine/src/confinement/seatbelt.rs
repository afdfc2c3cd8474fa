//! Confinement on macOS, by Seatbelt. On any other system but Linux, its launcher is missing, which is then the error.

use std::ffi::{OsStr, OsString};
use std::io;
use std::process::Command;

use super::rules::WriteRules;

const LAUNCHER: &str = "/usr/bin/sandbox-exec";

/// It does not work within another sandbox.
pub(super) fn check_works(rules: &WriteRules) -> io::Result<()> {
    match command("/usr/bin/true".as_ref(), rules).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim())),
        Err(_) => Err(io::Error::other("it has neither Linux's Landlock nor macOS's Seatbelt")),
    }
}

/// The paths are parameters of the profile, so that none has to be quoted.
pub(super) fn command(program: &OsStr, rules: &WriteRules) -> Command {
    let mut command = Command::new(LAUNCHER);
    let mut profile =
        r#"(version 1) (allow default) (deny file-write*) (allow file-write* (regex #"^/dev/ttys"))"#.to_string();
    // Of the rules that match a path, the last counts.
    let mut folders: Vec<_> = rules.protected.iter().chain(&rules.writable).collect();
    folders.sort_by_key(|folder| folder.components().count());
    for (number, path) in folders.into_iter().enumerate() {
        let decision = if rules.protects(path) { "deny" } else { "allow" };
        profile += &format!(r#" ({decision} file-write* (subpath (param "FOLDER_{number}")))"#);
        let mut parameter = OsString::from(format!("-DFOLDER_{number}="));
        parameter.push(path);
        command.arg(parameter);
    }
    command.args(["-p", &profile, "--"]).arg(program);
    command
}

pub(super) fn start<T>(_rules: &WriteRules, _marker: OsString, spawn: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    spawn()
}
