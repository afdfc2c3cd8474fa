//! Writes to a history are locked and atomic.

use std::os::unix::process::ExitStatusExt;

use crate::support::*;

fn record(tool: &str) -> String {
    format!("history record Cart.java:4 --name Shop_1 --tool {tool} --outcome failed --history mine.json")
}

#[test]
fn twenty_processes_at_once_lose_no_record() {
    let folder = Folder::new();
    let runs: Vec<_> = (10..30).map(|number| folder.start(&record(&format!("Tool{number}")))).collect();
    for run in runs {
        run.exits_with(0);
    }
    let expected: Vec<_> = (10..30).map(|number| format!("Shop_1 Tool{number} failed")).collect();
    assert_eq!(folder.attempts("mine.json"), expected);
}

#[test]
fn a_process_killed_mid_write_leaves_the_file_whole_and_unlocked_and_the_next_one_tidies_up() {
    let folder = Folder::new();
    let rows: Vec<_> = (0..200).map(|number| format!("Bug_{number},Tool,failed")).collect();
    folder.write("large.csv", format!("bug,tool,outcome\n{}", rows.join("\n")));
    folder.run("history import large.csv -o mine.json");
    let before = folder.read("mine.json");
    let temporaries = || folder.list("").iter().filter(|name| name.ends_with(".tmp")).count();

    // The system kills a process at the moment when a file that it writes outgrows `ulimit -f`.
    let killed = folder.start_sh(&format!("ulimit -c 0; ulimit -f 4; exec fixpick {}", record("Killed"))).wait();
    assert_eq!(killed.status.signal(), Some(Signal::SIGXFSZ as i32), "{}", killed.stderr);
    assert_eq!(temporaries(), 1);
    assert_eq!(folder.read("mine.json"), before);

    folder.run(&record("Next"));
    assert_eq!(folder.read_json("mine.json")["attempts"].items().len(), rows.len() + 1);
    assert_eq!(temporaries(), 0);
}
