//! Tests of the judge, mostly tables of an unpatched run, a patched run and the expected verdict.

use std::time::Duration;

use fixpick_core::failure::TestStatus;

use super::*;
use crate::Verdict::*;

const TIME: Duration = Duration::from_secs(10);

fn finished(ending: Ending, output: &str) -> Finished {
    Finished { ending, output: output.into(), is_output_cut: false, time: TIME, refused_paths: Default::default() }
}

fn printed(code: i32, output: &str) -> TestRun {
    TestRun::from_output(finished(Ending::Exited(code), output))
}

/// A run with reports. In `"+A#a -A#b ?A#c"`, the first test passes, the second fails and the third is skipped.
fn reported(tests: &str) -> TestRun {
    let result = |word: &str| {
        let status = match &word[..1] {
            "+" => TestStatus::Passed,
            "-" => TestStatus::Failed,
            _ => TestStatus::Skipped,
        };
        let (class, method) = word[1..].split_once('#').unwrap_or((&word[1..], ""));
        (TestName::new(class, &method.replace('_', " ")), status)
    };
    printed(i32::from(tests.contains('-')), "").with_results(tests.split_whitespace().map(result), Vec::new())
}

/// The failing tests of classes that start with `Red` are already red, and the others are the targets.
fn unpatched(run: &TestRun) -> Unpatched {
    let targets = run.failed.iter().filter(|test| !test.class().starts_with("Red")).cloned().collect();
    Unpatched::new(run, Some(TIME), targets, true)
}

fn judged(before: &TestRun, after: &TestRun, added_code: &str) -> Validation {
    let mut change = Change::default();
    change.set("A.java", Some(Vec::new()), Some(added_code.into()));
    judge(&unpatched(before), &change, PatchedRun::AllTests(after, (TIME * 5).into()))
}

/// Each row is the unpatched run, the patched run, the verdict, and the tests that it names.
fn assert_verdicts(table: &[(&str, &str, Verdict, &str)]) {
    for &(before, after, verdict, named) in table {
        let validation = judged(&reported(before), &reported(after), "");
        assert_eq!((validation.verdict, &*listed(validation.red_tests())), (verdict, named), "{before}, then {after}");
    }
}

#[test]
fn the_targets_must_pass_and_no_green_test_may_fail() {
    assert_verdicts(&[
        ("-A#a +A#b", "+A#a +A#b", Passes, ""),
        ("-A#a +A#b", "-A#a +A#b", Fails, "A#a"),
        ("-A#a +A#b", "+A#a -A#b", Fails, "A#b"),
        ("-A#a -A#b", "+A#a -A#b", Fails, "A#b"),
        ("-A#a -Red#b", "+A#a -Red#b", Passes, ""),
        ("-A#a -Red#b", "+A#a", Passes, ""),
        ("-A#a ?A#b", "+A#a ?A#b", Passes, ""),
        ("-A#a ?A#b", "+A#a -A#b", Fails, "A#b"),
    ]);
}

#[test]
fn no_other_test_makes_up_for_one_that_did_not_run() {
    assert_verdicts(&[
        ("-A#a +A#b", "+A#b", Fails, "A#a"),
        ("-A#a +A#b", "+A#a ?A#b", Fails, "A#b"),
        ("-A#new ?A#old", "?A#new +A#old", Fails, "A#new"),
        ("-A#a +A#b -Red#c", "+A#a +Red#c", Fails, "A#b"),
        ("-A#a +B#b", "+A#a +C#c", Fails, "B#b"),
        ("-A#a +A#b", "+A#b +A#c", Fails, "A#a"),
        ("-A#a -A#b", "+A#a", Fails, "A#b"),
        ("+A#m[1] -A#m[2]", "+A#m[1]", Fails, "A#m[2]"),
        ("+A#m[1] -A#m[2] ?A#m[3]", "+A#m[1] +A#m[3]", Fails, "A#m[2]"),
        ("+A#m[1] -A#m[2]", "+A#m[1] ?A#m[2] +A#m[3]", Fails, "A#m[2]"),
    ]);
}

#[test]
fn a_name_that_differs_from_run_to_run_is_matched_one_to_one() {
    assert_verdicts(&[
        ("-A#a +A#m[Cart@1f2e]", "+A#a +A#m[Cart@77ab]", Passes, ""),
        ("-A#made_at_12:00:01", "+A#made_at_12:00:09", Passes, ""),
        ("-A#a +A#m[x@1] +A#m[x@2]", "+A#a +A#m[x@3]", Fails, "A#m[x@2]"),
    ]);
}

#[test]
fn a_failed_set_up_is_mended_once_its_tests_pass() {
    assert_verdicts(&[
        ("-A", "+A#a +A$Nested#b", Passes, ""),
        ("-A +A#a", "+A#a", Passes, ""),
        ("-A#initializationError", "+A#a", Passes, ""),
        ("-A#setUp ?A#a", "+A#a", Passes, ""),
        ("-A#m +A#b", "+A#m[1] +A#m[2] +A#b", Passes, ""),
        ("-A +B#b", "?A#a +B#b", Fails, "A"),
        ("-A#setUp ?A#a +B#b", "?A#a +B#b", Fails, "A#setUp"),
    ]);
}

#[test]
fn a_verdict_says_what_else_the_patch_mends() {
    let passes = judged(&reported("-A#a -Red#b -Red#c"), &reported("+A#a +Red#b -Red#c"), "");
    assert_eq!(*passes.also_fixed, [TestName::new("Red", "b")]);
    assert_eq!(judged(&reported("-A#a -A#b -A#c"), &reported("+A#a +A#b -A#c"), "").passing_targets, 2);
}

#[test]
fn a_red_test_that_only_the_fix_lets_the_command_reach_is_no_evidence() {
    assert_verdicts(&[("-A#a", "+A#a -B#b", Inconclusive, ""), ("-A#a", "+A#a -A#b", Fails, "A#b")]);
}

#[test]
fn without_reports_the_console_and_the_patch_itself_decide() {
    let red =
        "There was 1 failure:\n1) a(A)\njava.lang.AssertionError\n\tat A.a(A.java:3)\n\nTests run: 2,  Failures: 1\n";
    let table = [
        (0, "OK (2 tests)", "", Passes),
        (0, "", "", Passes),
        (1, red, "", Fails),
        (0, red, "", Fails),
        (3, "", "", Fails),
        (0, "OK (1 test)", "", Fails),
        (0, "", "System.exit(0);", Fails),
        (0, "OK (2 tests)", "org.junit.Assume.assumeTrue(false);", Fails),
        (1, "A.java:3: error: cannot find symbol", "", NoCompile),
        (0, "A.java:3: error: cannot find symbol", "", NoCompile),
        (1, "Error: Could not find or load main class Runner", "", Inconclusive),
        (127, "sh: mvn: not found", "", Inconclusive),
        (137, "", "", Inconclusive),
    ];
    for (code, output, added_code, verdict) in table {
        let validation = judged(&printed(1, red), &printed(code, output), added_code);
        assert_eq!(validation.verdict, verdict, "exit code {code}, {output:?}, {added_code:?}");
    }
}

#[test]
fn a_time_out_counts_only_with_room_to_spare() {
    let (before, after) = (reported("-A#a"), TestRun::from_output(finished(Ending::TimedOut, "")));
    let verdict = |unpatched: &Unpatched, limit: Duration| {
        judge(unpatched, &Change::default(), PatchedRun::Targets(&after, limit.into())).verdict
    };
    assert_eq!(verdict(&unpatched(&before), TIME * 2), Fails);
    assert_eq!(verdict(&unpatched(&before), TIME * 3 / 2), Inconclusive);
    assert_eq!(verdict(&Unpatched { time: None, ..unpatched(&before) }, TIME * 100), Inconclusive);
}

#[test]
fn the_earlier_commands_let_the_next_one_run_unless_they_object() {
    let unpatched = unpatched(&reported("-A#a +B#b"));
    let verdict = |run| judge(&unpatched, &Change::default(), run).verdict;
    let compiled =
        [Ending::Exited(0), Ending::Exited(1), Ending::Exited(127), Ending::TimedOut].map(|end| finished(end, ""));
    assert_eq!(
        compiled.each_ref().map(|run| verdict(PatchedRun::Compile(run))),
        [Passes, NoCompile, Inconclusive, Inconclusive]
    );
    let of_targets = ["+A#a", "-A#a"].map(reported);
    assert_eq!(of_targets.each_ref().map(|run| verdict(PatchedRun::Targets(run, TIME.into()))), [Passes, Fails]);
}

#[test]
fn a_full_disk_or_a_crash_of_the_compiler_is_no_evidence_unless_the_tests_always_speak_of_one() {
    let troubles = [
        "A.java:1: error: error while writing A: No space left on device",
        "1) a(A)\njava.io.IOException: Disk quota exceeded\n\tat A.a(A.java:3)",
        "warning: [options]\nAn exception has occurred in the compiler (17.0.1).\nCOMPILATION ERROR",
    ];
    for trouble in troubles {
        assert_eq!(judged(&reported("-A#a"), &printed(1, trouble), "").verdict, Inconclusive, "{trouble}");
        let compiled = finished(Ending::Exited(1), trouble);
        let validation = judge(&unpatched(&reported("-A#a")), &Change::default(), PatchedRun::Compile(&compiled));
        assert_eq!(validation.verdict, Inconclusive, "{trouble}");
    }
    assert_eq!(judged(&printed(1, troubles[1]), &printed(1, troubles[1]), "").verdict, Fails);
}

#[test]
fn a_discovered_build_that_stops_without_a_red_test_is_no_evidence() {
    let stopped = |tests: &str, output: &str| {
        let mut run = reported(tests);
        (run.ending, run.output) = (Ending::Exited(1), output.into());
        run
    };
    let before = Unpatched { is_discovered: true, ..unpatched(&reported("-A#a")) };
    let judged = |run: TestRun| judge(&before, &Change::default(), PatchedRun::AllTests(&run, TIME.into()));
    let plug_in = "[ERROR] Failed to execute goal maven-dependency-plugin:unpack on project app";
    let validation = judged(stopped("+A#a", plug_in));
    assert_eq!((validation.verdict, validation.reason.ends_with(plug_in)), (Inconclusive, true));
    assert_eq!(judged(stopped("-A#a", plug_in)).verdict, Fails);
    assert_eq!(judged(printed(1, "[ERROR] The forked VM terminated without properly saying goodbye.")).verdict, Fails);
}

#[test]
fn a_run_that_may_have_ended_before_some_tests_is_no_pass() {
    let uncounted = printed(1, "java.lang.AssertionError");
    assert_eq!(judged(&uncounted, &printed(0, "ok"), "").verdict, Passes);
    assert_eq!(judged(&uncounted, &printed(0, ""), "System.exit(0);").verdict, Inconclusive);

    let mut stopped = reported("+A#a -Red#b");
    stopped.has_skipped_last_step = true;
    assert_eq!(judged(&reported("-A#a -Red#b"), &stopped, "").verdict, Inconclusive);
}
