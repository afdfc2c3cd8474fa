use fixpick_core::features::Bug;
use fixpick_core::history::{CatalogEntry, Goal, History, Outcome, Tool};
use fixpick_core::rank::{Cost, Options, Plan, Runner, plan};

use crate::support::*;

/// Twin fixes nothing that Best does not; Other fixes fewer bugs, but other ones.
fn history() -> History {
    let mut history = History::default();
    for number in 0..40 {
        for (tool, fixes) in [("Best", 0..16), ("Twin", 0..14), ("Other", 16..24)] {
            let outcome = if fixes.contains(&number) { Outcome::Correct } else { Outcome::Failed };
            history.record(&bug(&number.to_string(), &["Return"], ""), None, tool, outcome.into(), 1).unwrap();
        }
    }
    history
}

fn open_bug() -> Bug {
    bug("open", &["Return"], "")
}

fn planned(history: &History, options: Options) -> Plan {
    plan(&open_bug(), &evidence(&[history]), &options)
}

fn warns(plan: &Plan, words: &str) -> bool {
    plan.warning_texts().iter().any(|warning| warning.contains(words))
}

fn order(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().map(|step| step.tool.as_str()).collect()
}

#[test]
fn the_next_tool_is_the_one_that_fixes_what_the_first_misses() {
    let plan = planned(&history(), Options::default());
    assert_eq!(order(&plan), ["Best", "Other", "Twin"]);
    assert_eq!(plan.steps[1].reason, "fixes 8 bugs that Best misses");
    assert!((plan.steps[0].chance - 0.4).abs() < 0.03 && (plan.steps[1].cumulative_chance - 0.6).abs() < 0.06);
}

#[test]
fn a_recorded_failure_replans_and_a_crash_does_not() {
    for (outcome, expected) in
        [(Outcome::Failed, vec!["Other", "Twin"]), (Outcome::Crashed, vec!["Best", "Other", "Twin"])]
    {
        let mut history = history();
        history.record(&open_bug(), None, "Best", outcome.into(), 2).unwrap();
        assert_eq!(order(&planned(&history, Options::default())), expected);
    }
}

#[test]
fn prices_reorder_and_a_budget_cuts() {
    let mut history = history();
    for (name, usd) in [("Best", 1.0), ("Twin", 0.1)] {
        history.describe_tool(name, Tool { usd: Some(usd), ..Tool::default() }, 1).unwrap();
    }
    let within = |budget| planned(&history, Options { cost: Cost::Usd, budget, ..Options::default() });
    assert_eq!((order(&within(None)), order(&within(Some(0.5)))), (vec!["Twin", "Best"], vec!["Twin"]));
    assert!(within(None).warning_texts()[0].contains("no price on record: Other"));
}

#[test]
fn a_new_tool_gets_a_try_before_one_that_adds_nothing() {
    let mut history = history();
    history.describe_tool("New", Tool::default(), 1).unwrap();
    let plan = planned(&history, Options::default());
    assert!(order(&plan).iter().position(|tool| *tool == "New") < order(&plan).iter().position(|tool| *tool == "Twin"));
}

#[test]
fn a_hopeless_bug_and_an_unfit_tool_are_said_to_be() {
    let mut sprawling = bug("open", &["Return"; 3], "");
    sprawling.measures.insert("methods".into(), 3.0);
    let plan = plan(&sprawling, &published("repairbench"), &Options::default());
    assert!(plan.steps.is_empty() && warns(&plan, "apply only to single-function bugs: claude"));
    let rarely =
        Options { budget: Some(1.0), excluded_tools: ["Best".into(), "Twin".into()].into(), ..Options::default() };
    let mut history = history();
    (40..60).for_each(|number| {
        history.record(&bug(&number.to_string(), &["Return"], ""), None, "Other", Outcome::Failed.into(), 1).unwrap()
    });
    assert!(warns(&planned(&history, rarely), "No tool is likely to help"));
}

#[test]
fn chances_for_each_unit_of_cost_never_rise_and_none_reads_as_nothing() {
    for (name, cost) in
        [("pepr", Cost::Runs), ("recent", Cost::Runs), ("repairbench", Cost::Usd), ("repairthemall", Cost::Seconds)]
    {
        let evidence = published(name);
        for case in evidence.cases.iter().step_by(25) {
            let steps = plan(&case.bug, &evidence, &Options { cost, ..Options::default() }).steps;
            assert!(
                steps.is_sorted_by(|a, b| a.chance / a.cost >= b.chance / b.cost * (1.0 - 1e-9)),
                "{name} {}",
                case.name
            );
            assert!(steps.iter().all(|step| step.chance >= 0.0005), "{name} {}", case.name);
        }
    }
}

#[test]
fn without_evidence_there_is_an_order_and_no_chance() {
    let mut history = History::default();
    for (name, year) in [("Old", 2016), ("New", 2024), ("Failed", 2025)] {
        history.describe_tool(name, Tool { year: Some(year), ..Tool::default() }, 1).unwrap();
    }
    history.record(&open_bug(), None, "Failed", Outcome::Failed.into(), 1).unwrap();
    let plan = planned(&history, Options::default());
    assert_eq!((order(&plan), plan.has_chances()), (vec!["New", "Old"], false));
    assert!(
        serde_json::to_value(&plan).unwrap()["steps"][0]["chance"].is_null()
            && !plan.warning_texts().concat().contains('%')
    );
}

#[test]
fn a_tool_with_no_record_is_not_said_to_miss_bugs_and_starts_from_its_family() {
    let mut history = history();
    for name in ["Best", "Heir"] {
        history
            .describe_tool(
                name,
                Tool { family: "strong".into(), usd: Some(f64::from(name == "Best")), ..Tool::default() },
                1,
            )
            .unwrap();
    }
    let plan = planned(&history, Options { cost: Cost::Usd, ..Options::default() });
    assert_eq!(plan.steps[0].reason, "has no record, so it starts from its family's (strong)");
    assert_eq!(plan.steps[0].chance, 0.0, "a guess gives it a place, but no figure");
    assert_eq!(plan.steps[1].reason, "fixed 16 of 40 bugs");
}

#[test]
fn a_reason_names_what_about_the_bug_moved_the_tool() {
    let evidence = published("pepr");
    let first_reason = |bug: &Bug| plan(bug, &evidence, &Options::default()).steps.remove(0).reason;
    let one_line = analysis("class A { int f(int n) {\nreturn n + 1; //!\n} }").bug;
    assert!(first_reason(&one_line).contains("better on one-line bugs"), "{}", first_reason(&one_line));
}

#[test]
fn what_was_spent_counts_against_the_budget() {
    let mut history = history();
    history.record(&open_bug(), None, "Best", Outcome::Failed.into(), 2).unwrap();
    let plan = planned(&history, Options { budget: Some(2.0), ..Options::default() });
    assert!(order(&plan) == ["Other"] && warns(&plan, "have spent 1 run"));
}

#[test]
fn unjudged_patches_get_a_warning_under_the_goal_correct() {
    let under = |name, goal| {
        plan(
            &analysis("class A { int f(int n) {\nreturn n; //!\n} }").bug,
            &published(name),
            &Options { goal: Some(goal), ..Options::default() },
        )
    };
    assert!(warns(&under("repairbench", Goal::Correct), "unjudged"));
    assert!(
        !warns(&under("repairbench", Goal::Plausible), "unjudged") && !warns(&under("pepr", Goal::Correct), "unjudged")
    );
}

#[test]
fn every_built_in_tool_is_in_the_catalogue() {
    for name in fixpick_core::history::on_defects4j() {
        for (tool, _) in published(name).tools {
            assert!(CatalogEntry::of(&tool).is_some_and(|listing| !listing.needs.is_empty()), "{tool}");
        }
    }
    assert!(
        CatalogEntry::is_for_benchmarks("TBar")
            && !CatalogEntry::is_for_benchmarks("ARJA")
            && !CatalogEntry::is_for_benchmarks("Mine")
    );
}

#[test]
fn runners_get_their_own_names_and_never_the_c_genprog() {
    let commands =
        |runner: Runner, benchmark, bug| runner.commands(&["TBar", "GenProg-A", "ARJA"], benchmark, bug).unwrap();
    let all = commands(Runner::RepairThemAll, "Defects4J", "chart_5");
    assert_eq!(
        (all.commands[0].join(" "), all.missing_tools),
        ("python script/repair.py GenProg --benchmark Defects4J --id Chart-5".into(), vec!["TBar".into()])
    );
    assert_eq!(
        commands(Runner::Cerberus, "Defects4J", "1").commands[0].join(" "),
        "cerberus -task repair --benchmark=defects4j --bug-index=1 --tool-list tbar arja"
    );
    assert_eq!(commands(Runner::Cerberus, "Bears", "1").missing_tools, ["TBar", "GenProg-A"]);
}
