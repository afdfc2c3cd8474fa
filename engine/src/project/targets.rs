//! Selects the targets: the failing tests that a patch must fix.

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

/// The failing tests that match the targets that the user typed. Fails if a target matches none.
pub(super) fn chosen(all_typed: &[String], failing: &BTreeSet<TestName>) -> Result<BTreeSet<TestName>> {
    let mut targets = BTreeSet::new();
    for typed in all_typed {
        if failing.is_empty() {
            refuse!("the target {typed} cannot be identified: the test command's output names no failed test.");
        }
        let meant: Vec<_> = failing.iter().filter(|test| test.is_meant_by(typed)).cloned().collect();
        if meant.is_empty() {
            refuse!("the target {typed} does not fail without a patch. These do: {}.", listed(failing));
        }
        targets.extend(meant);
    }
    Ok(targets)
}

/// Fails if a typed target matches none of the tests, as after a typo. The check is skipped if the run does not name
/// its passing tests.
pub(crate) fn check_exist(all_typed: &[String], run: &TestRun) -> Result<()> {
    let Some(passed) = &run.passed else { return Ok(()) };
    let exists =
        |typed: &&String| passed.iter().chain(&run.failed).chain(&run.skipped).any(|test| test.is_meant_by(typed));
    match all_typed.iter().find(|typed| !exists(typed)) {
        Some(typed) if run.failed.is_empty() => {
            refuse!("the target {typed} matches none of the tests that ran. Check its name.")
        }
        Some(typed) => refuse!(
            "the target {typed} matches none of the tests that ran. Check its name. These fail: {}.",
            listed_up_to(10, ", ", &run.failed)
        ),
        None => Ok(()),
    }
}

/// The fully qualified test classes that the first run may be limited to. Empty if all tests have to run.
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

/// The tests that fail under both the failing-tests command (`some`) and the full test command (`all`). If either names
/// no failed test, returns `all`.
pub(super) fn failing_under_both(some: &BTreeSet<TestName>, all: &BTreeSet<TestName>) -> Result<BTreeSet<TestName>> {
    if some.is_empty() || all.is_empty() {
        return Ok(all.clone());
    }
    // Two runners may name the same test differently, such as with or without its package.
    let is_in_some = |test: &&TestName| some.iter().any(|other| test.is_meant_by(&other.to_string()));
    let shared: BTreeSet<_> = all.iter().filter(is_in_some).cloned().collect();
    if shared.is_empty() {
        refuse!(
            "the two commands share no failing test: --failing-test reports {}, and --test reports {}. The --test \
             command must run all tests, including the failing ones.",
            listed(some),
            listed(all)
        );
    }
    Ok(shared)
}

/// Fails if a target failed because it reads a file outside the project. The working copy lacks such files, so no patch
/// could fix that target.
pub(super) fn check_need_nothing_outside(failures: &[Failure], project: &Path) -> Result<()> {
    let misses_a_file = |failure: &&Failure| {
        ["FileNotFoundException", "NoSuchFileException"].iter().any(|error| failure.error.ends_with(error))
    };
    for failure in failures.iter().filter(misses_a_file) {
        let path = failure.message.split(" (").next().unwrap_or_default().trim();
        if path.starts_with("..") && project.join(path).exists() {
            refuse!(
                "a test reads {path}, which is outside the project. Use a folder that contains both the project and \
                 that file as the project folder."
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
