//! `repair`, `locate` and `cover` in Maven projects, with no argument that describes the build.

use std::collections::BTreeSet;

use super::{FINES, GARAGE_TESTS, GRACE_TESTS, MOCKING_METER_TEST, UNRELATED_TEST};
use crate::support::project::*;
use crate::support::*;

#[test]
fn in_two_modules_the_failures_are_grouped_one_group_is_fixed_and_the_project_is_untouched() {
    let folder = maven_project("library");
    let before = folder.snapshot("");
    let output = folder.run_exiting(1, "repair --top 60 --jobs 1 --json --case ../case.json --history ../history.json");
    let result = parse(&output.stdout);

    // The first of two groups gets two thirds of the budget, and keeps half of its share in case it must be split.
    assert_contains(&output.stderr, "up to 100 s of the 300 s budget");
    assert_like(
        &result,
        json!({
            "groups": [{ "targets": GRACE_TESTS, "mended": true }, { "targets": [UNRELATED_TEST], "mended": false }],
            "warnings": [containing("unrelated causes")],
        }),
    );
    assert_eq!(best_patch(&result), ["if (daysLate <= graceDays) {"]);
    assert_like(&result["patches"][0]["cautions"], json!([containing(UNRELATED_TEST)]));
    assert!(places(&result["groups"][0]["lines"]).iter().take(3).any(|place| *place == format!("{FINES}:14")));
    assert_eq!(result["seconds"].keys(), ["build", "cause", "confirm", "coverage", "patches"]);
    assert!(result["seconds"]["confirm"].number() > 0.0);
    assert!(result["next"][0]["tool"].is_string());
    assert_eq!(result["tried"], folder.read(&format!("{}/patches.log", result["logs"].text())).lines().count());
    assert_eq!(folder.snapshot(""), before);
    assert!(!folder.list("../tmp").iter().any(|name| name.starts_with("fixpick")), "a copy is left");
    assert_case_holds_what_was_printed(&folder, &folder.read_json("../case.json"), &result);
}

fn assert_case_holds_what_was_printed(folder: &Folder, case: &Value, printed: &Value) {
    let groups = case["findings"]["groups"].items();
    let failing: Vec<_> = groups.iter().map(|group| sorted(group["failures"].texts_of("test"))).collect();
    assert_eq!(failing, printed["groups"].items().iter().map(|group| group["targets"].texts()).collect::<Vec<_>>());

    let passing = groups.iter().flat_map(|group| group["patches"].items()).filter(|patch| patch["verdict"] == "passes");
    let passing: BTreeSet<_> = passing.map(|patch| patch["diff"]["text"].text()).collect();
    assert_eq!(passing, printed["patches"].texts_of("diff").into_iter().collect());

    assert!(case["files"].texts_of("path").contains(&FINES));
    for file in case["files"].items() {
        assert_eq!(file["content"]["text"], folder.read(file["path"].text()));
    }
    assert_lacks(&case["findings"].to_string(), folder.root.to_str().unwrap());
}

#[test]
fn cover_writes_the_lines_of_each_test_across_modules_as_files_that_locate_reads() {
    let folder = maven_project("library");
    let failing = [UNRELATED_TEST, GRACE_TESTS[0], GRACE_TESTS[1]];
    assert_like(&folder.json("cover -o ../coverage"), json!({ "tests": 8, "failing": failing }));

    let [spectra, tests, matrix] =
        ["spectra.csv", "tests.csv", "matrix.txt"].map(|name| folder.read(&format!("../coverage/{name}")));
    // The lines of `Fines.cents` that a test ran, and then its result.
    let run_by = |name: &str| {
        let (_, row) =
            tests.lines().skip(1).zip(matrix.lines()).find(|(test, _)| test.starts_with(&format!("{name},"))).unwrap();
        let ran = spectra.lines().skip(1).zip(row.split(' ')).filter(|(_, cell)| *cell == "1");
        let lines = ran.filter_map(|(line, _)| line.strip_prefix("library.loans$Fines#cents(int):"));
        lines.chain(row.split(' ').next_back()).collect::<Vec<_>>()
    };
    assert_eq!(run_by("library.loans.FinesTest#charges[1]"), ["14", "15", "+"]);
    assert_eq!(run_by(GRACE_TESTS[0]), ["14", "17", "-"]);
    assert_eq!(run_by(UNRELATED_TEST), ["-"]);
    assert!(places(&folder.json("locate --source . --coverage ../coverage")["lines"]).contains(&format!("{FINES}:14")));
}

#[test]
fn under_testng_each_run_of_a_data_provider_is_a_test_and_an_edit_during_the_first_build_changes_no_verdict() {
    let folder = maven_project("parking");
    folder.write("mvnw", "touch \"$TMPDIR/build-started\"\nexec mvn \"$@\"\n");
    let mut repair = folder.start("repair --top 10 --jobs 1 --json");
    repair.wait_until(|| folder.exists("../tmp/build-started"));
    folder.edit("src/main/java/parking/Garage.java", "package parking;", "// A new first line.\npackage parking;");

    let result = parse(&repair.exits_with(0).stdout);
    assert_like(&result, json!({ "targets": GARAGE_TESTS, "warnings": [] }));
    assert_eq!(best_patch(&result), ["return spaces - parked;"]);
}

#[test]
fn locate_uses_the_wrapper_makes_up_for_an_old_jacoco_names_a_runner_crash_and_a_rewritten_source_and_writes_a_gzipped_case()
 {
    let folder = maven_project("meter");
    // The wrapper is not executable, as in a project that was unpacked from a zip.
    // It also stands in for a formatter that adds a header.
    folder.write(
        "mvnw",
        r#"echo "$@" >> "$TMPDIR/wrapper-calls"
        tickets=src/main/java/meter/Tickets.java
        printf '// A header.\n%s\n' "$(cat $tickets)" > $tickets
        exec mvn "$@""#,
    );
    folder.edit("pom.xml", OLD_JACOCO.0, OLD_JACOCO.1);
    folder.edit(METER_TEST, "class MeterTest {", MOCKING_METER_TEST);
    folder.write(
        "src/test/java/meter/MockedTest.java",
        "package meter;
        import org.junit.runner.notification.RunNotifier;
        @org.junit.runner.RunWith(MockedTest.Broken.class)
        public class MockedTest {
            @org.junit.Test public void neverRuns() {}
            public static class Broken extends org.junit.runners.BlockJUnit4ClassRunner {
                public Broken(Class<?> tested) throws Exception { super(tested); }
                @Override public void run(RunNotifier notifier) { throw new IllegalStateException(); }
            }
        }",
    );
    let result = folder.json("locate --top 1 --case ../case.json.gz");
    assert_like(
        &result,
        json!({ "targets": ["meter.MeterTest#findsThePeak"], "warnings": [containing("crashed on meter.MockedTest"), matching("rewrites sources.*Tickets.java")] }),
    );
    assert_contains(&folder.read("../tmp/wrapper-calls"), "--batch-mode test");
    let case = parse(&folder.sh("gzip -dc ../case.json.gz").stdout);
    assert_like(&case["findings"]["groups"], json!([{ "failures": [{ "test": "meter.MeterTest#findsThePeak" }] }]));
}

#[test]
fn a_build_that_starts_no_jvm_for_its_tests_is_located_from_its_reports() {
    let folder = maven_project("meter");
    folder.edit("pom.xml", "<properties>", "<properties><forkCount>0</forkCount>");
    let result = folder.json("locate");
    let in_trace: Value =
        result["lines"].items().iter().filter(|line| line["baseline"].number() > 0.0).cloned().collect();
    assert_like(&in_trace, json!([{ "file": METER, "line": 12 }]));
    assert_like(&result["warnings"], json!([containing("no coverage")]));
}
