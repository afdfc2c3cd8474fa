use serde::{Deserialize, Serialize};

use super::{is_in_main_folder, is_in_test_folder};

/// A named Java file as the user brought it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

impl SourceFile {
    /// By its folder, and by its imports only where that says nothing, as for pasted code.
    /// The name is no guide: statistics libraries have a `TTest`.
    pub fn is_test(&self) -> bool {
        // The name may be a whole path from the user's disk, whose first folders say nothing about the project.
        let below_project = self.name.find("/src/").map_or(self.name.as_str(), |at| &self.name[at + 1..]);
        let is_whole_path = below_project.starts_with(['/', '.']);
        if is_in_main_folder(below_project) {
            return false;
        }
        let in_test_folder = !is_whole_path && is_in_test_folder(below_project) && !self.lies_in_its_package();
        let imports_framework = |line: &str| {
            line.starts_with("import ")
                && [" org.junit.", " junit.framework.", " org.testng."].iter().any(|name| line.contains(name))
        };
        in_test_folder
            || crate::text::lines(&self.text).take(500).any(|line| imports_framework(line) || line.trim() == "@Test")
    }

    /// Whether all its folders are those of its package, which may be called `test` in main code too.
    fn lies_in_its_package(&self) -> bool {
        let folders = self.name.rsplit_once('/').map_or("", |(folders, _)| folders);
        self.text.contains(&format!("package {};", folders.replace('/', ".")))
    }

    /// Whether the text seems to declare a type of this name, judged without parsing.
    pub(crate) fn declares(&self, class: &str) -> bool {
        self.text.match_indices(class).any(|(at, _)| {
            ["class ", "enum ", "record ", "interface "].iter().any(|keyword| self.text[..at].ends_with(keyword))
                && !self.text[at + class.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
        })
    }
}

/// The number of lines in a text.
pub fn line_count(text: &str) -> usize {
    crate::text::LineIndex::new(text).count()
}
