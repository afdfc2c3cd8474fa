//! One entry in the page's list of bugs: its open files, its failure details and the work done on it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::likeness::is_mostly_same;
use super::{AppliedPatch, BugFile, Code, FiledBug, OpenCase, OpenFile, Settings};
use crate::error::{Result, bail};
use crate::failure::simple_name;
use crate::history::ToolKind;
use crate::text::file_name;

/// The most files that a bug can have open. A larger project is loaded as sources, from which any file can be opened.
pub(super) const MOST_OPEN_FILES: usize = 50;

/// A bug as the user works on it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct NamedBug {
    /// Empty until the user names it.
    pub name: String,
    /// The open files. There is always at least one, and their names are unique.
    pub files: Vec<BugFile>,
    /// The test error field, as typed.
    pub errors: String,
    pub test_output: String,
    pub report: String,
    /// The output of `git diff` for the latest changes, as the user pasted it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub recent_diff: String,
    pub sources: Option<StoredFiles>,
    pub coverage: Option<StoredFiles>,
    pub link: Option<FromLink>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<OpenCase>,
    /// The identity under which its outcomes are recorded. It is set by the first outcome or applied patch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) filed_as: Option<FiledBug>,
    /// What the user pasted from a language model.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub model_answer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) applied: Option<AppliedPatch>,
    pub(super) last_file_id: u32,
}

/// A reference to files that are too large for local storage. The page keeps them in IndexedDB under `id`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredFiles {
    pub id: String,
    /// The name of the folder, zip or file, for display.
    pub label: String,
}

/// What came with the link that a bug was opened from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FromLink {
    /// The link's settings. They replace the user's own, for this bug only.
    pub settings: Settings,
    /// Whether the sender's ranking also used their own history.
    pub used_own_history: bool,
}

impl NamedBug {
    pub(super) fn new(Code { files, errors, test_output, report }: Code) -> Self {
        let mut bug = Self { errors, test_output, report, ..Self::default() };
        for file in files {
            bug.push(file);
        }
        bug.ensure_a_file();
        bug
    }

    pub fn code(&self) -> Code {
        Code {
            files: self.files.iter().map(|file| file.open.clone()).collect(),
            errors: self.errors.clone(),
            test_output: self.test_output.clone(),
            report: self.report.clone(),
        }
    }

    pub fn file(&self, id: u32) -> Option<&BugFile> {
        self.files.iter().find(|file| file.id == id)
    }

    pub fn file_mut(&mut self, id: u32) -> Option<&mut BugFile> {
        self.files.iter_mut().find(|file| file.id == id)
    }

    pub fn file_named(&self, name: &str) -> Option<&BugFile> {
        self.files.iter().find(|file| file.open.name == name)
    }

    /// The first file that has a marked line, or the first file if none has.
    pub fn main_file(&self) -> &BugFile {
        self.files.iter().find(|file| !file.open.lines.is_empty()).unwrap_or(&self.files[0])
    }

    pub fn is_blank(&self) -> bool {
        self.files.iter().all(BugFile::is_blank)
    }

    /// Adds a file and returns its id. If all open files are blank, it replaces them.
    pub fn add(&mut self, file: OpenFile) -> Result<u32> {
        if self.is_blank() && !file.text.is_empty() {
            self.files.clear();
        }
        if self.files.len() >= MOST_OPEN_FILES {
            bail!(
                "at most {MOST_OPEN_FILES} files can be open. Close some, or load a whole project as a folder or zip."
            );
        }
        Ok(self.push(file))
    }

    fn push(&mut self, file: OpenFile) -> u32 {
        self.last_file_id += 1;
        self.files.push(BugFile::new(self.last_file_id, file));
        self.make_name_unique(self.files.len() - 1);
        self.last_file_id
    }

    pub fn close(&mut self, id: u32) {
        self.files.retain(|file| file.id != id);
        self.ensure_a_file();
    }

    pub(super) fn ensure_a_file(&mut self) {
        if self.files.is_empty() {
            self.push(OpenFile::blank());
        }
    }

    /// Renames the file at `index` if another file has its name, by adding its package's folders or else a number.
    pub(super) fn make_name_unique(&mut self, index: usize) {
        let file = &self.files[index].open;
        let holder =
            |name: &str| self.files.iter().enumerate().find(|(at, other)| *at != index && other.open.name == name);
        let Some((_, namesake)) = holder(&file.name) else { return };
        let package = file.package();
        let mut candidates = Vec::new();
        if !package.is_empty() && package != namesake.open.package() {
            candidates.push(format!("{}/{}", package.replace('.', "/"), file_name(&file.name)));
        }
        let numbered = (2..).map(|number| format!("{} ({number}).java", file.name.trim_end_matches(".java")));
        let free = candidates.into_iter().chain(numbered).find(|name| holder(name).is_none());
        self.files[index].open.name = free.expect("the numbers never run out");
    }

    /// The ids under which the bug's sources, coverage and case are stored.
    pub fn stored_file_ids(&self) -> impl Iterator<Item = &String> {
        let brought = [&self.sources, &self.coverage].into_iter().flatten().map(|brought| &brought.id);
        brought.chain(self.case.iter().map(|case| &case.id))
    }

    pub fn set_model_answer(&mut self, answer: String) {
        self.model_answer = answer;
        self.applied.take_if(|patch| patch.by == ToolKind::Model);
    }

    /// Stores the editor's text and marked lines for the file with this id.
    pub(super) fn take_typing(&mut self, id: u32, text: Arc<str>, lines: Vec<usize>) {
        if let Some(index) = self.files.iter().position(|file| file.id == id) {
            self.files[index].open.lines = self.files[index].marks_in(&text, lines);
            self.files[index].type_text(text);
            self.make_name_unique(index);
        }
    }

    /// Marks exactly these lines as faulty. Each place is a file id and a line number.
    pub fn mark(&mut self, places: &[(u32, usize)]) {
        for file in &mut self.files {
            file.open.lines = places.iter().filter(|place| place.0 == file.id).map(|place| place.1).collect();
            file.open.lines.sort_unstable();
            file.open.lines.dedup();
        }
    }

    /// Whether the bug's code is still mostly the same as the example's.
    pub(super) fn resembles(&self, example: &Code) -> bool {
        let ours: Vec<_> = self.files.iter().map(|file| &*file.open.text).collect();
        let theirs: Vec<_> = example.files.iter().map(|file| &*file.text).collect();
        let size = |texts: &[&str]| texts.iter().map(|text| text.len()).sum::<usize>();
        let is_from_disk = self.sources.is_some() || self.files.iter().any(|file| file.open.saved_as.is_some());
        !is_from_disk && size(&ours) < 4 * size(&theirs) && is_mostly_same(&ours, &theirs)
    }

    pub(super) fn has_text_of(&self, example: &Code) -> bool {
        self.files.iter().map(|file| &file.open.text).eq(example.files.iter().map(|file| &file.text))
    }

    /// Removes the errors, test output and report of `example` from this bug's fields, so that they do not affect its
    /// results. `example` may also be another bug's code.
    pub(super) fn forget(&mut self, example: &Code) {
        let had_its_trace = !example.test_output.is_empty() && self.test_output.contains(example.test_output.trim());
        if had_its_trace || self.test_output.trim().is_empty() {
            let simple = |error: &str| simple_name(error.trim()).to_string();
            let its_errors: Vec<_> = example.errors.split(',').map(simple).collect();
            let own = self.errors.split(',').filter(|error| !its_errors.contains(&simple(error)));
            self.errors = own.map(str::trim).collect::<Vec<_>>().join(", ");
        }
        for (field, text) in [(&mut self.test_output, &example.test_output), (&mut self.report, &example.report)] {
            if !text.trim().is_empty() && field.contains(text.trim()) {
                *field = field.replacen(text.trim(), "", 1).trim_start().to_string();
            }
        }
    }

    /// A copy of this bug with a blank file in place of its code. It keeps the failure details that the user entered,
    /// but not those that came from `original`.
    pub(super) fn blank_without(&self, original: &Code) -> Self {
        let mut bug = Self {
            files: Vec::new(),
            name: String::new(),
            link: None,
            recent_diff: String::new(),
            report: self.report.clone(),
            ..self.as_another_bug()
        };
        bug.ensure_a_file();
        bug.forget(original);
        bug
    }

    /// A copy for a different bug in the same code. It keeps the files and the failure, and drops the marks, report,
    /// model answer, case, applied patch and link to recorded outcomes.
    pub(super) fn as_another_bug(&self) -> Self {
        let (report, model_answer, case, filed_as, applied) = Default::default();
        let mut bug = Self { report, model_answer, case, filed_as, applied, ..self.clone() };
        bug.mark(&[]);
        bug
    }

    /// Validates and migrates a bug that was read from storage, where anything could have changed it.
    pub(super) fn checked(mut self) -> Result<Self> {
        if let Some(link) = &self.link {
            link.settings.options.check()?;
        }
        self.case.iter().try_for_each(OpenCase::check)?;
        self.files.iter_mut().for_each(BugFile::migrate);
        self.ensure_a_file();
        Ok(self)
    }
}
