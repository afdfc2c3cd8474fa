//! Detects the format of each imported file and reads them all into one history. Any error fails the whole import.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::importer::{Import, ImportChoices, ImportContext, Importer};
use super::json_file::{json_error, unpacked};
use super::origins::check_study_name;
use super::preview::Preview;
use super::{History, csv_file, swe_bench, toolranker_file};
use crate::InputFile;
use crate::error::{Result, bail};
use crate::text::{decode, file_name};

/// Whether a file's extension makes it worth reading when a whole folder is imported.
pub fn is_history_file(name: &str) -> bool {
    [".json", ".csv", ".tsv", ".json.gz", ".csv.gz", ".java"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

impl Import {
    /// Reads Fixpick's JSON, CSV, SWE-bench's results, and ToolRanker's three kinds of file with their Java sources.
    pub fn read(files: &[InputFile], context: &ImportContext) -> Result<Self> {
        Self::read_with(files, context, &ImportChoices::default())
    }

    /// Like [`Self::read`], with the user's choice of study name and columns.
    pub fn read_with(files: &[InputFile], context: &ImportContext, choices: &ImportChoices) -> Result<Self> {
        let (sources, mut data): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| file.name.to_lowercase().ends_with(".java"));
        data.retain(|file| !swe_bench::is_summary(&file.name));
        if data.is_empty() {
            bail!(
                "there is no history among these files. Import Fixpick's JSON, a CSV table, SWE-bench's results \
                 or ToolRanker's files."
            );
        }
        // Tables come last, so that they can name the bugs that other files describe.
        data.sort_by_key(|file| !file.name.contains(".json"));
        let mut importer = Importer::new(context, choices, sources);
        for file in data {
            read_file(file, &mut importer).map_err(|error| error.within(&file.name))?;
        }
        importer.finish()
    }
}

fn is_table(name: &str, text: &str) -> bool {
    !text.trim_start().starts_with(['{', '[']) && !name.contains(".json") && !name.ends_with(".java")
}

/// A file's name without its directory and extension.
fn stem(path: &str) -> &str {
    let name = file_name(path).trim_end_matches(".gz");
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The titles of the columns of the first table among the files.
pub fn table_titles(files: &[InputFile]) -> Vec<String> {
    let titles = |file: &InputFile| {
        let bytes = unpacked(&file.name, &file.bytes).ok()?;
        let text = decode(&bytes);
        is_table(&file.name, &text).then(|| crate::sheet::titles(&text))
    };
    files.iter().find_map(titles).unwrap_or_default()
}

/// Suggests a study name for these files: the top folder in the first file's path, or else that file's name.
pub fn study_name_for(files: &[InputFile]) -> String {
    let path = files.first().map_or("", |file| &file.name);
    let name = path.split_once('/').map_or(stem(path), |(folder, _)| folder).trim();
    if check_study_name(name).is_ok() { name.into() } else { format!("my {name}").trim().into() }
}

fn read_file(file: &InputFile, importer: &mut Importer) -> Result<()> {
    let bytes = unpacked(&file.name, &file.bytes)?;
    if bytes.starts_with(b"PK\x03\x04") {
        bail!("this is a workbook or a zip file. Save the sheet as CSV, or unpack the files.");
    }
    let text = decode(&bytes);
    if is_table(&file.name, &text) {
        return csv_file::read(&text, stem(&file.name), importer);
    }
    if text.trim_start().starts_with('[') {
        bail!(
            "line 1: this JSON is a list, and a history is one object. Save the rows as CSV with the columns bug, tool \
             and outcome, or export the history from Fixpick."
        );
    }
    let keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(&text).map_err(json_error)?;
    if keys.contains_key("format") || keys.contains_key("attempts") {
        importer.add_history(History::from_json(&text)?)
    } else if keys.contains_key("tool_name") {
        toolranker_file::read_tool(&text, importer)
    } else if swe_bench::read(&file.name, &serde_json::from_str(&text).map_err(json_error)?, importer)? {
        Ok(())
    } else if text.contains("\"file_path\"") {
        toolranker_file::read_samples(&text, importer)
    } else if text.contains("\"correct\"") {
        toolranker_file::read_fixes(&text, importer)
    } else {
        bail!(
            "line 1: this JSON is neither a Fixpick history, nor SWE-bench's results, nor one of ToolRanker's \
             files. See docs/histories.md for the supported formats."
        )
    }
}

impl Import {
    /// Previews merging this import into `current`. If `overwrites` is set, the imported files win every conflict.
    pub fn preview(&self, current: &History, overwrites: bool) -> Preview {
        let mut preview = current.preview(&self.history, overwrites);
        preview.conflicts.extend(self.conflicts.iter().cloned());
        let conflicts = &preview.conflicts;
        let mut notes: Vec<_> =
            conflicts.iter().take(MOST_CONFLICTS_NOTED).map(|conflict| format!("conflict: {conflict}.")).collect();
        if conflicts.len() > MOST_CONFLICTS_NOTED {
            notes.push(format!("Only the first {MOST_CONFLICTS_NOTED} of {} conflicts are listed.", conflicts.len()));
        }
        preview.notes = [notes, preview.notes, self.notes.clone()].concat();
        preview
    }
}

const MOST_CONFLICTS_NOTED: usize = 20;
