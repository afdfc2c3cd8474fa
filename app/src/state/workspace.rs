//! The editing state of the open bug: the active file, the cursor, highlights, and the fields beside the editor.

use fixpick_core::failure::Reading;
use fixpick_core::session::{BugFile, NamedBug, OpenFile};
use fixpick_core::text::{Position, Span, file_name};
use leptos::prelude::*;

use super::Store;
use crate::browser::storage::remembered;

/// A command that the editor carries out once it shows the active file.
#[derive(Clone, Copy, PartialEq)]
pub enum EditorCommand {
    /// Scroll the editor to a line, without scrolling the page.
    Scroll(usize),
    /// Highlight a line, and bring it into view.
    Reveal(usize),
    Focus,
}

#[derive(Clone, Copy)]
pub struct Workspace {
    store: Store,
    /// The bug id and the file id of the file that the user last selected.
    chosen: RwSignal<(String, u32)>,
    /// The id of the file in the editor.
    pub active: Memo<u32>,
    pub errors: Memo<String>,
    pub test_output: Memo<String>,
    pub report: Memo<String>,
    /// The failures parsed from the test output. `None` while there is no test output.
    pub failures: Memo<Option<Result<Reading, String>>>,
    /// The file and span to highlight, while the user points at a pattern in the inspector.
    pub highlighted: RwSignal<Option<(String, Span)>>,
    /// The position in the editor that the mouse pointer is over.
    pub pointer: RwSignal<Option<Position>>,
    /// The line that the editor's cursor is on.
    pub cursor: RwSignal<usize>,
    /// A pending command for the editor, which clears it after carrying it out.
    pub pending_command: RwSignal<Option<EditorCommand>>,
}

fn read_failures(output: &str) -> Option<Result<Reading, String>> {
    (!output.trim().is_empty()).then(|| Reading::of(output).map_err(|error| error.to_string()))
}

/// A file's name without its folders, or its whole path if another path in `among` has the same file name.
pub fn short_name<'a>(name: &'a str, mut among: impl Iterator<Item = &'a str>) -> &'a str {
    if among.any(|other| other != name && file_name(other) == file_name(name)) { name } else { file_name(name) }
}

impl Workspace {
    pub fn new(store: Store) -> Self {
        let chosen = remembered("file", (String::new(), 0));
        let active = Memo::new(move |_| {
            let ((bug_id, file), bug) = (chosen.get(), store.bug.get());
            if bug_id == store.bug_id.get() && bug.file(file).is_some() { file } else { bug.main_file().id }
        });
        let test_output = Memo::new(move |_| store.bug.read().test_output.clone());
        Self {
            store,
            chosen,
            active,
            errors: Memo::new(move |_| store.bug.read().errors.clone()),
            test_output,
            report: Memo::new(move |_| store.bug.read().report.clone()),
            failures: Memo::new(move |_| read_failures(&test_output.read())),
            highlighted: RwSignal::new(None),
            pointer: RwSignal::new(None),
            cursor: RwSignal::new(1),
            pending_command: RwSignal::new(None),
        }
    }

    pub fn with_active<T>(self, read: impl FnOnce(&BugFile) -> T) -> T {
        let bug = self.store.bug.get();
        read(bug.file(self.active.get()).unwrap_or(bug.main_file()))
    }

    /// The name to display for a file: [`short_name`] among the open files.
    pub fn name_of(self, name: &str) -> String {
        short_name(name, self.store.bug.get().files.iter().map(|file| file.open.name.as_str())).to_string()
    }

    pub fn activate(self, file: u32) {
        let chosen = (self.store.bug_id.get_untracked(), file);
        if self.chosen.get_untracked() != chosen {
            self.chosen.set(chosen);
        }
    }

    /// Shows a line of an open file.
    pub fn reveal(self, file: u32, line: usize) {
        self.activate(file);
        self.pending_command.set(Some(EditorCommand::Reveal(line)));
    }

    /// Changes the open bug as typing does: with no undo step and no notice.
    pub fn type_in<T>(self, change: impl FnOnce(&mut NamedBug) -> T) -> T {
        self.store.change(|session| session.type_in(change))
    }

    /// Changes the active file. It also selects that file explicitly, so that the editor does not switch to whichever
    /// file has the first mark.
    pub fn change_active<T>(self, change: impl FnOnce(&mut OpenFile) -> T) -> Option<T> {
        let active = self.active.get_untracked();
        self.activate(active);
        self.type_in(|bug| Some(change(&mut bug.file_mut(active)?.open)))
    }

    /// Stores the faulty lines that the user marked in the editor. This is an undoable step, but shows no notice.
    pub fn set_marks(self, lines: Vec<usize>) {
        let active = self.active.get_untracked();
        self.activate(active);
        let mark = |bug: &mut NamedBug| Ok(bug.file_mut(active).map(|file| file.open.lines = lines));
        _ = self.store.change(|session| session.change_bug("Changed the faulty lines.", mark));
    }

    pub fn add_blank(self) {
        let added = self.store.act(|session| session.type_in(|bug| bug.add(OpenFile::blank())));
        if let Some(file) = added {
            self.activate(file);
            self.pending_command.set(Some(EditorCommand::Focus));
        }
    }

    pub fn close(self, file: u32, name: &str) {
        let close = |bug: &mut NamedBug| {
            bug.close(file);
            Ok(())
        };
        self.store.act(|session| session.change_bug(&format!("Closed {name}."), close));
    }

    /// Stores the test output, and fills the "Test error" field from it.
    pub fn set_test_output(self, output: String) {
        self.store.act(|session| session.set_test_output(output));
    }

    /// Replaces the faulty lines with those that `find` returns, as one undoable step, and shows the first. Returns
    /// whether it worked.
    pub fn mark(
        self,
        label: &str,
        find: impl FnOnce(&mut NamedBug) -> fixpick_core::Result<Vec<(u32, usize)>>,
    ) -> bool {
        let mark = |bug: &mut NamedBug| {
            let places = find(bug)?;
            bug.mark(&places);
            Ok(places.first().copied())
        };
        let first = self.store.act(|session| session.change_bug(label, mark));
        if let Some(Some((file, line))) = first {
            self.reveal(file, line);
        }
        first.is_some()
    }
}
