//! Handles files that are dropped on the editor or chosen with "Open files".

use fixpick_core::session::DroppedFiles;
use leptos::prelude::*;

use super::text_boxes::take_test_output;
use crate::browser::files::Picked;
use crate::state::{Pane, State};

/// Detects whether the files are code, a case, test output, sources or coverage, and loads them accordingly.
pub fn take_files(state: State, files: Vec<Picked>) {
    leptos::task::spawn_local(async move {
        let paths: Vec<_> = files.iter().map(|file| file.path.clone()).collect();
        match DroppedFiles::of(&paths, &files[0].first_bytes().await) {
            DroppedFiles::Code => state.project.open_files(files),
            DroppedFiles::Case => state.open_case(files[0].clone()),
            DroppedFiles::TestOutput => take_test_output(state, files),
            DroppedFiles::Sources => {
                state.project.load_sources(files);
                state.pane.set(Pane::Locate);
            }
            DroppedFiles::Coverage => {
                state.project.load_coverage(files);
                state.pane.set(Pane::Locate);
            }
        }
    });
}
