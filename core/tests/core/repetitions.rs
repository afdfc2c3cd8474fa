//! Attempts with seeds are repetitions: all stand, and they count as rates. Also a researcher's own orders.

use fixpick_core::history::{Attempt, DetailedAttempt, History, Outcome};
use fixpick_core::lab::{self, Experiment, Metric, Protocol, StrategyName, score_orders};
use fixpick_core::rank::{Options, plan};

use crate::support::*;

/// Lucky fixes each bug with one seed of four. Steady fixes the first bug of each project, and has no seeds.
fn table() -> String {
    let mut csv = String::from("bug,tool,outcome,seed,reason\n");
    for bug in ["A_1", "A_2", "B_1", "B_2"] {
        csv += &format!(
            "{bug},Steady,{},,\n{bug},Lucky,correct,1,\n",
            if bug.ends_with('1') { "correct" } else { "failed" }
        );
        csv.extend((2..=4).map(|seed| format!("{bug},Lucky,failed,{seed},timed out\n")));
    }
    csv
}

fn study() -> History {
    let import = import("runs.csv", &table()).unwrap();
    assert_eq!(import.conflicts, []);
    import.history
}

#[test]
fn seeds_are_one_study_and_survive_both_exports() {
    let history = study();
    assert_eq!(Vec::from_iter(history.attempts_by_origin()), [("import", 20)]);
    assert_eq!(History::from_json(&history.to_json()).unwrap(), history);
    assert_eq!(import("again.csv", &history.to_csv()).unwrap().history, history);
    assert!(history.to_csv().contains("Lucky,failed,,,import,A_1,2,timed out,,"));
    assert_eq!(import("twice.csv", &(table() + "A_1,Lucky,failed,1,\n")).unwrap().conflicts.len(), 1);
}

#[test]
fn a_plan_and_a_replay_count_them_as_rates() {
    let evidence = evidence(&[&study()]);
    let lucky = Options { excluded_tools: ["Steady".into()].into(), ..Options::default() };
    assert_eq!(plan(&bug("open", &["Return"], ""), &evidence, &lucky).steps[0].reason, "fixed 1 of 4 bugs");
    let experiment = Experiment::new(Protocol::ByProject, &[StrategyName::AllTools, StrategyName::Optimal]);
    let report = lab::run(&evidence, &experiment, &mut |_| {}).unwrap();
    let all = report.row(StrategyName::AllTools, 1).unwrap().mean;
    assert_eq!((all[Metric::Correct], all[Metric::Tit]), (2.5, 8.0));
    assert_eq!(report.row(StrategyName::Optimal, 1).unwrap().mean[Metric::Correct], 2.5);
}

#[test]
fn an_own_run_replaces_only_its_seed_and_a_judgement_keeps_its_tokens() {
    let (mut history, bug) = (History::default(), bug("own", &["Return"], ""));
    for (seed, outcome, tokens) in
        [("1", Outcome::Failed, Some(5)), ("2", Outcome::Plausible, Some(7)), ("2", Outcome::Correct, None)]
    {
        let mut run = DetailedAttempt::from(Attempt::from(outcome));
        (run.seed, run.details.input_tokens) = (Some(seed.into()), tokens);
        history.record(&bug, None, "Model", run, 1).unwrap();
    }
    let kept =
        history.attempts.iter().map(|(key, attempt)| (attempt.outcome, history.details(key).unwrap().input_tokens));
    assert_eq!(Vec::from_iter(kept), [(Outcome::Failed, Some(5)), (Outcome::Correct, Some(7))]);
}

#[test]
fn a_researchers_orders_are_scored_on_the_bugs_that_they_name() {
    let (evidence, experiment) =
        (evidence(&[&study()]), Experiment::new(Protocol::ByProject, &[StrategyName::Optimal]));
    let orders = "bug,tool,rank,score\nA-1,Lucky,2,0\nA-1,steady,1,0\nA-2,Steady,1,0\nA-2,Lucky,2,0\nC-9,Lucky,1,0\n";
    let report = score_orders(orders, &evidence, &experiment).unwrap();
    assert_eq!((report.bugs, report.by_k[0][Metric::Correct], report.by_k[1][Metric::Correct]), (2, 1.0, 1.25));
    assert_eq!((&report.rivals[0].fixed[..], report.rivals[0].difference), (&[1.25, 1.25][..], -0.125));
    let warnings = report.warnings.concat();
    assert!(
        ["\"score\" is ignored", "Skipped 1 bug", "2 of the history's 4"].iter().all(|words| warnings.contains(words)),
        "{warnings}"
    );
    assert_refused(score_orders("bug,tool\nA_1,Nobody\n", &evidence, &experiment), &["line 2", "Nobody"]);
    assert_refused(score_orders("bug,tool\nA_1,Lucky\nA-1,lucky\n", &evidence, &experiment), &["line 3", "twice"]);
}
