//! The JSON keys that scripts rely on, with values worked out on paper.

use std::collections::BTreeSet;

use crate::support::*;

/// A folder with `study.json`: four invocations in two projects. TBar fixes two, one of them the only
/// NullPointerException, and Other fixes a third.
fn study() -> Folder {
    let folder = Folder::new();
    folder.write("bugs.csv", "bug,file,lines,test_errors\n");
    folder.write("outcomes.csv", "bug,tool,outcome\n");
    for (bug, error, tbar, other) in [
        ("Shop_1", NPE, "correct", "failed"),
        ("Shop_2", "", "failed", "correct"),
        ("Till_1", "", "correct", "failed"),
        ("Till_2", "", "overfit", "failed"),
    ] {
        folder.write(&format!("buggy/{bug}/Cart.java"), CART.replace("clear", &format!("clear{bug}")));
        folder.append("bugs.csv", &format!("{bug},Cart.java,4,{error}\n"));
        folder.append("outcomes.csv", &format!("{bug},TBar,{tbar}\n{bug},Other,{other}\n"));
    }
    folder.run("history build --bugs bugs.csv --outcomes outcomes.csv --sources buggy -o study.json");
    folder
}

#[test]
fn rank_says_why_it_scores_no_error() {
    let folder = Folder::new();
    let rank = |flags: &str| folder.run(&format!("rank Cart.java:4 {flags}")).stdout;
    assert_contains(&rank("--top 1"), "Error: none. No test error was given.");
    assert_contains(&rank("--error ComparisonFailure"), "Error: none. The ranking does not score assertion failures");
    assert_contains(&rank(&format!("--error {NPE} --without error")), "Error: switched off");
}

#[test]
fn rank_scores_each_tool_from_its_kind_error_and_pattern() {
    let folder = study();
    let rank = |flags: &str| {
        folder.json(&format!("rank Cart.java --lines 4 --error NullPointerException --history study.json {flags}"))
    };
    let result = rank("");
    assert_like(
        &result,
        json!({
            "ranking": [{ "tool": "TBar", "score": (2.0 / 4.0 + 1.0) * 1.5 }, { "tool": "Other", "score": 1.0 / 4.0 }],
            "lines": [{ "file": "Cart.java", "line": 4, "kind": "Invocation" }],
            "error": NPE,
        }),
    );
    assert!(result["lines"][0]["patterns"].texts().contains(&"P10"));
    assert!(result["warnings"].is_array());
    assert_eq!(scores(&rank("--alpha 1 --top 1")), json!({ "TBar": 3.0 }));
    assert_eq!(scores(&rank("--without patterns,error")), json!({ "TBar": 0.5, "Other": 0.25 }));
    assert_eq!(scores(&rank("--goal plausible")), json!({ "TBar": (3.0 / 4.0 + 1.0) * 1.5, "Other": 0.25 }));
}

#[test]
fn rank_uses_the_built_in_history_by_default_and_reads_test_output_from_standard_input() {
    let folder = Folder::new();
    folder.write("output.txt", format!("1) testSum(shop.CartTest){NPE}\n\tat shop.Cart.total(Cart.java:4)\n"));
    let result = parse(&folder.sh("cat output.txt | fixpick rank Cart.java:4 --failure - --json").stdout);
    assert_eq!(result["ranking"].items().len(), 21);
    assert_eq!(result, folder.json(&format!("rank Cart.java:4 --error {NPE} --history pepr")));
}

#[test]
fn rank_lists_each_line_once_and_in_order() {
    assert_like(
        &Folder::new().json("rank Cart.java:6,5,5"),
        json!({ "error": null, "lines": [{ "kind": "LocalVariable" }, { "kind": "Return" }] }),
    );
}

#[test]
fn plan_compounds_its_chances_and_keeps_to_the_budget() {
    let steps = &Folder::new().json("plan Cart.java:4 --budget 3")["steps"];
    assert_eq!(steps.texts_of("tool").iter().collect::<BTreeSet<_>>().len(), 3);
    let mut all_fail = 1.0;
    for step in steps.items() {
        assert!(step["chance"].number() > 0.0);
        all_fail *= 1.0 - step["chance"].number();
        assert_like(step, json!({ "cumulative_chance": 1.0 - all_fail, "cost": 1 }));
    }
}

#[test]
fn lab_counts_fixes_and_runs() {
    let result = study().json("lab --history study.json --strategy pepr --protocol by-project");
    let row = result["rows"].item_with("k", 2);
    assert_like(row, json!({ "strategy": "pepr", "correct": 3, "plausible": 4, "tit": 8, "hvt": 4 }));
    assert!(row["tisp"].is_number() && row["hvsp"].is_number(), "{row}");
}

#[test]
fn locate_lists_every_line_with_the_one_that_threw_first() {
    let folder = Folder::new();
    folder.write("src/shop/Cart.java", CART);
    let frames = "\tat shop.Cart.total(Cart.java:5)\n\tat shop.CartTest.sum(CartTest.java:9)\n";
    folder.write("failure.txt", format!("1) sum(shop.CartTest)\n{NPE}\n{frames}"));
    let lines = &folder.json("locate --source src --failure failure.txt")["lines"];
    assert_like(&lines[0], json!({ "file": "shop/Cart.java", "line": 5 }));
    assert!(lines[0]["score"].number() > lines[1]["score"].number());
    for line in [4, 5, 6] {
        assert!(places(lines).contains(&format!("shop/Cart.java:{line}")), "{lines:#}");
    }
}

#[test]
fn locate_gives_ochiai_scores_for_gzoltar_files() {
    let folder = Folder::new();
    folder.write("src/shop/Cart.java", CART);
    let lines = [4, 5, 6].map(|line| format!("shop$Cart#total(java.util.List,int):{line}"));
    folder.write("sfl/spectra.csv", format!("name\n{}", lines.join("\n")));
    folder.write("sfl/matrix.txt", "1 0 1 -\n1 1 0 +\n1 1 0 +\n1 1 0 +\n");
    assert_like(
        &folder.json("locate --source src --coverage sfl --fusion spectrum --top 2")["lines"],
        json!([{ "file": "shop/Cart.java", "line": 6, "score": 1 }, { "file": "shop/Cart.java", "line": 4, "score": 0.5 }]),
    );
}

#[test]
fn suggest_gives_distinct_patches_with_the_best_first() {
    let folder = Folder::new();
    let result = folder.json("suggest Cart.java:6 --top 50");
    let patches = result["patches"].items();
    let product = patches.iter().find(|patch| added_lines(patch["diff"].text()).contains(&"return count * price;"));
    assert_like(
        product.expect("a patch multiplies"),
        json!({ "schema": "change-operator", "diff": matching(r"^--- a/Cart.java\n\+\+\+ b/Cart.java\n@@ ") }),
    );
    assert_eq!(result["patches"].texts_of("diff").iter().collect::<BTreeSet<_>>().len(), patches.len());
    assert!(patches.is_sorted_by(|a, b| a["score"].number() >= b["score"].number()));
    assert_eq!(folder.json("suggest Cart.java:6 --top 2")["patches"].items(), &patches[..2]);
}

#[test]
fn audit_finds_the_bug_whose_code_is_in_a_training_corpus() {
    let method = r#"int sum(int[] prices, int limit) {
        int sum = 0;
        for (int i = 0; i <= prices.length; i++) {
          if (prices[i] > limit) { throw new IllegalArgumentException("too dear: " + prices[i]); }
          sum += prices[i] * 2;
        }
        return sum;
    }"#;
    let folder = Folder::new();
    folder.write("buggy/Shop_1/Till.java", format!("class Till {{\n{method}\n}}"));
    folder.write("buggy/Shop_2/Cart.java", CART);
    folder.write("corpus/Copy.java", format!("class Copy {{ /* reformatted */ {} }}", method.replace('\n', " ")));
    folder.write("bugs.csv", "bug,file,lines\nShop_1,Till.java,4\nShop_2,Cart.java,4\n");
    assert_eq!(
        folder.json("audit --bugs bugs.csv --sources buggy --against corpus")["overlapping_bugs"],
        json!(["Shop_1"])
    );
}

#[test]
fn audit_never_takes_bugs_of_different_projects_for_the_same_bug() {
    let result = Folder::new().json("audit --history pepr --history recent");
    assert_like(
        &result["studies"][0],
        json!({ "name": "pepr", "bugs": 395, "tools": 21, "correct": 122, "plausible": 180 }),
    );
    assert!(result["same_bugs"].items().contains(&json!(["Closure_62", "Closure_63"])));
    for bugs in result["same_bugs"].items() {
        let projects: BTreeSet<_> = bugs.texts().into_iter().map(|bug| bug.split('_').next()).collect();
        assert_eq!(projects.len(), 1, "{bugs}");
    }
}
