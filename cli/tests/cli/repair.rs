//! `fixpick repair` on the shop project, with the user's own test command.

use crate::support::shop::*;
use crate::support::*;

/// A run of real javac and JUnit takes a second. These are two ways to need few of them.
enum Runs {
    /// For every candidate up to this rank, which leaves a little room below that of the fix.
    Top(usize),
    /// Only for candidates that contain the fixed line. The others get the unpatched run's output. This is for a fix
    /// that ranks low.
    FixedLine,
}

/// Repairs the bug that the shop's `bugs.json` lists for this schema.
fn assert_repairs(schema: &str, runs: Runs) {
    let folder = real_shop();
    let bugs = folder.read_json("shop/bugs.json");
    let bug = bugs.item_with("schema", schema);
    let [file, class, fixed_line] = ["file", "test", "fixed_line"].map(|key| bug[key].text());
    let (place, junit) = (format!("shop/{file}:{}", bug["line"]), format!("./check.sh {class}"));
    let command = match runs {
        Runs::Top(top) => repair(&format!("{place} --top {top}"), &junit),
        Runs::FixedLine => {
            folder.sh(&format!("cd shop && ! {junit} > red.txt && rm -r build"));
            repair(&place, &format!("if grep -qF '{fixed_line}' {file}; then {junit}; else cat red.txt; exit 1; fi"))
        }
    };
    let before = folder.snapshot("shop");
    let result = folder.json(&command);
    assert_eq!(result["patches"][0]["schema"], schema);
    assert!(best_patch(&result).contains(&fixed_line), "{result:#}");
    assert_contains(result["targets"][0].text(), &format!("{class}#"));
    assert_eq!(folder.snapshot("shop"), before);
    folder.assert_no_temporary_files();
}

#[test]
fn a_type_is_widened() {
    assert_repairs("widen-type", Runs::Top(4));
}

#[test]
fn a_returned_value_is_changed() {
    assert_repairs("change-return", Runs::Top(3));
}

#[test]
fn a_null_guard_is_added() {
    assert_repairs("null-guard", Runs::FixedLine);
}

#[test]
fn a_range_guard_is_added() {
    assert_repairs("range-guard", Runs::FixedLine);
}

#[test]
fn an_operator_is_changed() {
    assert_repairs("change-operator", Runs::Top(2));
}

#[test]
fn a_condition_is_changed() {
    assert_repairs("change-condition", Runs::Top(5));
}

#[test]
fn a_call_is_changed() {
    assert_repairs("change-call", Runs::Top(3));
}

#[test]
fn a_call_is_inserted() {
    assert_repairs("insert-call", Runs::FixedLine);
}

#[test]
fn apply_writes_the_fix_and_then_there_is_nothing_to_repair() {
    let folder = fake_shop();
    let mut expected = folder.snapshot("shop");
    expected.insert(SHOP_INVOICE.into(), folder.read(SHOP_INVOICE).replace("return net;", "return gross;"));
    let command = repair(&format!("{BUG} --apply --history mine.json"), CHECK);
    folder.run(&command);
    assert_eq!(folder.snapshot("shop"), expected);
    assert_contains(&folder.refusal(&command), "the tests pass without any patch");
    assert_like(
        &folder.json("history show mine.json")["attempts"],
        json!([{ "tool": "Fixpick", "outcome": "plausible" }]),
    );
}

#[test]
fn with_no_lines_given_it_locates_them_from_the_failing_run_however_much_that_prints() {
    let folder = fake_shop();
    let frames =
        "\tat shop.Receipt.add(Receipt.java:10)\n\tat shop.ReceiptTest.endsTheLineWithoutANote(ReceiptTest.java:19)";
    folder.write(
        "shop/red.txt",
        format!("\n1) endsTheLineWithoutANote(shop.ReceiptTest)\n{NPE}\n{frames}\n\nTests run: 2,  Failures: 1\n"),
    );
    let flooded = folder.quoted_path("flooded");
    let test = format!(
        "[ -e {flooded} ] || {{ touch {flooded}; yes DEBUG | head -c 25000000; }}
        if grep -q 'note != null' src/shop/Receipt.java; then echo 'OK (2 tests)'; else cat red.txt; exit 1; fi"
    );
    let flags = "--source shop/src --located-lines 1 --error IllegalStateException --history mine.json";
    let output = folder.run(&repair(flags, &test));
    assert_contains(&output.stderr, "--> src/shop/Receipt.java:10:");
    assert_contains(&added_lines(&output.stdout).join("\n"), "note != null");
    assert_eq!(
        folder.read_json("mine.json")["bugs"][0]["value"]["features"]["errors"],
        json!(["java.lang.IllegalStateException", NPE])
    );
}

#[test]
fn it_exits_1_and_records_a_failure_when_no_candidate_passes() {
    let folder = fake_shop();
    let command = repair(&format!("{BUG} --top 2 --history mine.json --case case.json"), "./check.sh shop.BasketTest");
    assert_like(&folder.json_exiting(1, &command), json!({ "patches": [], "tried": 2 }));
    assert_like(&json!(folder.attempts("mine.json")), json!([matching("Fixpick failed$")]));
    let case = folder.read_json("case.json");
    let groups = &case["findings"]["groups"];
    assert_like(
        groups,
        json!([{ "attempts": [{ "outcome": "failed", "tried": 2 }], "patches": [{ "verdict": "fails" }, { "verdict": "fails" }] }]),
    );
    let files = json!([{ "path": groups[0]["faulty"][0][0].text() }, { "path": "test/shop/BasketTest.java" }]);
    assert_like(&case, json!({ "files": files, "coverage": null }));
}

#[test]
fn the_plan_command_that_it_prints_gives_the_same_next_tool_and_has_the_users_history() {
    let folder = fake_shop();
    let advice = folder
        .run_exiting(1, &repair(&format!("{BUG} --top 1 --history mine.json"), "./check.sh shop.BasketTest"))
        .stderr;
    let found = regex_lite::Regex::new(r"(?s)model, such as ([^,]+), about \$.*\n +fixpick (plan [^\n]*)")
        .unwrap()
        .captures(&advice);
    let (_, [next_tool, command]) =
        found.unwrap_or_else(|| panic!("no next tool and plan command in:\n{advice}")).extract();
    assert_contains(command, "--history all --history ./mine.json");
    assert_eq!(folder.json(command)["steps"][0]["tool"], next_tool);
    assert_contains(&folder.run(&format!("plan {BUG} --history mine.json")).stderr, "Add --history pepr");
}
