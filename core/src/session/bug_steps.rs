//! The user's actions on the list of bugs and on the open bug: opening, switching, changing, sharing and deleting.

use std::collections::HashMap;
use std::sync::Arc;

use super::Link;
use super::{Code, FromLink, NamedBug, OpenFile, Session, Sources, StoredFiles};
use crate::case::FailedTest;
use crate::text::{counted, excerpt, file_name};
use crate::{Result, failure};

impl Session {
    /// Each bug's id and title, the oldest first. No two titles are the same.
    pub fn bugs(&self) -> Vec<(String, String)> {
        let mut seen = HashMap::new();
        let titled = |(id, bug): (&String, &Arc<NamedBug>)| {
            let title = self.title(bug);
            let count: &mut usize = seen.entry(title.clone()).or_default();
            *count += 1;
            (id.clone(), if *count == 1 { title } else { format!("{title} ({count})") })
        };
        self.bug_list.bugs().map(titled).collect()
    }

    pub fn all_bugs(&self) -> impl Iterator<Item = &Arc<NamedBug>> {
        self.bug_list.bugs().map(|(_, bug)| bug)
    }

    pub fn bug_with_id(&self, id: &str) -> Option<&Arc<NamedBug>> {
        self.bug_list.get(id)
    }

    pub(super) fn title(&self, bug: &NamedBug) -> String {
        let file = file_name(&bug.main_file().open.name);
        let has_marks = !bug.main_file().open.lines.is_empty();
        let subject = match (&bug.sources, self.example_in(bug)) {
            _ if !bug.name.trim().is_empty() => excerpt(bug.name.trim()),
            (Some(sources), _) if bug.case.is_some() => format!("CLI results: {}", excerpt(&sources.label)),
            (Some(sources), _) if has_marks => format!("{}: {file}", sources.label),
            (Some(sources), _) => sources.label.clone(),
            (None, Some((title, _))) => format!("Example: {title}"),
            (None, None) if bug.is_blank() => "New bug".to_string(),
            (None, None) => file.to_string(),
        };
        if bug.link.is_some() { format!("{subject} (from a link)") } else { subject }
    }

    fn example_in(&self, bug: &NamedBug) -> Option<&(String, Code)> {
        self.examples.iter().find(|(_, example)| bug.resembles(example))
    }

    /// The example whose code `bug` holds, provided that the user has not edited it, named it or added a model's
    /// answer.
    pub(super) fn untouched_example(&self, bug: &NamedBug) -> Option<&Code> {
        let has_no_work = bug.name.is_empty() && bug.model_answer.is_empty() && bug.link.is_none();
        self.examples.iter().map(|(_, example)| example).find(|example| has_no_work && bug.has_text_of(example))
    }

    pub fn switch_to(&mut self, id: &str) {
        if self.bug_list.get(id).is_some() {
            self.tab.state.open = id.to_string();
        }
    }

    pub(super) fn put_open(&mut self, bug: NamedBug) {
        let id = self.open_id().to_string();
        self.bug_list.put(&id, Some(Arc::new(bug)));
    }

    fn add_entry(&mut self, bug: Arc<NamedBug>) -> String {
        let id = self.new_id();
        self.bug_list.put(&id, Some(bug));
        id
    }

    /// Adds `bug` as a new entry and opens it, leaving the previously open bug unchanged. Returns a message for the
    /// user.
    pub(super) fn continue_in_new_entry(&mut self, bug: NamedBug) -> String {
        let kept = self.open_id().to_string();
        self.tab.state.open = self.add_entry(Arc::new(bug));
        let title = self.bugs().into_iter().find(|(id, _)| *id == kept).map(|(_, title)| title).unwrap_or_default();
        format!("Started a new entry in your list of bugs. The previous bug is kept as “{title}”.")
    }

    /// Adds `bug` to the list and opens it. If the list already has an equal entry, that one is opened instead.
    pub(super) fn open_entry(&mut self, bug: NamedBug) -> Result<()> {
        self.step(|session| {
            let label = format!("Opened “{}” beside your other bugs.", session.title(&bug));
            let is_equal = |other: &NamedBug| NamedBug { filed_as: None, ..other.clone() } == bug;
            let equal = session.bug_list.bugs().find(|(_, other)| is_equal(other)).map(|(id, _)| id.clone());
            // Remove an example that was only viewed, so that examples do not pile up in the list.
            let is_looked_at = |(_, example): &(String, Code)| **session.bug() == NamedBug::new(example.clone());
            let open = session.open_id().to_string();
            if session.untouched_example(&bug).is_some()
                && session.examples.iter().any(is_looked_at)
                && equal.as_ref() != Some(&open)
            {
                session.bug_list.put(&open, None);
            }
            session.tab.state.open = equal.unwrap_or_else(|| session.add_entry(Arc::new(bug)));
            Ok(((), label))
        })
    }

    /// Opens `code`, which is an example or empty, as a new entry. This is one undo step.
    pub fn open_code(&mut self, code: Code) -> Result<()> {
        self.open_entry(NamedBug::new(code))
    }

    /// Opens a shared link as a new entry, in one undo step. Returns `None` if the URL fragment is not a link to a bug.
    pub fn open_link(&mut self, fragment: &str) -> Option<Result<()>> {
        let open = |Link { code, settings, name, used_own_history }| {
            let mut bug = NamedBug::new(code);
            bug.name = name;
            bug.link = Some(FromLink { settings, used_own_history });
            self.open_entry(bug)
        };
        Some(Link::from_fragment(fragment)?.and_then(open))
    }

    /// The URL fragment of a link that shares the open bug.
    pub fn link(&self) -> Result<String> {
        let settings = self.settings();
        let used_own_history = settings.uses(self.history());
        // A log can hold paths, host names and secrets, so only the failures themselves go into the link.
        let failures = failure::parse(&self.bug().test_output).unwrap_or_default();
        let test_output = failures.iter().map(|failure| FailedTest::from(failure).as_output()).collect();
        Link {
            code: Code { test_output, ..self.bug().code() },
            settings,
            name: self.bug().name.clone(),
            used_own_history,
        }
        .to_fragment()
    }

    /// Deletes a bug from the list, in one undo step.
    pub fn delete_bug(&mut self, id: &str) -> Result<()> {
        self.step(|session| {
            let Some(bug) = session.bug_list.get(id) else { return Ok(((), String::new())) };
            let label = format!("Deleted “{}”.", session.title(bug));
            session.bug_list.put(id, None);
            session.ensure_an_open_bug();
            Ok(((), label))
        })
    }

    /// Applies `change` to a copy of the open bug. If the code then no longer resembles the example that it started
    /// from, the example's failure and report are removed too.
    fn changed<T>(&self, change: impl FnOnce(&mut NamedBug) -> T) -> (NamedBug, T) {
        let mut bug = NamedBug::clone(self.bug());
        let result = change(&mut bug);
        if let Some((_, example)) = self.example_in(self.bug())
            && !bug.resembles(example)
        {
            bug.forget(example);
        }
        (bug, result)
    }

    /// Changes the open bug without adding an undo step. This is for typing, which the editor and text fields undo
    /// themselves.
    pub fn type_in<T>(&mut self, change: impl FnOnce(&mut NamedBug) -> T) -> T {
        let (bug, result) = self.changed(change);
        if bug != **self.bug() {
            self.put_open(bug);
        }
        result
    }

    /// Changes the open bug in one undo step. If `change` fails, nothing changes.
    pub fn change_bug<T>(&mut self, label: &str, change: impl FnOnce(&mut NamedBug) -> Result<T>) -> Result<T> {
        self.step(|session| {
            let (bug, result) = session.changed(change);
            let result = result?;
            session.put_open(bug);
            Ok((result, label.to_string()))
        })
    }

    /// Loads the user's own files into the open bug, in one undo step. They are never mixed with an example's files.
    /// `bring` returns whether all of the user's text was kept; if not, a copy of the earlier bug is added to the list.
    fn bring<T>(&mut self, label: String, bring: impl FnOnce(&mut NamedBug) -> Result<(T, bool)>) -> Result<T> {
        self.step(|session| {
            let before = session.bug().clone();
            let example = session.example_in(&before).map(|(_, example)| example);
            let is_edited_example = example.is_some_and(|example| !before.has_text_of(example));
            let mut bug = example.map_or_else(|| NamedBug::clone(&before), |example| before.blank_without(example));
            let (result, keeps_text) = bring(&mut bug)?;
            if is_edited_example {
                session.tab.state.open = session.add_entry(Arc::new(bug));
                return Ok((result, label));
            }
            session.put_open(bug);
            if keeps_text {
                return Ok((result, label));
            }
            let mut copy = NamedBug::clone(&before);
            copy.name = format!("Earlier {}", session.title(&before));
            let label = format!("{label} Your earlier text was different, and is kept as “{}”.", session.title(&copy));
            session.add_entry(Arc::new(copy));
            Ok((result, label))
        })
    }

    /// Opens files from disk, and returns the id of the last one. If any of them cannot be opened, none is.
    pub fn open_files(&mut self, files: Vec<OpenFile>, sources: Option<&Sources>) -> Result<Option<u32>> {
        let label = match &files[..] {
            [only] => format!("Opened {}.", file_name(&only.name)),
            many => format!("Opened {}.", counted(many.len(), "file")),
        };
        self.bring(label, |bug| {
            let (mut last, mut keeps_text) = (None, true);
            for file in files {
                let (id, keeps) = bug.take_file(file, sources)?;
                (last, keeps_text) = (Some(id), keeps_text && keeps);
            }
            Ok((last, keeps_text))
        })
    }

    /// Sets the open bug's project sources and updates its open files from them. Sources of a different project start a
    /// new entry instead. Returns the id under which the caller must store the sources.
    pub fn load_sources(&mut self, sources: &Sources) -> Result<String> {
        let id = self.new_id();
        let mut label = format!("Loaded {}.", counted(sources.files().len(), "Java file"));
        if self.bug().is_of_another_project(sources) {
            return self.step(|session| {
                label +=
                    &format!(" They are from another project, so “{}” is unchanged.", session.title(session.bug()));
                let mut bug = NamedBug::new(Code::default());
                bug.take_sources(sources, &id);
                session.tab.state.open = session.add_entry(Arc::new(bug));
                Ok((id, label))
            });
        }
        self.bring(label, |bug| Ok(((), bug.take_sources(sources, &id))))?;
        Ok(id)
    }

    /// Records that the open bug has coverage named `label`. Returns the id under which the caller must store the
    /// coverage.
    pub fn load_coverage(&mut self, label: String) -> Result<String> {
        let id = self.new_id();
        self.change_bug("Loaded the coverage.", |bug| {
            bug.coverage = Some(StoredFiles { id: id.clone(), label });
            Ok(id)
        })
    }
}
