//! Trains the fault localizer, and measures it with each project held out.

mod bugs;
mod examples;
mod replay;
mod tables;
mod training;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use bugs::Entry;
use examples::Examples;
use rayon::prelude::*;
use replay::SEEDS;
use tables::Scored;

use crate::data::Folders;

/// Projects with fewer bugs are held out together.
const SMALLEST_FOLD: usize = 10;

fn fold_of<'a>(entry: &'a Entry, entries: &[Entry]) -> &'a str {
    let bugs = entries.iter().filter(|other| other.project() == entry.project()).count();
    if bugs < SMALLEST_FOLD { "small projects" } else { entry.project() }
}

/// Saves a model trained on all bugs. Then, for each fold, trains on the other folds and prints the held-out results.
pub fn train_and_save(folders: &Folders, more: Option<&Path>, out: &Path, seed: u64) -> Result<()> {
    let mut entries = Entry::all(&folders.data, &folders.sources)?;
    if let Some(more) = more {
        entries.extend(Entry::all(more, more)?);
    }
    let read = |(turn, entry): (usize, &Entry)| Examples::of(entry, turn).with_context(|| entry.name.clone());
    let examples = entries.par_iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
    let all = Vec::from_iter(&examples);
    let model = training::with_policy(&training::rankers(&all), &all, seed);
    fs::write(out.join("locate-model.json"), serde_json::to_string_pretty(&model)? + "\n")?;

    let folds: Vec<_> = entries.iter().map(|entry| fold_of(entry, &entries)).collect();
    let held_out = |fold| {
        eprintln!("holding out {fold}");
        let (test, train): (Vec<_>, Vec<_>) = (0..entries.len()).partition(|&bug| folds[bug] == fold);
        let train: Vec<_> = train.into_iter().map(|bug| &examples[bug]).collect();
        let rankers = training::rankers(&train);
        let models: Vec<_> = (seed..).take(SEEDS).map(|seed| training::with_policy(&rankers, &train, seed)).collect();
        let score = |bug: usize| Ok(Scored { fold, scores: replay::replay(&entries[bug], &models)? });
        test.into_par_iter().map(score).collect::<Result<Vec<_>>>()
    };
    let scored = BTreeSet::from_iter(folds.clone()).into_par_iter().map(held_out).collect::<Result<Vec<_>>>()?;
    tables::print(&scored.into_iter().flatten().collect::<Vec<_>>());
    Ok(())
}
