//! How the search for a patch goes on in a build: splitting groups, revising the lines, and stopping.

use super::ORDER;
use crate::support::project::*;
use crate::support::*;

#[test]
fn a_red_test_that_only_shares_a_set_up_with_the_real_failure_does_not_keep_it_from_being_fixed() {
    let folder = maven_project("orders");
    let wrong = "@Test void isOutOfDate() { assertEquals(11 * 9, Order.builder().cents(1).build().net()); }";
    folder.edit("src/test/java/orders/OrderTest.java", "class OrderTest {", &format!("class OrderTest {{ {wrong}"));
    folder.edit(
        ORDER,
        "public int total() {",
        "int net() {\n        return cents;\n    }\n\n    public int total() {\n        net();",
    );
    let output = folder.run_exiting(1, "repair --json --top 30 --jobs 1");
    assert_contains(&output.stderr, "in smaller groups");
    assert_eq!(parse(&output.stdout)["patches"][0]["targets"], json!(["orders.OrderTest#takesOffTheDiscount"]));
}

#[test]
fn a_line_whose_patches_change_the_result_of_the_target_rises_over_one_whose_patches_never_do() {
    let folder = maven_project("meter");
    folder.edit(METER, METER_FIX.0, METER_FIX.1);
    folder.edit(METER, "return peak;", "int unused = peak + readings.length;\nreturn peak;");
    folder.edit(METER_TEST, "assertEquals(7,", "assertEquals(1000 * 1000,");
    assert_like(
        &folder.json_exiting(1, &format!("repair {METER}:15,16 --jobs 1 --top 60"))["lines"],
        json!([{ "line": 16, "located_score": 0.5, "score": 0.8 }, { "line": 15, "located_score": 0.5, "score": 0.2 }]),
    );
}

#[test]
fn ctrl_c_prints_what_was_found_and_records_nothing() {
    let mut folder = maven_project("meter");
    // No patch passes, and each takes long enough for the search to be caught at work.
    folder.edit(METER_TEST, "findsThePeak() {", "findsThePeak() throws Exception { Thread.sleep(300);");
    folder.edit(METER_TEST, "assertEquals(7,", "assertEquals(1000 * 1000,");
    // This is also the one test of a first use: with an empty cache, the run must fetch JaCoCo and compile the agent.
    folder.set_variable("FIXPICK_CACHE", folder.path("../empty-cache"));
    let has_tried = |(name, text): (&String, &String)| name.ends_with("patches.log") && !text.is_empty();
    let mut run = folder.start("repair --json --jobs 1 --history ../history.json");
    run.wait_until(|| {
        folder.exists("../empty-cache/logs") && folder.snapshot("../empty-cache/logs").iter().any(has_tried)
    });
    run.signal(Signal::SIGINT);

    let result = parse(&run.exits_with(130).stdout);
    assert!(result["tried"].number() > 0.0);
    assert_eq!(result["lines"][0]["file"], METER);
    assert_eq!(result["patches"], json!([]));
    folder.assert_nothing_is_recorded();
}
