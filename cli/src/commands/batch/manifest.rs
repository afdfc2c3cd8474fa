//! Reads the manifest of `fixpick batch`: a CSV table with one row for each faulty file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fixpick_core::history::bug_id;
use fixpick_core::limits;
use fixpick_core::sheet::{self, Column, Row};

use crate::bug::BugArguments;
use crate::{files, output};

const BUG: Column = &["bug"];
const FILE: Column = &["file"];
const LINES: Column = &["lines"];
const ERRORS: Column = &["test_errors", "error"];
const PROJECT: Column = &["project"];
const TEST: Column = &["test", "test_command"];
const TARGETS: Column = &["targets", "target"];
const REPORT: Column = &["report"];
const COLUMNS: [Column; 8] = [BUG, FILE, LINES, ERRORS, PROJECT, TEST, TARGETS, REPORT];

/// One bug of the manifest, combined from all its rows.
pub struct ListedBug {
    pub name: String,
    pub project: PathBuf,
    pub bug: BugArguments,
    pub test: Option<String>,
    pub targets: Vec<String>,
    pub report: Option<PathBuf>,
}

/// Reads the manifest. A bug with no `project` value has its project in `sources/<bug>`, or without `sources`, in the
/// manifest's folder.
pub fn read(path: &Path, sources: Option<&Path>) -> Result<Vec<ListedBug>> {
    let folder = std::path::absolute(path)?.parent().map(Path::to_path_buf).unwrap_or_default();
    let sources = sources.map(std::path::absolute).transpose()?;
    let (mut bugs, mut places, mut ignored) = (Vec::new(), HashMap::new(), None);
    let read = sheet::read(&files::read_text(path, limits::HISTORY)?, &[BUG, FILE, LINES], |row| {
        ignored.get_or_insert_with(|| row.notes_on_other_columns(&COLUMNS));
        let name = row.filled(BUG)?;
        let project = match (&sources, row.text(PROJECT)) {
            (Some(sources), "") => sources.join(name),
            (_, project) => folder.join(project),
        };
        let file = format!("{}:{}", files::name(&project.join(row.text(FILE))), row.text(LINES));
        let place = *places.entry(bug_id(name)).or_insert(bugs.len());
        if place == bugs.len() {
            let (bug, test, targets, report) = Default::default();
            bugs.push(ListedBug { name: name.into(), project, bug, test, targets, report });
        }
        bugs[place].bug.files.push(file);
        bugs[place].complete_from(&row, &folder);
        Ok(())
    });
    read.with_context(|| files::name(path))?;
    ignored.into_iter().flatten().for_each(|note| output::note(format!("warning: {note}")));
    Ok(bugs)
}

impl ListedBug {
    /// Fills the bug's empty fields from `row`. If several rows give a value, the first one wins.
    fn complete_from(&mut self, row: &Row, folder: &Path) {
        let filled = |column| row.filled(column).ok();
        if self.bug.errors.is_empty() {
            self.bug.errors = fixpick_core::failure::typed_errors(row.text(ERRORS));
        }
        if self.targets.is_empty() {
            self.targets = row.text(TARGETS).split_whitespace().map(|target| target.replace("::", "#")).collect();
        }
        self.test = self.test.take().or(filled(TEST).map(String::from));
        self.report = self.report.take().or(filled(REPORT).map(|report| folder.join(report)));
    }
}
