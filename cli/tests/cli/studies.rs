//! The catalogue of tools, and the commands for those who study them.

use std::collections::BTreeSet;

use crate::support::tools::*;
use crate::support::*;

#[test]
fn the_catalogue_and_a_plan_say_where_each_tool_runs() {
    let folder = Folder::new();
    assert_like(
        folder.json("tools")["tools"].item_with("tool", "TBar"),
        json!({ "runs_on": "benchmarks only", "needs": containing("Defects4J"), "home": "https://github.com/TruX-DTF/TBar" }),
    );
    let places = |flags: &str| {
        let plan = folder.json(&format!("plan Cart.java:4 {flags}"));
        sorted(plan["steps"].texts_of("runs_on").into_iter().map(String::from).collect::<BTreeSet<_>>())
    };
    assert_eq!(places(""), ["any project", "benchmarks only"]);
    assert_eq!(places("--any-project --history pepr"), ["any project"]);
}

#[test]
fn a_plan_can_keep_to_the_tools_that_the_user_has() {
    let folder = Folder::new();
    let tools = [
        ("Mine", json!({ "command": ["true"], "family": "template-based" })),
        ("ARJA", json!({ "command": ["true"] })),
    ];
    folder.write("tools.toml", tools_toml(json!({}), &tools));
    assert_like(
        &folder.json("plan Cart.java:4 --tools tools.toml")["steps"],
        json!([{ "tool": "Mine", "reason": containing("family's (template-based)") }, { "tool": "ARJA" }]),
    );
    // Without a history there are no chances to show.
    assert_lacks(&folder.run("plan Cart.java:4 --tools tools.toml --history none").stdout, "%");
}

#[test]
fn lab_scores_a_table_of_orders_beside_its_own_strategies() {
    let folder = Folder::new();
    let shown = folder.json("history show pepr --tool TBar");
    let rows: Vec<_> = shown["attempts"].texts_of("bug").iter().map(|bug| format!("{bug},TBar")).collect();
    folder.write("orders.csv", format!("bug,tool\n{}", rows.join("\n")));
    assert_like(
        &folder.json("lab --orders orders.csv"),
        json!({
            "bugs": 395,
            "rows": [{ "k": 1, "correct": 54, "tit": 395 }],
            "rivals": [{}, { "against": "best-first", "fixed": [48], "difference": 6 }, {}],
        }),
    );
}

#[test]
fn audit_gives_no_count_of_copies_for_code_that_it_could_not_read() {
    let folder = Folder::new();
    folder.write("ours/Cart.java", CART);
    folder.write("ours/Notes.java", "These are only some notes.");
    folder.write("theirs/Notes.java", "These are only some notes.");
    assert_contains(&folder.refusal("audit --sources ours --against theirs"), "nothing was compared");
    assert_contains(&folder.run("audit --sources ours").stdout, "1 file could not be read");
}

#[test]
fn a_table_of_ones_own_says_which_tools_to_combine_and_what_that_costs() {
    let folder = Folder::empty();
    let runs =
        [("Small", 0.5, [true, true, false]), ("Other", 1.0, [false, false, true]), ("Big", 9.0, [true, false, true])];
    let rows = runs.map(|(model, cost, results)| {
        (0..3).map(move |task| format!("o__r{task}-1,{model},{},{cost}\n", results[task]))
    });
    folder.write(
        "runs.csv",
        format!("instance_id,who,resolved,cost\n{}", rows.into_iter().flatten().collect::<String>()),
    );
    assert_contains(&folder.refusal("history import runs.csv --study pepr -o mine.json"), "built-in study");
    folder.run("history import runs.csv --column tool=who -o mine.json");

    assert_like(
        &folder.json("lab --combine --history mine.json"),
        json!({
            "steps": [{ "tool": "Small", "fixed": 2.0, "cost": 1.5 }, { "tool": "Other", "fixed": 3.0, "cost": 2.5 }],
            "best_single": { "tool": "Small", "fixed": 2.0, "cost": 1.5 },
            "held_out": [{ "k": 1, "fixed": 2.0 }, { "k": 2, "fixed": 2.0 }],
            "goal": "plausible",
            "cost_unit": "usd",
        }),
    );
    let text = folder.run("lab --combine --history mine.json --cost runs --export out").stdout;
    assert_contains(&text, "Run Big, then Small: that fixes 3 of 3 bugs for 4 runs.");
    assert_contains(&folder.read("out/combination.csv"), "Big,2,3,");
}
