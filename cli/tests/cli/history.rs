//! `fixpick history`: building, recording, importing and exporting.

use crate::support::*;

const RECORD: &str = "history record Cart.java:4 --name Shop_1 --tool TBar --history mine.json";

fn csv(rows: &[&str]) -> String {
    format!("bug,tool,outcome\n{}\n", rows.join("\n"))
}

#[test]
fn build_keeps_features_and_no_source_text_and_export_then_import_loses_nothing() {
    let folder = Folder::new();
    folder.write("buggy/Shop_1/src/Cart.java", CART);
    folder.write("bugs.csv", format!("bug,file,lines,test_errors\nShop_1,src/Cart.java,\"4,6\",{NPE}\n"));
    folder.write("outcomes.csv", csv(&["Shop_1,TBar,correct", "Shop_1,ARJA,overfit"]));
    let built = folder.json("history build --bugs bugs.csv --outcomes outcomes.csv --sources buggy -o study.json");
    assert_eq!(built, json!({ "bugs": 1, "tools": 2, "attempts": 2 }));
    assert_eq!(folder.attempts("study.json"), ["Shop_1 ARJA overfit", "Shop_1 TBar correct"]);
    assert_like(
        &folder.read_json("study.json")["bugs"][0]["value"]["features"],
        json!({ "errors": [NPE], "hunks": [[{ "kind": "Invocation" }], [{ "kind": "Return" }]] }),
    );
    assert!(!is_match(&folder.read("study.json"), r"\b(items|prices?)\b"), "it holds names from the source");

    folder.run("history export study.json -o exported.json");
    folder.run("history import exported.json -o again.json");
    assert_eq!(folder.read("again.json"), folder.read("study.json"));
}

#[test]
fn a_record_counts_at_once_and_can_be_judged_later() {
    let folder = Folder::new();
    folder.run(&format!("{RECORD} --outcome plausible"));
    folder.run(&format!("{RECORD} --outcome correct --seconds 840 --usd 0.25"));
    assert_like(
        &folder.json("history show mine.json")["attempts"],
        json!([{ "origin": "own", "bug": "Shop_1", "tool": "TBar", "outcome": "correct", "seconds": 840, "usd": 0.25 }]),
    );
    assert_matches(&folder.run("history show mine.json --bug shop-1").stdout, "Shop_1 +TBar +correct +own");
    assert_eq!(scores(&folder.json("rank Cart.java:4 --history mine.json")), json!({ "TBar": 1.5 }));
}

#[test]
fn the_csv_of_a_spreadsheet_imports_and_a_second_import_changes_nothing() {
    let folder = Folder::new();
    let rows = "Chart-1;TBar;FAILED;1,5\r\n;;;\r\nchart 1;ARJA;fail;2\r\n";
    folder.write("sheet.csv", format!("\u{feff}Results;;;\r\nBug;Tool;Outcome;Seconds\r\n{rows}"));
    let import = "history import sheet.csv -o mine.json";
    assert_like(&folder.json(import), json!({ "added": 2, "duplicates": 0 }));
    assert_like(
        &folder.json("history show mine.json --bug Chart_1")["attempts"],
        json!([{ "tool": "ARJA", "outcome": "failed", "seconds": 2 }, { "tool": "TBar", "outcome": "failed", "seconds": 1.5 }]),
    );
    let before = folder.read("mine.json");
    assert_like(&folder.json(import), json!({ "added": 0, "duplicates": 2, "conflicts": [] }));
    assert_eq!(folder.read("mine.json"), before);
}

#[test]
fn one_bad_file_stops_the_whole_import() {
    let folder = Folder::new();
    folder.run(&format!("{RECORD} --outcome failed"));
    folder.write("good.csv", csv(&["A_1,ARJA,correct"]));
    folder.write("bad.csv", csv(&["A_2,ARJA,failed", "A_3,ARJA,maybe"]));
    let before = folder.read("mine.json");
    assert_contains(&folder.refusal("history import good.csv bad.csv -o mine.json --replace"), "bad.csv");
    assert_eq!(folder.read("mine.json"), before);
}

#[test]
fn two_outcomes_conflict_within_an_origin_and_both_stand_across_origins() {
    let folder = Folder::new();
    folder.write("a.csv", csv(&["A_1,TBar,correct"]));
    folder.write("b.csv", csv(&["A_1,TBar,failed"]));
    folder.run("history import a.csv -o mine.json");
    assert_like(
        &folder.json("history import b.csv -o mine.json")["conflicts"],
        json!([{ "key": { "tool": "TBar" }, "kept": "correct", "dropped": "failed" }]),
    );
    assert_eq!(folder.attempts("mine.json"), ["A_1 TBar correct"]);
    folder.run("history import b.csv -o mine.json --prefer-new --dry-run");
    assert_eq!(folder.attempts("mine.json"), ["A_1 TBar correct"]);
    folder.run("history import b.csv -o mine.json --prefer-new");
    assert_eq!(folder.json("history import a.csv -o mine.json --origin other")["conflicts"], json!([]));
    assert_eq!(folder.attempts("mine.json"), ["A_1 TBar correct", "A_1 TBar failed"]);
}

#[test]
fn a_tool_named_like_a_formula_stays_text_in_csv_and_comes_back_as_it_was() {
    let folder = Folder::new();
    folder.write("in.csv", csv(&["A_1,=1+1,correct"]));
    folder.run("history import in.csv -o mine.json");
    folder.run("history export mine.json -o out.csv");
    assert_contains(&folder.read("out.csv"), ",'=1+1,correct,");
    folder.run("history import out.csv -o again.json");
    assert_eq!(folder.attempts("again.json"), ["A_1 =1+1 correct"]);
}

#[test]
fn a_history_that_is_too_new_or_cut_short_or_other_json_is_left_untouched() {
    let folder = Folder::new();
    folder.run(&format!("{RECORD} --outcome failed"));
    folder.write("in.csv", csv(&["A_1,TBar,correct"]));
    let sound = folder.read("mine.json");
    for (damaged, message) in [
        (sound.replace("\"version\":1", "\"version\":99").as_str(), r"mine\.json: .*newer"),
        (&sound[..sound.len() - 40], r"mine\.json: .*line 1"),
        (r#"{"name": "my-package"}"#, r"mine\.json: "),
    ] {
        folder.write("mine.json", damaged);
        assert_matches(&folder.refusal(&format!("{RECORD} --outcome correct")), message);
        assert_matches(&folder.refusal("history import in.csv -o mine.json"), message);
        assert_eq!(folder.read("mine.json"), damaged);
    }
}

#[test]
fn export_honours_the_json_flag_or_refuses_it() {
    let folder = Folder::new();
    assert_eq!(folder.json("history export pepr")["format"], "fixpick-history");
    assert_eq!(folder.json("history export pepr -o all.csv"), json!({ "files": ["all.csv"] }));
    assert!(
        folder.json("history export pepr --format toolranker -o tools")["files"].texts().contains(&"tools/TBar.json")
    );
    assert_contains(&folder.refusal("history export pepr --format csv --json"), "Name a file with -o");
}
