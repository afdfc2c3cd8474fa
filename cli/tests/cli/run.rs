//! `fixpick run`: the order of the tools, and the outcome that each gets.

use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

#[test]
fn each_tool_gets_its_own_outcome_and_the_first_fix_ends_the_run() {
    let folder = fake_shop();
    let misses = r#"printf -- '--- %s\n+++ %s\n@@ -1 +1 @@\n-int gone;\n+int back;\n' "$2" "$2" > "$3""#;
    let command = folder.set_up_run(&[
        ("Fails", script(&returning("tax"))),
        ("Garbles", script(&returning("total"))),
        ("Misses", script(misses)),
        ("Hangs", with(script(HANG), json!({ "timeout": 2 }))),
        ("Crashes", script("exit 3")),
        ("Fixes", with(script(FIX), json!({ "usd": 0.25 }))),
        ("Spare", script("true")),
    ]);
    let before = folder.snapshot("shop");
    let result = folder.json(&command);
    assert_like(
        &result["attempts"],
        json!([
            { "tool": "Fails", "outcome": "failed", "note": "its patch does not pass the tests" },
            { "tool": "Garbles", "outcome": "failed", "verdict": "no_compile" },
            { "tool": "Misses", "outcome": "failed", "verdict": "not_applied", "note": containing("no line \"int gone;\"") },
            { "tool": "Hangs", "outcome": "failed", "note": "timed out" },
            { "tool": "Crashes", "outcome": "crashed", "note": "exit code 3" },
            { "tool": "Fixes", "outcome": "plausible", "usd": 0.25 },
        ]),
    );
    assert_eq!(result["fixed_by"], "Fixes");
    assert_eq!(added_lines(&folder.read(result["patch"].text())), ["return gross;"]);
    let as_recorded = |attempt: &Value| format!("Shop_1 {} {}", attempt["tool"].text(), attempt["outcome"].text());
    assert_eq!(folder.attempts("mine.json"), sorted(result["attempts"].items().iter().map(as_recorded)));
    assert_eq!(folder.snapshot("shop"), before);
    folder.assert_no_survivors();
}

#[test]
fn two_jobs_run_two_tools_at_once_and_a_fix_stops_the_other_unrecorded() {
    let folder = fake_shop();
    let waits = script(&format!(r#"until [ -e "$1/pids" ]; do sleep 0.05; done; {FIX}"#));
    let command = folder.set_up_run(&[("Waits", waits), ("Hangs", script(HANG))]);
    assert_eq!(folder.json(&format!("{command} --jobs 2"))["fixed_by"], "Waits");
    assert_eq!(folder.attempts("mine.json"), ["Shop_1 Waits plausible"]);
    folder.assert_no_survivors();
}

#[test]
fn a_tool_that_failed_runs_again_only_with_retry_failed() {
    let folder = fake_shop();
    folder.run_exiting(1, &folder.set_up_run(&[("Tool", script("true"))]));
    let command = folder.set_up_run(&[("Tool", script(FIX))]);
    folder.run_exiting(1, &command);
    assert_eq!(folder.json(&format!("{command} --retry-failed"))["fixed_by"], "Tool");
    assert_eq!(folder.attempts("mine.json"), ["Shop_1 Tool plausible"]);
}

#[test]
fn fixpick_repair_can_be_a_tool() {
    let folder = fake_shop();
    let tool =
        json!({ "command": [FIXPICK, "repair", "{bug}", "--test", CHECK, "-o", "{patch}"], "failed_exit_codes": [1] });
    folder.set_up_run(&[("Fixpick", tool)]);
    let result = folder.json(&format!("run {BUG} --tools tools.toml --history mine.json --name Shop_1"));
    assert_eq!(added_lines(&folder.read(result["patch"].text())), ["return gross;"]);
    assert_eq!(folder.attempts("mine.json"), ["Shop_1 Fixpick plausible"]);
}

#[test]
fn a_tools_toml_of_the_first_release_still_runs() {
    let folder = fake_shop();
    folder.copy_in("core/tests/fixtures/formats/tools-1.toml", "tools.toml");
    assert_like(
        &folder.json(&format!("run {BUG} --tools tools.toml --history mine.json"))["attempts"],
        json!([{ "tool": "Mender", "outcome": "plausible", "usd": 0.25 }]),
    );
}
