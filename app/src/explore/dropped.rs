//! What becomes of files that are brought to the editor.

use fixpick_core::session::Sources;
use leptos::prelude::*;

use crate::browser::files::Picked;
use crate::state::{Pane, State};

/// A folder or zip becomes the bug's sources; a case opens as one; other files open in the editor.
pub fn take_files(state: State, files: Vec<Picked>) {
    if Sources::is_project(&Vec::from_iter(files.iter().map(|file| file.path.clone()))) {
        state.project.load_sources(files);
        state.pane.set(Pane::Locate);
    } else if let [only] = &files[..]
        && [".json", ".gz", ".case"].iter().any(|ending| only.path.ends_with(ending))
    {
        state.open_case(only.clone());
    } else {
        state.project.open_files(files);
    }
}
