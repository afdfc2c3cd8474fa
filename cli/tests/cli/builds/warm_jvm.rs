//! The warm JVM's verdicts, and what happens where it cannot be trusted.

use std::net::TcpListener;

use crate::support::project::*;
use crate::support::*;

const FIXED_LINE: &str = "for (int day = 1; day < readings.length; day++) {";
const PEAK: &str = "int peak = 0;";

#[test]
fn it_survives_what_patches_do_starts_each_with_fresh_static_state_and_passes_none_by_itself() {
    let folder = maven_project("meter");
    let hoards =
        "java.util.List<long[]> all = new java.util.ArrayList<>(); while (all != null) all.add(new long[1 << 24]);";
    let starting_with = |code: &str| format!("{code} {PEAK}");
    let diffs = [
        folder.write_diff("loops", METER, &[(PEAK, &starting_with("while (readings != null) {}"))]),
        folder.write_diff("exits", METER, &[(PEAK, &starting_with("System.exit(0);"))]),
        folder.write_diff("hoards", METER, &[(PEAK, &starting_with(hoards))]),
        folder.write_diff("same", METER, &[(PEAK, "int peak = 1 - 1;")]),
        folder.write_diff("typo", METER, &[(PEAK, "int peak = zero;")]),
        folder.write_diff("breaks", METER, &[(PEAK, &starting_with("if (readings.length == 0) return 1;")), METER_FIX]),
        folder.write_diff("constant", METER, &[("9999", "999"), METER_FIX]),
        folder.write_diff("fix", METER, &[METER_FIX]),
        // JUnit is on the tests' class path only, so this compiles in the warm JVM and not in the real build.
        folder.write_diff(
            "uses-junit",
            METER,
            &[(PEAK, &starting_with("org.junit.Assert.assertNotNull(readings);")), METER_FIX],
        ),
    ];
    assert_like(
        &folder.json(&format!("check {}", diffs.join(" "))),
        json!({
            "patches": [
                { "file": "../loops.diff", "verdict": "fails", "reason": containing("time out") },
                { "file": "../exits.diff", "verdict": "fails", "reason": containing("JVM ends") },
                { "file": "../hoards.diff", "verdict": "fails" },
                { "file": "../same.diff", "verdict": "fails", "reason": containing("does not change the compiled code") },
                { "file": "../typo.diff", "verdict": "no_compile", "reason": containing("Meter.java:10") },
                { "file": "../breaks.diff", "verdict": "fails", "broken_tests": ["meter.MeterTest#hasNoPeakWithoutReadings"] },
                { "file": "../constant.diff", "verdict": "fails", "broken_tests": ["meter.MeterTest#hasFourDigits"] },
                { "file": "../fix.diff", "verdict": "passes" },
                { "file": "../uses-junit.diff", "verdict": "no_compile" },
            ],
            "warnings": [containing("not in the real build")],
        }),
    );
}

#[test]
fn where_it_disagrees_with_the_build_on_the_unpatched_code_it_says_so_and_the_build_decides() {
    let folder = maven_project("meter");
    let needs_surefire =
        r#"assertTrue("not under Surefire", System.getProperty("sun.java.command").contains("surefire"));"#;
    folder.edit(METER_TEST, "assertEquals(7,", &format!("{needs_surefire} assertEquals(7,"));
    let result = folder.json(&format!("check {}", folder.write_diff("fix", METER, &[METER_FIX])));
    assert_eq!(verdicts(&result), ["passes"]);
    assert_like(&result["warnings"], json!([matching("warm JVM disagrees.*not under Surefire")]));
}

#[test]
fn a_test_that_only_coverage_turns_red_is_no_target() {
    let folder = maven_project("meter");
    // JaCoCo adds a field to each class that it measures.
    folder.edit(
        METER_TEST,
        "assertTrue(Meter.fits(9999));",
        "assertEquals(1, Meter.class.getDeclaredFields().length);",
    );
    let result = folder.json(&format!("repair {METER}:11 --top 5 --jobs 1"));
    assert_like(
        &result,
        json!({ "targets": ["meter.MeterTest#findsThePeak"], "flaky": ["meter.MeterTest#hasFourDigits"] }),
    );
    assert_eq!(best_patch(&result), [FIXED_LINE]);
}

#[test]
fn a_target_runs_after_the_test_that_it_builds_on_and_a_class_whose_set_up_fails_is_a_target() {
    let folder = maven_project("meter");
    folder.edit(METER, "day <= readings.length", "day < readings.length - 1");
    folder.edit(
        METER_TEST,
        "public class MeterTest {",
        "@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
        public class MeterTest {
            static int[] read = {};
            @Test public void collects() { read = new int[] {0, 7}; }",
    );
    folder.edit(METER_TEST, "new int[] {0, 2, 3, 10}", "read");
    folder.write(
        "src/test/java/meter/SetUpTest.java",
        "package meter;
        public class SetUpTest {
            @org.junit.BeforeClass public static void read() { org.junit.Assert.assertEquals(1, Meter.peak(new int[] {0, 1})); }
            @org.junit.Test public void runs() {}
        }",
    );
    let other = folder.write_diff("other", METER, &[(PEAK, "readings.clone(); int peak = 0;")]);
    let fix = folder.write_diff("fix", METER, &[("length - 1", "length")]);
    let result = folder.json(&format!("check {other} {fix}"));
    assert_like(&result, json!({ "targets": ["meter.MeterTest#findsThePeak", "meter.SetUpTest"], "warnings": [] }));
    assert_eq!(verdicts(&result), ["fails", "passes"]);
    assert_eq!(result["patches"][0]["failing_targets"], result["targets"]);
}

#[test]
fn it_runs_junit_4_as_surefire_3_6_does_and_jobs_whose_tests_need_the_same_port_take_turns() {
    let folder = maven_project("meter");
    folder.edit("pom.xml", NEW_SUREFIRE.0, NEW_SUREFIRE.1);
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let holds_the_port = format!(
        "public class MeterTest {{
            @org.junit.BeforeClass public static void hold() throws Exception {{
                try (AutoCloseable port = new java.net.ServerSocket({port}, 1, java.net.InetAddress.getLoopbackAddress())) {{
                    Thread.sleep(200);
                }}
            }}"
    );
    folder.edit(METER_TEST, "public class MeterTest {", &holds_the_port);
    let result = folder.json(&format!("repair {METER}:11 --top 12 --jobs 3"));
    assert_eq!(best_patch(&result), [FIXED_LINE]);
    assert_eq!(result["warnings"], json!([]));
    let log = folder.read(&format!("{}/patches.log", result["logs"].text()));
    assert!(!is_match(&log, "(?m)^fails.*day < readings.length;"), "{log}");
}

#[test]
fn it_does_not_judge_a_class_that_a_framework_loads_from_the_disk_and_its_agent_reaches_no_jvm_that_a_test_starts() {
    let folder = maven_project("meter");
    // As under Quarkus, the class is loaded in the usual way too, but that copy is not the one that is tested.
    let through_own_loader = r#"
        java.net.URL[] classes = {new java.io.File("target/classes").toURI().toURL()};
        Class<?> own = new java.net.URLClassLoader(classes, null).loadClass(Meter.class.getName());
        assertEquals(7, own.getMethod("peak", int[].class).invoke(null, new int[] {0, 2, 3, 10}));"#;
    folder.edit(METER_TEST, "assertEquals(7, Meter.peak(new int[] {0, 2, 3, 10}));", through_own_loader);
    folder.edit(METER_TEST, "findsThePeak() {", "findsThePeak() throws Exception {");
    let starts_a_jvm = r#"
        Process java = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-version").start();
        assertFalse(new java.util.Scanner(java.getErrorStream()).useDelimiter("\\A").next().contains("javaagent"));"#;
    folder.edit(METER_TEST, "hasFourDigits() {", &format!("hasFourDigits() throws Exception {{ {starts_a_jvm}"));
    folder.write(
        "src/test/java/meter/MeterIT.java",
        "package meter; public class MeterIT { @org.junit.Test public void runs() {} }",
    );

    assert_like(
        &folder.json(&format!("check {}", folder.write_diff("fix", METER, &[METER_FIX]))),
        json!({
            "targets": ["meter.MeterTest#findsThePeak"],
            "patches": [{ "verdict": "passes", "reason": "the integration tests did not run: MeterIT" }],
            "warnings": [matching(r"integration tests \(MeterIT\).*mvn verify"), containing("loads it from the disk")],
        }),
    );
}
