use serde::{Deserialize, Serialize};

use super::{is_in_main_folder, is_in_test_folder};

const OUTPUT_FOLDERS: [&str; 5] = ["target", "build", "out", "bin", "node_modules"];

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

    /// Whether it lies in a hidden folder, or one that builds write to. A package may have any name.
    pub(crate) fn is_in_output_folder(&self) -> bool {
        let mut packages = package_of(&self.text).rsplit('.');
        let mut folders = self.name.rsplit('/').skip(1).skip_while(|folder| packages.next() == Some(folder));
        folders.any(|folder| {
            let is_hidden = folder.starts_with('.') && !matches!(folder, "." | "..");
            is_hidden || OUTPUT_FOLDERS.contains(&folder) || folder.starts_with("generated")
        })
    }

    /// The types that the text seems to declare, judged without parsing.
    pub(crate) fn declared_types(&self) -> impl Iterator<Item = &str> {
        let after = |keyword: &'static str| self.text.split(keyword).skip(1);
        let rests = ["class ", "enum ", "record ", "interface "].into_iter().flat_map(after);
        rests.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').next())
    }

    pub(crate) fn declares(&self, class: &str) -> bool {
        self.declared_types().any(|declared| declared == class)
    }
}

/// The package that a text declares, judged without parsing. Empty for the default package.
pub fn package_of(text: &str) -> &str {
    let declared = text.match_indices("package").find_map(|(start, keyword)| {
        let before = text[..start].trim_end_matches([' ', '\t', '\u{feff}', '\u{a0}']);
        let rest = text[start + keyword.len()..].strip_prefix(char::is_whitespace)?.trim_start();
        let (name, after) = rest.split_at(rest.find(|c: char| c.is_whitespace() || c == ';')?);
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r']) || before.ends_with("*/");
        (starts_line && after.trim_start().starts_with(';')).then_some(name)
    });
    declared.unwrap_or_default()
}

/// The number of lines in a text.
pub fn line_count(text: &str) -> usize {
    crate::text::LineIndex::new(text).count()
}
