//! What a tool of `tools.toml` is told, and what counts as its patch.

use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

#[test]
fn a_tool_is_told_the_job_and_of_the_patches_that_it_wrote_in_time_the_passing_one_is_kept_with_its_cost() {
    let folder = fake_shop();
    folder.write("wrong.diff", folder.diff_returning("tax"));
    folder.write("issue.txt", "No tax.");
    let tool = script(
        r#"name=mine; echo "${name} {name} $SEED {targets} {target_classes}" > "$1/told"
        ls "{sources}/shop/Invoice.java" "{tests}/shop/InvoiceTest.java" && cat "{report}" "{test_output}" >> "$1/told"
        cp "$1/wrong.diff" "{patches}/2.diff"; cp "$1/fix.diff" "{patches}/10.diff"
        echo '{"usd": 0.25, "input_tokens": 7}' > "{cost}"; sleep 600"#,
    );
    let run =
        folder.set_up_run(&[("Many", with(tool, json!({ "timeout": 2, "usd": 9, "env": { "SEED": "seed-{seed}" } })))]);
    let attempt = &folder.json(&format!("{run} --seed 4 --report issue.txt"))["attempts"][0];
    assert_matches(
        &folder.read("told"),
        r"^mine Shop_1 seed-4 shop.InvoiceTest#\w+ .*shop.InvoiceTest\nNo tax.(?s).*AssertionError",
    );
    assert_like(
        attempt,
        json!({ "outcome": "plausible", "usd": 0.25, "input_tokens": 7, "note": containing("timed out") }),
    );
    assert_eq!(added_lines(&folder.read(attempt["patch"].text())), ["return gross;"]);
}

#[test]
fn file_and_tool_names_reach_no_shell_and_leave_no_folder() {
    let folder = Folder::new();
    let (file, tool) = (r#"a b; $(echo x) 'q' "d" * {lines}.java"#, "../../a b; $(echo x)");
    let command = ["sh", "-c", r#"printf "%s\n" "$@" > "$0/arguments""#, "{tools}", "{file}", "--at={file}:{lines}"];
    folder.write(&format!("project/{file}"), CART);
    folder.write(
        "tools.toml",
        tools_toml(json!({ "project": "project", "test": ["false"] }), &[(tool, json!({ "command": command }))]),
    );
    let bug = quote(&format!("project/{file}:4-5"));
    folder.run_exiting(1, &format!("run {bug} --tools tools.toml --history mine.json --name Shop_1"));
    assert_eq!(folder.read("arguments"), format!("{file}\n--at={file}:4-5\n"));
    assert_eq!(folder.attempts("mine.json"), [format!("Shop_1 {tool} failed")]);
    let logs: Value = folder.snapshot("").into_keys().filter(|name| name.ends_with(".log")).collect();
    let in_the_log_folder = matching(r"^mine\.runs/\w+/[^/]+$");
    assert_like(&logs, json!([in_the_log_folder, in_the_log_folder]));
}

#[test]
fn a_new_class_counts_and_edits_to_the_tests_and_the_tools_own_output_do_not() {
    let folder = real_shop();
    let cheat = "echo 'exit 0' > check.sh; sed -i.bak 's/@Test/@org.junit.Ignore @Test/' test/shop/InvoiceTest.java";
    let adds_class = "echo 'package shop; class Due { static int of(int n) { return n; } }' > src/shop/Due.java";
    let litters = r#"mkdir -p output/variant-1/shop && cp "$2" output/variant-1/shop"#;
    let result = folder.json(&folder.set_up_run(&[
        ("Cheats", script(&format!("{cheat}; {}", returning("tax")))),
        ("Fixes", script(&format!("{cheat}; {adds_class}; {litters}; {}", returning("Due.of(gross)")))),
    ]));
    let note = containing("left out its change to test/shop/InvoiceTest.java");
    assert_like(&result["attempts"], json!([{ "outcome": "failed" }, { "outcome": "plausible", "note": note }]));
    let patch = folder.read(result["patch"].text());
    let changed: Vec<_> = patch.lines().filter_map(|line| line.strip_prefix("+++ b/")).collect();
    assert_eq!(changed, ["src/shop/Due.java", INVOICE]);
    folder.sh(&format!("cd shop && git apply {} && {CHECK}", folder.quoted_path(result["patch"].text())));
}

#[track_caller]
fn assert_fixes(folder: &Folder, tool: Value) {
    assert_eq!(folder.json(&folder.set_up_run(&[("Tool", tool)]))["fixed_by"], "Tool");
}

#[test]
fn a_fix_counts_although_the_tool_leaves_a_backup_among_the_sources() {
    let folder = fake_shop();
    // Like javac on all sources, the tests fail if the class is there twice.
    let test = format!("[ ! -e src/shop/backup/Invoice.java ] && {CHECK}");
    let tool = script(&format!(r#"mkdir src/shop/backup; cp "$2" src/shop/backup; {FIX}"#));
    let command = folder.set_up_run_with(json!({ "test": ["sh", "-c", test] }), &[("Tool", tool)]);
    assert_eq!(folder.json(&command)["fixed_by"], "Tool");
}

#[test]
fn a_diff_counts_although_the_tool_exits_as_if_it_had_none() {
    let tool = script(r#"sed 's/return net;/return gross;/' "$2" | diff -u "$2" - > "$3""#);
    assert_fixes(&fake_shop(), with(tool, json!({ "failed_exit_codes": [1] })));
}

#[test]
fn a_diff_counts_although_the_tool_then_runs_out_of_time() {
    assert_fixes(&fake_shop(), with(script(r#"cp "$1/fix.diff" "$3"; sleep 600"#), json!({ "timeout": 2 })));
}

#[test]
fn an_edit_counts_although_it_replaces_a_link_to_the_source() {
    let folder = fake_shop();
    folder.rename(SHOP_INVOICE, "shop/shared/Invoice.java");
    folder.link(SHOP_INVOICE, "../../shared/Invoice.java");
    assert_fixes(&folder, script(&FIX.replace("\"$2\"", INVOICE)));
}
