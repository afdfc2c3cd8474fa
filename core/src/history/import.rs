//! Turns the files that users bring into one history. An import is all or nothing.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::importer::{Import, ImportContext, Importer, InputFile};
use super::json_file::{json_error, unpacked};
use super::preview::Preview;
use super::{History, csv_file, toolranker_file};
use crate::error::{Result, bail};
use crate::text::decode;

/// Whether a file in a folder belongs to an import.
pub fn is_history_file(name: &str) -> bool {
    [".json", ".csv", ".tsv", ".json.gz", ".csv.gz", ".java"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

impl Import {
    /// Reads Fixpick's JSON, CSV, and ToolRanker's three kinds of file with their Java sources.
    pub fn read(files: &[InputFile], context: &ImportContext) -> Result<Self> {
        let (sources, mut data): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| file.name.to_lowercase().ends_with(".java"));
        if data.is_empty() {
            bail!("there is no history among these files. Bring Fixpick's JSON, a CSV table or ToolRanker's files.");
        }
        // Tables come last, so that they can name the bugs that other files describe.
        data.sort_by_key(|file| !file.name.contains(".json"));
        let mut importer = Importer::new(context, sources);
        for file in data {
            read_file(file, &mut importer).map_err(|error| error.within(&file.name))?;
        }
        importer.finish()
    }
}

fn read_file(file: &InputFile, importer: &mut Importer) -> Result<()> {
    let bytes = unpacked(&file.name, &file.bytes)?;
    if bytes.starts_with(b"PK\x03\x04") {
        bail!("this is a workbook or a zip file. Save the sheet as CSV, or unpack the files.");
    }
    let text = decode(&bytes);
    if !text.trim_start().starts_with(['{', '[']) && !file.name.contains(".json") {
        return csv_file::read(&text, importer);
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
    } else if text.contains("\"file_path\"") {
        toolranker_file::read_samples(&text, importer)
    } else if text.contains("\"correct\"") {
        toolranker_file::read_fixes(&text, importer)
    } else {
        bail!(
            "line 1: this JSON is neither a Fixpick history nor one of ToolRanker's files. See docs/histories.md for the shapes."
        )
    }
}

impl Import {
    /// What merging it into `current` would do; with `overwrites`, the files win.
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
