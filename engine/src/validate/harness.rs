//! Whether a command could find a class of a source file without compiling it.

use std::path::Path;

use fixpick_core::text::file_name;

use crate::{Tests, files};

/// It looks in the user's own folder, since a script that changes into it builds there.
pub(super) fn may_exist(source: &str, project: &Path, tests: &Tests) -> bool {
    let folder = files::name(project);
    if tests.commands().flat_map(|command| &command.arguments).any(|argument| argument.contains(&folder)) {
        return true;
    }
    let class = file_name(source).replace(".java", ".class");
    let entries = walkdir::WalkDir::new(project).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    entries.flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy();
        name == class || (name.ends_with(".jar") && lists(entry.path(), &class))
    })
}

/// A jar holds the names of its entries uncompressed.
fn lists(jar: &Path, class: &str) -> bool {
    std::fs::read(jar).is_ok_and(|bytes| memchr::memmem::find(&bytes, class.as_bytes()).is_some())
}
