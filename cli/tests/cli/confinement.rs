//! Patched code writes only in its copy and the temporary folder, and a refused write never counts against a patch.

use crate::support::shop::*;
use crate::support::*;

#[test]
fn patched_code_changes_no_file_outside_until_the_user_allows_it() {
    let (folder, users) = (fake_shop(), users_folder());
    let (thesis, allowed) = (users.path().join("thesis.txt"), users.path().display());
    for harm in ["rm @thesis.txt", "mv @thesis.txt @moved.txt", "echo text >> @thesis.txt", "mkdir @new", "ln -s a @b"]
    {
        let test = format!("{CHECK} && LC_ALL=C sh -c '{}'", harm.replace('@', &format!("{allowed}/")));
        let result = folder.json_exiting(2, &check("fix.diff", &test));
        assert_matches(result["patches"][0]["reason"].text(), "tried to write or delete outside .* --allow-write DIR");
        assert_eq!(std::fs::read_dir(users.path()).unwrap().count(), 1, "{harm}");
        assert_eq!(std::fs::read(&thesis).unwrap(), b"", "{harm}");
    }
    for flag in [format!("--allow-write {allowed}"), "--allow-write /".into()] {
        std::fs::write(&thesis, "").unwrap();
        folder.run(&check(&format!("fix.diff {flag}"), &format!("{CHECK} && rm -f {}", thesis.display())));
        assert!(!thesis.exists());
    }
    assert_contains(
        &folder.refusal(&check("fix.diff --allow-write missing", CHECK)),
        "missing: there is no such folder",
    );
}

#[test]
fn a_green_test_that_needs_to_write_outside_is_named_and_left_out_of_the_verdict() {
    let (folder, users) = (fake_shop(), users_folder());
    // It gives no sign of why it fails.
    folder.add_fake_test("ExportTest", &format!("cp check.sh {} 2> /dev/null", users.path().display()));
    folder.write("wrong.diff", folder.diff_returning("0"));
    let test = format!("{CHECK} shop.ExportTest");

    let result = folder.json(&check("fix.diff wrong.diff", &test));
    assert_like(
        &result,
        json!({
            "patches": [
                { "verdict": "passes", "unchecked_tests": ["shop.ExportTest#holds"], "reason": matching("left out") },
                { "verdict": "fails", "broken_tests": ["shop.InvoiceTest#isNetWithoutTax"] },
            ],
            "warnings": [matching("shop.ExportTest#holds .* --allow-write DIR")],
        }),
    );
    let allowed = folder.json(&check(&format!("fix.diff --allow-write {}", users.path().display()), &test));
    assert_eq!(allowed["warnings"], json!([]));
}

#[test]
fn a_build_that_needs_to_write_outside_records_nothing_against_a_patch() {
    let (folder, users) = (fake_shop(), users_folder());
    let compile = quote(&format!("cp {INVOICE} {} 2> /dev/null", users.path().display()));
    let output = folder.run_exiting(2, &repair(&format!("{BUG} --compile {compile} --history mine.json"), CHECK));
    assert_matches(&output.stderr, "the build cannot write outside .* --allow-write DIR");
    assert_eq!(std::fs::read(users.path().join("Invoice.java")).unwrap(), folder.bytes(SHOP_INVOICE));
    assert!(!folder.exists("mine.json"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_only_the_fix_leads_to_is_noticed_without_any_message() {
    let (folder, users) = (fake_shop(), users_folder());
    let export = users.path().join("export");
    let test = format!("{CHECK} && mkdir {} 2> /dev/null", export.display());
    let result = folder.json_exiting(2, &check("fix.diff", &test));
    assert_matches(result["patches"][0]["reason"].text(), "tried to write or delete outside .*/export.* --allow-write");
    assert!(!export.exists());
}

#[test]
fn a_project_in_the_temporary_folder_is_read_only_too() {
    let folder = fake_shop();
    let (before, original) = (folder.bytes(SHOP_INVOICE), folder.path(SHOP_INVOICE));
    assert!(original.starts_with(std::env::temp_dir().canonicalize().unwrap()));
    for harm in ["rm @", "mv @ moved", "echo text >> @", "ln -s @ link && echo text > link"] {
        let test = format!("{CHECK} && ({}) 2> /dev/null", harm.replace('@', &original.display().to_string()));
        folder.run_exiting(if cfg!(target_os = "linux") { 2 } else { 1 }, &check("fix.diff", &test));
        assert_eq!(folder.bytes(SHOP_INVOICE), before, "{harm}");
    }
}
