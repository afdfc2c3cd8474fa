//! `fixpick audit`: checks histories and benchmark code for problems that would bias a comparison of repair tools.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fixpick_core::audit::{CodeFile, CodeOverlap, Review, bug_files, find_duplicates, review};
use fixpick_core::limits;
use fixpick_core::text::decode;
use serde_json::json;

use crate::evidence::HistoryArguments;
use crate::files;
use crate::output;

const MOST_DUPLICATES_SHOWN: usize = 30;

/// Check a benchmark for duplicated code, leaked training data and studies with different settings
///
/// With --sources, it searches the code for duplicates. With --history, or without --sources, it reviews the history's
/// studies.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick audit --history pepr --history recent
  fixpick audit --bugs bugs.csv --sources buggy
  fixpick audit --bugs bugs.csv --sources buggy --against training-corpus --json > audit.json")]
pub struct Arguments {
    #[command(flatten)]
    history: HistoryArguments,
    /// The code to check for duplicates: a folder or zip of Java files
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// A CSV table with the columns bug, file and lines, so that only the faulty code is compared
    ///
    /// Each file must be at <bug>/<file> in the --sources folder.
    #[arg(long, requires = "sources", value_name = "FILE")]
    bugs: Option<PathBuf>,
    /// The code to compare with, such as a training corpus or another benchmark [default: --sources itself]
    #[arg(long, requires = "sources", value_name = "DIR")]
    against: Option<PathBuf>,
    /// Like --bugs, for the code in --against
    #[arg(long, requires = "against", value_name = "FILE")]
    against_bugs: Option<PathBuf>,
}

fn code(root: &Path, bugs: Option<&Path>) -> Result<Vec<CodeFile>> {
    let Some(bugs) = bugs else { return Ok(files::read_sources(root)?.into_iter().map(CodeFile::from).collect()) };
    let read = |bug: &str, file: &str| files::study_file(root, bug, file).map(|bytes| decode(&bytes).into_owned());
    bug_files(&files::read_text(bugs, limits::HISTORY)?, &read).with_context(|| files::name(bugs))
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let reviews_history = arguments.sources.is_none() || !arguments.history.names.is_empty();
    let review = if reviews_history { review(&arguments.history.evidence()?) } else { Review::default() };
    let ours = arguments.sources.as_deref().map(|root| code(root, arguments.bugs.as_deref())).transpose()?;
    let theirs = arguments.against.as_deref().map(|root| code(root, arguments.against_bugs.as_deref())).transpose()?;
    let mut overlap = ours
        .as_ref()
        .map(|ours| find_duplicates(ours, theirs.as_deref(), &mut crate::bar::progress_of("Comparing")))
        .unwrap_or_default();
    if let Some(side) = overlap.unreadable_side {
        output::warn(overlap.warnings());
        anyhow::bail!(side);
    }
    overlap.overlapping_bugs.extend(review.repeated_bugs());
    let warnings = [&review.warnings[..], &overlap.warnings()].concat();
    output::warn(&warnings);
    if json {
        output::json(&json!({
            "studies": review.studies, "same_bugs": review.same_bugs, "undisclosed_training": review.undisclosed_training,
            "later_training": review.later_training, "duplicates": overlap.duplicates, "overlapping_bugs": overlap.overlapping_bugs,
            "shared_packages": overlap.shared_packages, "skipped_files": overlap.skipped_files.len(), "warnings": warnings,
        }));
        return Ok(());
    }
    for study in &review.studies {
        let (name, tools, bugs, correct, plausible) =
            (&study.name, study.tools, study.bugs, study.correct, study.plausible);
        output::line(format!(
            "{name}: {tools} tools on {bugs} bugs; {correct} fixed correctly, {plausible} with a passing patch.\n  {}",
            study.settings
        ));
    }
    if ours.is_some() {
        print(&overlap);
    }
    Ok(())
}

fn print(overlap: &CodeOverlap) {
    output::table(&["Level", ">Exact", ">Renamed", ">Near"], overlap.count_rows());
    output::line(format!("\nBugs or files with a copied method or statement: {}", overlap.overlapping_bugs.len()));
    overlap.caveat().iter().for_each(output::line);
    let mut rows = overlap.copy_rows();
    if rows.len() > MOST_DUPLICATES_SHOWN {
        output::line(format!("The first {MOST_DUPLICATES_SHOWN} of {} copies follow; --json lists all.", rows.len()));
        rows.truncate(MOST_DUPLICATES_SHOWN);
    }
    if !rows.is_empty() {
        output::line("");
        output::table(&["Level", "Likeness", "Code", "Copy"], rows);
    }
}
