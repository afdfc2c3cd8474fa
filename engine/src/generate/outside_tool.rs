//! An external program as a repair tool. It runs in its own copy of the project, and only its patches are taken from
//! that copy.

use std::path::{Path, PathBuf};
use std::time::Duration;

use fixpick_core::change::Change;
use fixpick_core::history::Details;
use fixpick_core::limits;
use fixpick_core::model::Recipient;
use serde::Deserialize;

use super::tool_patches::written_diffs;
use super::{Generator, GeneratorReport, Job, placeholders, tool_patches};
use crate::process::Ending;
use crate::secrets::ApiKey;
use crate::workspace::{Built, WorkingCopy};
use crate::{Command, Error, Monitor, PromptMaterial, Proposal, Result, Warning, files, process};

/// A tool of tools.toml, set up for one bug.
pub(super) struct OutsideTool<'a> {
    pub name: String,
    pub job: Job<'a>,
    pub command: Command,
    pub timeout: Duration,
    pub usd: Option<f64>,
    pub prompt_tokens: usize,
    pub failed_exit_codes: Vec<i32>,
    /// The tool's log file. Its patches are saved next to it.
    pub log: PathBuf,
    /// The tool's API key, with the name of the environment variable to pass it in.
    pub key: Option<(String, ApiKey)>,
    /// The built project, if the tool needs the compiled classes.
    pub built: Option<Built>,
    /// `None` until the tool has run.
    pub result: Option<ToolResult>,
}

pub(super) struct ToolResult {
    report: GeneratorReport,
    count: usize,
    untested: std::vec::IntoIter<Change>,
}

/// What a tool says that its run cost.
#[derive(Deserialize, Default)]
struct ReportedCost {
    usd: Option<f64>,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Generator for OutsideTool<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn log(&self) -> Option<&Path> {
        Some(&self.log)
    }

    fn most(&self) -> Option<usize> {
        Some(self.result.as_ref()?.count)
    }

    fn next(&mut self, monitor: &Monitor) -> Result<Option<Proposal>> {
        if self.result.is_none() {
            self.result = Some(self.run(monitor)?);
        }
        Ok(self.result.as_mut().and_then(|result| result.untested.next()).map(|change| self.job.proposal_of(change)))
    }

    fn report(&self) -> GeneratorReport {
        self.result.as_ref().map(|result| result.report.clone()).unwrap_or_default()
    }
}

impl OutsideTool<'_> {
    fn run(&self, monitor: &Monitor) -> Result<ToolResult> {
        let copy = self.copy()?;
        files::write(&self.log, b"")?;
        if self.command.uses("prompt") {
            let material = PromptMaterial::of_located(self.job.project, self.job.bug, self.job.bug_report.into());
            files::write(&copy.prompt_file(), material.prompt(self.prompt_tokens, Recipient::CodingAgent)?.as_bytes())?;
        }
        let run = process::run(&self.command_in(&copy), &copy, self.timeout.into(), Some(&self.log), monitor);

        let cost = self.reported_cost(&copy, monitor);
        self.job.spending_limit.pay(cost.usd.or(self.usd).unwrap_or(0.0));
        let (note, has_crashed) = match &run.ending {
            Ending::Exited(code) if *code == 0 || self.failed_exit_codes.contains(code) => (String::new(), false),
            Ending::Exited(code) => (format!("exit code {code}"), true),
            Ending::TimedOut => ("timed out".into(), false),
            Ending::Killed => ("killed by a signal".into(), true),
            Ending::NotStarted(reason) => (reason.clone(), true),
            Ending::Cancelled => return Err(Error::Cancelled),
        };
        let mut report = GeneratorReport {
            note,
            has_crashed,
            seconds: Some((run.time.as_secs_f64() * 100.0).round() / 100.0),
            usd: if has_crashed { cost.usd } else { cost.usd.or(self.usd) },
            details: Details {
                input_tokens: cost.input_tokens,
                output_tokens: cost.output_tokens,
                ..Details::default()
            },
            ..GeneratorReport::default()
        };
        // A diff is an explicit result, so it counts unless the tool crashed. Edits to the copy count only after exit
        // code 0, because they may be a candidate that the tool gave up on.
        let (diffs, mut changes) = (written_diffs(&copy), Vec::new());
        if run.ending == Ending::Exited(0) || (!has_crashed && !diffs.is_empty()) {
            changes = tool_patches::changes(&diffs, &copy, self.job.project.snapshot(), &self.log, &mut report)?;
        }
        Ok(ToolResult { report, count: changes.len(), untested: changes.into_iter() })
    }

    fn copy(&self) -> Result<WorkingCopy> {
        let mut copy =
            WorkingCopy::new(self.built.as_ref().map_or(self.job.project.snapshot(), |built| &built.snapshot))?;
        if self.built.is_some() {
            copy.reset()?
        } else {
            copy.prepare(&Change::default())?
        }
        let patches = copy.patches_folder();
        std::fs::create_dir_all(&patches).map_err(|cause| files::unwritable(&patches, cause))?;
        Ok(copy)
    }

    fn command_in(&self, copy: &WorkingCopy) -> Command {
        let class_path = self.built.as_ref().map_or(&[][..], |built| &built.class_path);
        let mut command = self.command.with_values(placeholders::of_copy(copy, class_path, &self.job));
        command.environment.extend(self.key.iter().map(|(variable, key)| (variable.clone(), key.reveal().into())));
        command
    }

    /// Reads the tool's `{cost}` file, which holds either a number of dollars or a JSON object.
    fn reported_cost(&self, copy: &WorkingCopy, monitor: &Monitor) -> ReportedCost {
        let Ok(text) = files::read_text(&copy.cost_file(), limits::TEXT) else { return ReportedCost::default() };
        let plain = fixpick_core::sheet::parse_amount(&text)
            .map(|usd| ReportedCost { usd: Some(usd), ..ReportedCost::default() });
        let cost = plain.ok().or_else(|| serde_json::from_str(&text).ok());
        cost.filter(|cost| cost.usd.is_none_or(|usd| (0.0..=1e12).contains(&usd))).unwrap_or_else(|| {
            monitor.warn(Warning::UnreadableCost { tool: self.name.clone() });
            ReportedCost::default()
        })
    }
}
