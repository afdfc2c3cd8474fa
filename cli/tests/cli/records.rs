//! Nothing that was recorded is lost or misfiled.

use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

fn record(flags: &str) -> String {
    format!("history record Cart.java:4 --name Shop_1 --history mine.json {flags}")
}

#[test]
fn a_persons_judgement_survives_a_rerun_of_repair() {
    let folder = fake_shop();
    folder.run(&format!("history record {BUG} --name Shop_1 --tool Fixpick --outcome overfit --history mine.json"));
    assert_contains(
        &folder.run(&repair(&format!("{BUG} --history mine.json"), CHECK)).stderr,
        "keeps its earlier outcome",
    );
    assert_eq!(folder.attempts("mine.json"), ["Shop_1 Fixpick overfit"]);
}

#[test]
fn judging_a_patch_without_naming_an_error_keeps_the_errors_of_the_bug() {
    let folder = Folder::new();
    folder.run(&record("--tool A --outcome plausible --error NullPointerException"));
    folder.run(&record("--tool A --outcome correct"));
    let history = folder.read_json("mine.json");
    assert_like(&history["attempts"], json!([{ "outcome": "correct", "bug": history["bugs"][0]["id"] }]));
    assert_eq!(history["bugs"][0]["value"]["features"]["errors"], json!([NPE]));
}

#[test]
fn no_output_takes_the_place_of_a_history_that_holds_more() {
    let folder = Folder::new();
    folder.run(&record("--tool A --outcome plausible"));
    folder.run("history export mine.json -o older.json");
    folder.run(&record("--tool A --outcome correct"));
    folder.run(&record("--tool B --outcome failed"));
    folder.run("history export mine.json -o mine.csv");
    let before = folder.snapshot("");
    for command in [
        "history export mine.json --format csv -o mine.json",
        "history export older.json -o mine.json",
        "history export older.json -o mine.csv",
        "history export pepr -o mine.json",
        "repair Cart.java:4 --test false -o mine.json",
    ] {
        assert_contains(&folder.refusal(command), "would drop");
    }
    assert_eq!(folder.snapshot(""), before);
    folder.run("history export mine.json -o older.json");
    assert_eq!(folder.attempts("older.json"), ["Shop_1 A correct", "Shop_1 B failed"]);
}

#[test]
fn one_file_cannot_be_both_the_history_and_the_case() {
    let folder = Folder::empty();
    folder.copy_in("tests/fixtures/builds/library", "");
    assert_contains(&folder.refusal("repair --case same.json --history same.json"), "both the history and the case");
}

#[test]
fn a_fix_for_one_bug_is_not_taken_for_a_fix_of_another_with_the_same_text() {
    let folder = Folder::new();
    folder.write("project/Cart.java", CART);
    folder.write("project/Till.java", CART.replace("Cart", "Till"));
    folder.write(
        "tools.toml",
        tools_toml(json!({ "project": "project", "test": ["false"] }), &[("Idle", script("true"))]),
    );
    folder.run("history record project/Cart.java:6 --tool Idle --outcome correct --history mine.json");
    let run = |file: &str| format!("run project/{file}:6 --tools tools.toml --history mine.json --name Shop_1");
    assert_like(&folder.json_exiting(1, &run("Till.java")), json!({ "fixed_by": null }));
    assert_eq!(folder.json(&run("Cart.java"))["fixed_by"], "Idle");
}

#[test]
fn an_outcome_that_the_first_release_recorded_is_still_found() {
    let folder = fake_shop();
    folder.copy_in("tests/fixtures/first-release-history.json", "mine.json");
    assert_like(
        &folder.json(&folder.set_up_run(&[("Mender", script("exit 9"))]))["attempts"],
        json!([{ "tool": "Mender", "outcome": "plausible", "note": "from an earlier run" }]),
    );
}
