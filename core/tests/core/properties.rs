//! Seeded property tests of parsers, merging and scoring.

use fixpick_core::features::Bug;
use fixpick_core::history::{Attempt, AttemptKey, History, OWN_RUNS, Outcome, Tool};
use fixpick_core::rank::{Formula, Options, plan, rank};
use fixpick_core::session::{Code, Link, OpenFile, Settings};
use fixpick_core::{failure, line_ranges};
use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use crate::support::*;

fn bugs() -> impl Strategy<Value = Bug> {
    let lines = prop::collection::vec(select(&["Return P12", "Literal P9", "Invocation", "-"][..]), 1..4);
    (0..4_u8, lines, select(&["", "java.lang.NullPointerException", "java.lang.AssertionError"][..]))
        .prop_map(|(id, lines, error)| bug(&id.to_string(), &lines, error))
}

/// Few keys and few times, so that histories collide.
fn histories() -> impl Strategy<Value = History> {
    let edit = (
        bugs(),
        select(&["TBar", "ACS", "=1+1", "é \"x\""][..]),
        prop::option::weighted(0.8, select(Outcome::VARIANTS)),
        prop::option::of(0.0..1e6),
        0..4_u64,
    );
    prop::collection::vec(edit, 0..12).prop_map(|edits| {
        let mut history = History::default();
        for (bug, tool, outcome, seconds, now) in edits {
            match outcome {
                Some(outcome) => {
                    history.record(&bug, None, tool, Attempt { seconds, ..outcome.into() }.into(), now).unwrap()
                }
                None if seconds.is_some() => {
                    history.describe_tool(tool, Tool { seconds, ..Tool::default() }, now).unwrap()
                }
                None => history.attempts.set(
                    AttemptKey { origin: OWN_RUNS.into(), bug: bug.fingerprint, tool: tool.into() },
                    None,
                    now,
                ),
            }
        }
        history
    })
}

fn merged(histories: &[&History]) -> History {
    let mut all = History::default();
    histories.iter().for_each(|&history| all.merge(history.clone()));
    all
}

fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn merging_is_idempotent_and_independent_of_order(a in histories(), b in histories(), c in histories()) {
        prop_assert_eq!(&merged(&[&a, &a]), &a);
        prop_assert_eq!(merged(&[&a, &b, &c]), merged(&[&c, &merged(&[&b, &a]), &b]));
    }

    #[test]
    fn export_then_import_loses_nothing(history in histories()) {
        prop_assert_eq!(&import("a.json", &history.to_json()).unwrap().history, &history);
        let from_csv = import("a.csv", &history.to_csv()).unwrap().history;
        prop_assert!(from_csv.attempts.iter().eq(history.attempts.iter()));
    }

    #[test]
    fn a_bugs_score_is_the_sum_of_its_lines_and_the_bonus_never_lowers_it(history in histories(), bug in bugs(), formula in select(Formula::VARIANTS)) {
        let evidence = evidence(&[&history]);
        let score = |bug: &Bug, alpha: f64, name: &str| {
            rank(bug, &evidence, &Options { formula, alpha, ..Options::default() }).tools.iter().find(|tool| tool.name == name).unwrap().score
        };
        for (name, _) in &evidence.tools {
            let by_line: f64 = bug.lines().map(|line| score(&Bug { hunks: vec![vec![line.clone()]], ..bug.clone() }, 0.5, name)).sum();
            prop_assert!((score(&bug, 0.5, name) - by_line).abs() < 1e-9);
            prop_assert!(score(&bug, 0.9, name) >= score(&bug, 0.5, name));
        }
    }

    #[test]
    fn a_plans_chances_are_chances_and_it_keeps_its_budget(history in histories(), bug in bugs(), budget in 0.0..5.0) {
        let steps = plan(&bug, &evidence(&[&history]), &Options { budget: Some(budget), ..Options::default() }).steps;
        prop_assert!(steps.iter().all(|step| (0.0..=1.0).contains(&step.chance) && step.cumulative_cost <= budget));
        prop_assert!(steps.iter().filter(|step| step.chance > 0.0).is_sorted_by_key(|step| step.cumulative_chance));
    }

    #[test]
    fn line_ranges_go_round(lines in prop::collection::btree_set(1..60_usize, 0..30)) {
        let lines = Vec::from_iter(lines);
        prop_assert_eq!(line_ranges::parse(&line_ranges::format(&lines), 60).unwrap(), lines);
    }

    #[test]
    fn links_go_round(text in "\\PC{1,80}", alpha in 0.0..2.0) {
        let code = Code { files: vec![OpenFile { name: text.clone(), text: text.into(), lines: vec![1], saved_as: None }], ..Code::default() };
        let link = Link { code, settings: Settings { options: Options { alpha, ..Options::default() }, ..Settings::default() }, ..Link::default() };
        prop_assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()).unwrap().unwrap(), link);
    }

    #[test]
    fn any_java_like_text_has_a_report_for_each_line_or_a_message(text in soup(&["class A ", "{", "}", "(", ")", ";", "\n", "\r", "if ", "int ", "x", "😀", "\"", "/*", "=", "case 1:", "...", "\u{a0}"])) {
        let lines = Vec::from_iter(1..=fixpick_core::java::line_count(&text));
        match try_analysis(&text, &lines) {
            Ok(analysis) => prop_assert_eq!(analysis.bug.lines().count(), lines.len()),
            Err(error) => prop_assert!(error.to_string().contains("Java")),
        }
    }

    #[test]
    fn every_failure_that_is_read_has_an_error(text in soup(&["1) t(a.B)", "java.lang.Error", "\n", " at a.B.c(B.java:3)", ": é", "--- a.B::c", " <<< ERROR!", " » ", "Errors:", "B.c:1"])) {
        prop_assert!(failure::parse(&text).iter().flatten().all(|failure| !failure.error.is_empty()));
    }
}
