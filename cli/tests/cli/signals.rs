//! A signal stops a run cleanly: no child process is left, and nothing unfinished is recorded.

use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

/// Starts a run, and ends the tests with SIGTERM once they have passed with the fix.
fn terminate_the_tests(folder: &Folder, meanwhile: impl FnOnce(&Running)) -> Running {
    let waits =
        format!("{CHECK} || exit; echo $$ > {{tools}}/pid.tmp; mv {{tools}}/pid.tmp {{tools}}/pid; exec sleep 600");
    let mut run =
        folder.start(&folder.set_up_run_with(json!({ "test": ["sh", "-c", waits] }), &[("Fixes", script(FIX))]));
    run.wait_until(|| folder.exists("pid"));
    send_signal(folder.read("pid").trim().parse().unwrap(), Signal::SIGTERM);
    meanwhile(&run);
    run
}

#[test]
fn a_signal_to_the_tests_alone_records_nothing() {
    let folder = fake_shop();
    terminate_the_tests(&folder, |_| {}).exits_with(2);
    assert!(!folder.exists("mine.json"));
}

#[test]
fn a_signal_to_the_tests_and_then_to_fixpick_records_nothing() {
    let folder = fake_shop();
    terminate_the_tests(&folder, |run| run.signal(Signal::SIGTERM)).exits_with(130);
    assert!(!folder.exists("mine.json"));
}

#[test]
fn ctrl_c_leaves_no_child_and_keeps_finished_attempts_and_a_rerun_resumes() {
    let folder = fake_shop();
    let first = ("First", script(r#"echo ran >> "$1/first""#));
    let mut run = folder.start(&folder.set_up_run(&[first.clone(), ("Second", script(HANG))]));
    run.wait_until(|| folder.exists("pids"));
    assert_eq!(folder.survivors(), 2);
    run.signal(Signal::SIGINT);
    run.exits_with(130);
    folder.assert_no_survivors();
    folder.assert_no_temporary_files();
    assert_eq!(folder.attempts("mine.json"), ["Shop_1 First failed"]);

    folder.run(&folder.set_up_run(&[first, ("Second", script(FIX))]));
    assert_eq!(folder.attempts("mine.json"), ["Shop_1 First failed", "Shop_1 Second plausible"]);
    assert_eq!(folder.read("first"), "ran\n");
}

/// Starts a run through this program, and sends SIGHUP while a tool waits for the file `go`.
fn hang_up_on(folder: &Folder, wrapper: &str) -> Running {
    let waits = script(&format!(r#"touch "$1/started"; until [ -e "$1/go" ]; do sleep 0.05; done; {FIX}"#));
    let mut run = folder.start_sh(&format!("exec {wrapper} fixpick {}", folder.set_up_run(&[("Waits", waits)])));
    run.wait_until(|| folder.exists("started"));
    run.signal(Signal::SIGHUP);
    run
}

#[test]
fn a_hang_up_stops_the_run() {
    let folder = fake_shop();
    // If the tests themselves run under nohup, their children ignore the signal too. Perl can undo that; `sh` cannot.
    hang_up_on(&folder, r#"perl -e '$SIG{HUP} = "DEFAULT"; exec @ARGV'"#).exits_with(130);
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let folder = fake_shop();
    let run = hang_up_on(&folder, "nohup");
    folder.write("go", "");
    run.exits_with(0);
}

/// Only Linux shows a process's environment, by which the children are found.
#[cfg(target_os = "linux")]
#[test]
fn the_next_run_removes_the_copies_and_children_of_a_killed_run_but_not_of_a_living_one() {
    let folder = fake_shop();
    let mut run = folder.start(&folder.set_up_run(&[("Hangs", script(HANG))]));
    run.wait_until(|| folder.exists("pids"));
    let another = repair(&format!("{BUG} --top 0"), CHECK);
    folder.run_exiting(1, &another);
    assert_eq!(folder.survivors(), 2);

    run.signal(Signal::SIGKILL);
    run.wait();
    folder.run_exiting(1, &another);
    folder.assert_no_temporary_files();
    folder.assert_no_survivors();
}
