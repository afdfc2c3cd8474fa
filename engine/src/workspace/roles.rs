//! A change may touch main sources only. Anything else could make the tests pass without mending the code.

use fixpick_core::change::{Change, Tree};
use fixpick_core::java::{is_in_main_folder, is_in_test_folder, package_of};
use fixpick_core::text::{decode, file_name};

const BUILD_FOLDERS: [&str; 5] = ["buildSrc", "build-logic", "gradle", "scripts", "target"];
const OTHER_JVM_SOURCES: [&str; 3] = [".kt", ".groovy", ".scala"];
/// A main class in one of these packages would take the place of the test framework's own.
const TEST_FRAMEWORKS: [&str; 6] =
    ["org/junit/", "junit/framework/", "org/opentest4j/", "org/testng/", "org/hamcrest/", "org/assertj/"];

/// Where tests lie beside the code, only their names tell.
fn is_named_as_test(path: &str) -> bool {
    let class = file_name(path).trim_end_matches(".java");
    let starts_as_test = class.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    starts_as_test || ["Test", "Tests", "TestCase", "_TEST"].iter().any(|ending| class.ends_with(ending))
}

/// Why a change may not touch this path, as in "is a test". `None` if it may.
pub(crate) fn objection_to(path: &str, is_new: bool) -> Option<&'static str> {
    let mut outer_folders =
        path.split('/').rev().skip(1).collect::<Vec<_>>().into_iter().rev().take_while(|folder| *folder != "src");
    let is_in_build_folder = outer_folders.next().is_some_and(|first| BUILD_FOLDERS.contains(&first))
        || path.split('/').any(|part| part.starts_with('.'));
    let is_main = is_in_main_folder(path);
    let configures_tests = ["junit", "testng"].iter().any(|word| file_name(path).to_lowercase().contains(word));
    let is_main_resource = is_main && path.contains("src/main/resources/") && !configures_tests;
    let is_source =
        path.ends_with(".java") || (is_main && OTHER_JVM_SOURCES.iter().any(|ending| path.ends_with(ending)));
    if is_in_test_folder(path) || (is_source && !is_main && is_named_as_test(path)) {
        Some("belongs to the tests")
    } else if is_in_build_folder || !(is_source || is_main_resource) {
        Some("is not a main source")
    } else if is_new && TEST_FRAMEWORKS.iter().any(|package| format!("/{path}").contains(&format!("/{package}"))) {
        Some("would replace a class of the test framework")
    } else {
        None
    }
}

/// Whether a file that the change adds declares a class of the project again, outside its package's folder.
pub(crate) fn is_backup(path: &str, change: &Change, tree: &dyn Tree) -> bool {
    let new = |wanted: &str| change.files().find(|(path, _)| *path == wanted).map(|(_, file)| file.new.as_deref());
    let source = decode(new(path).flatten().unwrap_or_default());
    let package = package_of(&source);
    if package.is_empty() {
        return false;
    }
    let place = format!("{}/{}", package.replace('.', "/"), file_name(path));
    let is_kept = |other: &String| other.ends_with(&place) && new(other) != Some(None);
    !path.ends_with(&place) && tree.paths().iter().any(is_kept)
}
