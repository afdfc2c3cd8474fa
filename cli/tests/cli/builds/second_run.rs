//! The first run is kept in the cache, and `check` with no patch judges the user's files by it.

use super::{FINES, GRACE_TESTS, UNRELATED_TEST};
use crate::support::project::*;
use crate::support::*;

const REUSED: &str = "their results are reused";
const PEAK_TEST: &str = "meter.MeterTest#findsThePeak";
const EMPTY_TEST: &str = "meter.MeterTest#hasNoPeakWithoutReadings";

/// The answer of `check`, without how it was found.
fn answer(result: &Value) -> Value {
    json!(["verdict", "mended", "failures", "broken_tests"].map(|key| &result[key]))
}

#[test]
fn a_run_is_reused_until_a_file_the_environment_or_the_cache_changes() {
    let mut folder = maven_project("meter");
    folder.set_variable("DATABASE_PASSWORD", "not-for-the-cache");
    folder.append(METER_TEST, "// A test might read readings.txt.\n");
    assert_lacks(&folder.sh("git init -q && git add . && fixpick locate --json > first.json").stderr, REUSED);
    assert_contains(&folder.sh("fixpick locate --json > second.json").stderr, REUSED);
    assert_eq!(folder.read("second.json"), folder.read("first.json"));
    assert_matches(&folder.refusal("locate --target MeterTest#finds"), "^error: .* none of the tests .*#findsThePeak");
    folder.sh_exiting(1, "grep -rq not-for-the-cache \"$FIXPICK_CACHE/runs\"");

    // The warm JVM works from the cache too, without a warning.
    let repair = folder.run("repair --json");
    assert_contains(&repair.stderr, REUSED);
    assert_like(&parse(&repair.stdout), json!({ "targets": [PEAK_TEST], "warnings": [] }));

    folder.sh("for entry in \"$FIXPICK_CACHE\"/runs/*; do printf x | dd of=\"$entry\" bs=1 seek=99 conv=notrunc; done");
    assert_lacks(&folder.run("locate").stderr, REUSED);
    folder.set_variable("DATABASE_PASSWORD", "another");
    assert_contains(&folder.run("locate").stderr, "cannot be reused, because the environment");
    folder.write("readings.txt", "1");
    assert_contains(&folder.run("locate").stderr, "because readings.txt has changed");
    // The file keeps its length and its time.
    folder
        .sh(&format!("cp -p {METER} ../old && sed 's/day <= r/day <  r/' ../old > {METER} && touch -r ../old {METER}"));
    assert_contains(&folder.refusal("locate"), "nothing to repair");
}

#[test]
fn check_names_what_an_edit_mended_and_broke_and_only_the_real_build_passes_it() {
    let folder = maven_project("meter");
    let (source, tests) = (folder.read(METER), folder.read(METER_TEST));
    let first =
        json!({ "verdict": "fails", "mended": [], "failures": [{ "test": PEAK_TEST, "message": containing("4") }] });
    assert_like(&folder.json_exiting(1, "check"), first);

    folder.edit(METER, "return peak;", "return peak + 1;");
    let quick = folder.json_exiting(1, "check");
    assert_like(
        &quick,
        json!({ "verdict": "fails", "mended": [], "broken_tests": [EMPTY_TEST], "by_real_build": false }),
    );
    let fresh = folder.json_exiting(1, "check --fresh");
    assert_eq!((answer(&fresh), &fresh["by_real_build"]), (answer(&quick), &json!(true)));

    folder.edit(METER, "return peak + 1;", "return peek;");
    assert_like(
        &folder.json_exiting(1, "check"),
        json!({ "verdict": "no_compile", "reason": containing("variable peek") }),
    );
    assert_contains(&folder.run_exiting(1, "check --format github").stdout, &format!("::error file={METER},line=15,"));

    // The tests have the constant's old value in their own class.
    folder.write(METER, source.replace("= 9999", "= 9998").replace(METER_FIX.0, METER_FIX.1));
    assert_like(
        &folder.json_exiting(1, "check"),
        json!({ "mended": [PEAK_TEST], "broken_tests": ["meter.MeterTest#hasFourDigits"], "by_real_build": true }),
    );

    folder.write(METER, source.replace(METER_FIX.0, METER_FIX.1));
    assert_matches(
        &folder.run("check").stdout,
        "^The build is green: 3 tests passed.\n\nFixed \\(1\\): meter.MeterTest#findsThePeak\n$",
    );

    folder.write(METER, source);
    folder.write(METER_TEST, tests.replacen("@Test", "@Test @org.junit.Ignore", 1));
    assert_like(
        &folder.json_exiting(2, "check"),
        json!({ "verdict": "inconclusive", "mended": [], "reason": containing(PEAK_TEST) }),
    );
}

#[test]
fn an_edit_that_coverage_does_not_tie_to_a_test_still_breaks_it() {
    let folder = maven_project("meter");
    let members = "int first = 1;\nprivate static final int UNIT = 10;\nint last = 2;\n\
                   static int unit() { return UNIT; }\n\
                   static int parse(String text) {\nreturn Integer.parseInt(text);\n}";
    folder.edit(METER, "private Meter() {}", &format!("{members}\nprivate Meter() {{}}"));
    let tests = "@Test public void hasAUnit() { assertEquals(10, Meter.unit()); }\n\
                 @Test(expected = NumberFormatException.class) public void refuses() { Meter.parse(\"f\"); }";
    folder.edit(METER_TEST, "class MeterTest {", &format!("class MeterTest {{\n{tests}"));
    let source = folder.read(METER);
    folder.run("locate");

    for (old, new, broken) in
        [("UNIT = 10", "UNIT = 11", "hasAUnit"), ("parseInt(text)", "parseInt(text, 16)", "refuses")]
    {
        folder.write(METER, source.replace(old, new));
        let broken = format!("meter.MeterTest#{broken}");
        assert_like(&folder.json_exiting(1, "check"), json!({ "broken_tests": [broken], "by_real_build": false }));
    }
}

#[test]
fn an_edit_that_only_the_builds_compiler_options_reject_does_not_compile() {
    let folder = maven_project("meter");
    let options = "<maven.compiler.release>11</maven.compiler.release>\
                   <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>\
                   <maven.compiler.showWarnings>true</maven.compiler.showWarnings>\
                   <maven.compiler.showDeprecation>true</maven.compiler.showDeprecation></properties>";
    folder.edit("pom.xml", "</properties>", options);
    let source = folder.read(METER);
    folder.run("locate");
    for value in ["java.util.HexFormat.fromHexDigit('0')", "new java.util.Date(0).getSeconds()"] {
        folder.write(METER, source.replace("return peak;", &format!("return peak + {value};")));
        assert_like(&folder.json_exiting(1, "check"), json!({ "verdict": "no_compile", "by_real_build": true }));
    }
}

#[test]
fn a_failure_that_may_come_from_outside_the_project_is_reused_only_while_it_lasts() {
    let (folder, outside) = (maven_project("meter"), users_folder());
    let socket = outside.path().join("database");
    let test =
        format!("@Test public void connects() throws Exception {{ new java.io.FileReader({socket:?}).close(); }}");
    folder.edit(METER_TEST, "class MeterTest {", &format!("class MeterTest {{\n{test}"));
    assert_eq!(folder.json("locate")["targets"].items().len(), 2);
    assert_contains(&folder.run("locate").stderr, REUSED);
    std::fs::write(socket, "").unwrap();
    assert_eq!(folder.json("locate")["targets"], json!([PEAK_TEST]));
}

#[test]
fn all_runs_of_a_test_are_repeated_if_the_edit_reaches_the_method_that_gives_their_arguments() {
    let folder = maven_project("library");
    let test = "package library.loans;\nclass RatesTest {\n\
                static Object[][] rates() { Fines fines = new Fines(2, 50); return new Object[][] {{0, 0}, {fines.cents(9), 450}}; }\n\
                @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.MethodSource(\"rates\")\n\
                void agree(int cents, int expected) { org.junit.jupiter.api.Assertions.assertEquals(expected, cents); }\n}";
    folder.write("loans/src/test/java/library/loans/RatesTest.java", test);
    folder.run("locate");
    folder.edit(FINES, "daysLate * centsPerDay", "daysLate == 9 ? 0 : daysLate * centsPerDay");
    let broken = json!({ "broken_tests": ["library.loans.RatesTest#agree[2]"], "by_real_build": false });
    assert_like(&folder.json_exiting(1, "check"), broken);
}

#[test]
fn under_gradle_a_target_runs_only_its_class_and_an_edit_in_one_module_reaches_the_tests_of_another() {
    let folder = gradle_project("library");
    let of_target = folder.json("locate --target ReceiptTest");
    assert_like(&of_target, json!({ "targets": [GRACE_TESTS[0]], "already_red": [] }));

    assert_eq!(folder.json("locate")["targets"].items().len(), 3);
    folder.edit(FINES, "daysLate < graceDays", "daysLate <= graceDays");
    assert_like(
        &folder.json_exiting(1, "check --target FinesTest --target OpeningHoursTest"),
        json!({ "verdict": "fails", "mended": GRACE_TESTS, "failures": [{ "test": UNRELATED_TEST }], "by_real_build": false }),
    );
}

#[test]
fn under_maven_a_target_runs_only_its_class_and_further_arguments_reach_the_build() {
    let folder = maven_project("library");
    assert_like(&folder.json("locate --target ReceiptTest"), json!({ "targets": [GRACE_TESTS[0]], "already_red": [] }));
    assert_eq!(parse(&folder.run("locate --json -- -pl loans").stdout)["targets"], json!([GRACE_TESTS[1]]));
    assert_contains(&folder.refusal("check --test true -- -pl loans"), "write them into that command");
}
