//! What a file of a project is. Locating, patching and the verdicts all ask [`role_of`].

use super::package_of;
use crate::text::{file_name, lines};

const OUTPUT_FOLDERS: [&str; 5] = ["target", "build", "out", "bin", "node_modules"];
/// At the top of a project, these hold the build's own code.
const BUILD_FOLDERS: [&str; 4] = ["buildSrc", "build-logic", "gradle", "scripts"];
const OTHER_JVM_LANGUAGES: [&str; 3] = [".kt", ".groovy", ".scala"];
const TEST_PACKAGES: [&str; 6] =
    ["org.junit.", "junit.framework.", "org.opentest4j.", "org.testng.", "org.hamcrest.", "org.assertj."];
/// Imports and the first test method come early in a file.
const LINES_READ: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    MainSource,
    Test,
    /// What tests rely on: helpers, fixtures, resources and the test framework's settings.
    TestSupport,
    /// A file below `src/main/resources`.
    Resource,
    /// A build file or script, or anything else that is neither source nor resource.
    BuildFile,
    /// What a build or an editor wrote.
    Output,
}

impl FileRole {
    /// A patch to any other file could make the tests pass without mending the code, or be overwritten by the build.
    pub fn may_be_patched(self) -> bool {
        matches!(self, Self::MainSource | Self::Resource)
    }

    pub fn belongs_to_tests(self) -> bool {
        matches!(self, Self::Test | Self::TestSupport)
    }
}

/// The role of the file at `path`, which has `/` between folders. `text` may be empty for a file that is not Java.
///
/// The folders decide where they can. Where tests lie beside the code, as pasted code does, the name and the text do.
pub fn role_of(path: &str, text: &str) -> FileRole {
    let (folders, name) = (telling_folders(path, text), file_name(path));
    let (source_set, is_java) = (source_set(&folders), name.ends_with(".java"));
    let is_test = || is_named_as_test(name) || has_test_methods(text);
    match source_set {
        Some(SourceSet::Tests) if is_test() => FileRole::Test,
        Some(SourceSet::Tests) => FileRole::TestSupport,
        None if is_java && is_test() && !is_library_class(text) => FileRole::Test,
        None if is_java && imports_assertions(text) => FileRole::TestSupport,
        _ if name.starts_with('.') || is_output(&folders) => FileRole::Output,
        _ if folders.first().is_some_and(|first| BUILD_FOLDERS.contains(first)) => FileRole::BuildFile,
        _ if is_java => FileRole::MainSource,
        Some(SourceSet::Main) if OTHER_JVM_LANGUAGES.iter().any(|ending| name.ends_with(ending)) => {
            FileRole::MainSource
        }
        Some(SourceSet::Main) if path.contains("src/main/resources/") => {
            let configures_tests = ["junit", "testng"].iter().any(|word| name.to_lowercase().contains(word));
            if configures_tests { FileRole::TestSupport } else { FileRole::Resource }
        }
        _ => FileRole::BuildFile,
    }
}

/// Whether the folders alone show that a file belongs to the tests.
pub fn is_in_test_folder(path: &str, text: &str) -> bool {
    source_set(&telling_folders(path, text)) == Some(SourceSet::Tests)
}

/// Whether a class at this path would take the place of one of a test framework's own.
pub fn shadows_test_framework(path: &str) -> bool {
    TEST_PACKAGES.iter().any(|package| format!("/{path}").contains(&format!("/{}", package.replace('.', "/"))))
}

/// The folders of a path that say something about the file's role.
fn telling_folders<'a>(path: &'a str, text: &str) -> Vec<&'a str> {
    let mut folders: Vec<_> = path.split('/').filter(|folder| *folder != ".").collect();
    folders.pop();
    // A package may have any name, so its folders say nothing. But one that starts with `test` holds tests.
    for part in package_of(text).rsplit('.') {
        let starts_package = package_of(text).split('.').next() == Some(part);
        if folders.last() != Some(&part) || (starts_package && names_tests(part)) {
            break;
        }
        folders.pop();
    }
    // A whole path from the user's disk starts with folders that lie above the project.
    if folders.first().is_some_and(|first| matches!(*first, "" | "..") || first.ends_with(':')) {
        folders.drain(..folders.iter().position(|folder| *folder == "src").unwrap_or(folders.len()));
    }
    folders
}

#[derive(Clone, Copy, PartialEq)]
enum SourceSet {
    Main,
    Tests,
}

/// `None` if the folders do not tell.
fn source_set(folders: &[&str]) -> Option<SourceSet> {
    if folders.first().is_some_and(|first| ["test", "tests"].contains(first)) {
        return Some(SourceSet::Tests);
    }
    let holds_tests =
        |folder: &str| names_tests(folder) || ["it", "jmh"].contains(&folder) && folders.contains(&"java");
    // The outermost source set counts, because resources may hold whole sample projects.
    let outermost = folders.windows(2).find_map(|pair| match *pair {
        ["src", "main"] => Some(SourceSet::Main),
        ["src", set] if holds_tests(set) => Some(SourceSet::Tests),
        _ => None,
    });
    outermost.or_else(|| folders.iter().any(|folder| names_tests(folder)).then_some(SourceSet::Tests))
}

/// As in `test`, `integrationTest`, `testFixtures`, `src-test` and `java_testcases`, but not `latest`.
fn names_tests(folder: &str) -> bool {
    let mut words = folder.split(['-', '_', '.']);
    let is_test_word = |word: &str| {
        ["test", "tests", "testcases", "testsrc", "unittest", "unittests"].contains(&&*word.to_lowercase())
    };
    let starts_in_camel_case = folder.strip_prefix("test").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    words.any(is_test_word) || starts_in_camel_case || folder.ends_with("Test") || folder.ends_with("Tests")
}

fn is_output(folders: &[&str]) -> bool {
    // A module may be called `build` or `generated-client`, so the folder that holds `src/main` does not count.
    let module = folders.windows(2).position(|pair| pair == ["src", "main"]).map(|src| src.saturating_sub(1));
    let mut above_module = folders[..module.unwrap_or(folders.len())].iter();
    folders.iter().any(|folder| folder.starts_with('.'))
        || above_module.any(|folder| OUTPUT_FOLDERS.contains(folder) || folder.starts_with("generated"))
}

fn is_named_as_test(file: &str) -> bool {
    let class = file.split('.').next().unwrap_or(file);
    let starts_as_test = class.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_integration_test = class.strip_suffix("IT").is_some_and(|rest| rest.ends_with(char::is_lowercase));
    starts_as_test
        || is_integration_test
        || ["Test", "Tests", "TestCase", "_TEST"].iter().any(|ending| class.ends_with(ending))
}

fn first_lines(text: &str) -> impl Iterator<Item = &str> {
    lines(text).take(LINES_READ).map(str::trim)
}

/// What follows the package in each import from a test framework.
fn test_imports(text: &str) -> impl Iterator<Item = &str> {
    let imports = first_lines(text).filter(|line| line.starts_with("import "));
    imports.filter_map(|line| TEST_PACKAGES.iter().find_map(|package| Some(line.split_once(package)?.1)))
}

fn has_test_methods(text: &str) -> bool {
    let is_annotated = |line: &str| line.split([' ', '(']).next().is_some_and(|word| word == "@Test");
    first_lines(text).any(is_annotated)
        || test_imports(text).any(|import| import.ends_with("Test;") || import.ends_with("TestCase;"))
}

/// Other imports, such as JUnit's `Rule` or `Runner`, are found in the main code of test libraries too.
fn imports_assertions(text: &str) -> bool {
    test_imports(text).any(|import| import.contains("Assert") || import.ends_with("*;"))
}

/// Whether a class that is named like a test is main code all the same, as `TTest` is in a statistics library:
/// it checks nothing, cannot be started, and offers a function to other code.
fn is_library_class(text: &str) -> bool {
    let is_function = |line: &str| {
        let Some((head, parameters)) = line.split_once('(') else { return line.starts_with("public interface ") };
        head.starts_with("public ")
            && head.split(' ').count() > 2
            && !head.contains(" void ")
            && !parameters.starts_with(')')
    };
    let checks_something = ["assert", "Assert", "void main("].iter().any(|sign| text.contains(sign));
    !checks_something && !has_test_methods(text) && first_lines(text).any(is_function)
}
