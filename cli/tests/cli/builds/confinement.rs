//! Maven, Gradle and the warm JVM work under the confinement, and leave the user's folders alone.

use crate::support::project::*;
use crate::support::*;

#[test]
fn a_delete_that_fails_in_silence_is_no_failure_of_the_patch_in_the_warm_jvm_or_under_gradle() {
    let (folder, users) = (gradle_project("meter"), users_folder());
    let thesis = users.path().join("thesis.txt");
    // The target gets this far only with a fix.
    let last_check = "{0, 2, 3, 10}));";
    folder.edit(METER_TEST, last_check, &format!("{last_check} assertTrue(new java.io.File({thesis:?}).delete());"));
    let plain = folder.write_diff("plain", METER, &[METER_FIX]);
    // A new method leaves the patch to the real build.
    let with_method =
        folder.write_diff("with-method", METER, &[("Meter() {}", "Meter() {} static void f() {}"), METER_FIX]);

    let result = folder.json_exiting(2, &format!("check {plain} {with_method}"));
    let refused = json!({ "verdict": "inconclusive", "reason": matching("findsThePeak tried to write .*thesis.txt.*--allow-write") });
    assert_like(&result, json!({ "patches": [refused, refused] }));
    assert!(thesis.exists());
}

#[test]
fn maven_installs_a_patched_jar_only_into_a_private_repository() {
    let folder = maven_project("meter");
    let artifact = format!("meter-{}", std::process::id());
    folder.edit("pom.xml", ">meter<", &format!(">{artifact}<"));
    let fix = folder.write_diff("fix", METER, &[METER_FIX]);
    let result = folder.json(&format!("check {fix} --test 'mvn --batch-mode install'"));
    assert_like(&result, json!({ "patches": [{ "verdict": "passes" }], "warnings": [] }));
    let repository = std::env::home_dir().unwrap().join(".m2/repository");
    assert!(repository.join("junit").is_dir() && !repository.join("example").join(artifact).exists());
}

#[test]
fn a_refusal_that_no_test_reports_is_still_noticed() {
    let (folder, users) = (maven_project("meter"), users_folder());
    let [thesis, archive, export] = ["thesis.txt", "out.tar", "export"].map(|name| users.path().join(name));
    let skips_itself = format!(
        "package meter; public class ExportTest {{ @org.junit.Test public void exports() {{
            java.io.File folder = new java.io.File({export:?});
            org.junit.Assume.assumeTrue(folder.mkdir() && folder.delete()); }} }}"
    );
    folder.write(&METER_TEST.replace("MeterTest", "ExportTest"), skips_itself);
    let fix_with = |name: &str, code: String| {
        let (old, new) = METER_FIX;
        let initializer = format!("Meter() {{}} static {{ try {{ {code} }} catch (Exception e) {{}} }}");
        folder.write_diff(name, METER, &[("Meter() {}", &initializer), (old, new)])
    };
    let deletes = fix_with("deletes", format!("java.nio.file.Files.delete(java.nio.file.Paths.get({thesis:?}));"));
    let starts_tar = fix_with(
        "starts-tar",
        format!(
            r#"if (new ProcessBuilder("tar", "cf", {archive:?}, "pom.xml").start().waitFor() > 0) throw new Error();"#
        ),
    );
    let fix = folder.write_diff("fix", METER, &[METER_FIX]);

    let refused = |file: &str| json!({ "verdict": "inconclusive", "reason": matching(&format!("tried to .*{file}")) });
    let passes = json!({ "verdict": "passes", "unchecked_tests": ["meter.ExportTest#exports"] });
    let result = folder.json(&format!("check {deletes} {starts_tar} {fix}"));
    assert_like(&result, json!({ "patches": [refused("thesis.txt"), refused("out.tar"), passes] }));
    assert!(thesis.exists());
}
