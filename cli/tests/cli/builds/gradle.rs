//! `repair` and `locate` in Gradle projects, with no argument that describes the build.

use super::{FINES, GARAGE_TESTS, GRACE_TESTS, MOCKING_METER_TEST};
use crate::support::project::*;
use crate::support::*;

#[test]
fn with_kotlin_scripts_and_two_modules_a_chosen_target_is_fixed_and_what_is_printed_applies() {
    let folder = gradle_project("library");
    let before = folder.snapshot("");
    let Output { stdout, stderr, .. } = folder.run("repair --target ReceiptTest --jobs 1");

    assert_lacks(&stderr, "warning");
    assert_contains(&stdout, &format!("1 test fails.\n  {}\n    AssertionFailedError: expected", GRACE_TESTS[0]));
    assert_matches(&stdout, r"Suspect \d: in Fines.cents\n +--> loans/src/main/java/library/loans/Fines\.java:");
    assert_matches(&stdout, "Already red.*opensOnSunday");
    assert_matches(&stdout, "(?s)\\+\\+\\+ .*\n\nNext: read the patch");
    assert_eq!(folder.snapshot(""), before);
    folder.write("../printed.txt", &stdout);
    folder.sh("git apply --check ../printed.txt");
    folder.sh(stdout.lines().last().unwrap());
    assert_contains(&folder.read(FINES), "daysLate <= graceDays");
}

#[test]
fn with_isolated_projects_each_run_of_a_testng_data_provider_is_a_test_and_the_warm_jvm_compiles_through_lombok() {
    let folder = gradle_project("parking");
    let garage = "src/main/java/parking/Garage.java";
    // Lombok is not on the tests' class path here, so the warm JVM must learn of it from the compile task.
    let lombok = "'org.projectlombok:lombok:1.18.42'";
    folder.append(
        "build.gradle",
        &format!("dependencies {{\n    compileOnly {lombok}\n    annotationProcessor {lombok}\n}}\n"),
    );
    folder.write("gradle.properties", "org.gradle.unsafe.isolated-projects=true\n");
    folder.edit(garage, "private final int spaces;", "@lombok.Getter private final int spaces;");
    folder.edit(garage, "return spaces +", "return getSpaces() +");

    let result = folder.json("repair --apply --top 10 --jobs 1");
    assert_like(&result, json!({ "targets": GARAGE_TESTS, "warnings": [] }));
    assert_eq!(result["patches"][0]["cautions"], json!([]));
    assert_contains(&folder.read(garage), "return getSpaces() - parked;");
}

#[test]
fn locate_keeps_the_line_that_threw_leaves_generated_sources_out_and_makes_up_for_an_old_jacoco() {
    let folder = gradle_project("meter");
    folder.edit("build.gradle", "id 'java' }", "id 'java'; id 'jacoco' }\njacoco { toolVersion = '0.8.8' }");
    folder.edit(METER_TEST, "class MeterTest {", MOCKING_METER_TEST);
    folder.append(
        "build.gradle",
        "def generated = layout.buildDirectory.dir('generated/version')
        def source = 'package meter; class Version { static int zero() { return 0; } }'
        sourceSets.main.java.srcDir(tasks.register('version') {
            outputs.dir generated
            doLast { generated.get().file('Version.java').asFile.text = source }
        })",
    );
    folder.edit(METER, "int peak = 0", "int peak = Version.zero()");
    // With one reading, line 12 throws before line 13 has ever run.
    folder.edit(METER_TEST, "{0, 2, 3, 10}", "{7}");

    let result = folder.json("locate");
    assert_like(&result, json!({ "targets": ["meter.MeterTest#findsThePeak"], "warnings": [] }));
    let has_run = |line: &&Value| line["file"] == METER && line["baseline"].number() > 0.0;
    let ran: Value = result["lines"].items().iter().filter(has_run).cloned().collect();
    assert_eq!(ran.item_with("line", 12)["code"], "int today = readings[day];");
    assert!(!places(&ran).contains(&format!("{METER}:13")));
    assert_lacks(&result["lines"].texts_of("file").join("\n"), "Version");
}
