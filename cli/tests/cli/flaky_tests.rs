//! A test that changes its result by itself is named, and decides no verdict.

use crate::support::shop::*;
use crate::support::*;

/// Checks a patch beside a test that passes whenever the number of its run meets the condition, as in `-eq 2`.
#[track_caller]
fn assert_verdict(condition: &str, returned: &str, classes: &str, verdict: &str) {
    let folder = fake_shop();
    let runs = folder.quoted_path("runs");
    folder.add_fake_test("LuckTest", &format!("echo >> {runs}; [ $(wc -l < {runs}) {condition} ]"));
    folder.write("patch.diff", folder.diff_returning(returned));
    let code = if verdict == "passes" { 0 } else { 2 };
    let result = folder.json_exiting(code, &check("patch.diff", &format!("./check.sh {classes}")));
    assert_like(&result["patches"], json!([{ "verdict": verdict, "flaky": ["shop.LuckTest#holds"] }]));
}

#[test]
fn a_pass_that_does_not_repeat_is_inconclusive() {
    assert_verdict("-eq 2", "tax", "shop.LuckTest", "inconclusive");
}

#[test]
fn a_target_that_later_passes_without_a_patch_is_inconclusive() {
    assert_verdict("-gt 1", "tax", "shop.LuckTest", "inconclusive");
}

#[test]
fn a_green_test_that_fails_once_does_not_reject_the_fix() {
    assert_verdict("-ne 2", "gross", "shop.LuckTest shop.InvoiceTest", "passes");
}

#[test]
fn a_test_that_passes_only_once_is_inconclusive() {
    assert_verdict("-eq 1", "gross", "shop.InvoiceTest shop.LuckTest", "inconclusive");
}
