//! Which failing tests a patch must mend.

use std::collections::BTreeSet;
use std::path::Path;

use fixpick_core::failure::Failure;
use fixpick_core::java::{SourceFile, package_of};
use fixpick_core::text::file_name;

use super::ProjectOptions;
use crate::error::refuse;
use crate::runner::TestRun;
use crate::test_name::{listed, listed_up_to};
use crate::workspace::Snapshot;
use crate::{Result, TestName};

/// The failing tests that the user means.
pub(super) fn chosen(all_typed: &[String], failing: &BTreeSet<TestName>) -> Result<BTreeSet<TestName>> {
    let mut targets = BTreeSet::new();
    for typed in all_typed {
        if failing.is_empty() {
            refuse!(
                "the target {typed} cannot be told from other tests: the test command's output names no failed test."
            );
        }
        let meant: Vec<_> = failing.iter().filter(|test| test.is_meant_by(typed)).cloned().collect();
        if meant.is_empty() {
            refuse!("the target {typed} does not fail without a patch. These do: {}.", listed(failing));
        }
        targets.extend(meant);
    }
    Ok(targets)
}

/// Fails if a typed target means none of the tests, as after a typo. It cannot tell unless the run names the green tests.
pub(crate) fn check_exist(all_typed: &[String], run: &TestRun) -> Result<()> {
    let Some(passed) = &run.passed else { return Ok(()) };
    let exists =
        |typed: &&String| passed.iter().chain(&run.failed).chain(&run.skipped).any(|test| test.is_meant_by(typed));
    match all_typed.iter().find(|typed| !exists(typed)) {
        Some(typed) if run.failed.is_empty() => {
            refuse!("the target {typed} is none of the tests that ran. Check its name.")
        }
        Some(typed) => refuse!(
            "the target {typed} is none of the tests that ran. Check its name. These fail: {}.",
            listed_up_to(10, ", ", &run.failed)
        ),
        None => Ok(()),
    }
}

/// The test classes that the first run may be limited to, with their packages. Empty if all tests have to run.
pub(super) fn classes_to_run(options: &ProjectOptions, snapshot: &Snapshot) -> Vec<String> {
    let is_filter = |argument: &String| argument.starts_with("-Dtest=") || argument.starts_with("--tests");
    if !options.runs_only_targets || options.build_arguments.iter().any(is_filter) {
        return Vec::new();
    }
    let mut classes = BTreeSet::new();
    for typed in &options.targets {
        let words: Vec<_> = typed.split(['#', ':', '(', '[']).take(1).flat_map(|name| name.split(['.', '$'])).collect();
        let class_of = |source: &SourceFile| {
            let name = file_name(&source.name).strip_suffix(".java").filter(|name| words.contains(name))?;
            Some(format!("{}.{name}", package_of(&source.text)).trim_start_matches('.').to_string())
        };
        let meant: Vec<_> = snapshot.test_sources().iter().filter_map(class_of).collect();
        if meant.is_empty() {
            return Vec::new();
        }
        classes.extend(meant);
    }
    classes.into_iter().collect()
}

/// The tests that fail both under the command for the failing tests and under the one for all. If either command names
/// none, they are all that fail.
pub(super) fn failing_under_both(some: &BTreeSet<TestName>, all: &BTreeSet<TestName>) -> Result<BTreeSet<TestName>> {
    if some.is_empty() || all.is_empty() {
        return Ok(all.clone());
    }
    // Two runners may name one test more or less fully.
    let is_in_some = |test: &&TestName| some.iter().any(|other| test.is_meant_by(&other.to_string()));
    let shared: BTreeSet<_> = all.iter().filter(is_in_some).cloned().collect();
    if shared.is_empty() {
        refuse!(
            "the two commands share no failing test: {} under that for the failing tests, and {} under the test command. \
             The test command must run them all.",
            listed(some),
            listed(all)
        );
    }
    Ok(shared)
}

/// The copy has nothing of the folders around the project, so no patch could mend a target that reads from them.
pub(super) fn check_need_nothing_outside(failures: &[Failure], project: &Path) -> Result<()> {
    let misses_a_file = |failure: &&Failure| {
        ["FileNotFoundException", "NoSuchFileException"].iter().any(|error| failure.error.ends_with(error))
    };
    for failure in failures.iter().filter(misses_a_file) {
        let path = failure.message.split(" (").next().unwrap_or_default().trim();
        if path.starts_with("..") && project.join(path).exists() {
            refuse!(
                "a test reads {path}, which is outside the project. Name the folder that holds both as the project."
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(tests: &[&str]) -> BTreeSet<TestName> {
        tests.iter().map(|test| TestName::printed(test)).collect()
    }

    #[test]
    fn a_typed_target_must_mean_a_failing_test() {
        let failing = names(&["shop.CartTest.adds", "shop.CartTest.clears", "shop.TillTest.rings"]);
        assert_eq!(chosen(&["CartTest".into()], &failing), Ok(names(&["shop.CartTest.adds", "shop.CartTest.clears"])));
        let refusal = |failing| chosen(&["CartTest#sums".into()], failing).unwrap_err().to_string();
        assert!(refusal(&failing).contains("does not fail without a patch. These do: shop.CartTest#adds"));
        assert!(refusal(&names(&[])).contains("names no failed test"));
    }

    #[test]
    fn two_commands_agree_on_the_targets_however_fully_they_name_them() {
        let all = names(&["shop.CartTest.adds", "shop.TillTest.rings"]);
        assert_eq!(failing_under_both(&names(&["CartTest.adds"]), &all), Ok(names(&["shop.CartTest.adds"])));
        assert_eq!(failing_under_both(&names(&[]), &all), Ok(all.clone()));
        assert!(failing_under_both(&names(&["CartTest.clears"]), &all).is_err());
    }
}
