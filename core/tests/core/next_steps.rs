//! The advice for a user's own code names only what they can run, and says where its chances come from.

use std::sync::LazyLock;

use fixpick_core::features::Bug;
use fixpick_core::history::{CatalogEntry, Evidence, Goal, History, Outcome, Tool, ToolKind};
use fixpick_core::rank::{Options, Plan, next_steps, plan, rank};
use fixpick_core::session::{AdviceQuestion, NamedBug, Settings};

use crate::support::*;

static ALL: LazyLock<Evidence> = LazyLock::new(|| with_own(&History::default()));

fn with_own(own: &History) -> Evidence {
    Settings::default().for_advice().evidence(own)
}

fn on_line(line: usize) -> Bug {
    let code = "class A {\n  int f(int[] a, int i) {\n    while (i <= a.length) i++;\n\n    return a[i];\n  }\n}\n";
    try_analysis(code, &[line]).unwrap().bug
}

fn tools(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().map(|step| step.tool.as_str()).collect()
}

#[test]
fn fixpick_comes_first_then_one_priced_model_then_tools_to_install() {
    let plan = next_steps(&on_line(3), &ALL, &Options::default(), None);
    let kinds: Vec<_> = plan.steps.iter().map(|step| step.kind).collect();
    assert_eq!(kinds[..3], [ToolKind::Fixpick, ToolKind::Model, ToolKind::Tool]);
    assert!(kinds[2..].iter().all(|kind| *kind == ToolKind::Tool));
    assert!(!tools(&plan).into_iter().any(CatalogEntry::is_for_benchmarks));
    assert!(plan.steps[1].tool_and_price().contains(", about $"));
    assert!(plan.steps[1].chance_in_words(plan.goal).contains("estimated from a benchmark, where it fixed"));
}

#[test]
fn a_tool_that_needs_an_older_jdk_is_left_out() {
    let has_arja = |jdk| tools(&next_steps(&on_line(3), &ALL, &Options::default(), jdk)).contains(&"ARJA");
    assert_eq!([None, Some(7), Some(17)].map(has_arja), [true, true, false]);
}

#[test]
fn a_blank_line_gets_no_step() {
    let plan = next_steps(&on_line(4), &ALL, &Options::default(), None);
    assert_eq!(tools(&plan), [""; 0]);
    assert!(plan.warning_texts()[0].contains("hold no code"));
}

#[test]
fn a_tool_without_attempts_gets_no_percentage() {
    let mut own = History::default();
    own.describe_tool("Mender", Tool::default(), 1).unwrap();
    let plan = next_steps(&on_line(3), &with_own(&own), &Options::default(), None);
    let step = plan.steps.iter().find(|step| step.tool == "Mender").unwrap();
    assert!(!step.chance_in_words(plan.goal).contains('%'));
    assert!(serde_json::json!(step)["chance"].is_null());
}

#[test]
fn an_outcome_stays_tried_when_another_line_is_marked() {
    let (filed, marked, mut own) = (on_line(3), on_line(5), History::default());
    own.record(&filed, None, "Fixpick", Outcome::Failed.into(), 1).unwrap();
    let question = AdviceQuestion::new(&NamedBug::default(), marked, filed, &Settings::default());
    let plan = question.answer(&with_own(&own)).plan;
    assert_eq!((&plan.tried[..], plan.steps[0].kind), (&[("Fixpick".into(), Outcome::Failed)][..], ToolKind::Model));
}

#[test]
fn benchmark_tools_are_planned_only_for_a_benchmarks_bug_or_when_asked_for() {
    let has_benchmark_tools = |bug: Bug, for_benchmark| {
        let settings = Settings { for_benchmark, ..Settings::default() };
        let question = AdviceQuestion::new(&NamedBug::default(), bug.clone(), bug, &settings);
        tools(&question.answer(&question.settings.evidence(&History::default())).plan)
            .into_iter()
            .any(CatalogEntry::is_for_benchmarks)
    };
    let of_benchmark = Bug::clone(&published("pepr").cases.iter().find(|case| case.bug.has_code()).unwrap().bug);
    let asked = [(on_line(3), false), (on_line(3), true), (of_benchmark, false)];
    assert_eq!(asked.map(|(bug, for_benchmark)| has_benchmark_tools(bug, for_benchmark)), [false, true, true]);
}

#[test]
fn a_patch_in_hand_is_one_that_meets_the_goal_or_still_may() {
    let (bug, mut own) = (on_line(3), History::default());
    own.record(&bug, None, "TBar", Outcome::Overfit.into(), 1).unwrap();
    own.record(&bug, None, "ACS", Outcome::Plausible.into(), 2).unwrap();
    let plan = plan(&bug, &with_own(&own), &Options { goal: Some(Goal::Correct), ..Options::default() });
    assert_eq!(plan.patch_in_hand(), Some(&("ACS".into(), Outcome::Plausible)));
}

#[test]
fn the_ranking_says_why_its_first_tool_is_first_in_that_tools_counts() {
    let bug = bug("mine", &["Invocation P10"], "java.lang.NullPointerException");
    let ranking = rank(&bug, &published("pepr"), &Options::default());
    let (first, why) = (&ranking.tools[0], ranking.why_first(&bug).unwrap());
    let count = first.lines[0].kind_count.unwrap();
    let start = format!(
        "{} is first: it fixed {} of {} past bugs on the same kind of line (method call)",
        first.name,
        count.fixed,
        count.total()
    );
    assert!(why.starts_with(&start) && why.contains("same error (NullPointerException)"), "{why}");
}
