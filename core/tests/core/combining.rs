//! Which tools to combine, and figures in the Lab that must not mislead.

use fixpick_core::history::{Evidence, Goal, History, built_in};
use fixpick_core::lab::{self, Experiment, Figure, Metric, Protocol, StrategyName};
use fixpick_core::rank::Cost;
use proptest::prelude::*;

use crate::support::*;

/// For each bug and tool: whether it is fixed, and the cents. `None` was not tried.
type Table = Vec<Vec<Option<(bool, u32)>>>;

fn table_of(rows: &str) -> History {
    import("runs.csv", &format!("bug,tool,outcome,usd\n{rows}")).unwrap().history
}

fn evidence_of(table: &Table) -> Evidence {
    let row = |bug: usize, tool: usize, (is_fixed, cents): (bool, u32)| {
        format!("p{}_{bug},T{tool},{is_fixed},{}\n", bug % 2, f64::from(cents) / 100.0)
    };
    let cells = table.iter().enumerate().flat_map(|(bug, cells)| {
        cells.iter().enumerate().filter_map(move |(tool, cell)| Some(row(bug, tool, (*cell)?)))
    });
    evidence(&[&table_of(&cells.collect::<String>())])
}

/// Runs the tools on each bug until one fixes it. Returns the bugs fixed and the cents.
fn played(table: &[Vec<Option<(bool, u32)>>], order: &[usize]) -> (u32, u32) {
    let (mut fixed, mut spent) = (0, 0);
    for cells in table {
        for (is_fixed, cents) in order.iter().filter_map(|&tool| cells[tool]) {
            spent += cents;
            if is_fixed {
                fixed += 1;
                break;
            }
        }
    }
    (fixed, spent)
}

/// Tries every tool at every step.
fn order_by_trial(table: &[Vec<Option<(bool, u32)>>]) -> Vec<usize> {
    let mut order = Vec::new();
    loop {
        let before = played(table, &order);
        let gain = |tool: usize| {
            let after = played(table, &[&order[..], &[tool]].concat());
            (after.0 - before.0, after.1 - before.1, tool)
        };
        let useful = (0..4).map(gain).filter(|gain| gain.0 > 0);
        match useful.min_by(|a, b| (a.1 * b.0).cmp(&(b.1 * a.0)).then(b.0.cmp(&a.0))) {
            Some((.., tool)) => order.push(tool),
            None => return order,
        }
    }
}

fn experiment(strategies: &[StrategyName], cost: Cost) -> Experiment {
    let mut experiment = Experiment::new(Protocol::ByProject, strategies);
    experiment.options.cost = cost;
    experiment
}

fn in_cents(fixed: f64, dollars: f64) -> (u32, u32) {
    (fixed.round() as u32, (dollars * 100.0).round() as u32)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 200, ..Default::default() })]
    #[test]
    fn the_combination_and_the_optimal_strategy_agree_with_brute_force(
        mut table in prop::collection::vec(prop::collection::vec(prop::option::weighted(0.9, (any::<bool>(), 0..40_u32)), 4), 2..9),
    ) {
        (table[0][0], table[1][1]) = (Some((true, 7)), Some((false, 9)));
        let (evidence, experiment) = (evidence_of(&table), experiment(&[StrategyName::Optimal], Cost::Usd));
        let found = lab::combine(&evidence, &experiment, None).unwrap();
        let order = order_by_trial(&table);
        let steps: Vec<_> = found.steps.iter().map(|step| (step.tool.clone(), in_cents(step.fixed, step.cost))).collect();
        let expected: Vec<_> = (0..order.len()).map(|last| (format!("T{}", order[last]), played(&table, &order[..=last]))).collect();
        prop_assert_eq!(steps, expected);
        prop_assert_eq!(played(&table, &order).0, played(&table, &[0, 1, 2, 3]).0);
        let best_single = (0..4).map(|tool| played(&table, &[tool])).max_by_key(|&(fixed, cents)| (fixed, u32::MAX - cents));
        prop_assert_eq!(Some(in_cents(found.best_single.fixed, found.best_single.cost)), best_single);

        let projects: [Table; 2] = [0, 1].map(|project| table.iter().skip(project).step_by(2).cloned().collect());
        for step in &found.held_out {
            let [a, b] = [0, 1].map(|held| played(&projects[held], &order_by_trial(&projects[1 - held]).into_iter().take(step.k).collect::<Vec<_>>()));
            prop_assert_eq!(in_cents(step.fixed, step.cost), (a.0 + b.0, a.1 + b.1));
        }

        let cheapest = table.iter().filter_map(|cells| cells.iter().flatten().min_by_key(|&&(is_fixed, cents)| (!is_fixed, cents)));
        let optimal = cheapest.fold((0, 0), |sum, &(is_fixed, cents)| (sum.0 + u32::from(is_fixed), sum.1 + cents));
        let row = lab::run(&evidence, &experiment, &mut |_| {}).unwrap().rows.remove(0);
        prop_assert_eq!(in_cents(row.mean[Metric::Plausible], row.mean[Metric::Usd]), optimal);
    }
}

#[test]
fn an_unknown_price_is_not_zero_and_a_tool_that_is_left_out_for_it_is_named() {
    let evidence = evidence(&[&table_of("a_1,Paid,true,2\nb_1,Paid,false,\na_1,Unpriced,true,\nb_1,Unpriced,true,\n")]);
    let replay = |cost| lab::run(&evidence, &experiment(&[StrategyName::AllTools], cost), &mut |_| {}).unwrap();
    let in_runs = replay(Cost::Runs);
    assert!(in_runs.rows[0].to_json()["usd"].is_null() && in_runs.chart(Metric::Usd).series.is_empty());
    let in_dollars = replay(Cost::Usd);
    assert_eq!(in_dollars.rows[0].value(Metric::Usd), Some(4.0));
    assert!(in_dollars.warnings.iter().any(|warning| warning.contains("left out: Unpriced")));
    assert_eq!(lab::combine(&evidence, &experiment(&[], Cost::Runs), None).unwrap().cost_unit, Cost::Runs);
}

#[test]
fn unjudged_patches_are_compared_by_the_tests_or_left_out() {
    let pepr = built_in("pepr").unwrap();
    let rows = pepr.bugs.iter().enumerate().map(|(number, (bug, _))| format!("{bug},Mine,{},\n", number < 200));
    let evidence = evidence(&[&pepr, &table_of(&rows.collect::<String>())]);
    let mut experiment = Experiment { max_k: 1, ..experiment(&[StrategyName::BestFirst], Cost::Runs) };
    let report = lab::run(&evidence, &experiment, &mut |_| {}).unwrap();
    assert_eq!((report.goal, report.rows[0].mean[Metric::Plausible]), (Goal::Plausible, 200.0));

    experiment.options.goal = Some(Goal::Correct);
    let (report, alone) = (
        lab::run(&evidence, &experiment, &mut |_| {}).unwrap(),
        lab::run(&published("pepr"), &experiment, &mut |_| {}).unwrap(),
    );
    assert_eq!(report.rows[0].mean, alone.rows[0].mean);
    assert!(report.warnings.iter().any(|warning| warning.contains("patches of Mine")));
}

#[test]
fn downloads_say_their_settings_and_charts_count_whole_tools_in_fixed_colours() {
    let (evidence, mut experiment) =
        (published("pepr"), Experiment { max_k: 3, seeds: 1, ..experiment(&[StrategyName::BestFirst], Cost::Runs) });
    experiment.options.use_patterns = false;
    let report = lab::run(&evidence, &experiment, &mut |_| {}).unwrap();
    assert!(report.to_csv().lines().nth(1).unwrap().contains("pepr,correct,runs,by-project,patterns"));
    let chart = report.chart(Metric::Correct);
    assert!(chart.to_svg().contains("without: patterns") && !chart.to_svg().contains(">1.5<"));
    let figure = Figure::Ablations.compute(&evidence, &experiment, &mut |_| {}).unwrap();
    assert_eq!(
        figure.lines[0].series.iter().find(|series| series.name == "Best first").unwrap().colour,
        chart.series[0].colour
    );
}

#[test]
fn the_audit_counts_only_names_that_are_bugs() {
    let names = ["Chart-1", "src/Copy.java", "Math_5"].map(String::from).into();
    assert_eq!(published("pepr").bugs_among(&names).len(), 2);
}

#[test]
fn the_coding_agents_are_a_study_with_projects_and_a_credit() {
    let evidence = published("polybench");
    assert_eq!((evidence.tools.len(), evidence.cases.len(), evidence.default_goal()), (5, 69, Goal::Plausible));
    assert!(
        evidence.origins[0].1.credit.contains("SWE-PolyBench")
            && evidence.cases.iter().all(|case| case.project.contains("__"))
    );
}
