//! What matters in runs that take hours: outputs, logs, closed pipes and leftover processes.

use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

#[test]
fn an_output_that_cannot_be_written_is_refused_before_any_command_runs() {
    let folder = fake_shop();
    folder.write("file", "");
    let marks = format!("touch {}; false", folder.quoted_path("ran"));
    let run = folder.set_up_run_with(json!({ "test": ["sh", "-c", marks] }), &[("Fixes", script(FIX))]);
    for command in [
        repair(&format!("{BUG} -o file/fix.diff"), &marks),
        repair(&format!("{BUG} -o shop"), &marks),
        repair(&format!("{BUG} --history file/mine.json"), &marks),
        run.replace("mine.json", "file/mine.json --out logs"),
        format!("{run} --out file/logs"),
    ] {
        assert_contains(&folder.refusal(&command), "cannot be written");
    }
    assert_contains(&folder.refusal(&run.replace("Shop_1", &"a".repeat(301))), "over 300 bytes");
    assert!(!folder.exists("ran"));
}

#[test]
fn a_flood_of_output_leaves_a_log_of_bounded_size_with_its_start_and_end() {
    let folder = fake_shop();
    folder.run_exiting(1, &folder.set_up_run(&[("Floods", script("echo first; yes | head -c 100000000; echo last"))]));
    let (_, log) = folder.snapshot("mine.runs").into_iter().find(|(name, _)| name.ends_with("Floods.log")).unwrap();
    assert!(log.len() < 17_000_000, "{} bytes", log.len());
    assert!(log.starts_with("first\n"));
    assert!(log.contains("[Fixpick left out"));
    assert!(log.ends_with("last\n"));
}

#[test]
fn a_reader_that_leaves_early_does_not_stop_the_work() {
    let folder = fake_shop();
    // The tests wait for the reader to close the pipe, so that Fixpick has more to print after that.
    let gone = folder.quoted_path("gone");
    let command =
        repair(&format!("{BUG} -o found.diff"), &format!("until [ -e {gone} ]; do sleep 0.05; done; {CHECK}"));
    folder.sh(&format!("{{ fixpick {command} 2>&1; echo $? > code; }} | {{ exec <&-; touch gone; }}"));
    assert_eq!(folder.read("code"), "0\n");
    assert_contains(&folder.read("found.diff"), "return gross;");
}

/// Only Linux shows a process's environment, by which the daemon is found.
#[cfg(target_os = "linux")]
#[test]
fn a_daemon_that_left_its_process_group_is_stopped_too() {
    let folder = fake_shop();
    let daemon =
        r#"setsid sh -c 'echo $$ > "$0/pids"; exec sleep 600' "$1" & until [ -s "$1/pids" ]; do sleep 0.05; done"#;
    folder.run_exiting(1, &folder.set_up_run(&[("Daemon", script(daemon))]));
    folder.assert_no_survivors();
}
