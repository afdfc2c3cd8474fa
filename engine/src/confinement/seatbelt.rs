//! Confinement on macOS, by Seatbelt (`sandbox-exec`). Every other system except Linux gets this module too, and
//! reports an error because `sandbox-exec` is missing.

use std::ffi::{OsStr, OsString};
use std::io;
use std::process::Command;

use super::rules::WriteRules;

const LAUNCHER: &str = "/usr/bin/sandbox-exec";

/// Fails if Seatbelt cannot be used, for example inside another sandbox.
pub(super) fn check_works(rules: &WriteRules) -> io::Result<()> {
    match command("/usr/bin/true".as_ref(), rules).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim())),
        Err(_) => Err(io::Error::other("neither Linux's Landlock nor macOS's Seatbelt is available")),
    }
}

/// A command that runs `program` in the sandbox. The paths are passed as parameters of the profile, so that none has to
/// be quoted.
pub(super) fn command(program: &OsStr, rules: &WriteRules) -> Command {
    let mut command = Command::new(LAUNCHER);
    let mut profile =
        r#"(version 1) (allow default) (deny file-write*) (allow file-write* (regex #"^/dev/ttys"))"#.to_string();
    // The last rule that matches a path wins, so deeper folders come later.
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
