//! `fixpick history build`: creates a history from a study's CSV tables and source files.

use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::history::{self, Study};
use fixpick_core::text::counted;
use fixpick_engine::history_file::HistoryFile;
use serde_json::json;

use crate::{files, output};

/// Create a history from a study's tables of bugs and outcomes, and the bugs' source files
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fixpick history build --bugs bugs.csv --outcomes outcomes.csv --sources buggy -o study.json"
)]
pub struct Arguments {
    /// A CSV table with one row for each faulty file, and the columns bug, file, lines and test_errors
    #[arg(long)]
    bugs: PathBuf,
    /// A CSV table with one row for each run of a tool on a bug, and the columns bug, tool and outcome
    #[arg(long)]
    outcomes: PathBuf,
    /// The folder of buggy sources. Each file must be at DIR/<bug>/<file>
    #[arg(long, value_name = "DIR")]
    sources: PathBuf,
    /// The study name to store the outcomes under
    #[arg(long, default_value = "study")]
    origin: String,
    /// The history file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let file = HistoryFile::open(&arguments.output)?;
    let (bugs, outcomes) = (files::read_input(&arguments.bugs)?, files::read_input(&arguments.outcomes)?);
    let read_source = |bug: &str, file: &str| files::study_file(&arguments.sources, bug, file);
    let built = history::build(&Study {
        name: &arguments.origin,
        bugs: &bugs,
        outcomes: &outcomes,
        read_source: &read_source,
    })?;
    output::warn(&built.preview(&Default::default(), false).notes);
    let [bugs, tools, attempts] =
        [built.history.bugs.iter().count(), built.history.tools.iter().count(), built.history.attempts.iter().count()];
    file.replace(built.history, Some(&arguments.origin))?;
    match json {
        true => output::json(&json!({ "bugs": bugs, "tools": tools, "attempts": attempts })),
        false => output::line(format!(
            "Wrote {}, {} and {}.",
            counted(bugs, "bug"),
            counted(tools, "tool"),
            counted(attempts, "attempt")
        )),
    }
    Ok(())
}
