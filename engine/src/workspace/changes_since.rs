//! What the user has changed in their project since the snapshot was taken.

use fixpick_core::change::Tree;
use fixpick_core::java::{FileRole, role_of};

use super::Snapshot;
use crate::build_settings::is_build_setting;
use crate::files;

impl Snapshot {
    /// Whether the user's own file at this path differs from the snapshot.
    pub fn has_changed(&self, path: &str) -> bool {
        std::fs::read(self.project.join(path)).ok() != self.read(path)
    }

    /// The first source, resource or build file that differs from the snapshot, or else the first new Java source.
    /// Changes to the `ignored` paths do not count.
    pub fn first_change_in_project(&self, ignored: &[String]) -> Option<String> {
        let changed = self
            .paths()
            .iter()
            .filter(|path| affects_tests(path) && !ignored.contains(path))
            .find(|path| self.has_changed(path));
        changed.cloned().or_else(|| self.first_new_source())
    }

    fn first_new_source(&self) -> Option<String> {
        let entries = ignore::WalkBuilder::new(&self.project).require_git(false).build().flatten();
        let paths = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        let mut paths = paths.filter_map(|entry| Some(files::name(entry.path().strip_prefix(&self.project).ok()?)));
        paths.find(|path| path.ends_with(".java") && affects_tests(path) && self.paths().binary_search(path).is_err())
    }
}

fn affects_tests(path: &str) -> bool {
    match role_of(path, "") {
        FileRole::MainSource | FileRole::Resource | FileRole::Test | FileRole::TestSupport => true,
        FileRole::BuildFile => is_build_setting(path),
        FileRole::Output => false,
    }
}
