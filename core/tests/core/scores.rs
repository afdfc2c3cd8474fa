//! P-EPR's scores against arithmetic done by hand.
//!
//! | Bug | Lines             | Error     | TBar    | Recoder   |
//! |-----|-------------------|-----------|---------|-----------|
//! | a   | Return, Return    | NPE       | correct | failed    |
//! | b   | Return, Literal   | assertion | overfit | correct   |
//! | c   | Literal           | NPE       | failed  | plausible |
//! | d   | Return            | NPE       | crashed | correct   |

use fixpick_core::features::Bug;
use fixpick_core::history::{CustomPattern, Goal, History, Outcome, Tool, built_in};
use fixpick_core::rank::{Formula, Options, rank};

use crate::support::*;

const NPE: &str = "java.lang.NullPointerException";
const ASSERTION: &str = "junit.framework.AssertionFailedError";

fn history() -> History {
    use Outcome::*;
    let mut history = History::default();
    for (bug, outcomes) in [
        (bug("a", &["Return", "Return"], NPE), [Correct, Failed]),
        (bug("b", &["Return", "Literal"], ASSERTION), [Overfit, Correct]),
        (bug("c", &["Literal"], NPE), [Failed, Plausible]),
        (bug("d", &["Return"], NPE), [Crashed, Correct]),
    ] {
        for (tool, outcome) in ["TBar", "Recoder"].into_iter().zip(outcomes) {
            history.record(&bug, None, tool, outcome.into(), 1).unwrap();
        }
    }
    history
}

/// TBar implements P12 and P9, and gets the bonus once. The third line has no kind.
fn open_bug() -> Bug {
    bug("open", &["Return P9 P12", "Literal", "-"], NPE)
}

#[track_caller]
fn assert_scores(history: &History, bug: &Bug, options: Options, expected: [f64; 2]) {
    let ranking = rank(bug, &evidence(&[history]), &options);
    for (name, expected) in ["TBar", "Recoder"].into_iter().zip(expected) {
        let tool = ranking.tools.iter().find(|tool| tool.name == name).unwrap();
        assert!((tool.score - expected).abs() < 1e-9, "{name}: {} is not {expected}", tool.score);
        assert!((tool.parts().iter().sum::<f64>() - expected).abs() < 1e-9);
    }
}

#[test]
fn the_paper_formula_and_its_ablations() {
    // TBar: Return 1/2, Literal 0/2, NPE 1/2. Recoder: Return 2/3, Literal 1/1, NPE 1/2.
    let (history, bug, all) = (history(), open_bug(), Options::default);
    let recoder = (2.0 / 3.0 + 0.5) + (1.0 + 0.5) + 0.5;
    assert_scores(&history, &bug, all(), [1.0 * 1.5 + 0.5 + 0.5, recoder]);
    assert_scores(&history, &bug, Options { alpha: 0.9, ..all() }, [1.9 + 0.5 + 0.5, recoder]);
    assert_scores(&history, &bug, Options { use_patterns: false, ..all() }, [2.0, recoder]);
    assert_scores(&history, &bug, Options { use_error: false, ..all() }, [0.5 * 1.5, 2.0 / 3.0 + 1.0]);
    // TBar: Return 2/2, Literal 1/2, NPE 1/2. Recoder: Return 2/3, Literal 2/2, NPE 2/3.
    assert_scores(
        &history,
        &bug,
        Options { goal: Some(Goal::Plausible), ..all() },
        [1.5 * 1.5 + 1.0 + 0.5, 4.0 / 3.0 + 5.0 / 3.0 + 2.0 / 3.0],
    );
}

#[test]
fn the_toolranker_formula_and_its_ablations() {
    // Each line counts, from 1 and 1. TBar: Return 3/5, Literal 1/4, NPE 3/5. Recoder: Return 3/6, Literal 2/3, NPE 2/5.
    let (history, bug, all) =
        (history(), open_bug(), || Options { formula: Formula::Toolranker, ..Options::default() });
    let recoder = (0.5 + 0.4) / 2.0 + (2.0 / 3.0 + 0.4) / 2.0 + 0.4;
    assert_scores(&history, &bug, all(), [0.6 * 1.5 + 0.425 + 0.6, recoder]);
    assert_scores(&history, &bug, Options { use_patterns: false, ..all() }, [0.6 + 0.425 + 0.6, recoder]);
    let without_error = [0.6 * 1.5 + 0.25, 0.5 + 2.0 / 3.0];
    assert_scores(&history, &bug, Options { use_error: false, ..all() }, without_error);
    assert_scores(&history, &Bug { errors: vec![ASSERTION.into(), NPE.into()], ..bug }, all(), without_error);
}

#[test]
fn the_paper_takes_the_first_error_that_is_no_assertion() {
    let errors = ["org.junit.ComparisonFailure", "org.opentest4j.AssertionFailedError", NPE].map(String::from);
    assert_eq!(
        (Formula::Paper.error(&errors), Formula::Toolranker.error(&errors)),
        (Some(NPE), Some("org.junit.ComparisonFailure"))
    );
}

#[test]
fn the_history_and_update_ablations_each_drop_their_own_evidence() {
    let (own, bug) = (history(), open_bug());
    let scores = |use_built_in, dynamic_update| {
        let evidence =
            fixpick_core::session::Settings { use_built_in, dynamic_update, ..Default::default() }.evidence(&own);
        rank(&bug, &evidence, &Options::default())
    };
    assert_eq!(scores(false, true).tools.iter().find(|tool| tool.name == "TBar").unwrap().score, 2.5);
    assert_eq!(scores(true, false).tools, rank(&bug, &published("pepr"), &Options::default()).tools);
    let nothing = scores(false, false);
    assert!(
        nothing.tools.len() == 21
            && nothing.tools.iter().all(|tool| tool.score == 0.0 && tool.place == 1 && tool.is_tied)
    );
    assert!(nothing.warnings[0].contains("no history"));
}

#[test]
fn ties_go_by_cost_then_overall_rate_then_name() {
    let mut history = history();
    for (name, usd) in [("Apt", 1.0), ("Zed", 0.0), ("Bee", 0.0)] {
        history.describe_tool(name, Tool { usd: Some(usd), ..Tool::default() }, 1).unwrap();
    }
    let ranking = rank(&bug("open", &["Throw"], ""), &evidence(&[&history]), &Options::default());
    assert_eq!(
        ranking.tools.iter().map(|tool| &tool.name).collect::<Vec<_>>(),
        ["Recoder", "TBar", "Bee", "Zed", "Apt"]
    );
}

#[test]
fn a_pattern_added_as_data_gives_its_tools_the_bonus() {
    let mut history = history();
    let pattern = CustomPattern { kinds: vec!["Literal".into()], errors: vec![NPE.into()], ..CustomPattern::default() };
    history.describe_pattern("Mine", pattern, 1).unwrap();
    history.describe_tool("Recoder", Tool { patterns: vec!["Mine".into()], ..Tool::default() }, 1).unwrap();
    assert_scores(&history, &open_bug(), Options::default(), [2.5, (2.0 / 3.0 + 0.5) + 1.5 * 1.5 + 0.5]);
}

#[test]
fn a_built_in_bug_is_left_out_of_its_own_scores_but_own_outcomes_count() {
    let pepr = built_in("pepr").unwrap();
    let chart = pepr.bugs.get("Chart_1").unwrap().features.clone().unwrap();
    let tbar = |histories: &[&History], bug: &Bug| {
        rank(bug, &evidence(histories), &Options::default())
            .tools
            .into_iter()
            .find(|tool| tool.name == "TBar")
            .unwrap()
            .overall
    };
    assert_eq!(tbar(&[&pepr], &Bug { fingerprint: "other".into(), ..Bug::clone(&chart) }).total(), 395);
    assert_eq!(tbar(&[&pepr], &chart).total(), 394);
    assert_eq!(rank(&chart, &published("pepr"), &Options::default()).known.len(), 21);
    let mut own = History::default();
    own.record(&chart, None, "TBar", Outcome::Failed.into(), 1).unwrap();
    assert_eq!(tbar(&[&pepr, &own], &chart).total(), 395);
}

#[test]
fn a_class_typed_without_its_package_finds_the_same_history() {
    for (short, full) in
        [("NullPointerException", NPE), ("IllegalFieldValueException", "org.joda.time.IllegalFieldValueException")]
    {
        let ranked = |error| rank(&bug("open", &["Return"], error), &published("pepr"), &Options::default());
        assert_eq!(ranked(short), ranked(full));
    }
}
