//! Finds the integration tests that a build's `test` goal or task does not run, such as Failsafe's.

use std::collections::BTreeSet;

use fixpick_core::text::file_name;
use fixpick_core::text::java_file_stem;

use crate::runner::TestRun;
use crate::workspace::Snapshot;

/// The classes that look like integration tests by name or location, and of which no test was in this run.
pub(super) fn not_run(snapshot: &Snapshot, run: &TestRun) -> Vec<String> {
    let ran = run.passed.iter().flatten().chain(&run.failed).chain(&run.skipped);
    let files_that_ran: BTreeSet<_> = ran.map(|test| file_name(&test.source_ending()).to_string()).collect();
    let paths = snapshot.test_sources().iter().map(|source| source.name.as_str());
    let paths = paths.filter(|path| is_integration_test(path) && !files_that_ran.contains(file_name(path)));
    paths.map(|path| class_of(path).to_string()).collect()
}

fn class_of(path: &str) -> &str {
    java_file_stem(path)
}

/// Whether a file is an integration test: its name ends as Failsafe expects, or it is a test in one of the source sets
/// that Gradle builds commonly add.
fn is_integration_test(path: &str) -> bool {
    const SOURCE_SETS: [&str; 5] = ["integrationTest", "integTest", "intTest", "integration-test", "functionalTest"];
    let class = class_of(path);
    let ends_as_failsafes = ["IT", "ITCase"]
        .iter()
        .any(|ending| class.strip_suffix(ending).is_some_and(|rest| !rest.ends_with(char::is_uppercase)));
    let is_in_source_set = SOURCE_SETS.iter().any(|set| path.contains(&format!("src/{set}/")));
    let is_sample = path.contains("/resources/") || class.starts_with("Abstract");
    !is_sample && (ends_as_failsafes || is_in_source_set && (class.ends_with("Test") || class.ends_with("Tests")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integration_test_is_known_by_its_name_or_its_source_set() {
        let table = [
            ("src/test/java/shop/CartIT.java", true),
            ("app/src/test/java/Http2ITCase.java", true),
            ("src/integrationTest/java/shop/CartTest.java", true),
            ("src/integrationTest/java/shop/Server.java", false),
            ("src/test/java/shop/CartTest.java", false),
            ("src/test/java/shop/EXIT.java", false),
            ("src/test/java/shop/AbstractIT.java", false),
            ("src/test/resources/sample/src/test/java/CartIT.java", false),
        ];
        for (path, expected) in table {
            assert_eq!(is_integration_test(path), expected, "{path}");
        }
    }
}
