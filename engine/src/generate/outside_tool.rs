//! Another program as a repair tool. It gets a copy of its own, and only its patch leaves that copy.

use std::path::{Path, PathBuf};
use std::time::Duration;

use fixpick_core::change::Change;
use fixpick_core::limits;

use super::{Generated, Generator};
use crate::process::{self, Ending};
use crate::workspace::Workspace;
use crate::{Bug, Command, Error, Monitor, Result, Validator, files};

/// A tool of tools.toml, set up for one bug.
#[derive(Debug, Clone)]
pub struct OutsideTool {
    pub(super) name: String,
    pub(super) command: Command,
    pub(super) timeout: Duration,
    pub(super) usd: Option<f64>,
    pub(super) failed_exit_codes: Vec<i32>,
    /// Its patch is saved beside this.
    pub(super) log: PathBuf,
}

impl Generator for OutsideTool {
    fn name(&self) -> &str {
        &self.name
    }

    fn log(&self) -> Option<&Path> {
        Some(&self.log)
    }

    fn generate(&self, _: &Bug, validator: &Validator, monitor: &Monitor) -> Result<Generated> {
        let mut workspace = Workspace::new(&validator.snapshot)?;
        workspace.prepare(&Change::default())?;
        files::write(&self.log, b"")?;
        let run = process::run(&self.command, &workspace, self.timeout.into(), Some(&self.log), monitor);
        let seconds = Some((run.time.as_secs_f64() * 100.0).round() / 100.0);
        let ran = |note: &str| Generated { note: note.into(), seconds, usd: self.usd, ..Generated::default() };
        let crashed = |note: &str| Generated { has_crashed: true, usd: None, ..ran(note) };
        let has_diff = std::fs::metadata(workspace.patch_file()).is_ok_and(|written| written.len() > 0);
        let finished = |note: &str| self.with_patch(ran(note), has_diff, &workspace, validator);
        // A diff is the tool's own word. Its edits to the copy may be a candidate that it gave up on.
        let gave_up = |note: &str| if has_diff { finished(note) } else { Ok(ran(note)) };
        Ok(match run.ending {
            Ending::Exited(0) => finished("")?,
            Ending::Exited(code) if self.failed_exit_codes.contains(&code) => gave_up("")?,
            Ending::Exited(code) => crashed(&format!("exit code {code}")),
            Ending::TimedOut => gave_up("timed out")?,
            Ending::Killed => crashed("killed by a signal"),
            Ending::NotStarted(reason) => crashed(&reason),
            Ending::Cancelled => return Err(Error::Cancelled),
        })
    }
}

impl OutsideTool {
    /// Takes the diff that it wrote, or else its edits to the copy. What is saved is exactly what will be tested.
    fn with_patch(
        &self,
        mut generated: Generated,
        has_diff: bool,
        workspace: &Workspace,
        validator: &Validator,
    ) -> Result<Generated> {
        let patch_file = self.log.with_extension("diff");
        let diff = match has_diff.then(|| files::read(&workspace.patch_file(), limits::DIFF)).transpose() {
            Ok(diff) => diff,
            Err(error) => return Ok(Generated { has_crashed: true, note: error.to_string(), ..generated }),
        };
        let mut change = match diff.as_ref().map(|diff| (diff, validator.read_diff(diff))) {
            None => workspace.edits(),
            Some((_, Ok(change))) => change,
            Some((diff, Err(refused))) => {
                files::write(&patch_file, diff)?;
                return Ok(Generated { refused: Some(refused), patch_file: Some(patch_file), ..generated });
            }
        };
        let objections = validator.objections(&change);
        objections.iter().for_each(|(path, _)| change.remove(path));
        if let Some((path, objection)) = objections.first() {
            let others =
                if objections.len() > 1 { format!(", and {} more", objections.len() - 1) } else { String::new() };
            generated.note = format!("left out its change to {path}, which {objection}{others}");
        }
        if !change.is_empty() {
            files::write(&patch_file, &change.to_diff())?;
            (generated.candidates, generated.patch_file) = (vec![change.into()], Some(patch_file));
        }
        Ok(generated)
    }
}
