//! Replacing a bug's code or its test output never overwrites it. The bug stays in the list as it was, and work goes on in a
//! new entry. Likeness decides only what that entry takes along, so a wrong guess loses nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::likeness::{is_version, loses_lines};
use super::{Code, NamedBug, OpenFile, Session};
use crate::Result;
use crate::failure::{self, Failure, error_classes, typed_errors};
use crate::text::shared_ends;

/// In bytes. Anything shorter is a word or two.
const SHORTEST_WORK: usize = 20;

/// One edit in the editor.
#[derive(Debug, Clone, Default)]
pub struct Typing {
    /// The file's text and marks after it.
    pub text: Arc<str>,
    pub lines: Vec<usize>,
    /// Whether it removed most of the text that was there.
    pub replaces_most: bool,
    /// Empty unless it was a paste.
    pub pasted: String,
}

/// Each error class once, as the error field holds them.
pub(super) fn errors_field(errors: &[String]) -> String {
    let mut seen = BTreeSet::new();
    errors.iter().map(String::as_str).filter(|error| seen.insert(*error)).collect::<Vec<_>>().join(", ")
}

impl Session {
    /// Takes the editor's text and marks.
    pub fn edit(&mut self, file: u32, Typing { text, lines, replaces_most, pasted }: Typing) -> Result<()> {
        let bug = self.bug().clone();
        let Some(old) = bug.file(file) else { return Ok(()) };
        let is_work = old.open.text.trim().len() >= SHORTEST_WORK || !old.open.lines.is_empty();
        if replaces_most && is_work && loses_lines(&old.open.text, &text) {
            return self.replace_code(file, text, lines);
        }
        // Nobody means to paste a whole class into the middle of an example.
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
                // In a mere copy, what differs from its original was entered for the code that comes now.
                let mut new =
                    original.as_ref().map_or(NamedBug::new(Code::default()), |original| bug.blank_without(original));
                new.take_typing(new.files[0].id, text, Vec::new());
                new
            };
            if original.is_none() {
                return Ok(((), session.continue_in_new_entry(new)));
            }
            session.put_open(new);
            Ok(((), "Took your code.".into()))
        })
    }

    /// The example or the other entry of which this bug is only a copy, so that nothing is lost with its code.
    fn original_of(&self, bug: &NamedBug) -> Option<Code> {
        if let Some(example) = self.untouched_example(bug) {
            return Some(example.clone());
        }
        let is_unworked = bug.files.iter().all(|file| file.open.lines.is_empty()) && bug.model_answer.is_empty();
        let others = self.bug_list.bugs().filter(|(id, other)| *id != self.open_id() && other.name == bug.name);
        others.map(|(_, other)| other.code()).rfind(|other| is_unworked && bug.has_text_of(other))
    }

    /// Takes the test output, and fills the error field from it.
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

    /// Whether `output` takes the place of test output that exists nowhere else. Trimming or correcting it does not.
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

/// Each failure's test, or without one, the method that threw.
fn failing_places(failures: &[Failure]) -> BTreeSet<String> {
    let thrower =
        |failure: &Failure| failure.own_frames().next().map(|frame| format!("{}.{}", frame.class, frame.method));
    failures.iter().filter_map(|failure| failure.test.clone().or_else(|| thrower(failure))).collect()
}
