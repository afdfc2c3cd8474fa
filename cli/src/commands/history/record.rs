//! `fixpick history record`: adds one tool's outcome on one bug to a history file.

use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::history::{Attempt, DetailedAttempt, Details, Outcome};
use fixpick_core::sheet;
use fixpick_engine::history_file::{HistoryFile, now};
use serde_json::json;

use crate::bug::BugArguments;
use crate::{files, output};

/// Record the outcome of running a repair tool on a bug
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fixpick history record Cart.java:15 --tool TBar --outcome failed --seconds 840 --history mine.json"
)]
pub struct Arguments {
    #[command(flatten)]
    bug: BugArguments,
    /// The name of the repair tool or model, such as TBar
    #[arg(long)]
    tool: String,
    /// How the tool did: correct, overfit, plausible, failed or crashed
    ///
    /// A patch that passes the tests is `correct` if you judged it right, `overfit` if you judged it wrong, and
    /// otherwise `plausible`. `failed` means that no patch passed, and `crashed` that the tool did not run properly.
    ///
    /// Recording the same tool, bug and seed again replaces the outcome.
    #[arg(long)]
    outcome: Outcome,
    /// How long the tool ran, in seconds
    #[arg(long, value_parser = sheet::parse_amount, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// What the run cost, in US dollars
    #[arg(long, value_parser = sheet::parse_amount, allow_negative_numbers = true)]
    usd: Option<f64>,
    /// The run's random seed. Runs with different seeds are all kept, as repetitions
    #[arg(long)]
    seed: Option<String>,
    /// Why the tool failed or crashed
    #[arg(long)]
    reason: Option<String>,
    /// A name for the bug, such as Shop_12
    #[arg(long)]
    name: Option<String>,
    /// The history file to add to. It is created if it does not exist
    #[arg(long, short = 'o', alias = "output", value_name = "FILE")]
    history: PathBuf,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let file = HistoryFile::open(&arguments.history)?;
    let analysis = arguments.bug.open()?.analyse()?;
    output::warn(&analysis.warnings);
    let Arguments { outcome, seconds, usd, name, .. } = arguments;
    let details = Details { reason: arguments.reason.unwrap_or_default(), ..Details::default() };
    let run =
        DetailedAttempt { attempt: Attempt { outcome, seconds, usd, patch: None }, seed: arguments.seed, details };
    let tool = file.update(|history| {
        let tool = history.spelling_of_tool(&arguments.tool)?;
        history.record(&analysis.bug, name, &tool, run, now())?;
        Ok(tool)
    })?;
    match json {
        true => output::json(&json!({ "bug": analysis.bug.fingerprint, "tool": tool, "outcome": outcome })),
        false => output::line(format!("Recorded {tool} as {outcome} in {}.", files::name(&arguments.history))),
    }
    Ok(())
}
