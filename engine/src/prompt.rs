//! Builds a language model's prompt for a bug, and turns the model's answer into a change.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use fixpick_core::change::Tree;
use fixpick_core::failure::Failure;
use fixpick_core::java::SourceFile;
use fixpick_core::model::{Question, Reading, Recipient};
use fixpick_core::text::file_name;

use crate::inputs::read_sources;
use crate::secrets::without_keys;
use crate::workspace::Snapshot;
use crate::{LocatedBug, MarkedBug, Monitor, Project, Result, files, path_in};

/// Everything needed to write the prompt for one bug and to read the answer.
pub struct PromptMaterial<'a> {
    files: Cow<'a, [SourceFile]>,
    /// The suspicious lines as (file index, line number), most suspicious first.
    lines: Vec<(usize, usize)>,
    failures: Vec<Failure>,
    bug_report: String,
    /// The diff of the edit that broke the tests. Empty if none is known.
    breaking_edit: String,
    commit_title: String,
    bytes: FileBytes<'a>,
}

/// Where to read the files' original bytes, which a diff must match exactly.
enum FileBytes<'a> {
    Snapshot(&'a Snapshot),
    /// The path for each file's name.
    Disk(HashMap<String, PathBuf>),
}

impl<'a> PromptMaterial<'a> {
    pub(crate) fn of_located(project: &'a Project, bug: &LocatedBug, bug_report: String) -> Self {
        let files = project.snapshot().sources();
        let index: HashMap<_, _> = files.iter().enumerate().map(|(index, file)| (&file.name, index)).collect();
        let lines = bug.lines.iter().filter_map(|suspect| Some((*index.get(&suspect.place.file)?, suspect.place.line)));
        // Prefer the failures from Fixpick's own test run, which are newer than any output that the user supplied.
        let seen = project.failures(&bug.targets);
        let failures = if seen.is_empty() { bug.failures.clone() } else { seen };
        Self {
            files: files.into(),
            lines: lines.collect(),
            failures,
            bug_report,
            breaking_edit: bug.cause.as_ref().map(crate::Cause::diff).unwrap_or_default(),
            commit_title: bug
                .cause
                .iter()
                .filter(|cause| cause.commit.is_some())
                .map(|cause| cause.subject.as_str())
                .collect(),
            bytes: FileBytes::Snapshot(project.snapshot()),
        }
    }

    /// Collects the material for lines that the user named, without running tests. Other sources come from `roots` or,
    /// if that is empty, from the source and test folders around the first file.
    pub fn of_marked(
        bug: &MarkedBug,
        project: &Path,
        roots: &[PathBuf],
        bug_report: String,
        monitor: &Monitor,
    ) -> Result<Self> {
        crate::secrets::hide_keys_around(project);
        let (mut files, mut lines, mut paths) = (Vec::new(), Vec::new(), HashMap::new());
        // The prompt may be pasted anywhere, so its paths must not reveal the folders above the project.
        let mut add = |path: PathBuf, name_outside_project: &str, text: String| {
            let name = path_in(project, &path).unwrap_or_else(|_| name_outside_project.into());
            paths.entry(name.clone()).or_insert(path);
            files.push(SourceFile { name, text });
        };
        for (index, file) in bug.files.iter().enumerate() {
            add(file.path.clone(), file_name(&file.source.name), file.source.text.clone());
            lines.extend(file.lines.iter().map(|&line| (index, line)));
        }
        for root in if roots.is_empty() { folders_around(&bug.files[0].path) } else { roots.to_vec() } {
            for SourceFile { name, text } in read_sources(std::slice::from_ref(&root), monitor)? {
                if bug.files.iter().all(|file| file.source.text != text) {
                    add(root.join(&name), &name, text);
                }
            }
        }
        let mut failures = bug.failures.clone();
        if failures.is_empty() {
            failures.extend(bug.errors.iter().map(|error| Failure { error: error.clone(), ..Failure::default() }));
        }
        Ok(Self {
            files: files.into(),
            lines,
            failures,
            bug_report,
            breaking_edit: String::new(),
            commit_title: String::new(),
            bytes: FileBytes::Disk(paths),
        })
    }

    /// Whether there is a test failure or a bug report. Without either, a model can only guess what is wrong.
    pub fn says_what_goes_wrong(&self) -> bool {
        !self.failures.is_empty() || !self.bug_report.is_empty()
    }

    fn question(&self) -> Question<'_> {
        let Self { files, lines, failures, bug_report, breaking_edit, commit_title, .. } = self;
        Question { failures, report: bug_report, breaking_edit, commit_title, ..Question::new(files, lines) }
    }

    pub fn prompt(&self, most_tokens: usize, recipient: Recipient) -> Result<String> {
        Ok(without_keys(&Question { most_tokens, recipient, ..self.question() }.prompt()?))
    }

    /// Parses a model's answer into the changes that it may mean, likeliest first. If there is none, the error says
    /// why.
    pub fn readings_of(&self, answer: &str) -> Result<Vec<Reading>> {
        let bytes_of = |name: &str| match &self.bytes {
            FileBytes::Snapshot(snapshot) => snapshot.read(name),
            FileBytes::Disk(paths) => std::fs::read(paths.get(name)?).ok(),
        };
        Ok(self.question().read_answer(answer, &bytes_of)?)
    }
}

/// The `src` folder that contains `file`, and any `test` or `tests` folder next to it.
fn folders_around(file: &Path) -> Vec<PathBuf> {
    let Some(src) = file.ancestors().find(|folder| folder.ends_with("src")) else { return Vec::new() };
    let has_java = |folder: &PathBuf| {
        files::expand(folder, |name| name.ends_with(".java")).is_ok_and(|paths| folder.is_dir() && !paths.is_empty())
    };
    ["src", "test", "tests"].into_iter().map(|name| src.with_file_name(name)).filter(has_java).collect()
}
