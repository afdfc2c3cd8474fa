//! The edit that broke the tests is found in git's history, and the patch keeps the rest of the change.

use super::{FINES, GRACE_TESTS, UNRELATED_TEST};
use crate::support::project::*;
use crate::support::*;

const STEP: &str = "Math.max(peak, today - readings[day - 1])";

/// Commits all files, and returns the commit's hash.
fn commit(folder: &Folder) -> String {
    let git = "git -c user.name=Tester -c user.email=tester@example.com";
    folder
        .sh(&format!("git init -q -b main && git add -A && {git} commit -q -m Work && git rev-parse HEAD"))
        .stdout
        .trim()
        .into()
}

fn green_meter(mut folder: Folder) -> Folder {
    folder.set_variable("GIT_CONFIG_GLOBAL", "/dev/null");
    folder.edit(METER, METER_FIX.0, METER_FIX.1);
    folder
}

#[test]
fn an_uncommitted_slip_is_named_and_only_its_wrong_part_is_undone() {
    let folder = green_meter(maven_project("meter"));
    let base = commit(&folder);
    folder.write("src/main/java/meter/Steps.java", "package meter;\nclass Steps { static final int BACK = 1; }\n");
    folder.edit(METER, STEP, "Math.max(peak, today + readings[day - Steps.BACK])");
    folder.edit(METER, "reading <= LARGEST_READING", "reading < LARGEST_READING + 1");
    let repository = folder.snapshot("");

    let result = folder.json("repair --case ../bug.json");
    assert_like(
        &result,
        json!({ "causes": [{ "base": base, "commit": null, "targets": ["meter.MeterTest#findsThePeak"], "hunks": [{ "file": METER, "line": 13 }] }] }),
    );
    assert_like(&result["lines"][0], json!({ "file": METER, "line": 13, "changed": true }));
    assert_eq!(best_patch(&result), ["peak = Math.max(peak, today - readings[day - Steps.BACK]);"]);
    assert_eq!(result["patches"][0]["undoes_change"], true);
    assert_eq!(
        folder.read_json("../bug.json")["findings"]["groups"][0]["cause"]["hunks"],
        result["causes"][0]["hunks"]
    );
    assert_eq!(folder.snapshot(""), repository);

    let prompt = folder.run("prompt").stdout;
    assert_matches(&prompt, r"(?s)^[^#]*# The edit that broke the tests.*\+ +peak = Math.max\(peak, today \+");
    assert_eq!(folder.json("locate --no-git")["causes"], json!([]));
}

#[test]
fn two_edits_that_call_one_faulty_new_method_are_one_cause_and_the_method_is_patched() {
    let folder = green_meter(maven_project("meter"));
    commit(&folder);
    folder.edit(METER, "today - readings[day - 1]", "gap(readings[day - 1], today)");
    folder.edit(METER, "reading <= LARGEST_READING", "gap(reading, LARGEST_READING) >= 0");
    folder.edit(
        METER,
        "private Meter() {}",
        "private Meter() {}\nstatic int gap(int from, int to) {\nreturn to + from;\n}",
    );

    let result = folder.json("repair");
    assert_eq!((result["causes"].items().len(), result["causes"][0]["hunks"].items().len()), (1, 2));
    assert_eq!(best_patch(&result), ["return to - from;"]);
}

#[test]
fn a_class_that_the_change_deleted_is_brought_back_for_the_experiment() {
    let (folder, helper) = (green_meter(maven_project("meter")), "src/main/java/meter/Steps.java");
    folder.write(helper, "package meter;\nclass Steps { static int of(int from, int to) { return to - from; } }\n");
    folder.edit(METER, "today - readings[day - 1]", "Steps.of(readings[day - 1], today)");
    commit(&folder);
    folder.remove(helper);
    folder.edit(METER, "Steps.of(readings[day - 1], today)", "readings[day - 1] - today");

    assert_like(&folder.json("locate"), json!({ "causes": [{ "hunks": [{ "file": METER }, { "file": helper }] }] }));
}

#[test]
fn a_constant_that_an_earlier_commit_changed_on_purpose_is_found_under_gradle_and_not_applied() {
    let folder = green_meter(gradle_project("meter"));
    folder.edit(METER_TEST, "assertTrue(Meter.fits(9999));", "assertEquals(9999, Meter.LARGEST_READING);");
    let base = commit(&folder);
    folder.edit(METER, "= 9999", "= 9998");
    let culprit = commit(&folder);
    folder.edit(METER, "int peak = 0;", "int peak = 0 * readings.length;");
    commit(&folder);

    let output = folder.run_exiting(1, "repair --apply --top 0");
    assert_matches(
        &output.stdout,
        &format!(
            r"(?s)passes on the older code of commit {base:.7}.*in commit {culprit:.7}.*\+ .*= 9998.*hasFourDigits expects <9999>, and now gets <9998>"
        ),
    );
    assert_contains(&output.stderr, "has a caution, so it is not applied");
}

#[test]
fn tests_of_two_modules_that_one_undo_mends_are_one_group_and_an_old_failure_is_set_aside() {
    let folder = maven_project("library");
    let broken = folder.read(FINES);
    folder.edit(FINES, "daysLate < graceDays", "daysLate <= graceDays");
    let base = commit(&folder);
    folder.write(FINES, broken);

    let result = folder.json(&format!("locate --since {base}"));
    assert_like(
        &result,
        json!({ "causes": [{ "targets": GRACE_TESTS }], "groups": [{ "targets": GRACE_TESTS }], "already_red": [UNRELATED_TEST] }),
    );
    assert_contains(&folder.refusal("locate --since no-such-branch"), "git knows no such commit");
}

#[test]
fn a_space_in_a_resource_is_found_in_a_shallow_clone_and_a_new_red_test_keeps_its_own_group() {
    let (folder, units) = (green_meter(maven_project("meter")), "src/main/resources/units.properties");
    let check = r#"assertEquals("m", java.util.ResourceBundle.getBundle("units").getString("unit"));"#;
    folder.edit(METER_TEST, "assertTrue(Meter.fits(9999));", check);
    folder.write(units, "unit=m\n");
    let base = commit(&folder);
    folder.write(units, "unit=m \n");
    for number in 0..4 {
        folder.write("README.md", number.to_string());
        commit(&folder);
    }
    folder.sh("git clone -q --depth 5 file://$PWD ../clone");
    let new_test = "package meter;\npublic class NewTest { @org.junit.Test public void fits() { org.junit.Assert.assertTrue(Meter.fits(10_000)); } }";
    folder.write("../clone/src/test/java/meter/NewTest.java", new_test);

    let result = folder.json("locate --project ../clone");
    let groups = json!([{ "targets": ["meter.MeterTest#hasFourDigits"] }, { "targets": ["meter.NewTest#fits"] }]);
    assert_like(
        &result,
        json!({ "causes": [{ "base": base, "hunks": [{ "file": units }] }], "groups": groups, "already_red": [] }),
    );
}

#[test]
fn an_edit_to_the_build_file_is_named_and_not_patched() {
    let folder = green_meter(maven_project("meter"));
    folder.edit(METER_TEST, "assertTrue(Meter.fits(9999));", r#"assertEquals(null, System.getProperty("unit"));"#);
    commit(&folder);
    folder.edit("pom.xml", "<properties>", "<properties>\n<argLine>-Dunit=mile</argLine>");

    let result = folder.json_exiting(1, "repair --top 3");
    assert_like(
        &result,
        json!({ "causes": [{ "hunks": [{ "file": "pom.xml", "diff": matching("Dunit=mile") }] }], "patches": [] }),
    );
}

#[test]
fn a_new_test_has_no_cause_but_the_lines_that_came_with_it_lead() {
    let folder = green_meter(maven_project("meter"));
    commit(&folder);
    folder.edit(
        METER,
        "private Meter() {}",
        "private Meter() {}\nstatic int span(int[] all) {\nreturn peak(all) + 1;\n}",
    );
    folder.edit(
        METER_TEST,
        "class MeterTest {",
        "class MeterTest {\n@Test public void spans() { assertEquals(2, Meter.span(new int[] {1, 3})); }",
    );

    let result = folder.json("locate");
    assert_eq!(result["causes"], json!([]));
    assert_like(&result["lines"][0], json!({ "code": "return peak(all) + 1;", "changed": true }));
}

#[test]
fn a_test_that_never_ends_is_a_failing_test_and_is_repaired() {
    let folder = green_meter(maven_project("meter"));
    folder.edit(METER, "int peak = 0;", "int peak = 0;\nwhile (peak >= 0 && readings.length > 0) {\npeak = 0;\n}");
    // Maven must get through the tests within this time, on a busy machine too.
    let result = folder.json("repair --timeout 25 --top 100");
    assert_like(&result, json!({ "targets": ["meter.MeterTest#findsThePeak"], "warnings": [matching("did not end")] }));
    assert!(!result["patches"].items().is_empty());
}
