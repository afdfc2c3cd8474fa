//! `fixpick history import`: merges files of repair outcomes into a history file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fixpick_core::history::{
    History, Import, ImportChoices, ImportContext, MAPPED_COLUMNS, OWN_RUNS, check_study_name, is_history_file,
};
use fixpick_core::limits;
use fixpick_engine::history_file::{self, HistoryFile, now};

use crate::{files, output};

/// Add repair outcomes from other files to a history
///
/// It reads Fixpick's JSON, CSV tables, SWE-bench results and ToolRanker's files. If any file is invalid, nothing is
/// imported.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixpick history import results.csv trained-tools/ -o mine.json")]
pub struct Arguments {
    /// The files to import, or folders of them
    #[arg(required = true, value_name = "FILE_OR_DIR")]
    inputs: Vec<PathBuf>,
    /// The history file to add to. It is created if it does not exist
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The study name to store the imported outcomes under, unless they name their own
    ///
    /// Outcomes from different studies never conflict: both are kept.
    #[arg(long, visible_alias = "study", value_name = "NAME")]
    origin: Option<String>,
    /// Name the CSV column that holds a field, as in outcome=verdict. Can be repeated
    ///
    /// WHAT is bug, tool, outcome, usd or seconds. TITLE is the column's header in your table.
    #[arg(long, value_name = "WHAT=TITLE", value_parser = mapped_column)]
    column: Vec<(String, String)>,
    /// The folder with the Java files that ToolRanker's DatasetInfo.json names
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// In a conflict, keep the imported outcome. This also restores attempts that were deleted from the history
    #[arg(long)]
    prefer_new: bool,
    /// Discard the history's current contents before importing
    #[arg(long, conflicts_with = "prefer_new")]
    replace: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

fn mapped_column(typed: &str) -> Result<(String, String), String> {
    match typed.split_once('=') {
        Some((what, title)) if MAPPED_COLUMNS.contains(&what) => Ok((what.into(), title.into())),
        _ => Err(format!("write one of {}, then = and the column's title", MAPPED_COLUMNS.join(", "))),
    }
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    arguments.origin.iter().filter(|name| *name != OWN_RUNS).try_for_each(|name| check_study_name(name))?;
    let choices = ImportChoices { columns: arguments.column.clone(), ..ImportChoices::default() };
    let paths = arguments
        .inputs
        .iter()
        .map(|input| files::expand(input, is_history_file))
        .collect::<Result<Vec<_>, _>>()?
        .concat();
    let inputs = paths.iter().map(|path| files::read_input(path)).collect::<Result<Vec<_>>>()?;
    let roots: Vec<_> = arguments
        .sources
        .as_deref()
        .into_iter()
        .chain(arguments.inputs.iter().filter_map(|input| input.parent()))
        .collect();
    let apply = |history: &mut History| {
        if arguments.replace {
            *history = History::default();
        }
        let find_source = |path: &str| find_source(path, &roots);
        let import = Import::read_with(
            &inputs,
            &ImportContext {
                current: history,
                origin: arguments.origin.as_deref(),
                find_source: &find_source,
                now: now(),
            },
            &choices,
        )?;
        let preview = import.preview(history, arguments.prefer_new);
        output::warn(&preview.notes);
        if arguments.prefer_new {
            history.overwrite(import.history, now())
        } else {
            history.merge(import.history)
        }
        Ok(preview)
    };
    let preview = match arguments.dry_run {
        true => apply(&mut history_file::read_or_new(&arguments.output)?)?,
        false => HistoryFile::open(&arguments.output)?.update(apply)?,
    };
    match json {
        true => output::json(&preview),
        false => output::line(format!("{}{preview}", if arguments.dry_run { "Nothing was written. " } else { "" })),
    }
    Ok(())
}

/// Finds and reads a source file whose path may come from another machine. It tries the path as given, and then ever
/// shorter suffixes of it under each of the `roots`.
pub fn find_source(path: &str, roots: &[&Path]) -> Option<Vec<u8>> {
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let endings = (0..parts.len())
        .flat_map(|skipped| roots.iter().map(move |root| (root, skipped)))
        .map(|(root, skipped)| root.join(parts[skipped..].join("/")));
    let found = [PathBuf::from(path)].into_iter().chain(endings).find(|path| path.is_file())?;
    files::read(&found, limits::PROJECT).ok()
}
