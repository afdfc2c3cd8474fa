//! What the user does with the list of bugs, and with the open one.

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

    /// The example that a bug is, if the user has left its code alone and has no other work in it.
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

    /// Opens a new entry, and leaves the open bug as it is. Returns what to tell the user.
    pub(super) fn continue_in_new_entry(&mut self, bug: NamedBug) -> String {
        let kept = self.open_id().to_string();
        self.tab.state.open = self.add_entry(Arc::new(bug));
        let title = self.bugs().into_iter().find(|(id, _)| *id == kept).map(|(_, title)| title).unwrap_or_default();
        format!("Started a new entry in your list of bugs. What was here is kept as “{title}”.")
    }

    /// An equal entry that is already there is opened instead.
    pub(super) fn open_entry(&mut self, bug: NamedBug) -> Result<()> {
        self.step(|session| {
            let label = format!("Opened “{}” beside your other bugs.", session.title(&bug));
            let is_equal = |other: &NamedBug| NamedBug { filed_as: None, ..other.clone() } == bug;
            let equal = session.bug_list.bugs().find(|(_, other)| is_equal(other)).map(|(id, _)| id.clone());
            // Examples that were only looked at do not pile up in the list.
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

    /// Opens an example, or with no code a blank page, as an entry of its own. One step.
    pub fn open_code(&mut self, code: Code) -> Result<()> {
        self.open_entry(NamedBug::new(code))
    }

    /// Opens a link as an entry of its own, in one step. `None` for a fragment that is not a link to a bug.
    pub fn open_link(&mut self, fragment: &str) -> Option<Result<()>> {
        let open = |Link { code, settings, name, used_own_history }| {
            let mut bug = NamedBug::new(code);
            bug.name = name;
            bug.link = Some(FromLink { settings, used_own_history });
            self.open_entry(bug)
        };
        Some(Link::from_fragment(fragment)?.and_then(open))
    }

    /// The fragment of a link to the open bug.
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

    /// One step.
    pub fn delete_bug(&mut self, id: &str) -> Result<()> {
        self.step(|session| {
            let Some(bug) = session.bug_list.get(id) else { return Ok(((), String::new())) };
            let label = format!("Deleted “{}”.", session.title(bug));
            session.bug_list.put(id, None);
            session.ensure_an_open_bug();
            Ok(((), label))
        })
    }

    /// Once the code is no longer an example's, neither is the failure.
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

    /// Changes the open bug as typing does, which is not a step: the editor and the fields undo it themselves.
    pub fn type_in<T>(&mut self, change: impl FnOnce(&mut NamedBug) -> T) -> T {
        let (bug, result) = self.changed(change);
        if bug != **self.bug() {
            self.put_open(bug);
        }
        result
    }

    /// Changes the open bug in one step. If `change` fails, nothing changes.
    pub fn change_bug<T>(&mut self, label: &str, change: impl FnOnce(&mut NamedBug) -> Result<T>) -> Result<T> {
        self.step(|session| {
            let (bug, result) = session.changed(change);
            let result = result?;
            session.put_open(bug);
            Ok((result, label.to_string()))
        })
    }

    /// Brings the user's own files into the open bug, in one step. They never join an example. `bring` says whether
    /// all of the user's text was kept; if not, the bug as it was stays in the list.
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
            let label = format!("{label} Your text differed, and is kept as “{}”.", session.title(&copy));
            session.add_entry(Arc::new(copy));
            Ok((result, label))
        })
    }

    /// Opens files from disk, all or none. Returns the id of the last.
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

    /// Makes these the open bug's sources, and brings its open files up to date. Returns the id to keep them under.
    pub fn load_sources(&mut self, sources: &Sources) -> Result<String> {
        let id = self.new_id();
        let mut label = format!("Loaded {}.", counted(sources.files().len(), "Java file"));
        if self.bug().is_of_another_project(sources) {
            return self.step(|session| {
                label +=
                    &format!(" They are another project’s, so “{}” stays as it was.", session.title(session.bug()));
                let mut bug = NamedBug::new(Code::default());
                bug.take_sources(sources, &id);
                session.tab.state.open = session.add_entry(Arc::new(bug));
                Ok((id, label))
            });
        }
        self.bring(label, |bug| Ok(((), bug.take_sources(sources, &id))))?;
        Ok(id)
    }

    /// Notes that the open bug has this coverage. Returns the id to keep it under.
    pub fn load_coverage(&mut self, label: String) -> Result<String> {
        let id = self.new_id();
        self.change_bug("Loaded the coverage.", |bug| {
            bug.coverage = Some(StoredFiles { id: id.clone(), label });
            Ok(id)
        })
    }
}
