//! A test command that is broken or too slow is never evidence against a tool.

use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

#[track_caller]
fn assert_refused_and_unrecorded(folder: &Folder, flags: &str, test: &str, message: &str) {
    assert_contains(&folder.refusal(&repair(&format!("{BUG} {flags} --history mine.json"), test)), message);
    assert!(!folder.exists("mine.json"));
}

#[test]
fn a_misspelt_failing_test_command_is_refused() {
    assert_refused_and_unrecorded(&fake_shop(), "--failing-test ./chekc.sh", CHECK, "cannot be run");
}

#[test]
fn a_failing_test_command_that_passes_is_refused() {
    assert_refused_and_unrecorded(&fake_shop(), "--failing-test true", CHECK, "passes without any patch");
}

#[test]
fn a_compile_command_that_fails_is_refused() {
    assert_refused_and_unrecorded(&fake_shop(), "--compile 'javac Missing.java'", CHECK, "does not compile");
}

#[test]
fn tests_that_do_not_compile_are_refused() {
    assert_refused_and_unrecorded(&real_shop(), "", &format!("JUNIT_CLASSPATH=none.jar {CHECK}"), "does not compile");
}

#[test]
fn a_missing_runner_is_refused() {
    assert_refused_and_unrecorded(&real_shop(), "", "java org.junit.runner.Missing", "ran no test");
}

#[test]
fn a_missing_test_class_is_refused() {
    let test = format!("{JAVA} \"$JUNIT_CLASSPATH\" org.junit.runner.JUnitCore shop.Missing");
    assert_refused_and_unrecorded(&real_shop(), "", &test, "ran no test");
}

#[test]
fn a_command_that_is_killed_is_refused() {
    assert_refused_and_unrecorded(&fake_shop(), "", "kill -9 $$", "stopped by a signal");
}

#[test]
fn tests_that_outlast_their_limit_even_unpatched_give_no_failed_record() {
    let folder = fake_shop();
    let settings = json!({ "test": ["sleep", "600"], "test_timeout": 0.5 });
    let command = folder.set_up_run_with(settings, &[("Idle", script("true")), ("Fixes", script(FIX))]);
    assert_contains(&folder.run_exiting(2, &command).stderr, "the tests time out after 0.5 s without a patch");
    assert!(!folder.exists("mine.json"));
}

#[test]
fn a_bug_that_is_an_endless_loop_can_still_be_fixed() {
    let folder = fake_shop();
    let test = format!("if grep -q 'return net;' {INVOICE}; then sleep 600; fi; {CHECK}");
    let command =
        folder.set_up_run_with(json!({ "test": ["sh", "-c", test], "test_timeout": 3 }), &[("Fixes", script(FIX))]);
    assert_eq!(folder.json(&command)["fixed_by"], "Fixes");
}
