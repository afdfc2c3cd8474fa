//! Confinement on macOS, by Seatbelt. On any other system but Linux, its launcher is missing, which is then the error.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::process::Command;

const LAUNCHER: &str = "/usr/bin/sandbox-exec";

/// It does not work within another sandbox.
pub(super) fn check_works(writable: &[PathBuf]) -> io::Result<()> {
    match command("/usr/bin/true".as_ref(), writable).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim())),
        Err(_) => Err(io::Error::other("it has neither Linux's Landlock nor macOS's Seatbelt")),
    }
}

/// The paths are parameters of the profile, so that none has to be quoted.
pub(super) fn command(program: &OsStr, writable: &[PathBuf]) -> Command {
    let mut command = Command::new(LAUNCHER);
    let mut profile =
        r#"(version 1) (allow default) (deny file-write*) (allow file-write* (regex #"^/dev/ttys"))"#.to_string();
    for (number, path) in writable.iter().enumerate() {
        profile += &format!(r#" (allow file-write* (subpath (param "WRITABLE_{number}")))"#);
        let mut parameter = OsString::from(format!("-DWRITABLE_{number}="));
        parameter.push(path);
        command.arg(parameter);
    }
    command.args(["-p", &profile, "--"]).arg(program);
    command
}

pub(super) fn start<T>(_writable: &[PathBuf], spawn: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    spawn()
}
