//! `--failure` and `--source` with several files, folders and zips, as real runners and IDEs leave them.

use crate::support::*;

const TRACE: &str = "java.lang.NullPointerException\n\tat shop.Cart.total(Cart.java:4)\n";
const LOCATE: &str = "locate --source shop --failure reports";

/// A folder with a project in `shop`, and the reports that Surefire wrote for it in `reports`.
fn recorded_run() -> Folder {
    let folder = Folder::new();
    folder.copy_in("core/tests/fixtures/recorded/shop", "shop");
    for name in ["CartTest", "AverageTest", "SetUpTest"] {
        folder.copy_in(
            &format!("core/tests/fixtures/recorded/junit4/surefire-3-{name}.xml"),
            &format!("reports/TEST-shop.{name}.xml"),
        );
    }
    folder
}

fn targets(result: &Value) -> Vec<&str> {
    result["groups"].items().iter().flat_map(|group| group["targets"].texts()).collect()
}

#[test]
fn a_folder_is_read_whole_its_failures_are_grouped_and_a_target_picks_among_them() {
    let folder = recorded_run();
    let all = folder.json(LOCATE);
    assert_eq!(targets(&all).len(), 10);
    assert_like(&all["warnings"], json!([containing("unrelated causes")]));
    for (target, line) in [("AverageTest", 10), ("SetUpTest", 14)] {
        let one = folder.json(&format!("{LOCATE} --target {target}"));
        assert_eq!(one["lines"][0]["line"], line);
        assert_eq!(one["warnings"], json!([]));
    }
    assert_contains(&folder.refusal(&format!("{LOCATE} --target NoSuchTest")), "NoSuchTest");
}

#[test]
fn zipped_reports_give_what_their_folder_gives() {
    let folder = recorded_run();
    folder.sh("jar cf reports.zip reports");
    assert_eq!(
        folder.json("locate --source shop --failure reports.zip")["groups"].items(),
        folder.json(LOCATE)["groups"].items()
    );
}

#[test]
fn a_target_may_be_typed_with_a_dot() {
    let folder = recorded_run();
    let all = folder.json(LOCATE);
    let target = targets(&all)[0];
    assert_contains(target, "#");
    assert_eq!(targets(&folder.json(&format!("{LOCATE} --target {}", quote(&target.replace('#', "."))))), [target]);
}

#[test]
fn a_broken_report_is_named_and_the_others_still_count() {
    let folder = recorded_run();
    folder.write("reports/TEST-shop.CartTest.xml", "<testsuite><testcase");
    let result = folder.json(LOCATE);
    assert_eq!(targets(&result).len(), 2);
    assert_matches(&result["warnings"].texts().join("\n"), r"(?m)^Skipped .*CartTest\.xml");
}

#[test]
fn a_test_name_guessed_from_a_trace_serves_as_a_target_and_does_not_outweigh_the_line_that_threw() {
    let folder = Folder::new();
    let methods = " int sum(int[] a) {\n  return a[0];\n }\n void clearBasket() {\n  basket.clear();\n }\n";
    folder.write("src/shop/Cart.java", format!("package shop;\nclass Cart {{\n{methods}}}\n"));
    folder.write(
        "trace.txt",
        format!("{NPE}\n\tat shop.Cart.sum(Cart.java:4)\n\tat shop.CartTest.clearBasket(CartTest.java:5)\n"),
    );
    let result = folder.json("locate --source src --failure trace.txt --target CartTest#clearBasket");
    assert_eq!(result["lines"][0]["line"], 4);
    assert_eq!(targets(&result), ["shop.CartTest#clearBasket"]);
}

#[test]
fn sources_come_from_several_folders_and_each_printed_path_leads_to_its_file() {
    let folder = Folder::new();
    folder.write("core/shop/Cart.java", CART);
    folder.write(
        "web/shop/Till.java",
        "package shop;\nclass Till {\n int ring(Cart cart) {\n  return cart.total(null, 1);\n }\n}\n",
    );
    folder.write("out.txt", format!("{TRACE}\tat shop.Till.ring(Till.java:4)\n"));
    let found = places(&folder.json("locate --source core --source web --failure out.txt")["lines"]);
    assert_eq!(sorted(&found[..2]), ["core/shop/Cart.java:4", "web/shop/Till.java:4"]);
    for place in &found[..2] {
        folder.run(&format!("rank {place}"));
    }
}

#[test]
fn a_zip_in_capitals_or_a_sources_jar_gives_what_its_folder_gives_without_hidden_copies() {
    let folder = Folder::new();
    folder.write("src/.history/shop/Cart.java", CART);
    folder.write("src/shop/Cart.java", CART);
    folder.write("out.txt", TRACE);
    folder.sh("jar cf SRC.ZIP -C src . && cp SRC.ZIP shop-sources.jar");
    let located = |source: &str| places(&folder.json(&format!("locate --source {source} --failure out.txt"))["lines"]);
    let expected = located("src");
    assert_eq!(expected[0], "shop/Cart.java:4");
    assert_eq!(located("SRC.ZIP"), expected);
    assert_eq!(located("shop-sources.jar"), expected);
}

#[test]
fn raw_jacoco_data_gets_advice_and_the_trace_is_still_used() {
    let folder = Folder::new();
    folder.write("jacoco.exec", [1, 0xc0, 0xc0]);
    folder.write("out.txt", TRACE);
    assert_contains(&folder.refusal("locate --source Cart.java --coverage jacoco.exec"), "fixpick cover");
    let result = folder.json("locate --source Cart.java --coverage jacoco.exec --failure out.txt");
    assert_eq!(result["lines"][0]["line"], 4);
    assert_like(&result["warnings"], json!([containing("fixpick cover")]));
}

#[test]
fn rank_takes_its_errors_from_several_outputs_and_doubts_an_error_that_it_has_never_seen() {
    let folder = Folder::new();
    folder.write("green.txt", "OK (3 tests)\n");
    folder.write("red.txt", TRACE);
    assert_eq!(folder.json("rank Cart.java:4 --failure green.txt --failure red.txt")["error"], NPE);
    let misspelt = folder.json("rank Cart.java:4 --error java.lang.NullPointerExeption");
    assert_contains(&misspelt["warnings"].texts().join("\n"), "spelling");
}
