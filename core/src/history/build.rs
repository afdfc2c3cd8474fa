//! Derives a history from a study's tables and the buggy sources.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::csv_file::BUG;
use super::importer::ImportChoices;
use super::importer::{Importer, analyse_files};
use super::{BugRecord, History, Import, ImportContext, bug_id, csv_file, paper_tools};
use crate::InputFile;
use crate::text::decode;
use crate::{Error, Result, failure, sheet};

/// Reads a source file, given the bug's name and the file's name.
type ReadSource<'a> = &'a dyn Fn(&str, &str) -> std::result::Result<Vec<u8>, String>;

/// The input of [`build`].
pub struct Study<'a> {
    /// The study's name, which becomes the origin of its attempts.
    pub name: &'a str,
    /// A CSV table with one row for each faulty file. Its columns are bug, file, lines and test_errors.
    pub bugs: &'a InputFile,
    /// A CSV table with one row for each attempt. Its columns are bug, tool and outcome.
    pub outcomes: &'a InputFile,
    /// Reads a file of a bug.
    pub read_source: ReadSource<'a>,
}

/// Extracts the features of every bug in the table, and adds the outcomes.
pub fn build(study: &Study) -> Result<Import> {
    #[derive(Default)]
    struct Listed {
        name: String,
        files: Vec<(String, Vec<u8>, String)>,
        errors: Vec<String>,
    }
    let mut listed: BTreeMap<String, Listed> = BTreeMap::new();
    let read = sheet::read(&decode(&study.bugs.bytes), &[BUG, &["file"], &["lines"]], |row| {
        let (name, file) = (row.filled(BUG)?, row.text(&["file"]));
        let bug = listed.entry(bug_id(name)).or_insert_with(|| Listed { name: name.into(), ..Listed::default() });
        bug.files.push((
            file.into(),
            (study.read_source)(name, file).map_err(Error::new)?,
            row.text(&["lines"]).into(),
        ));
        if bug.errors.is_empty() {
            bug.errors = failure::typed_errors(row.text(&["test_errors"]));
        }
        Ok(())
    });
    read.map_err(|error| error.within(&study.bugs.name))?;

    let context =
        ImportContext { current: &History::default(), origin: Some(study.name), find_source: &|_| None, now: 0 };
    let choices = ImportChoices::default();
    let mut importer = Importer::new(&context, &choices, Vec::new());
    for (id, bug) in listed {
        let files: Vec<_> =
            bug.files.iter().map(|(file, bytes, lines)| (file.as_str(), &bytes[..], lines.as_str())).collect();
        let features = analyse_files(&files, bug.errors).map_err(|error| error.within(&id).within(&study.bugs.name))?;
        let name = (bug.name != id).then_some(bug.name);
        importer.history.bugs.join_undated(id, BugRecord { name, features: Some(Arc::new(features)) });
    }
    csv_file::read(&decode(&study.outcomes.bytes), "", &mut importer)
        .map_err(|error| error.within(&study.outcomes.name))?;
    let mut import = importer.finish()?;
    for name in import.history.tool_names().into_iter().map(String::from).collect::<Vec<_>>() {
        import.history.tools.join_undated(name.clone(), paper_tools::describe(&name));
    }
    Ok(import)
}
