//! Trains the patch ranker, and measures it on bugs that it was not trained on.

mod bug;
mod codrep;
mod examples;
mod omissions;
mod places;
mod training;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use bug::Entry;
use fixpick_core::suggest::Weights;
use places::{COLUMNS, Places, counts, places, print_row};
use rayon::prelude::*;

use crate::data::Folders;
use crate::listwise::SparseList;

/// The projects that ELIXIR was evaluated on. Their fixes, and those of `TRAINING_PROJECTS`, were seen while the patch
/// schemas were written. Of the two lists, only `TRAINING_PROJECTS` is used to fit the weights.
const ELIXIRS_PROJECTS: [&str; 4] = ["Chart", "Lang", "Math", "Time"];
const TRAINING_PROJECTS: [&str; 3] = ["Cli", "Closure", "Jsoup"];
const FIXED_BY_ELIXIR: &str = "Chart_1 Chart_8 Chart_9 Chart_11 Lang_6 Lang_24 Lang_26 Lang_33 Lang_38 Lang_43 Lang_57 Lang_59 \
    Math_5 Math_30 Math_33 Math_34 Math_50 Math_57 Math_58 Math_59 Math_70 Math_75 Math_82 Math_85 Time_4 Time_15";
const TASKS_PER_OMISSION: usize = 4;
const ABLATIONS: [(&str, &[&str]); 7] = [
    ("distance", &["distance"]),
    ("context", &["context"]),
    ("frequency", &["frequency"]),
    ("report", &["report", "quoted"]),
    ("the failing test", &["in_test", "in_failure", "error_match"]),
    ("token runs", &["surprise", "mean_surprise", "old_surprise", "echo", "old_echo", "near_echo"]),
    ("the lines that a patch covers", &["covers", "overreach"]),
];

/// Trains and saves the weights. Then prints the results for ELIXIR's projects, and for each training project with
/// weights that were fitted without it.
pub fn train_and_save(folders: &Folders, codrep: &Path, ablate: bool, with_set_aside: bool, out: &Path) -> Result<()> {
    let tasks = codrep::tasks(codrep)?;
    // A few files are too large or too broken to read.
    let mut edits: Vec<_> = tasks.par_iter().filter_map(|task| examples::example(&task.read().ok()?).ok()?).collect();
    eprintln!("{} of {} edits are among the candidates", edits.len(), tasks.len());
    let real = edits.len();
    let omitted =
        |(turn, task): (usize, &codrep::Task)| examples::example(&omissions::made_in(task.read().ok()?, turn)?).ok()?;
    edits.par_extend(tasks.par_iter().step_by(TASKS_PER_OMISSION).enumerate().filter_map(omitted));
    eprintln!("and {} synthetic omission bugs", edits.len() - real);
    let entries = entries(folders, with_set_aside)?;
    let own = entries.par_iter().filter(|entry| TRAINING_PROJECTS.contains(&entry.project()));
    let fixes = own
        .map(|entry| Ok((entry.project(), examples::of_each_hunk(entry.read(folders)?)?)))
        .collect::<Result<Vec<_>>>()?;
    let fixes_without = |held_out: &str| -> Vec<&SparseList> {
        fixes.iter().filter(|fix| fix.0 != held_out).flat_map(|fix| &fix.1).collect()
    };
    eprintln!("and {:.0} hunks of fixes", fixes_without("").iter().map(|list| list.share).sum::<f64>());

    let of_edits = training::on_edits(&edits, &[]);
    let weights = training::on_fixes(&of_edits, &fixes_without(""), &[]);
    let by_name: BTreeMap<_, _> = Weights::names().zip(&weights.0).collect();
    std::fs::write(out.join("suggest-weights.json"), serde_json::to_string_pretty(&by_name)? + "\n")?;

    let mut sets = vec![("all features".to_string(), weights), ("CodRep alone".into(), Weights(of_edits.to_vec()))];
    if ablate {
        let without = |&(name, features): &(&str, &[&str])| {
            (
                format!("without {name}"),
                training::on_fixes(&training::on_edits(&edits, features), &fixes_without(""), features),
            )
        };
        sets.par_extend(ABLATIONS.par_iter().map(without));
    }
    let held_out = BTreeMap::from(
        TRAINING_PROJECTS.map(|project| (project, training::on_fixes(&of_edits, &fixes_without(project), &[]))),
    );
    let weights_for = |project: &str| match held_out.get(project) {
        Some(own) => vec![own],
        None => sets.iter().map(|set| &set.1).collect(),
    };
    let mut scored = score(folders, &entries, weights_for)?;
    if with_set_aside {
        save_study(&scored, out)?;
    }
    scored.retain(|bug| bug.0.has_one_hunk());
    print_tables(&scored);
    let others: Vec<_> =
        scored.iter().filter(|bug| !held_out.contains_key(bug.0.project())).map(|bug| &bug.1).collect();
    println!(
        "\n| On the {} bugs outside the training projects | Top 1 | Top 10 | Top 50 |\n|---|--:|--:|--:|",
        others.len()
    );
    sets.iter().enumerate().for_each(|(index, set)| println!("| {} | {} |", set.0, counts(&others, index)));
    Ok(())
}

fn save_study(scored: &[(&Entry, Places)], out: &Path) -> Result<()> {
    let mut rows = String::from("bug,outcome\n");
    for (entry, places) in scored {
        let outcome = if places.by_weights[0].is_some() { "correct" } else { "failed" };
        rows += &format!("{},{outcome}\n", entry.name());
    }
    Ok(std::fs::write(out.join("fixpick-study.csv"), rows)?)
}

/// The bugs to use. Set-aside projects are included only on request, because results on them stop being an unbiased
/// test once they have been looked at.
fn entries(folders: &Folders, with_set_aside: bool) -> Result<Vec<Entry>> {
    let mut entries = Entry::all(folders)?;
    entries.retain(|entry| with_set_aside || !is_set_aside(entry));
    Ok(entries)
}

fn is_set_aside(entry: &Entry) -> bool {
    !ELIXIRS_PROJECTS.contains(&entry.project()) && !TRAINING_PROJECTS.contains(&entry.project())
}

pub fn evaluate(folders: &Folders, with_set_aside: bool) -> Result<()> {
    let mut entries = entries(folders, with_set_aside)?;
    entries.retain(|entry| entry.has_one_hunk() && !TRAINING_PROJECTS.contains(&entry.project()));
    print_tables(&score(folders, &entries, |_| vec![Weights::shipped()])?);
    Ok(())
}

fn score<'e, 'w>(
    folders: &Folders,
    entries: &'e [Entry],
    weights_for: impl Fn(&str) -> Vec<&'w Weights> + Sync,
) -> Result<Vec<(&'e Entry, Places)>> {
    entries.par_iter().map(|entry| Ok((entry, places(&entry.read(folders)?, &weights_for(entry.project()))?))).collect()
}

fn print_tables(scored: &[(&Entry, Places)]) {
    for (entry, places) in scored.iter().filter(|bug| bug.1.is_candidate || bug.1.by_weights[0].is_some()) {
        let place = places.by_weights[0].map_or("below 50".into(), |place| place.to_string());
        println!("{:20} {place} of {}", entry.name(), places.candidates);
    }
    let rows = |name: &str, is_wanted: &dyn Fn(&Entry) -> bool| {
        let bugs: Vec<_> = scored.iter().filter(|bug| is_wanted(bug.0)).map(|bug| &bug.1).collect();
        if !bugs.is_empty() {
            print_row(name, &bugs);
        }
    };
    println!("\n| One hunk {COLUMNS}");
    for project in scored.iter().map(|bug| bug.0.project()).collect::<std::collections::BTreeSet<_>>() {
        rows(project, &|entry| entry.project() == project);
    }
    rows("ELIXIR's projects", &|entry| ELIXIRS_PROJECTS.contains(&entry.project()));
    rows("Training projects, each held out", &|entry| TRAINING_PROJECTS.contains(&entry.project()));
    rows("Set aside", &is_set_aside);
    rows("Fixed by ELIXIR", &|entry| FIXED_BY_ELIXIR.split_whitespace().any(|bug| bug == entry.name()));
}
