//! What a file is, by where it lives in a project.

/// What the folders of a path say.
#[derive(PartialEq)]
enum Home {
    /// Below `src/main`.
    Main,
    Tests,
    Unknown,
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

fn home(path: &str) -> Home {
    let folders: Vec<_> = path.rsplit_once('/').map_or(Vec::new(), |(folders, _)| folders.split('/').collect());
    let src = folders.iter().position(|folder| *folder == "src");
    // Below src, only the next folder tells: the rest are packages, which may have any name.
    match src.and_then(|src| folders.get(src + 1)) {
        Some(&"main") if !["test", "tests"].contains(&folders[0]) => Home::Main,
        Some(set) if names_tests(set) || ["it", "jmh"].contains(set) && folders.contains(&"java") => Home::Tests,
        _ if folders[..src.unwrap_or(folders.len())].iter().take(3).any(|folder| names_tests(folder)) => Home::Tests,
        _ => Home::Unknown,
    }
}

/// Whether a path below a project is in a folder of tests or their resources.
pub fn is_in_test_folder(path: &str) -> bool {
    home(path) == Home::Tests
}

/// Whether a path is below `src/main`, where nothing is a test whatever its name or imports.
pub fn is_in_main_folder(path: &str) -> bool {
    home(path) == Home::Main
}
