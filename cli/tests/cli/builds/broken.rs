//! A build that cannot be worked on gets a message that names the cause, and nothing is recorded.

use crate::support::project::*;
use crate::support::*;

#[track_caller]
fn refusal(folder: &Folder, flags: &str) -> String {
    let message = folder.refusal(&format!("repair --history ../history.json {flags}"));
    folder.assert_nothing_is_recorded();
    message
}

#[test]
fn a_folder_without_a_build_file_is_told_to_give_a_test_command() {
    assert_matches(&refusal(&Folder::new(), ""), "no Maven or Gradle build file.*--test");
}

#[test]
fn a_folder_inside_the_project_is_told_the_root() {
    let folder = maven_project("meter");
    assert_contains(&refusal(&folder, "--project src"), &format!("project's root ({})", folder.root.display()));
}

#[test]
fn a_missing_jdk_is_named_with_where_it_was_looked_for() {
    let mut folder = maven_project("meter");
    folder.set_variable("JAVA_HOME", folder.path("../tmp"));
    assert_contains(&refusal(&folder, ""), "no JDK: javac is not in JAVA_HOME");
    folder.set_variable("JAVA_HOME", "");
    folder.set_variable("PATH", folder.path("../tmp"));
    assert_contains(&refusal(&folder, ""), "no JDK: javac is not on the PATH");
}

#[test]
fn a_later_module_that_does_not_compile_is_named_although_an_earlier_one_has_red_tests() {
    let folder = maven_project("library");
    folder.edit("desk/src/main/java/library/desk/Receipt.java", "+ price", "+ prize");
    assert_matches(&refusal(&folder, ""), r"does not compile.*Receipt\.java:\[10");
}

#[test]
fn a_compile_error_under_gradle_is_named() {
    let folder = gradle_project("meter");
    folder.edit(METER, "return peak;", "return peek;");
    assert_matches(&refusal(&folder, ""), r"does not compile.*Meter\.java:15");
}

#[test]
fn a_green_suite_has_nothing_to_repair() {
    let folder = maven_project("meter");
    folder.edit(METER, METER_FIX.0, METER_FIX.1);
    assert_contains(&refusal(&folder, ""), "the tests pass without any patch (3 ran)");
}

#[test]
fn a_dependency_that_cannot_be_had_is_named() {
    let folder = maven_project("meter");
    folder.edit("pom.xml", "4.13.2", "4.13.999");
    folder.write(".mvn/maven.config", "--offline\n");
    assert_matches(&refusal(&folder, ""), r"(?s)cannot resolve a dependency.*junit:junit:jar:4\.13\.999");
}

#[test]
fn a_test_that_waits_for_ever_is_named_with_its_line() {
    let folder = maven_project("meter");
    folder.edit(
        METER,
        "int peak = 0;",
        "int peak = 0; if (readings.length > 0) new java.util.concurrent.Semaphore(0).acquireUninterruptibly();",
    );
    // Maven must reach the test within this time, on a busy machine too.
    assert_matches(
        &refusal(&folder, "--timeout 20"),
        r"hang.*MeterTest#findsThePeak was still running, at Meter\.java:10",
    );
}
