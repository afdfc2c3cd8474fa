//! Prints the held-out figures.

use std::collections::BTreeMap;

use fixpick_core::locate::{SpectrumFormula, Stream};
use strum::VariantArray;

use super::SEEDS;
use super::bugs::VIEWS;
use super::replay::{Ranking, Scores};
use crate::scoring::{COLUMNS, mean, print_row};

const FIRST_MODELS_PROJECTS: [&str; 5] = ["Cli", "Jsoup", "Lang", "Math", "Time"];
const MRR: usize = 3;

/// One bug's scores.
pub struct Scored<'a> {
    pub fold: &'a str,
    pub scores: Scores,
}

fn column(bugs: &[&Scored], ranking: Ranking) -> Vec<[f64; 6]> {
    bugs.iter().map(|bug| bug.scores[&ranking]).collect()
}

pub fn print(bugs: &[Scored]) {
    let all = Vec::from_iter(bugs);
    let unseen: Vec<_> = bugs.iter().filter(|bug| !FIRST_MODELS_PROJECTS.contains(&bug.fold)).collect();
    if !unseen.is_empty() {
        println!("{} bugs of projects that the first model never saw", unseen.len());
        print_views(&unseen, true);
    }
    println!("\nAll {} bugs", all.len());
    print_views(&all, false);
    print_fusions(&all);
    print_folds(bugs);
}

fn print_views(bugs: &[&Scored], with_first_model: bool) {
    println!("| Ranking {COLUMNS}");
    for (index, view) in VIEWS.iter().enumerate() {
        let own = column(bugs, Ranking::Supervised(index));
        print_row(&format!("{}: supervised", view.name), &own);
        if with_first_model {
            let first = column(bugs, Ranking::FirstModel(index));
            print_row(&format!("{}: first model, {}", view.name, lead(&own, &first)), &first);
        }
        print_row(&format!("{}: baseline", view.name), &column(bugs, Ranking::Baseline(index)));
    }
}

/// The mean difference in MRR, with its 95% interval over bugs.
fn lead(own: &[[f64; 6]], other: &[[f64; 6]]) -> String {
    let gaps = ndarray::Array1::from_iter(own.iter().zip(other).map(|(own, other)| own[MRR] - other[MRR]));
    let margin = 1.96 * gaps.std(0.0) / (gaps.len() as f64).sqrt();
    format!("behind by {:.3} ± {margin:.3}", gaps.mean().unwrap_or(0.0))
}

fn print_fusions(bugs: &[&Scored]) {
    for (index, formula) in SpectrumFormula::VARIANTS.iter().enumerate() {
        print_row(&format!("plain {formula}"), &column(bugs, Ranking::Formula(index)));
    }
    let seeds: Vec<_> = (0..SEEDS).map(|seed| column(bugs, Ranking::Ppo(seed))).collect();
    seeds.iter().enumerate().for_each(|(run, figures)| print_row(&format!("ppo, run {}", run + 1), figures));
    print_row("ppo", &seeds.concat());
    print_row("fixed", &column(bugs, Ranking::Fixed));
    for (index, stream) in Stream::VARIANTS.iter().enumerate() {
        print_row(&format!("supervised without {stream}"), &column(bugs, Ranking::Without(index)));
    }
}

fn print_folds(bugs: &[Scored]) {
    let mut folds: BTreeMap<&str, Vec<&Scored>> = BTreeMap::new();
    bugs.iter().for_each(|bug| folds.entry(bug.fold).or_default().push(bug));
    println!("\nMRR with all inputs\n| Held out | Bugs | Supervised | First model | Ochiai |\n|---|--:|--:|--:|--:|");
    for (fold, bugs) in folds {
        let mrr = |ranking| format!("{:.3}", mean(&column(&bugs, ranking))[MRR]);
        let first =
            if FIRST_MODELS_PROJECTS.contains(&fold) { "trained on it".into() } else { mrr(Ranking::FirstModel(0)) };
        println!(
            "| {fold} | {} | {} | {first} | {} |",
            bugs.len(),
            mrr(Ranking::Supervised(0)),
            mrr(Ranking::Baseline(0))
        );
    }
}
