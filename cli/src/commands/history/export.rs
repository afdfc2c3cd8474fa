//! `fixpick history export`: merges histories and writes them as JSON, CSV or ToolRanker's files.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use fixpick_core::rank::toolranker_files;
use fixpick_engine::histories::evidence_of;
use fixpick_engine::history_file::{self, HistoryFile};
use serde_json::json;

use super::HistorySelection;
use crate::{files, output};

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    /// Fixpick's history format, which keeps everything
    Json,
    /// A table of the attempts only
    Csv,
    /// One file of counts for each tool, as read by ToolRanker, the P-EPR authors' tool
    Toolranker,
}

/// Export histories as Fixpick's JSON, as CSV, or as ToolRanker's files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixpick history export mine.json --format toolranker -o tool-configs")]
pub struct Arguments {
    #[command(flatten)]
    chosen: HistorySelection,
    /// The format to write [default: csv if the output ends in .csv, otherwise json]
    #[arg(long)]
    format: Option<Format>,
    /// The file to write, or the folder for --format toolranker [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let history = arguments.chosen.merged()?;
    let name = arguments.output.as_deref().map(files::name).unwrap_or_default();
    let format = arguments.format.unwrap_or(if name.ends_with(".csv") { Format::Csv } else { Format::Json });
    if json && arguments.output.is_none() && matches!(format, Format::Csv) {
        bail!("--json and --format csv both write to standard output. Name a file with -o, or drop one flag.");
    }
    output::warn(history.lost_in_csv().filter(|_| matches!(format, Format::Csv)));
    let mut written = Vec::from_iter(arguments.output.clone());
    // Only a regular file needs protection against being overwritten. A pipe or a device is written to directly.
    let file = arguments.output.as_deref().filter(|path| path.is_file() || !path.exists());
    match (format, file, &arguments.output) {
        (Format::Toolranker, ..) => {
            let folder = arguments.output.context("ToolRanker has one file for each tool. Name a folder with -o.")?;
            let tools = toolranker_files(&evidence_of(&[history.into()]));
            written = tools.iter().map(|(name, _)| folder.join(name)).collect();
            files::write_all(&folder, &tools)?
        }
        (Format::Json, Some(path), _) => HistoryFile::open(path)?.replace(history, None)?,
        (Format::Csv, Some(path), _) => history_file::export_csv(&history, path)?,
        (Format::Json, None, output) => files::write_or_print(output.as_deref(), &history.to_file(&name))?,
        (Format::Csv, None, output) => files::write_or_print(output.as_deref(), history.to_csv().as_bytes())?,
    }
    // Without -o, standard output already holds the history as JSON, so no second object is printed.
    if json && !name.is_empty() {
        output::json(&json!({ "files": written.iter().map(|path| files::name(path)).collect::<Vec<_>>() }));
    }
    Ok(())
}
