//! Results as researchers have them are imported, as studies that can be renamed and removed.

use fixpick_core::InputFile;
use fixpick_core::history::{
    History, Import, ImportChoices, ImportContext, Outcome, check_study_name, study_name_for, table_titles,
};
use fixpick_core::locate::{Coverage, CoverageFile};
use fixpick_core::rank::{Options, plan};

use crate::support::*;

/// Each attempt as its bug, tool, outcome and dollars.
fn attempts(history: &History) -> Vec<String> {
    let usd = |usd: Option<f64>| usd.map(|usd| format!(" {usd}")).unwrap_or_default();
    history
        .attempts
        .iter()
        .map(|(key, attempt)| {
            format!("{} {} {}{}", history.bug_name(&key.bug), key.tool, attempt.outcome, usd(attempt.usd))
        })
        .collect()
}

fn read(files: &[(&str, &str)]) -> Vec<String> {
    attempts(&import_into(&History::default(), files).unwrap().history)
}

#[test]
fn one_result_in_many_shapes_gives_the_same_attempts() {
    let priced = [
        ("runs.csv", "instance_id,model,resolved,cost\no__r-1,M-1.5,True,0.5\no__r-2,M-1.5,FALSE,2"),
        ("runs.csv", ",cost,repo,status,agent,task_id\n0,0.5,r,resolved,M-1.5,o__r-1\n1,2,r,unresolved,M-1.5,o__r-2"),
        ("M-1.5.csv", "instance_id;resolved;cost\no__r-1;1;0,5\no__r-2;0;2"),
        ("grid.csv", "instance_id,repo,M-1.5,M-1.5 cost,Never\no__r-1,r,True,0.5,\no__r-2,r,False,2,"),
        (
            "x/M-1.5/per_instance_details.json",
            r#"{"o__r-1": {"resolved": true, "cost": 0.5}, "o__r-2": {"resolved": false, "cost": 2}}"#,
        ),
        (
            "leaderboards.json",
            r#"{"leaderboards": [{"results": [{"name": "Totals only", "resolved": 3},
                {"name": "Wrong", "resolved": 90, "per_instance_details": {"o__r-1": {"resolved": false}}},
                {"name": "M-1.5", "resolved": 50, "per_instance_details": {"o__r-1": {"resolved": true, "cost": 0.5}, "o__r-2": {"resolved": false, "cost": 2}}}]}]}"#,
        ),
    ];
    for file in priced {
        assert_eq!(read(&[file]), ["o__r-1 M-1.5 plausible 0.5", "o__r-2 M-1.5 failed 2"], "{}", file.1);
    }
    let unpriced: [&[(&str, &str)]; 3] = [
        &[("grid.csv", "model,o__r-1,o__r-2\nM-1.5,yes,no")],
        &[(
            "M-1.5.first.json",
            r#"{"resolved_ids": ["o__r-1"], "unresolved_ids": [], "empty_patch_ids": ["o__r-2"], "incomplete_ids": ["o__r-3"]}"#,
        )],
        &[
            ("run/M-1.5/o__r-1/report.json", r#"{"o__r-1": {"resolved": true}}"#),
            ("run/M-1.5/o__r-2/report.json", r#"{"o__r-2": {"resolved": false}}"#),
        ],
    ];
    for files in unpriced {
        assert_eq!(read(files), ["o__r-1 M-1.5 plausible", "o__r-2 M-1.5 failed"], "{}", files[0].1);
    }
    assert_refused(import("grid.csv", "bug,M\na_1,True\na_2,Ture\na_3,False"), &["line 3", "Ture"]);
}

#[test]
fn a_submission_that_lists_only_its_successes_has_failed_on_the_other_tasks() {
    let files = [
        ("A/results/results.json", r#"{"resolved": ["o__r-1"], "no_logs": ["o__r-3"]}"#),
        ("A/results/resolved_by_repo.json", "{}"),
        ("B/results/results.json", r#"{"resolved": ["o__r-2"]}"#),
    ];
    let expected = [
        "o__r-1 A plausible",
        "o__r-1 B failed",
        "o__r-2 A failed",
        "o__r-2 B plausible",
        "o__r-3 A crashed",
        "o__r-3 B failed",
    ];
    assert_eq!(read(&files), expected);
}

#[test]
fn the_user_can_say_what_the_columns_hold_and_a_backup_keeps_its_own_outcomes() {
    let read = |text: &str, columns: &[(&str, &str)]| {
        let files = [InputFile { name: "pepr.csv".into(), bytes: text.into() }];
        let columns = columns.iter().map(|(what, title)| (what.to_string(), title.to_string())).collect();
        let choices = ImportChoices { default_study: Some(study_name_for(&files)), columns };
        let context = ImportContext { current: &History::default(), origin: None, find_source: &|_| None, now: 1 };
        (table_titles(&files), Import::read_with(&files, &context, &choices).map(|import| import.history))
    };
    let table = "Our results\nCase,Who,OK?,tool\na_1,M,yes,hammer";
    assert_eq!(read(table, &[]).0, ["Case", "Who", "OK?", "tool"]);
    let mapped = read(table, &[("bug", "Case"), ("tool", "Who"), ("outcome", "OK?")]).1.unwrap();
    assert_eq!(
        (attempts(&mapped), mapped.attempts_by_origin()),
        (vec!["a_1 M plausible".into()], [("my pepr", 1)].into())
    );
    assert_eq!(
        read("bug,tool,outcome,origin\na_1,M,failed,own", &[]).1.unwrap().attempts_by_origin(),
        [("own", 1)].into()
    );
    assert!(["RepairBench", "own", "polybench"].iter().all(|name| check_study_name(name).is_err()));
}

#[test]
fn a_study_is_renamed_removed_and_imported_again() {
    let table = [("runs.csv", "bug,tool,outcome,seed\na_1,M,failed,1\na_1,M,correct,2")];
    let mut history = import_into(&History::default(), &table).unwrap().history;
    let other_tab = history.clone();
    history.rename_study("import", "Pilot", 2).unwrap();
    history.merge(other_tab);
    assert_eq!(history.attempts_by_origin(), [("Pilot", 2)].into());
    history.remove_study("Pilot", 3);
    assert!(history.attempts_by_origin().is_empty());
    assert_eq!(import_into(&history, &table).unwrap().preview(&history, false).added, 2);
}

#[test]
fn a_conflict_says_which_outcome_is_the_files() {
    let history = import("runs.csv", "bug,tool,outcome\na_1,M,correct").unwrap().history;
    let incoming = import_into(&history, &[("runs.csv", "bug,tool,outcome\na_1,M,failed")]).unwrap();
    assert!(
        incoming.preview(&history, false).notes[0]
            .contains("failed in the file and correct in your history; yours stays")
    );
}

#[test]
fn after_a_round_trip_through_csv_a_tool_that_failed_is_not_advised() {
    let (bug, mut history) = (analysis(&in_method("return a[n]; //!")).bug, History::default());
    let pepr = fixpick_core::history::built_in("pepr").unwrap();
    let tools = |own: &History| -> Vec<_> {
        plan(&bug, &evidence(&[&pepr, own]), &Options::default()).steps.into_iter().map(|step| step.tool).collect()
    };
    let first = tools(&history).remove(0);
    history.record(&bug, Some("A.java:4".into()), &first, Outcome::Failed.into(), 1).unwrap();
    assert!(!tools(&import("backup.csv", &history.to_csv()).unwrap().history).contains(&first));
    assert!(history.lost_in_csv().unwrap().contains("the features of 1 bug"));
}

#[test]
fn a_tool_of_a_study_that_is_off_keeps_its_price() {
    let model = &published("repairbench").tools[0];
    assert_eq!(History::default().tool_on_record(&model.0.to_uppercase()).as_ref(), Some(model));
}

#[test]
fn a_ranking_may_have_its_columns_in_any_order() {
    let file =
        |text: &'static str| CoverageFile { name: "ranking.csv".into(), size: 99, reader: Box::new(text.as_bytes()) };
    let read = |text| Coverage::read(vec![file(text)], &[], &mut |_| {}).unwrap();
    let tables = [
        "shop.Cart,16.0,0.5",
        "rank,score,line,method,class\n1,0.5,16.0,total,shop.Cart",
        "suspiciousness;file;line_number\n0,5;src/main/java/shop/Cart.java;16",
        "score,name,passed\n0.5,shop.Cart#16,3",
    ];
    for table in tables {
        assert_eq!(read(table), read("shop.Cart#16,0.5"), "{table}");
    }
}

#[test]
fn a_bug_number_is_joined_to_its_project_column() {
    let long = "Project,Bug ID,Approach,Verdict\nChart,1,ARJA,plausible\nLang,1,ARJA,failed\n";
    let grid = "Project,Bug ID,ARJA\nChart,1,True\nLang,1,False\n";
    let clean = import("runs.csv", "bug,tool,outcome\nChart-1,ARJA,plausible\nLang-1,ARJA,failed\n").unwrap();
    for table in [long, grid] {
        assert_eq!(attempts(&import("runs.csv", table).unwrap().history), attempts(&clean.history), "{table}");
    }
}

#[test]
fn a_table_whose_tool_column_is_not_recognised_is_refused() {
    for outcome_title in ["Ending", "outcome"] {
        let table = format!("bug,Who,{outcome_title}\nChart-1,ARJA,plausible\nChart-1,TBar,failed\n");
        assert_refused(import("runs.csv", &table), &["Chart-1 has two different rows", "--column"]);
    }
}

#[test]
fn a_cost_in_quotes_is_read_and_a_table_without_bugs_is_refused() {
    let details = |cost: &str| {
        let json = format!(r#"{{"gpt": {{"a__b-1": {{"resolved": true, "cost": {cost}}}}}}}"#);
        attempts(&import("details.json", &json).unwrap().history)
    };
    assert_eq!(details("\"0.5\""), details("0.5"));
    assert_refused(import("totals.csv", "model,resolved,cost\ngpt,True,0.5\n"), &["bug"]);
}
