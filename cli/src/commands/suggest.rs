use std::path::{Path, PathBuf};

use anyhow::Result;
use fixpick_core::suggest::Patch;
use fixpick_engine::inputs::read_sources;
use fixpick_engine::{Proposal, listed_up_to, suggest};
use serde_json::{Value, json};

use crate::bug::BugArguments;
use crate::progress::{Following, monitor};
use crate::{files, output};

/// Propose patches for the faulty lines. They are not tested; `repair` tests them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick suggest Cart.java:15 --top 5
  fixpick suggest src/shop/Cart.java:15 --source src --report issue.txt -o patches")]
pub struct Arguments {
    #[command(flatten)]
    bug: BugArguments,
    /// The project's sources and tests, for their types and their code; once for each folder or zip
    #[arg(long, value_name = "DIR")]
    source: Vec<PathBuf>,
    /// The bug report, as text
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// How many patches [default: 10 as text, 50 in JSON]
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
    let cautions = Vec::from_iter(proposal.cautions().iter().map(ToString::to_string));
    json!({
        "schema": patch.map(|patch| patch.schema), "score": patch.map(|patch| patch.score), "diff": String::from_utf8_lossy(&diff),
        "file": file, "line": patch.map(|patch| patch.span.from.line), "reasons": patch.map(|patch| &patch.reasons),
        "cautions": cautions,
    })
}

/// Writes 1.diff, 2.diff and so on. A higher number may be the user's own file, so it is deleted only if it holds the
/// very patch that `best` has at that rank.
fn write_diffs(folder: &Path, proposals: &[Proposal], best: impl Fn(usize) -> Result<Vec<Proposal>>) -> Result<()> {
    let numbered = |number: usize| folder.join(format!("{number}.diff"));
    (1..=proposals.len()).try_for_each(|number| files::check_diff_output(&numbered(number)))?;
    for (proposal, number) in proposals.iter().zip(1..) {
        files::write(&numbered(number), &proposal.change.to_diff())?;
    }
    let higher: Vec<_> = (proposals.len() + 1..).map(numbered).take_while(|path| path.is_file()).collect();
    if higher.is_empty() {
        return Ok(());
    }
    let more = best(proposals.len() + higher.len()).unwrap_or_default();
    for (path, proposal) in higher.iter().zip(more.iter().skip(proposals.len())) {
        if std::fs::read(path)? == proposal.change.to_diff() {
            std::fs::remove_file(path)?;
        }
    }
    let left = listed_up_to(3, ", ", higher.iter().filter(|path| path.exists()).map(|path| files::name(path)));
    if !left.is_empty() {
        output::warn([format!("these files are not from this run, and are left alone: {left}.")]);
    }
    Ok(())
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let bug = arguments.bug.open()?;
    let top = arguments.top.unwrap_or(if json { 50 } else { 10 });
    let others = read_sources(&arguments.source, &monitor(Following::Patches))?;
    let report = files::read_report(arguments.report.as_deref())?;
    let roots: Vec<_> = [Path::new(".")].into_iter().chain(arguments.source.iter().map(PathBuf::as_path)).collect();
    let best = |count| Ok(suggest(&bug, others.clone(), &report, count, &roots)?);
    let proposals = best(top)?;
    if proposals.is_empty() {
        output::note("warning: No schema applies to these lines. Pick a line with a statement on it.");
    }
    arguments.output.iter().try_for_each(|folder| write_diffs(folder, &proposals, best))?;
    if json {
        output::json(&json!({ "patches": Vec::from_iter(proposals.iter().map(to_json)) }));
        return Ok(());
    }
    for (proposal, number) in proposals.iter().zip(1..) {
        if let Some(Patch { schema, score, reasons, .. }) = proposal.parts.first() {
            output::line(format!("# {number}. {schema}, score {score:.3}, not tested: {}", reasons.join("; ")));
        }
        proposal.cautions().iter().for_each(|caution| output::line(format!("# Caution: {caution}")));
        output::bytes(&[&proposal.change.to_diff()[..], b"\n"].concat());
    }
    Ok(())
}
