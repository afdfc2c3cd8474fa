//! Another program as a repair tool. It gets a copy of its own, and only its patches leave that copy.

use std::path::{Path, PathBuf};
use std::time::Duration;

use fixpick_core::change::Change;
use fixpick_core::limits;
use serde::Deserialize;

use super::handed_back::written_diffs;
use super::{Allowance, Generated, Generator, handed_back, placeholders};
use crate::process::Ending;
use crate::secrets::Key;
use crate::workspace::Built;
use crate::workspace::Workspace;
use crate::{Bug, Command, Error, Monitor, Result, Validator, files, process};

/// A tool of tools.toml, set up for one bug.
#[derive(Debug, Clone)]
pub struct OutsideTool {
    pub(super) name: String,
    pub(super) command: Command,
    pub(super) timeout: Duration,
    pub(super) usd: Option<f64>,
    pub(super) failed_exit_codes: Vec<i32>,
    /// Its patches are saved beside this.
    pub(super) log: PathBuf,
    /// With the variable that it gets it in.
    pub(super) key: Option<(String, Key)>,
    /// `Some` if it needs the compiled classes.
    pub(super) built: Option<Built>,
    pub(super) allowance: Allowance,
}

/// What a tool says that its run cost.
#[derive(Deserialize, Default)]
struct ReportedCost {
    usd: Option<f64>,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Generator for OutsideTool {
    fn name(&self) -> &str {
        &self.name
    }

    fn log(&self) -> Option<&Path> {
        Some(&self.log)
    }

    fn generate(&self, _: &Bug, validator: &Validator, monitor: &Monitor) -> Result<Generated> {
        let workspace = self.copy(validator)?;
        files::write(&self.log, b"")?;
        let run = process::run(
            &self.command_in(&workspace, validator),
            &workspace,
            self.timeout.into(),
            Some(&self.log),
            monitor,
        );
        self.remove_key_from_log()?;

        let cost = self.reported_cost(&workspace, monitor);
        let seconds = Some((run.time.as_secs_f64() * 100.0).round() / 100.0);
        let mut spent = Generated { seconds, usd: cost.usd, ..Generated::default() };
        (spent.details.input_tokens, spent.details.output_tokens) = (cost.input_tokens, cost.output_tokens);
        self.allowance.pay(cost.usd.or(self.usd).unwrap_or(0.0));
        let ran = |note: &str| Generated { note: note.into(), usd: cost.usd.or(self.usd), ..spent.clone() };
        let crashed = |note: &str| Generated { has_crashed: true, usd: cost.usd, ..ran(note) };
        let diffs = written_diffs(&workspace);
        let finished = |note: &str| handed_back::patches(ran(note), &diffs, &workspace, validator, &self.log);
        // A diff is the tool's own word. Its edits to the copy may be a candidate that it gave up on.
        let gave_up = |note: &str| if diffs.is_empty() { Ok(ran(note)) } else { finished(note) };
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
    fn copy(&self, validator: &Validator) -> Result<Workspace> {
        let mut workspace = Workspace::new(self.built.as_ref().map_or(&validator.snapshot, |built| &built.snapshot))?;
        if self.built.is_some() {
            workspace.reset()?
        } else {
            workspace.prepare(&Change::default())?
        }
        let patches = workspace.patches_folder();
        std::fs::create_dir_all(&patches).map_err(|cause| files::unwritable(&patches, cause))?;
        Ok(workspace)
    }

    fn command_in(&self, workspace: &Workspace, validator: &Validator) -> Command {
        let class_path = self.built.as_ref().map_or(&[][..], |built| &built.class_path);
        let mut command = self.command.with_values(placeholders::of_copy(workspace, class_path, validator));
        command.environment.extend(self.key.iter().map(|(variable, key)| (variable.clone(), key.reveal().into())));
        command
    }

    fn remove_key_from_log(&self) -> Result<()> {
        let Some((_, key)) = &self.key else { return Ok(()) };
        files::write(&self.log, key.removed_from(&files::read_text(&self.log, limits::TEXT)?).as_bytes())
    }

    /// A number of dollars, or an object.
    fn reported_cost(&self, workspace: &Workspace, monitor: &Monitor) -> ReportedCost {
        let Ok(text) = files::read_text(&workspace.cost_file(), limits::TEXT) else { return ReportedCost::default() };
        let plain = fixpick_core::sheet::parse_amount(&text)
            .map(|usd| ReportedCost { usd: Some(usd), ..ReportedCost::default() });
        let cost = plain.ok().or_else(|| serde_json::from_str(&text).ok());
        cost.filter(|cost| cost.usd.is_none_or(|usd| (0.0..=1e12).contains(&usd))).unwrap_or_else(|| {
            monitor.warn(&format!("{}'s cost is left out. Have it write 0.25, or {{\"usd\": 0.25}}.", self.name));
            ReportedCost::default()
        })
    }
}
