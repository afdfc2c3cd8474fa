//! What Fixpick writes for other programs follows those programs' rules.

use std::collections::BTreeSet;

use crate::support::*;

#[test]
fn repairthemall_gets_one_call_for_each_tool_under_its_own_names() {
    let output = Folder::new().run("plan Cart.java:4 --only TBar,ARJA,GenProg-A --runner repairthemall --id Chart-5");
    assert_eq!(
        sorted(output.stdout.lines()),
        [
            "python script/repair.py Arja --benchmark Defects4J --id Chart-5",
            "python script/repair.py GenProg --benchmark Defects4J --id Chart-5",
        ]
    );
    assert_contains(&output.stderr, "lacks TBar");
}

#[test]
fn cerberus_gets_one_call_and_never_its_genprog_which_repairs_c() {
    let output = Folder::new().run("plan Cart.java:4 --only TBar,ARJA,GenProg-A --runner cerberus --id 1");
    assert_eq!(output.stdout, "cerberus -task repair --benchmark=defects4j --bug-index=1 --tool-list tbar arja\n");
    assert_contains(&output.stderr, "lacks GenProg-A");
}

#[test]
fn the_frameworks_get_their_own_names_for_benchmarks_and_tools() {
    let folder = Folder::new();
    for (flags, expected) in [
        ("--only ARJA --runner repairthemall --benchmark defects4j --id Chart-5", "--benchmark Defects4J"),
        ("--history repairthemall --only NPEFix --runner repairthemall --id Chart-5", "repair.py NPEFix"),
        ("--history recent --only SelfAPR --runner cerberus --id 1", "--tool-list selfapr"),
    ] {
        assert_contains(&folder.run(&format!("plan Cart.java:6 {flags}")).stdout, expected);
    }
}

#[test]
fn an_id_that_would_run_every_bug_and_an_unknown_benchmark_are_refused() {
    let folder = Folder::new();
    assert_contains(&folder.refusal("plan Cart.java:6 --only TBar --runner cerberus --id 0"), "counted from 1");
    assert_contains(
        &folder.refusal("plan Cart.java:6 --only ARJA --runner repairthemall --benchmark Mine --id A-1"),
        "QuixBugs",
    );
}

#[test]
fn an_aslib_scenario_has_a_number_for_every_run_and_marks_those_that_never_took_place() {
    let folder = Folder::new();
    folder.run("lab --history repairbench --strategy pepr --max-k 1 --export out");
    let table = folder.read("out/aslib/algorithm_runs.arff");
    let runs = table.split_once("@DATA\n").unwrap().1.lines();
    let endings: BTreeSet<Vec<_>> = runs.map(|run| run.rsplit(',').take(2).collect()).collect();
    assert_eq!(sorted(endings), [["not_applicable", "0"], ["ok", "0"], ["ok", "1"]]);
    assert_contains(&folder.read("out/aslib/readme.txt"), "not_applicable");
}
