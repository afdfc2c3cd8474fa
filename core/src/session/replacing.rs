//! Handles edits that replace a bug's code or test output. The old bug stays in the list, and work continues in a new
//! entry. The similarity of the old and new text decides only what the new entry inherits, so a wrong guess loses
//! nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::likeness::{is_version, loses_lines};
use super::{Code, NamedBug, OpenFile, Session};
use crate::Result;
use crate::failure::{self, Failure, error_classes, typed_errors};
use crate::text::shared_ends;

/// The shortest text worth keeping when it is replaced, in bytes. Anything shorter is only a word or two.
const SHORTEST_WORK: usize = 20;

/// One edit in the editor.
#[derive(Debug, Clone, Default)]
pub struct Typing {
    /// The file's text after the edit. `lines` holds the marked lines after the edit.
    pub text: Arc<str>,
    pub lines: Vec<usize>,
    /// Whether the edit removed most of the previous text.
    pub replaces_most: bool,
    /// The pasted text. Empty if the edit was not a paste.
    pub pasted: String,
}

/// Formats error classes for the test error field: separated by commas, without duplicates.
pub(super) fn errors_field(errors: &[String]) -> String {
    let mut seen = BTreeSet::new();
    errors.iter().map(String::as_str).filter(|error| seen.insert(*error)).collect::<Vec<_>>().join(", ")
}

impl Session {
    /// Applies an edit from the editor. An edit that replaces most of the user's code continues in a new entry.
    pub fn edit(&mut self, file: u32, Typing { text, lines, replaces_most, pasted }: Typing) -> Result<()> {
        let bug = self.bug().clone();
        let Some(old) = bug.file(file) else { return Ok(()) };
        let is_work = old.open.text.trim().len() >= SHORTEST_WORK || !old.open.lines.is_empty();
        if replaces_most && is_work && loses_lines(&old.open.text, &text) {
            return self.replace_code(file, text, lines);
        }
        // A whole class pasted into an untouched example is meant to replace the example.
        if OpenFile::class_in(&pasted).is_some() && self.untouched_example(&bug).is_some() {
            return self.replace_code(file, pasted.into(), Vec::new());
        }
        self.type_in(|bug| bug.take_typing(file, text, lines));
        self.note_typing();
        Ok(())
    }

    fn replace_code(&mut self, file: u32, text: Arc<str>, lines: Vec<usize>) -> Result<()> {
        self.step(|session| {
            let bug = session.bug().clone();
            let Some(old) = bug.file(file) else {
                // Another tab has just closed or replaced the file.
                let mut new = NamedBug::new(Code::default());
                new.take_typing(new.files[0].id, text, Vec::new());
                return Ok(((), session.continue_in_new_entry(new)));
            };
            let original = session.original_of(&bug);
            let is_side_file = bug.files.len() > 1 && old.open.lines.is_empty() && original.is_none();
            let new = if is_side_file || is_version(&old.open.text, &text) {
                let mut new = NamedBug::clone(&bug);
                new.take_typing(file, text, lines);
                new
            } else {
                // If the bug is only a copy, keep the fields that differ from its original: they were entered for the
                // new code.
                let mut new =
                    original.as_ref().map_or(NamedBug::new(Code::default()), |original| bug.blank_without(original));
                new.take_typing(new.files[0].id, text, Vec::new());
                new
            };
            if original.is_none() {
                return Ok(((), session.continue_in_new_entry(new)));
            }
            session.put_open(new);
            Ok(((), "Replaced the code with yours.".into()))
        })
    }

    /// The code of the example or other entry that this bug is a copy of. If there is one, replacing the bug's code
    /// loses nothing.
    fn original_of(&self, bug: &NamedBug) -> Option<Code> {
        if let Some(example) = self.untouched_example(bug) {
            return Some(example.clone());
        }
        let is_unworked = bug.files.iter().all(|file| file.open.lines.is_empty()) && bug.model_answer.is_empty();
        let others = self.bug_list.bugs().filter(|(id, other)| *id != self.open_id() && other.name == bug.name);
        others.map(|(_, other)| other.code()).rfind(|other| is_unworked && bug.has_text_of(other))
    }

    /// Sets the test output and fills the test error field from it. If that would lose earlier output, work continues
    /// in a new entry.
    pub fn set_test_output(&mut self, output: String) -> Result<()> {
        let bug = self.bug().clone();
        let [old, new] = [&bug.test_output, &output].map(|output| failure::parse(output).unwrap_or_default());
        let is_lost = !old.is_empty() && self.would_lose_output(&bug, &output);
        let take = |bug: &mut NamedBug| {
            let old_errors = error_classes(&old);
            if !new.is_empty() || typed_errors(&bug.errors).iter().all(|error| old_errors.contains(error)) {
                bug.errors = errors_field(&error_classes(&new));
            }
            bug.test_output = output;
        };
        if !is_lost {
            self.type_in(take);
            return Ok(());
        }
        let is_same_bug = new.is_empty() || !failing_places(&old).is_disjoint(&failing_places(&new));
        let mut next = if is_same_bug { NamedBug::clone(&bug) } else { bug.as_another_bug() };
        take(&mut next);
        self.step(|session| Ok(((), session.continue_in_new_entry(next))))
    }

    /// Whether `output` replaces test output that exists nowhere else. Trimming or correcting the output does not
    /// count.
    fn would_lose_output(&self, bug: &NamedBug, output: &str) -> bool {
        let old = &bug.test_output;
        let (start, end) = shared_ends(old.as_bytes(), output.as_bytes());
        let (removed, inserted) = (old.len() - start - end, output.len() - start - end);
        let is_replaced = removed >= SHORTEST_WORK && (inserted >= SHORTEST_WORK || output.len() < SHORTEST_WORK);
        let is_elsewhere = self.examples.iter().any(|(_, example)| example.test_output == *old)
            || bug.case.as_ref().is_some_and(|case| case.group().test_output() == *old)
            || self.bug_list.bugs().any(|(id, other)| id != self.open_id() && other.test_output == *old);
        is_replaced && !is_elsewhere && (!bug.is_blank() || bug.sources.is_some())
    }
}

/// The name of each failing test, or of the method that threw if a failure names no test.
fn failing_places(failures: &[Failure]) -> BTreeSet<String> {
    let thrower =
        |failure: &Failure| failure.own_frames().next().map(|frame| format!("{}.{}", frame.class, frame.method));
    failures.iter().filter_map(|failure| failure.test.clone().or_else(|| thrower(failure))).collect()
}
