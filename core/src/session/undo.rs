//! Undo and redo. Each undo step holds only what it changed, so undoing it leaves all other work in place.

use std::sync::Arc;

use super::undo_stack::{BugVersion, Pair, UndoStep};
use super::{NamedBug, Session, Settings};
use crate::Result;
use crate::history::History;
use crate::line_map::first_difference;

const MOST_STEPS: usize = 100;

/// What an undo or redo did.
#[derive(Debug, Clone, PartialEq)]
pub struct Reverted {
    pub label: String,
    /// The file's id and the line that changed in the open bug, if any did.
    pub place: Option<(u32, usize)>,
}

struct UndoState {
    bugs: Vec<(String, Arc<NamedBug>)>,
    open: String,
    history: Arc<History>,
    settings: Settings,
}

impl Session {
    fn snapshot(&self) -> UndoState {
        UndoState {
            bugs: self.bug_list.bugs().map(|(id, bug)| (id.clone(), bug.clone())).collect(),
            open: self.tab.state.open.clone(),
            history: self.history().clone(),
            settings: self.tab.state.settings.clone(),
        }
    }

    fn step_since(&self, before: UndoState, label: String) -> UndoStep {
        let earlier = |id: &String| before.bugs.iter().find(|(other, _)| other == id).map(|(_, bug)| bug.clone());
        let versions = self.bug_list.places.iter().map(|(id, place)| (id.clone(), (earlier(id), place.bug.clone())));
        let is_same = |(before, after): &Pair<BugVersion>| match (before, after) {
            (Some(before), Some(after)) => Arc::ptr_eq(before, after) || before == after,
            _ => before.is_none() && after.is_none(),
        };
        UndoStep {
            label,
            bugs: versions.filter(|(_, versions)| !is_same(versions)).collect(),
            open: (before.open.clone(), self.tab.state.open.clone()),
            history: (before.history != *self.history()).then(|| before.history.changes_to(self.history())),
            settings: (before.settings != self.tab.state.settings)
                .then(|| (before.settings.clone(), self.tab.state.settings.clone())),
        }
    }

    /// Runs `change` as one undo step. `change` returns its result and a label for the step.
    pub(super) fn step<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<(T, String)>) -> Result<T> {
        self.merge_from_storage();
        let before = self.snapshot();
        let (result, label) = change(self)?;
        let step = self.step_since(before, label);
        if !step.bugs.is_empty() || step.history.is_some() || step.settings.is_some() {
            self.steps.done.push(step);
            self.steps.done.drain(..self.steps.done.len().saturating_sub(MOST_STEPS));
            self.steps.undone.clear();
            self.steps.count += 1;
            self.steps.since_typing = (self.steps.since_typing.0 + 1, 0);
        }
        Ok(result)
    }

    /// The number of undo steps made so far. A caller can compare it to tell whether its change added one.
    pub fn steps_taken(&self) -> usize {
        self.steps.count
    }

    pub(super) fn note_typing(&mut self) {
        self.steps.since_typing = (0, 0);
    }

    /// Whether the next thing to undo, or to redo, is an undo step rather than typing. This decides what Ctrl+Z does in
    /// the editor.
    pub fn is_step_next(&self, is_redo: bool) -> bool {
        let (done, undone) = self.steps.since_typing;
        if is_redo { undone > 0 && self.next_redo().is_some() } else { done > 0 && self.next_undo().is_some() }
    }

    /// The label of the step that [`Self::undo`] would undo.
    pub fn next_undo(&self) -> Option<&str> {
        self.steps.done.last().map(|step| step.label.as_str())
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.steps.undone.last().map(|step| step.label.as_str())
    }

    /// Undoes the last step. Returns `None` if there is none. If undoing would destroy later typing, it fails and the
    /// step is discarded.
    pub fn undo(&mut self) -> Option<Result<Reverted>> {
        let step = self.steps.done.pop()?;
        let (done, undone) = self.steps.since_typing;
        self.steps.since_typing = (done.saturating_sub(1), undone + 1);
        let result = self.take_back(step).map_err(|error| error.within("That cannot be undone"));
        Some(result.map(|(reverted, inverse)| {
            self.steps.undone.push(inverse);
            reverted
        }))
    }

    pub fn redo(&mut self) -> Option<Result<Reverted>> {
        let step = self.steps.undone.pop()?;
        let (done, undone) = self.steps.since_typing;
        self.steps.since_typing = (done + 1, undone.saturating_sub(1));
        let result = self.take_back(step).map_err(|error| error.within("That cannot be redone"));
        Some(result.map(|(reverted, inverse)| {
            self.steps.done.push(inverse);
            reverted
        }))
    }

    fn take_back(&mut self, step: UndoStep) -> Result<(Reverted, UndoStep)> {
        self.merge_from_storage();
        let snapshot = self.snapshot();
        let restored = step.bugs.iter().map(|(id, (before, after))| restored(self.bug_list.get(id), before, after));
        let restored = restored.collect::<Result<Vec<_>>>()?;
        for ((id, _), bug) in step.bugs.iter().zip(restored) {
            self.bug_list.put(id, bug);
        }
        if (!step.bugs.is_empty() || step.open.0 != step.open.1) && self.bug_list.get(&step.open.0).is_some() {
            self.tab.state.open = step.open.0.clone();
        }
        self.ensure_an_open_bug();
        if let Some((before, after)) = &step.history {
            let mut history = History::clone(self.history());
            history.revert(before, after);
            self.own.reset_to(history, (self.clock)());
        }
        if let Some((before, after)) = &step.settings {
            self.tab.state.settings = before.clone().with_changes(after, &self.tab.state.settings);
        }
        let was = snapshot.bugs.iter().find(|(id, _)| id == self.open_id());
        let place = was.and_then(|(_, was)| changed_place(was, self.bug()));
        Ok((Reverted { label: step.label.clone(), place }, self.step_since(snapshot, step.label)))
    }
}

/// A bug with the change from `before` to `after` undone. A bug that the step created is kept if it was changed since.
fn restored(now: Option<&Arc<NamedBug>>, before: &BugVersion, after: &BugVersion) -> Result<BugVersion> {
    Ok(match (now, before, after) {
        _ if now == after.as_ref() => before.clone(),
        (Some(now), Some(before), Some(after)) => Some(Arc::new(without_change(now, before, after)?)),
        _ => now.cloned(),
    })
}

fn without_change(now: &NamedBug, before: &NamedBug, after: &NamedBug) -> Result<NamedBug> {
    fn restore<T: PartialEq + Clone>(now: &mut T, before: &T, after: &T) {
        if now == after {
            *now = before.clone();
        }
    }
    let mut bug = now.clone();
    restore(&mut bug.name, &before.name, &after.name);
    restore(&mut bug.errors, &before.errors, &after.errors);
    restore(&mut bug.test_output, &before.test_output, &after.test_output);
    restore(&mut bug.report, &before.report, &after.report);
    restore(&mut bug.sources, &before.sources, &after.sources);
    restore(&mut bug.coverage, &before.coverage, &after.coverage);
    restore(&mut bug.link, &before.link, &after.link);
    restore(&mut bug.case, &before.case, &after.case);
    restore(&mut bug.filed_as, &before.filed_as, &after.filed_as);
    restore(&mut bug.applied, &before.applied, &after.applied);
    for changed in &after.files {
        match (before.file(changed.id), bug.file_mut(changed.id)) {
            (Some(old), Some(file)) if old != changed => file.take_back(old, changed)?,
            (None, Some(file)) if file == changed => bug.files.retain(|file| file.id != changed.id),
            _ => {}
        }
    }
    for (index, closed) in before.files.iter().enumerate() {
        if after.file(closed.id).is_none() && bug.file(closed.id).is_none() {
            // If the file was reopened since and only viewed, replace it with the version that was closed.
            bug.files.retain(|file| {
                let is_only_looked_at = file.is_only_viewed();
                !(is_only_looked_at && file.open.name == closed.open.name)
            });
            bug.files.insert(index.min(bug.files.len()), closed.clone());
        }
    }
    bug.ensure_a_file();
    for index in (0..bug.files.len()).rev() {
        bug.make_name_unique(index);
    }
    Ok(bug)
}

fn changed_place(was: &NamedBug, now: &NamedBug) -> Option<(u32, usize)> {
    now.files.iter().find_map(|file| {
        let first_mark = file.open.lines.first().copied();
        let line = match was.file(file.id) {
            None => first_mark.or(Some(1)),
            Some(old) if old.open.text != file.open.text => Some(first_difference(&old.open.text, &file.open.text)),
            Some(old) if old.open.lines != file.open.lines => first_mark,
            Some(_) => None,
        };
        line.map(|line| (file.id, line))
    })
}
