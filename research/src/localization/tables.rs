//! Prints the fault localizer's held-out results as Markdown tables.

use std::collections::BTreeMap;

use fixpick_core::locate::{SpectrumFormula, Stream};
use strum::VariantArray;

use super::bugs::VIEWS;
use super::replay::SEEDS;
use super::replay::{Ranking, Scores};
use crate::scoring::{COLUMNS, mean, print_row};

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
    println!("All {} bugs", all.len());
    print_views(&all);
    print_fusions(&all);
    print_folds(bugs);
}

fn print_views(bugs: &[&Scored]) {
    println!("| Ranking {COLUMNS}");
    for (index, view) in VIEWS.iter().enumerate() {
        let own = column(bugs, Ranking::Supervised(index));
        print_row(&format!("{}: supervised", view.name), &own);
        print_row(&format!("{}: baseline", view.name), &column(bugs, Ranking::Baseline(index)));
    }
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
    println!("\nMRR with all inputs\n| Held out | Bugs | Supervised | Ochiai |\n|---|--:|--:|--:|");
    for (fold, bugs) in folds {
        let mrr = |ranking| format!("{:.3}", mean(&column(&bugs, ranking))[MRR]);
        println!("| {fold} | {} | {} | {} |", bugs.len(), mrr(Ranking::Supervised(0)), mrr(Ranking::Baseline(0)));
    }
}
