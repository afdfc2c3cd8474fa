//! The open bug as the editor and the fields beside it show it.

use fixpick_core::failure::Reading;
use fixpick_core::session::{BugFile, NamedBug, OpenFile};
use fixpick_core::text::{Position, Span, file_name};
use leptos::prelude::*;

use super::Store;
use crate::browser::storage::remembered;

/// What the editor is to do once it shows the active file.
#[derive(Clone, Copy, PartialEq)]
pub enum EditorCommand {
    /// Scroll to a line, and leave the page where it is.
    Scroll(usize),
    /// Highlight a line, and bring it into view.
    Reveal(usize),
    Focus,
}

#[derive(Clone, Copy)]
pub struct Workspace {
    store: Store,
    /// A bug's id and one of its files', as the user last chose.
    chosen: RwSignal<(String, u32)>,
    /// The id of the file in the editor.
    pub active: Memo<u32>,
    pub errors: Memo<String>,
    pub test_output: Memo<String>,
    pub report: Memo<String>,
    /// `None` while there is no test output.
    pub failures: Memo<Option<Result<Reading, String>>>,
    /// The code that the inspector points at, and the place that the pointer is over in the editor.
    pub lit: RwSignal<Option<(String, Span)>>,
    pub pointer: RwSignal<Option<Position>>,
    /// The line that the editor's cursor is on.
    pub cursor: RwSignal<usize>,
    pub wish: RwSignal<Option<EditorCommand>>,
}

fn read_failures(output: &str) -> Option<Result<Reading, String>> {
    (!output.trim().is_empty()).then(|| Reading::of(output).map_err(|error| error.to_string()))
}

/// A file's name, with its folders if another of these has the same one.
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
            lit: RwSignal::new(None),
            pointer: RwSignal::new(None),
            cursor: RwSignal::new(1),
            wish: RwSignal::new(None),
        }
    }

    pub fn with_active<T>(self, read: impl FnOnce(&BugFile) -> T) -> T {
        let bug = self.store.bug.get();
        read(bug.file(self.active.get()).unwrap_or(bug.main_file()))
    }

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
        self.wish.set(Some(EditorCommand::Reveal(line)));
    }

    pub fn type_in<T>(self, change: impl FnOnce(&mut NamedBug) -> T) -> T {
        self.store.change(|session| session.type_in(change))
    }

    /// Changes the file in the editor, which then stays there whichever file has the first mark.
    pub fn change_active<T>(self, change: impl FnOnce(&mut OpenFile) -> T) -> Option<T> {
        let active = self.active.get_untracked();
        self.activate(active);
        self.type_in(|bug| Some(change(&mut bug.file_mut(active)?.open)))
    }

    /// Takes the marks that a click or a key set in the editor, as a step that needs no notice.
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
            self.wish.set(Some(EditorCommand::Focus));
        }
    }

    pub fn close(self, file: u32, name: &str) {
        let close = |bug: &mut NamedBug| {
            bug.close(file);
            Ok(())
        };
        self.store.act(|session| session.change_bug(&format!("Closed {name}."), close));
    }

    /// Takes the test output, and fills the error field from it.
    pub fn set_test_output(self, output: String) {
        self.store.act(|session| session.set_test_output(output));
    }

    /// Makes the lines that `find` gives the only faulty ones, in one step, and shows the first.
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
