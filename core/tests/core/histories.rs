//! Importing, exporting and merging.

use fixpick_core::history::{AttemptKey, Goal, History, Outcome, built_in};
use fixpick_core::rank::toolranker_files;
use fixpick_core::session::SharedHistory;
use serde_json::{Value, json};

use crate::support::*;

const CSV: &str = "bug,tool,outcome,seconds\nChart_1,TBar,correct,1.5\nChart_2,TBar,failed,\n";

fn key(bug: &str) -> AttemptKey {
    AttemptKey { origin: "import".into(), bug: bug.into(), tool: "TBar".into() }
}

#[test]
fn a_spreadsheets_csv_reads_like_a_clean_one() {
    let clean = import("a.csv", CSV).unwrap().history;
    assert!(clean.bugs.get("Chart_1").unwrap().features.is_some());
    for text in [
        "My runs;;;\r\n;;;\r\nBUG;Tool;Outcome;Seconds\r\nchart 1;tbar;Correct;1,5\r\n;;;\r\nChart-2;TBAR;FAIL;\r\n",
        "\u{feff}outcome\tseconds\ttool\tbug\ncorrect\t1.5\tTBar\tChart_1\nFailed\t\tTBar\tChart_2",
    ] {
        assert_eq!(import("b.csv", text).unwrap().history, clean);
    }
}

#[test]
fn bad_files_are_refused_with_their_place() {
    assert_refused(import("a.csv", &format!("{CSV}\nChart_3,TBar,maybe,")), &["a.csv", "line 5", "maybe"]);
    assert_refused(import("a.csv", &CSV.replace("1.5", "\"1,500\"")), &["line 2", "two ways"]);
    assert_refused(import("a.csv", &CSV.replace("1.5", "-3")), &["line 2", "-3"]);
    assert_refused(import("a.csv", "name,value\n"), &["bug,tool,outcome"]);
    let json = import("a.csv", CSV).unwrap().history.to_json();
    assert_refused(import("a.json", &json[..200]), &["a.json", "line 1 column 200", "cut short"]);
    assert_refused(import("a.json", &json.replace("\"outcome\":\"failed\"", "\"outcome\":3")), &["line 1 column"]);
    assert_refused(import("a.json", &json.replace(",\"outcome\":\"failed\"", "")), &["outcome", "line 1"]);
    assert_refused(import("a.json", r#"{"format":"fixpick-history","version":3,"attempts":7}"#), &["newer"]);
    assert_refused(import("a.json", &"[".repeat(100_000)), &["line 1"]);
    assert_refused(import_into(&History::default(), &[("good.csv", CSV), ("bad.csv", "x")]), &["bad.csv"]);
}

#[test]
fn a_preview_tells_new_from_duplicate_from_conflict() {
    let mut history = import("a.csv", CSV).unwrap().history;
    let incoming = import("b.csv", "bug,tool,outcome\nChart_1,TBar,overfit\nChart_2,TBar,failed\nChart_3,TBar,failed")
        .unwrap()
        .history;
    let preview = history.preview(&incoming, false);
    assert_eq!(
        (preview.added, preview.duplicates, preview.conflicts[0].kept, preview.conflicts.len()),
        (1, 1, Outcome::Correct, 1)
    );
    history.overwrite(incoming, 9);
    assert_eq!(history.attempts.get(&key("Chart_1")).unwrap().outcome, Outcome::Overfit);
}

#[test]
fn a_deletion_survives_a_merge_and_undo_keeps_later_records() {
    let imported = import("a.csv", CSV).unwrap().history;
    let mut history = imported.clone();
    history.attempts.set(key("Chart_1"), None, 9);
    history.merge(imported.clone());
    assert_eq!(history.attempts.get(&key("Chart_1")), None);

    let mut history = imported.clone();
    history.record(&bug("mine", &["Return"], ""), None, "ACS", Outcome::Failed.into(), 9).unwrap();
    history.revert(&History::default(), &imported);
    assert_eq!(history.attempts.iter().map(|(key, _)| &key.tool).collect::<Vec<_>>(), ["ACS"]);
}

#[test]
fn a_tab_that_missed_a_reset_brings_back_only_its_later_records() {
    let mut stale = import("a.csv", CSV).unwrap().history;
    stale.record(&bug("mine", &["Return"], ""), None, "ACS", Outcome::Failed.into(), 20).unwrap();
    let (stale, reset) = (
        SharedHistory { history: stale.into(), reset_at: 0 },
        SharedHistory { reset_at: 10, ..SharedHistory::default() },
    );
    for (mut ours, theirs) in [(stale.clone(), reset.clone()), (reset, stale)] {
        ours.absorb(theirs);
        assert_eq!((ours.history.attempts.iter().count(), ours.history.bugs.iter().count(), ours.reset_at), (1, 1, 10));
    }
}

#[test]
fn formulas_stay_text_in_csv_and_come_back_whole() {
    let history = import("a.csv", "bug,tool,outcome\n@sum,=1+1,failed\n").unwrap().history;
    assert!(history.to_csv().contains("'@sum,'=1+1,failed"));
    assert_eq!(import("b.csv", &history.to_csv()).unwrap().history, history);
}

fn tool_file(fixed: u32, kinds: Value) -> Value {
    json!({
        "tool_name": "../Mine", "explicit_preferences": ["Return", "Cast"], "total_fixed_count": fixed, "total_failed_count": 4,
        "history_preferences": { "type_history": kinds, "test_history": { "shop.Oops$1": [2, 3] } },
    })
}

fn exported(history: &History) -> (String, Value) {
    let (name, json) = toolranker_files(&evidence(&[history])).remove(0);
    (name, serde_json::from_str(&json).unwrap())
}

#[test]
fn toolrankers_tool_files_go_round_and_a_reimport_replaces() {
    let kinds =
        json!({ "class spoon.support.reflect.declaration.CtFieldImpl": [3, 5], "class odd.CtThingImpl": [1, 2] });
    let mut history = import("t.json", &tool_file(2, kinds.clone()).to_string()).unwrap().history;
    assert_eq!(exported(&history), ("_.._Mine.json".into(), tool_file(2, kinds.clone())));
    let (before, newer) = (history.clone(), tool_file(7, json!({})));
    history.merge(import_into(&history, &[("t.json", &tool_file(2, kinds).to_string())]).unwrap().history);
    assert_eq!(history, before);
    history.merge(import_into(&history, &[("t.json", &newer.to_string())]).unwrap().history);
    assert_eq!(exported(&history).1, newer);
}

#[test]
fn toolrankers_samples_find_their_java_files_by_windows_paths() {
    let samples = json!({ "TBar": [{ "file_path": "E:\\data\\Shop_1\\A.java", "fault_location": "2", "repair_result": "Correct", "test_error_type": "" }] });
    let files = [
        ("DatasetInfo.json", &samples.to_string()[..]),
        ("Shop_2/A.java", "class A {\nint n;\n}"),
        ("Shop_1/A.java", "class A { void f() {\nint n = 1;\n} }"),
    ];
    let counts =
        &exported(&import_into(&History::default(), &files).unwrap().history).1["history_preferences"]["type_history"];
    assert_eq!(*counts, json!({ "class spoon.support.reflect.code.CtLocalVariableImpl": [2, 1] }));
    assert_refused(import_into(&History::default(), &files[..1]), &["sample 1", "A.java"]);
}

#[test]
fn in_a_list_of_fixes_correct_wins_with_a_note() {
    let read = import("fixes.json", r#"{"Cardumem": {"correct": ["Math_5"], "overfit": ["Math_5"]}}"#).unwrap();
    assert_eq!(read.conflicts[0].to_string(), "Cardumen on Math_5 is both correct and overfit; correct wins");
}

#[test]
fn built_in_histories_have_features_settings_and_a_fitting_goal() {
    for name in fixpick_core::history::on_defects4j() {
        let evidence = published(name);
        assert!(evidence.cases.len() > 300 && evidence.cases.iter().all(|case| !case.bug.hunks.is_empty()), "{name}");
        assert!(evidence.origins.iter().all(|(_, origin)| !origin.credit.is_empty() && !origin.date.is_empty()));
        assert_eq!(evidence.default_goal() == Goal::Plausible, name == "repairthemall");
    }
    let (pepr, models) = (built_in("pepr").unwrap(), built_in("repairbench").unwrap());
    assert_eq!(evidence(&[&pepr, &pepr]).runs().count(), 395 * 21);
    assert!(evidence(&[&pepr]).mixed_settings().is_none() && evidence(&[&pepr, &models]).mixed_settings().is_some());
}

#[test]
fn ten_thousand_attempts_on_as_many_bugs_fit_in_local_storage() {
    let (mut history, real) = (History::default(), published("pepr").cases);
    for index in 0..10_000_u64 {
        let fingerprint = format!("{:016x}", index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let bug = fixpick_core::features::Bug { fingerprint, ..(*real[index as usize % real.len()].bug).clone() };
        history
            .record(
                &bug,
                Some(format!("Shop_{index}")),
                "TBar",
                Outcome::Failed.into(),
                1_700_000_000_000 + index * 977,
            )
            .unwrap();
    }
    assert!(SharedHistory { history: history.into(), reset_at: 0 }.to_stored().len() < 2_500_000);
}
