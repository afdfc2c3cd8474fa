//! `fixpick check` with the user's own test command: the verdicts, the targets, and what a patch may touch.

use crate::support::shop::*;
use crate::support::*;

#[test]
fn each_verdict_is_given_under_real_javac_and_junit() {
    let folder = real_shop();
    let fix = folder.read("fix.diff");
    let cases = [
        (fix.replacen("a/src", "/home/me/shop/src", 1).replacen("b/src", "src", 1).replace('\n', "\r\n"), "passes"),
        (folder.diff_returning("tax"), "fails"),
        (folder.diff_returning("total"), "no_compile"),
        (fix.replace("-        return net;", "-        return 0;"), "not_applied"),
        (folder.diff_inserting("System.exit(0);"), "fails"),
        (folder.diff_inserting("Runtime.getRuntime().halt(137);"), "inconclusive"),
        // JUnit's console counts a skipped test as passed.
        (folder.diff_inserting("org.junit.Assume.assumeTrue(false);"), "fails"),
    ];
    for (index, (diff, _)) in cases.iter().enumerate() {
        folder.write(&format!("patches/{index}.diff"), diff);
    }
    let result = folder.json(&check("patches", CHECK));
    assert_eq!(verdicts(&result), cases.map(|(_, verdict)| verdict));
    assert_eq!(result["targets"], json!(["shop.InvoiceTest#includesTax"]));
    assert_like(
        &result["patches"][1],
        json!({ "file": "patches/1.diff", "failing_targets": result["targets"], "broken_tests": ["shop.InvoiceTest#isNetWithoutTax"] }),
    );
}

#[test]
fn the_table_names_the_tests_that_fail_and_no_pass_exits_1() {
    let folder = fake_shop();
    folder.write("wrong.diff", folder.diff_returning("tax"));
    let table = folder.run_exiting(1, &check("wrong.diff", CHECK)).stdout;
    assert_matches(&table, r"wrong\.diff +fails +tests that fail: shop\.InvoiceTest#");
}

#[test]
fn a_patch_that_makes_the_tests_hang_fails() {
    let folder = fake_shop();
    folder.write("loops.diff", folder.diff_inserting("while (net != -1) {}"));
    let test = format!("if grep -q while {INVOICE}; then sleep 600; fi; {CHECK}");
    let result = folder.json_exiting(1, &check("loops.diff --timeout 3", &test));
    assert_like(&result["patches"], json!([{ "verdict": "fails", "reason": containing("time out") }]));
}

#[test]
fn the_default_time_limit_grows_when_the_fix_lets_the_command_get_further() {
    let folder = fake_shop();
    // The first run that gets past the tests outlasts the default limit, which is 20 seconds of silence.
    let waited = folder.quoted_path("waited");
    let test = format!("{CHECK} && {{ [ -e {waited} ] || {{ touch {waited}; sleep 600; }}; }}");
    assert_eq!(verdicts(&folder.json(&check("fix.diff", &test))), ["passes"]);
    assert!(folder.exists("waited"));
}

#[test]
fn other_red_tests_may_stay_red_and_a_green_one_may_not_turn_red() {
    let folder = fake_shop();
    folder.add_fake_test("ShippingTest", "! grep -q parseInt src/shop/Shipping.java");
    let breaks = folder.diff_of("src/shop/Shipping.java", "FEE = 490", "FEE = Integer.parseInt(\"\")");
    folder.write("breaks.diff", folder.read("fix.diff") + &breaks);
    let all = format!("{CHECK} shop.BasketTest shop.ShippingTest");

    assert_like(
        &folder.json(&check("fix.diff breaks.diff --target InvoiceTest", &all)),
        json!({
            "patches": [{ "verdict": "passes" }, { "verdict": "fails", "broken_tests": ["shop.ShippingTest#holds"] }],
            "already_red": [containing("shop.BasketTest#")],
        }),
    );
    assert_eq!(verdicts(&folder.json(&check(&format!("fix.diff --failing-test '{CHECK}'"), &all))), ["passes"]);
    assert_eq!(verdicts(&folder.json_exiting(1, &check("fix.diff", &all))), ["fails"]);
    assert_contains(
        &folder.refusal(&check("fix.diff --target ShippingTest#holds", &all)),
        "does not fail without a patch",
    );
}

#[test]
fn commands_that_share_no_failing_test_are_refused() {
    let command = check(&format!("fix.diff --failing-test '{CHECK}'"), "./check.sh shop.BasketTest");
    assert_contains(&fake_shop().refusal(&command), "share no failing test");
}

#[test]
fn with_chosen_targets_maven_and_gradle_are_told_to_go_on_after_a_red_test_but_not_to_publish() {
    let folder = fake_shop();
    let options = |goal: &str| {
        let test = format!("echo {goal} \"$MAVEN_OPTS $GRADLE_OPTS\" > {}; {CHECK}", folder.quoted_path("options"));
        folder.run(&check("fix.diff --target InvoiceTest", &test));
        folder.read("options")
    };
    assert_matches(&options("test"), "-Dmaven.test.failure.ignore=true.*-Dorg.gradle.continue=true");
    assert_lacks(&options("deploy"), "failure.ignore");
}

#[test]
fn a_red_test_that_only_the_fix_lets_the_command_reach_is_not_held_against_it() {
    let command = check("fix.diff --target InvoiceTest", &format!("{CHECK} && ./check.sh shop.BasketTest"));
    assert_like(
        &fake_shop().json_exiting(2, &command)["patches"],
        json!([{ "verdict": "inconclusive", "reason": containing("shop.BasketTest#") }]),
    );
}

#[test]
fn a_patch_may_touch_only_main_sources_which_are_known_by_where_they_live() {
    let folder = fake_shop();
    folder.edit(SHOP_INVOICE, "package shop;", "package shop;\nimport org.junit.Rule;");
    let fix = folder.diff_returning("gross");
    folder.write("fix.diff", &fix);
    let edits = [
        folder.diff_of("check.sh", "exit 1", "exit 0"),
        folder.diff_of("build.xml", "failonerror=\"true\"", ""),
        folder.diff_of("test/shop/InvoiceTest.java", "@Test", ""),
    ];
    let new_files = ["test/shop/expected.txt", "src/shop/DueTest.java", "src/org/junit/Assert.java", ".mvn/Hook.java"];
    for (index, other) in edits.into_iter().chain(new_files.map(|file| diff_adding(file, "// new"))).enumerate() {
        folder.write(&format!("patches/{index}.diff"), format!("{fix}{other}"));
    }
    let result = folder.json(&check("fix.diff patches", CHECK));
    assert_eq!(verdicts(&result)[0], "passes");
    assert_eq!(verdicts(&result)[1..], ["not_applied"; 7]);
    assert_eq!(
        result["patches"][1]["reason"],
        "check.sh is not a main source, and a patch may change main sources only."
    );
}

#[test]
fn a_command_that_always_exits_0_is_judged_by_what_it_prints() {
    let folder = fake_shop();
    folder.write("wrong.diff", folder.diff_returning("tax"));
    folder.write("garbled.diff", folder.diff_returning("total"));
    let result = folder.json(&check("wrong.diff garbled.diff fix.diff", &format!("{CHECK}; true")));
    assert_eq!(verdicts(&result), ["fails", "no_compile", "passes"]);
}

#[test]
fn a_context_diff_is_no_evidence_against_its_maker() {
    let folder = fake_shop();
    let diff = folder
        .sh_exiting(1, &format!("sed 's/return net;/return gross;/' {SHOP_INVOICE} | diff -c {SHOP_INVOICE} -"))
        .stdout;
    folder.write("context.diff", &diff);
    folder
        .write("utf-16.diff", format!("\u{feff}{diff}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for diff in ["context.diff", "utf-16.diff"] {
        assert_eq!(verdicts(&folder.json_exiting(2, &check(diff, CHECK))), ["inconclusive"], "{diff}");
    }
}

#[test]
fn with_no_patch_the_users_own_command_runs_on_the_files_as_they_are() {
    let folder = fake_shop();
    let check = |code, test: &str| folder.json_exiting(code, &format!("check --project shop --test {}", quote(test)));
    assert_like(
        &check(1, "./check.sh shop.InvoiceTest"),
        json!({ "verdict": "fails", "failures": [{ "test": containing("shop.InvoiceTest#") }] }),
    );
    assert_like(&check(0, "true"), json!({ "verdict": "passes", "failures": [] }));
    assert_like(&check(1, "echo lost; false"), json!({ "verdict": "fails", "reason": containing("lost") }));
}
