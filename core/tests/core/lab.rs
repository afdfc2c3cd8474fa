//! The lab reproduces published figures, meets its own, and cannot peek.

use fixpick_core::history::{Evidence, Goal, Outcome};
use fixpick_core::lab::{
    self, Experiment, LabReport, Metric, PUBLISHED_TABLE_4, Protocol,
    StrategyName::{self, *},
    Ties,
};
use fixpick_core::rank::{Cost, Options};

use crate::support::*;

fn replay(evidence: &Evidence, experiment: Experiment) -> LabReport {
    lab::run(evidence, &experiment, &mut |_| {}).unwrap()
}

fn up_to_9(protocol: Protocol, strategies: &[StrategyName]) -> Experiment {
    Experiment { max_k: 9, ..Experiment::new(protocol, strategies) }
}

fn values(report: &LabReport, strategy: StrategyName, metric: Metric) -> Vec<f64> {
    report.rows.iter().filter(|row| row.strategy == strategy).map(|row| row.mean[metric]).collect()
}

#[test]
fn published_comes_close_to_table_4() {
    let report = replay(&published("pepr"), up_to_9(Protocol::Published, &[Pepr]));
    for k in 0..9 {
        assert!(
            (values(&report, Pepr, Metric::Correct)[k] - PUBLISHED_TABLE_4[0].1[k]).abs() <= 4.0,
            "correct at K = {}",
            k + 1
        );
        assert!(
            (values(&report, Pepr, Metric::Tit)[k] / PUBLISHED_TABLE_4[3].1[k] - 1.0).abs() <= 0.06,
            "TIT at K = {}",
            k + 1
        );
    }
}

#[test]
fn the_bounds_are_the_papers() {
    let report = replay(&published("pepr"), up_to_9(Protocol::ByProject, &[AllTools, Optimal]));
    let first = |strategy, metrics: &[Metric]| {
        metrics.iter().map(|&metric| values(&report, strategy, metric)[0]).collect::<Vec<_>>()
    };
    assert_eq!(
        first(AllTools, &[Metric::Correct, Metric::Plausible, Metric::Patches, Metric::Tit, Metric::Tisp]),
        [122.0, 180.0, 859.0, 8295.0, 0.0]
    );
    assert_eq!(first(Optimal, &[Metric::Correct, Metric::Tit, Metric::Hvt]), [122.0, 395.0, 180.0]);
}

#[test]
fn by_project_the_planner_beats_the_baselines_and_is_calibrated() {
    let (evidence, experiment) =
        (published("pepr"), up_to_9(Protocol::ByProject, &[Planner, BestFirst, GreedyCover, Pepr]));
    let calibration = lab::calibration(&evidence, &experiment).unwrap();
    assert!(calibration.brier < calibration.baseline_brier - 0.001, "{calibration:?}");
    let report = replay(&evidence, experiment);
    // The rows of docs/evaluation.md.
    assert_eq!(values(&report, Planner, Metric::Correct), [66, 81, 96, 102, 105, 109, 111, 112, 116].map(f64::from));
    assert_eq!(values(&report, BestFirst, Metric::Correct), [48, 79, 86, 93, 98, 105, 105, 107, 109].map(f64::from));
    let clear_leads = report.comparisons.iter().filter(|against| against.low > 0.0).map(|against| against.against);
    assert_eq!(Vec::from_iter(clear_leads), [BestFirst, GreedyCover, Pepr]);
}

#[test]
fn online_the_planner_learns_faster_than_the_best_first_list() {
    let experiment = Experiment { max_k: 5, ..Experiment::new(Protocol::Online, &[Planner, BestFirst]) };
    let report = replay(&published("pepr"), experiment);
    let [planner, list] = [Planner, BestFirst].map(|strategy| values(&report, strategy, Metric::Correct));
    for (k, least_lead) in [(1, 6.0), (3, 3.0), (5, 1.0)] {
        assert!(planner[k - 1] > list[k - 1] + least_lead, "{planner:?} against {list:?}");
    }
}

#[test]
fn cheap_models_in_order_match_the_best_model_at_a_twentieth_of_its_cost() {
    let options = Options { cost: Cost::Usd, goal: Some(Goal::Plausible), ..Options::default() };
    let report = replay(
        &published("repairbench"),
        Experiment { options, ..up_to_9(Protocol::ByProject, &[Planner, BestFirst]) },
    );
    let (best, plan) = (report.row(BestFirst, 1).unwrap().mean, report.row(Planner, 5).unwrap().mean);
    assert!(
        plan[Metric::Plausible] >= best[Metric::Plausible].max(347.0) && plan[Metric::Usd] <= 0.05 * best[Metric::Usd],
        "{plan:?} {best:?}"
    );
}

#[test]
fn changing_a_held_out_bugs_outcomes_cannot_change_its_ranking() {
    let mut evidence = published("pepr");
    evidence.cases.retain(|case| ["Chart", "Time", "Mockito"].contains(&case.project.as_str()));
    let mut changed = evidence.clone();
    for run in changed.cases.iter_mut().filter(|case| case.project == "Chart").flat_map(|case| &mut case.runs) {
        run.outcome = if run.outcome == Outcome::Correct { Outcome::Failed } else { Outcome::Correct };
    }
    for strategy in [Pepr, Planner, Eapr, BestFirst, GreedyCover] {
        let rankings = |evidence: &Evidence, project: &str| {
            let details =
                lab::details(evidence, &Experiment::new(Protocol::ByProject, &[strategy]), strategy, 21).unwrap();
            let of_project = details.into_iter().filter(|detail| detail.bug.starts_with(project));
            of_project.flat_map(|detail| detail.ran).map(|run| (run.tool, run.score)).collect::<Vec<_>>()
        };
        assert_eq!(rankings(&evidence, "Chart"), rankings(&changed, "Chart"), "{strategy}");
        // The change is real: the projects that learn from Chart do feel it.
        assert_ne!(rankings(&evidence, "Time"), rankings(&changed, "Time"), "{strategy}");
    }
}

#[test]
fn ties_are_cut_or_run_and_a_gap_is_no_run() {
    let history =
        import("a.csv", "bug,tool,outcome\na_1,X,overfit\na_1,Y,correct\nb_1,X,failed\nb_1,Y,crashed").unwrap().history;
    let at_1 = |ties| {
        replay(&evidence(&[&history]), Experiment { ties, ..Experiment::new(Protocol::ByProject, &[Pepr]) }).rows[0]
            .mean
    };
    let figures = |ties| [Metric::Tit, Metric::Hvt, Metric::Correct].map(|metric| at_1(ties)[metric]);
    assert_eq!((figures(Ties::Cut), figures(Ties::All)), ([2.0, 1.0, 0.0], [3.0, 2.0, 1.0]));
}

#[test]
fn splits_and_math_hold_out_what_the_paper_does() {
    let evidence = published("pepr");
    assert_eq!(replay(&evidence, up_to_9(Protocol::Splits, &[Optimal])).rows[0].samples.len(), 20);
    assert_eq!(replay(&evidence, up_to_9(Protocol::Math, &[Optimal])).rows[0].mean[Metric::Tit], 106.0);
    assert_refused(lab::run(&evidence, &up_to_9(Protocol::Online, &[Eapr]), &mut |_| {}), &["E-APR"]);
}

#[test]
fn exports_hold_every_run_and_keep_names_as_text() {
    let history = import("a.csv", "bug,tool,outcome\na_1,it's,correct\nb_1,Y,failed").unwrap().history;
    let scenario = lab::aslib_scenario(&evidence(&[&history]), &Experiment::new(Protocol::ByProject, &[]));
    assert!(scenario[1].1.ends_with(
        "'a_1',1,'Y',0,not_applicable\n'a_1',1,'it\\'s',1,ok\n'b_1',1,'Y',0,ok\n'b_1',1,'it\\'s',0,not_applicable\n"
    ));
    let chart = fixpick_core::chart::LineChart { title: "<img>".into(), ..Default::default() };
    assert!(chart.to_svg().contains("&lt;img&gt;") && !chart.to_svg().contains("<img"));
}

#[test]
fn unequal_cost_is_said_and_earns_no_gap() {
    let report = replay(
        &published("pepr"),
        Experiment { max_k: 2, ..Experiment::new(Protocol::Published, &[Pepr, BestFirst, Optimal]) },
    );
    assert!(report.warnings[0].contains("969 runs, and Best first 392"), "{:?}", report.warnings);
    assert_eq!(report.row(Pepr, 1).unwrap().gap_closed, None);
    let sentence = &report.comparison_sentences()[0];
    assert!(
        ["unequal cost", "bugs fixed correctly", "K = 1 to 2"].iter().all(|part| sentence.contains(part)),
        "{sentence}"
    );

    let fair = replay(&published("pepr"), up_to_9(Protocol::ByProject, &[Pepr, BestFirst]));
    assert!(fair.warnings.is_empty() && !fair.comparison_sentences()[0].contains("unequal"));
}

#[test]
fn the_published_protocol_takes_the_papers_attempts_and_each_historys_own_denominators() {
    let own = import("a.csv", "bug,tool,outcome\nChart_1,Mine,correct\nChart_2,Mine,correct").unwrap().history;
    let (pepr, experiment) = (fixpick_core::history::built_in("pepr").unwrap(), up_to_9(Protocol::Published, &[Pepr]));
    assert_eq!(replay(&evidence(&[&pepr, &own]), experiment.clone()).rows, replay(&published("pepr"), experiment).rows);

    let all_tools = replay(&published("repairthemall"), up_to_9(Protocol::Published, &[AllTools])).rows[0].mean;
    assert_eq!((all_tools[Metric::Tisp], all_tools[Metric::Hvsp]), (0.0, 0.0));
}

#[test]
fn dollars_without_prices_names_the_cause() {
    let options = Options { cost: Cost::Usd, ..Options::default() };
    let experiment = Experiment { options, ..up_to_9(Protocol::ByProject, &[Pepr]) };
    assert_refused(lab::run(&published("pepr"), &experiment, &mut |_| {}), &["has a price", "RepairBench"]);
}

#[test]
fn the_overlap_counts_a_bug_once_however_many_repetitions_fix_it() {
    let table =
        "bug,tool,outcome,seed\nShop-1,A,correct,1\nShop-1,A,correct,2\nShop-1,A,correct,3\nShop-1,B,correct,1\n";
    let history = crate::support::import("runs.csv", table).unwrap().history;
    let experiment = Experiment::new(Protocol::ByProject, &[]);
    let overlap = fixpick_core::lab::ToolOverlap::new(&crate::support::evidence(&[&history]), &experiment);
    assert_eq!(overlap.shared, [[1, 1], [1, 1]]);
}
