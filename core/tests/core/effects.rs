//! What the explorer shows beside a ranking must agree with the ranking, the plan and the lab.

use std::sync::Arc;

use fixpick_core::features::Bug;
use fixpick_core::history::{Ablation, Count, Evidence};
use fixpick_core::lab::{self, Effect, Experiment, Fixes, Metric, Protocol, StrategyName};
use fixpick_core::rank::{Formula, Options, PastRuns, Ranker, Subset, plan, rank};

use crate::support::*;

const NULL_POINTER: &str = "java.lang.NullPointerException";

fn some_bugs(evidence: &Evidence) -> impl Iterator<Item = &Bug> {
    evidence.cases.iter().step_by(20).map(|case| &*case.bug)
}

#[test]
fn a_ranker_gives_the_ranking_under_any_options() {
    let evidence = Arc::new(published("pepr"));
    for (bug, formula) in some_bugs(&evidence).zip([Formula::Paper, Formula::Toolranker].into_iter().cycle()) {
        let ranker = Ranker::new(bug, evidence.clone(), formula, None);
        for (alpha, use_patterns, use_error) in [(0.5, true, true), (1.7, true, false), (0.5, false, true)] {
            let excluded_tools = ["ACS".to_string()].into();
            let options = Options { formula, alpha, use_patterns, use_error, excluded_tools, ..Options::default() };
            let ranking = rank(bug, &evidence, &options);
            assert_eq!(ranker.ranking(&options), ranking);
            let standings = ranker.standings(&options).into_iter().map(|own| (own.tool, own.place, own.score));
            assert!(standings.eq(ranking.tools.into_iter().map(|tool| (tool.name, tool.place, tool.score))));
        }
    }
}

#[test]
fn a_sweep_has_the_ranking_at_every_alpha_and_its_crossings_are_ties() {
    let (evidence, mut crossings) = (Arc::new(published("pepr")), 0);
    for bug in some_bugs(&evidence) {
        let ranker = Ranker::new(bug, evidence.clone(), Formula::Paper, None);
        let standings = |alpha| ranker.standings(&Options { alpha, ..Options::default() });
        let score = |tool: &str, alpha| standings(alpha).iter().find(|own| own.tool == tool).unwrap().score;
        let sweep = ranker.sweep(&Options::default());
        for alpha in [0.013, 0.31, 0.77, 1.93, 7.1] {
            let (_, order) = sweep.stretches.iter().rfind(|(from, _)| *from <= alpha).unwrap();
            let scores = order.iter().map(|tool| score(tool, alpha));
            assert!(scores.eq(standings(alpha).iter().take(8).map(|own| own.score)), "{alpha}: {order:?}");
        }
        for crossing in &sweep.crossings {
            let gap = |alpha| score(&crossing.riser, alpha) - score(&crossing.passed, alpha);
            assert!(gap(crossing.alpha).abs() < 1e-8 && gap(crossing.alpha + 0.01) > 0.0, "{crossing}");
            crossings += 1;
        }
    }
    assert!(crossings > 40, "{crossings}");
}

#[test]
fn the_bugs_behind_a_count_add_up_to_it() {
    let evidence = published("pepr");
    for (bug, formula) in some_bugs(&evidence).zip([Formula::Paper, Formula::Toolranker].into_iter().cycle()) {
        let options = Options { formula, ..Options::default() };
        let (ranking, unseen) = (rank(bug, &evidence, &options), evidence.without_peeking(bug));
        let tool = &ranking.tools[1];
        let count = |subset| {
            let past = PastRuns::new(&tool.name, &subset, &unseen, &options);
            assert_eq!(past.runs.iter().map(|run| run.times).sum::<u32>(), past.count.total());
            past.count
        };
        assert_eq!(count(Subset::All), tool.overall);
        for (line, score) in bug.lines().zip(&tool.lines) {
            assert_eq!(line.kind.clone().map(Subset::Kind).map(count), score.kind_count);
            assert_eq!(ranking.error.clone().map(Subset::Error).map(count), score.error_count);
        }
    }
}

#[test]
fn the_bugs_behind_a_plans_reason_add_up_to_it() {
    let (evidence, bug, options) = (published("pepr"), bug("mine", &["Invocation"], NULL_POINTER), Options::default());
    let steps = plan(&bug, &evidence, &options).steps;
    let counts = |step: usize| {
        let subsets = Subset::of_step(&bug, &evidence, steps[..step].iter().map(|step| step.tool.clone()).collect());
        subsets
            .iter()
            .map(|subset| PastRuns::new(&steps[step].tool, subset, &evidence, &options).count)
            .collect::<Vec<_>>()
    };
    let [all, _, thrown] = counts(0)[..] else { panic!("a first step has no earlier tools") };
    let expected =
        format!("fixed {} of 395 bugs; better on NullPointerException bugs ({} of 17)", all.fixed, thrown.fixed);
    assert_eq!((steps[0].reason.as_str(), all.total(), thrown.total()), (expected.as_str(), 395, 17));
    assert!(steps[2].reason.starts_with(&format!("fixes {} bugs that", counts(2)[0].fixed)));
}

#[test]
fn an_interval_is_wilsons() {
    let rounded = |count: Count| <[f64; 2]>::from(count.interval()).map(|end| (end * 1000.0).round() / 1000.0);
    assert_eq!(rounded(Count { fixed: 2, failed: 8 }), [0.057, 0.51]);
    assert_eq!(rounded(Count::default()), [0.0, 1.0]);
}

#[test]
fn an_effect_is_what_the_lab_shows() {
    let evidence = published("pepr");
    let whole = (Options::default(), Ablation::new(true, true));
    let no_patterns = (Options { use_patterns: false, ..Options::default() }, whole.1);
    let no_history = (Options::default(), Ablation::new(false, true));
    for (other, protocol) in [(no_patterns, Protocol::ByProject), (no_history, Protocol::Splits)] {
        let experiments = Experiment::pair([whole.clone(), other]);
        let [before, after] = experiments.each_ref().map(|experiment| Fixes::new(&evidence, experiment, 3).unwrap());
        let report = lab::run(&evidence, &Experiment { max_k: 3, ..experiments[1].clone() }, &mut |_| {}).unwrap();
        let shown =
            [StrategyName::Pepr, StrategyName::BestFirst].map(|own| report.row(own, 3).unwrap().mean[Metric::Correct]);
        assert_eq!((experiments[1].protocol, shown), (protocol, [after.fixed, after.fixed_by_list]));
        let effect = Effect::new(before, after);
        assert_eq!(
            effect.gain() > 0.0,
            protocol == Protocol::ByProject,
            "patterns cost fixes, and a history gains some"
        );
        let holds_gain = effect.interval.map(|(low, high)| low < effect.gain() && effect.gain() < high);
        assert_eq!(holds_gain, (protocol == Protocol::ByProject).then_some(true));
    }
}
