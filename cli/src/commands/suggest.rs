//! `fixpick suggest`: prints candidate patches for the faulty lines, without testing them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fixpick_core::suggest::Patch;
use fixpick_engine::inputs::read_sources;
use fixpick_engine::{Proposal, suggest, written_files};
use serde_json::{Value, json};

use crate::bug::BugArguments;
use crate::progress::{ProgressStyle, monitor};
use crate::{files, output};

/// Suggest patches for the faulty lines without testing them. `fixpick repair` also tests them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick suggest Cart.java:15 --top 5
  fixpick suggest src/shop/Cart.java:15 --source src --report issue.txt -o patches")]
pub struct Arguments {
    #[command(flatten)]
    bug: BugArguments,
    /// A folder or zip with the project's sources and tests, so that patches can use their types and code. Can be
    /// repeated
    #[arg(long, value_name = "DIR")]
    source: Vec<PathBuf>,
    /// A text file with the bug report. Its words help to rank the patches
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// How many patches to print [default: 10 as text, 50 in JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Also write each patch into this folder, as 1.diff, 2.diff, ...
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn to_json(proposal: &Proposal) -> Value {
    static WARNED: std::sync::Once = std::sync::Once::new();
    let diff = proposal.change.to_diff();
    if str::from_utf8(&diff).is_err() {
        let warning = "warning: JSON cannot hold this file's bytes, which are not UTF-8. Use -o for diffs that apply.";
        WARNED.call_once(|| output::note(warning));
    }
    let (file, patch) = (proposal.change.files().next().map(|(path, _)| path), proposal.parts.first());
    let cautions: Vec<_> = proposal.cautions.iter().map(ToString::to_string).collect();
    json!({
        "schema": patch.map(|patch| patch.schema), "score": patch.map(|patch| patch.score), "diff": String::from_utf8_lossy(&diff),
        "file": file, "line": patch.map(|patch| patch.span.from.line), "reasons": patch.map(|patch| &patch.reasons),
        "cautions": cautions,
    })
}

/// Writes the patches as 1.diff, 2.diff and so on, and deletes higher-numbered diffs left by an earlier run.
fn write_diffs(folder: &Path, proposals: &[Proposal]) -> Result<()> {
    let numbered = |number: usize| folder.join(format!("{number}.diff"));
    let paths: Vec<_> = (1..=proposals.len()).map(numbered).collect();
    paths.iter().try_for_each(|path| files::check_diff_output(path))?;
    let higher: Vec<_> = (paths.len() + 1..).map(numbered).take_while(|path| path.is_file()).collect();
    if let Some(foreign) = written_files::first_foreign(folder, &higher) {
        bail!(
            "{}: it would be taken for one of the new patches, and Fixpick deletes only what it wrote. Name another \
             folder, or delete it first.",
            files::name(foreign)
        );
    }
    higher.iter().try_for_each(std::fs::remove_file)?;
    for (path, proposal) in paths.iter().zip(proposals) {
        files::write(path, &proposal.change.to_diff())?;
    }
    written_files::remember(folder, &paths);
    Ok(())
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let bug = arguments.bug.open()?;
    let top = arguments.top.unwrap_or(if json { 50 } else { 10 });
    let others = read_sources(&arguments.source, &monitor(ProgressStyle::Patches))?;
    let report = files::read_report(arguments.report.as_deref())?;
    let roots: Vec<_> = [Path::new(".")].into_iter().chain(arguments.source.iter().map(PathBuf::as_path)).collect();
    let proposals = suggest(&bug, others, &report, top, &roots)?;
    if proposals.is_empty() {
        output::note("warning: Fixpick has no patch for these lines. Pick a line with a statement on it.");
    }
    arguments.output.iter().try_for_each(|folder| write_diffs(folder, &proposals))?;
    if json {
        output::json(&json!({ "patches": proposals.iter().map(to_json).collect::<Vec<_>>() }));
        return Ok(());
    }
    for (proposal, number) in proposals.iter().zip(1..) {
        if let Some(Patch { schema, score, reasons, .. }) = proposal.parts.first() {
            output::line(format!("# {number}. {schema}, score {score:.3}, not tested: {}", reasons.join("; ")));
        }
        proposal.cautions.iter().for_each(|caution| output::line(format!("# Caution: {caution}")));
        output::bytes(&[&proposal.change.to_diff()[..], b"\n"].concat());
    }
    Ok(())
}
