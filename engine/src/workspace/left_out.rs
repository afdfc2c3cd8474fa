//! Which ignored folders a copy can do without. Being ignored is not enough: jars and local settings often are.

use std::path::Path;

use ignore::gitignore::Gitignore;

/// What editors and tools keep for themselves.
const CACHES: [&str; 7] = [".idea", ".vscode", ".settings", ".gradle", ".kotlin", ".cache", "__pycache__"];
/// A build tool's program, its build files, and the folders that it makes again.
const BUILD_TOOLS: [(&str, &[&str], &[&str]); 3] = [
    ("mvn", &["pom.xml"], &["target"]),
    ("gradle", &["build.gradle", "build.gradle.kts"], &["build", "out", "bin"]),
    ("ant", &["build.xml"], &["build", "dist", "classes"]),
];

pub(super) fn is_output_folder(name: &str) -> bool {
    BUILD_TOOLS.iter().any(|(.., outputs)| outputs.contains(&name))
}

/// The rule for one project's commands.
#[derive(Debug, Clone, Default)]
pub(crate) struct LeftOut {
    /// Of the commands. `None` leaves nothing out.
    words: Option<Vec<String>>,
}

impl LeftOut {
    pub fn for_arguments<'a>(arguments: impl Iterator<Item = &'a String>) -> Self {
        let words = arguments.flat_map(|argument| argument.split(|c: char| !c.is_alphanumeric() && c != '_'));
        Self { words: Some(words.map(String::from).collect()) }
    }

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

fn builds_say(word: &str, folder: &Path, project: &Path) -> bool {
    let folders = folder.ancestors().skip(1).take_while(|above| above.starts_with(project));
    let mut build_files =
        folders.flat_map(|above| BUILD_TOOLS.iter().flat_map(|tool| tool.1).map(move |file| above.join(file)));
    build_files.any(|file| std::fs::read_to_string(file).is_ok_and(|text| text.to_lowercase().contains(word)))
}

/// The nearest .gitignore that speaks of the file or folder decides.
pub(super) fn is_ignored(path: &Path) -> bool {
    for above in path.ancestors().skip(1) {
        let verdict = Gitignore::new(above.join(".gitignore")).0.matched(path, path.is_dir()).map(|_| ());
        if !verdict.is_none() || above.join(".git").exists() {
            return verdict.is_ignore();
        }
    }
    false
}
