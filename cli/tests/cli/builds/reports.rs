//! What a red build's report looks like in each format, and in the GitHub action.

use crate::support::project::*;
use crate::support::*;

#[test]
fn ninety_failures_fit_on_a_screen_and_in_20_kb_and_their_messages_stay_text() {
    let folder = maven_project("meter");
    let test = |number| {
        let message = format!(r#"reading {number} ``` <b>@all</b>\n::error::x"#);
        format!(
            r#"@Test public void readsTheMeterOnDayNumber{number}() {{ assertTrue("{message}", Meter.fits(10_000)); }}"#
        )
    };
    folder.edit(METER, METER_FIX.0, METER_FIX.1);
    folder.edit(
        METER_TEST,
        "class MeterTest {",
        &format!("class MeterTest {{\n{}", (0..90).map(test).collect::<Vec<_>>().join("\n")),
    );

    let text = folder.run("locate").stdout;
    assert!(text.lines().count() < 60, "{text}");
    assert_matches(
        &text,
        r"^90 tests fail.\n  meter.MeterTest#readsTheMeterOnDayNumber0\n    AssertionError: reading 0 ",
    );
    assert_matches(
        &text,
        r"Suspect 1: in Meter.fits\n +--> src/main/java/meter/Meter.java:19:9\n18 .*\n19 \| +return reading <= LARGEST_READING;\n.*\^ run by 90 of 90 failing tests and 1 of 3 passing",
    );

    let json = folder.run("locate --json").stdout;
    assert!(json.len() < 20_000);
    let line = json!({ "line": 19, "method": "Meter.fits", "failing_tests": 90, "passing_tests": 1, "threw": false });
    assert_like(&parse(&json)["lines"][0], line);
    assert_eq!((&parse(&json)["truncated"]["failures"], parse(&json)["targets"].items().len()), (&json!(90), 90));
    assert_eq!(folder.json("locate --full")["failures"].items().len(), 90);

    assert_contains(&folder.run("locate --format markdown").stdout, r"```` AssertionError: reading 0 ``` <b>@all</b>");
    let annotations = folder.run("locate --format github").stdout;
    assert_matches(&annotations, &format!("^::warning file={METER},line=19,title=Suspect 1%3A run by"));
    assert!(annotations.lines().all(|line| line.starts_with("::warning file=")), "{annotations}");
    assert_contains(&folder.refusal("locate --format github --json"), "different formats");
}

#[test]
fn the_action_fetches_the_base_of_a_shallow_checkout_and_annotates_the_breaking_edit() {
    let mut folder = maven_project("meter");
    folder.set_variable("GIT_CONFIG_GLOBAL", "/dev/null");
    let commit = "git add -A && git -c user.name=Tester -c user.email=tester@example.com commit -q -m Work";
    folder.edit(METER, METER_FIX.0, METER_FIX.1);
    let base =
        folder.sh(&format!("mkdir app && mv pom.xml src app && git init -q && {commit} && git rev-parse HEAD")).stdout;
    folder.edit(&format!("app/{METER}"), "today - readings", "today + readings");
    folder.sh(&format!("{commit} && git clone -q --depth 1 file://$PWD ../checkout"));

    let inputs = format!(
        "INPUT_PROJECT=app INPUT_SINCE={} INPUT_REPAIR_SECONDS=60 INPUT_BUILD_ARGUMENTS='-ntp -Da=b'",
        base.trim()
    );
    let script = quote(in_repository("scripts/action.sh").to_str().unwrap());
    let output = folder.sh(&format!(
        "cd ../checkout && {inputs} GITHUB_WORKSPACE=$PWD GITHUB_STEP_SUMMARY=../summary.md bash {script}"
    ));
    assert_matches(
        &output.stdout,
        &format!("^::error file=app/{METER},line=13,title=This edit broke the tests::1 test fails.%0A.*\n$"),
    );
    assert_matches(
        &folder.read("../summary.md"),
        r"(?s)^### Fixpick: 1 test fails.*```diff\n.*\+ .*today \+ readings.*This patch fixes 1 failing test.*\+ .*today - readings",
    );
}
