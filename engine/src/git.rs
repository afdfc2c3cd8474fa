//! Runs git in the user's repository. Only commands that write nothing are used.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub(crate) struct Git {
    pub project: PathBuf,
}

impl Git {
    /// Runs git with `input` on standard input, and returns its standard output. `None` if git is missing or fails.
    pub fn output(&self, arguments: &[&str], input: &[u8]) -> Option<Vec<u8>> {
        let mut file = tempfile::tempfile().ok()?;
        file.write_all(input).and_then(|()| file.rewind()).ok()?;
        let mut git = Command::new("git");
        git.args(arguments).current_dir(&self.project).envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")]);
        let output = git.stdin(file).stderr(Stdio::null()).output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// Runs git and returns its trimmed output. `None` if git fails or prints nothing.
    pub fn line(&self, arguments: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.output(arguments, b"")?).trim().to_string()).filter(|line| !line.is_empty())
    }

    /// Runs a git command that has the `-z` flag, and returns the paths that it prints.
    pub fn paths(&self, arguments: &[&str]) -> Option<Vec<String>> {
        let output = String::from_utf8_lossy(&self.output(arguments, b"")?).into_owned();
        Some(output.split_terminator('\0').map(String::from).collect())
    }

    /// The files directly in the project's folder that git does not track. Empty outside a repository.
    pub fn untracked_in_root(&self) -> Vec<String> {
        self.paths(&["ls-files", "--others", "--directory", "-z", "--", ":(glob)*"]).unwrap_or_default()
    }
}
