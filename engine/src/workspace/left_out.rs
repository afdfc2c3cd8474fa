//! Decides which git-ignored folders are left out of the project's snapshot. Not all can be: builds often need ignored
//! jars and local settings.

use std::path::Path;

use ignore::gitignore::Gitignore;

/// The folders in which editors and tools keep their own state.
const CACHES: [&str; 7] = [".idea", ".vscode", ".settings", ".gradle", ".kotlin", ".cache", "__pycache__"];
/// For each build tool: its program, its build files, and the output folders that it regenerates.
const BUILD_TOOLS: [(&str, &[&str], &[&str]); 3] = [
    ("mvn", &["pom.xml"], &["target"]),
    ("gradle", &["build.gradle", "build.gradle.kts"], &["build", "out", "bin"]),
    ("ant", &["build.xml"], &["build", "dist", "classes"]),
];

pub(super) fn is_output_folder(name: &str) -> bool {
    BUILD_TOOLS.iter().any(|(.., outputs)| outputs.contains(&name))
}

/// Which folders to leave out, given the programs that the project's commands run. The default leaves out nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct LeftOut {
    /// The words in the commands' arguments. `None` leaves out nothing.
    words: Option<Vec<String>>,
}

impl LeftOut {
    pub fn for_arguments<'a>(arguments: impl Iterator<Item = &'a String>) -> Self {
        let words = arguments.flat_map(|argument| argument.split(|c: char| !c.is_alphanumeric() && c != '_'));
        Self { words: Some(words.map(String::from).collect()) }
    }

    /// Whether to leave out `folder`. It must be git-ignored, and be a tool's cache, a build's output, or a
    /// `node_modules` that no command or build file seems to use.
    pub(super) fn holds_for(&self, folder: &Path, project: &Path) -> bool {
        let (Some(words), Some(name), Some(parent)) = (&self.words, folder.file_name(), folder.parent()) else {
            return false;
        };
        let name = &*name.to_string_lossy();
        let is_said = |word: &str| words.iter().any(|said| said == word);
        let is_made_again = BUILD_TOOLS.iter().any(|(program, build_files, outputs)| {
            let is_run = is_said(program) || is_said(&format!("{program}w"));
            is_run && outputs.contains(&name) && build_files.iter().any(|file| parent.join(file).is_file())
        });
        let is_unused_by_java = name == "node_modules"
            && !["npm", "node", "yarn"].iter().any(|word| is_said(word) || builds_say(word, folder, project));
        (CACHES.contains(&name) || is_made_again || is_unused_by_java) && is_ignored(folder)
    }
}

/// Whether a build file in a folder above `folder`, within the project, mentions `word`.
fn builds_say(word: &str, folder: &Path, project: &Path) -> bool {
    let folders = folder.ancestors().skip(1).take_while(|above| above.starts_with(project));
    let mut build_files =
        folders.flat_map(|above| BUILD_TOOLS.iter().flat_map(|tool| tool.1).map(move |file| above.join(file)));
    build_files.any(|file| std::fs::read_to_string(file).is_ok_and(|text| text.to_lowercase().contains(word)))
}

/// Whether git ignores this file or folder. The nearest `.gitignore` with a matching rule decides.
pub(super) fn is_ignored(path: &Path) -> bool {
    for above in path.ancestors().skip(1) {
        let verdict = Gitignore::new(above.join(".gitignore")).0.matched(path, path.is_dir()).map(|_| ());
        if !verdict.is_none() || above.join(".git").exists() {
            return verdict.is_ignore();
        }
    }
    false
}
