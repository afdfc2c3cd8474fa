//! Trains the patch ranker, and measures it on the four projects that it is never trained on.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use fixpick_core::java::SourceFile;
use fixpick_core::suggest::{Candidate, Feature, Request, Weights, candidates, canonical_code, ranked};
use fixpick_core::{failure, line_ranges};
use ndarray::Array1;
use strum::VariantArray;

use crate::data::{Folders, read_table, read_text, read_tree};
use crate::listwise::{Fit, List};

const TEST_PROJECTS: [&str; 4] = ["Chart", "Lang", "Math", "Time"];
const FIXED_BY_ELIXIR: &str = "Chart_1 Chart_8 Chart_9 Chart_11 Lang_6 Lang_24 Lang_26 Lang_33 Lang_38 Lang_43 Lang_57 Lang_59 \
    Math_5 Math_30 Math_33 Math_34 Math_50 Math_57 Math_58 Math_59 Math_70 Math_75 Math_82 Math_85 Time_4 Time_15";
const L2_CHOICES: [f64; 4] = [0.003, 0.01, 0.03, 0.1];

/// A real bug, the developer's fix, and what Fixpick proposes.
struct Fix {
    bug: String,
    project: String,
    is_single_hunk: bool,
    buggy: SourceFile,
    lines: Vec<usize>,
    fixed_code: String,
    candidates: Vec<Candidate>,
    list: List,
}

/// Blind to order and grouping, so that it picks out the few candidates worth parsing.
fn checksum(code: &str) -> i64 {
    code.replace("this.", "")
        .bytes()
        .filter(|byte| byte.is_ascii_graphic() && !b"(){}".contains(byte))
        .map(|byte| i64::from(byte).pow(3))
        .sum()
}

fn load(folders: &Folders, row: &BTreeMap<String, String>) -> Result<Fix> {
    let folder = folders.sources.join("fixes").join(&row["bug"]);
    let buggy = SourceFile { name: row["file"].clone(), text: read_text(&folder.join("buggy.java"))? };
    let mut files = read_tree(&folders.sources.join("trees").join(&row["bug"]))?;
    files.retain(|file| file.name != buggy.name);
    files.insert(0, buggy.clone());
    let mut lines = line_ranges::parse(&row["lines"], usize::MAX)?;
    lines.truncate(fixpick_core::suggest::MOST_LINES);
    let errors: Vec<_> =
        failure::parse(&read_text(&folder.join("failure.txt"))?)?.into_iter().map(|failure| failure.error).collect();
    let report = read_text(&folder.join("report.txt")).unwrap_or_default();
    let candidates =
        candidates(&Request { files: &files, faulty: &[(0, lines.clone())], report: &report, errors: &errors })?;
    let fixed_code = canonical_code(&read_text(&folder.join("fixed.java"))?)?;
    let wanted = checksum(&fixed_code) - checksum(&canonical_code(&buggy.text)?);
    let is_right = candidates.iter().map(|Candidate { edit, .. }| {
        checksum(&edit.replacement) - checksum(&buggy.text[edit.range.clone()]) == wanted
            && canonical_code(&edit.applied_to(&buggy.text)).is_ok_and(|code| code == fixed_code)
    });
    let mut list = List::new(
        candidates.iter().map(|candidate| candidate.inputs().collect()).collect(),
        Weights::names().count(),
        is_right.collect(),
    );
    list.offsets = candidates.iter().map(Candidate::offset).collect();
    Ok(Fix {
        bug: row["bug"].clone(),
        project: row["project"].clone(),
        is_single_hunk: row["hunks"] == "1",
        buggy,
        lines,
        fixed_code,
        candidates,
        list,
    })
}

fn load_all(folders: &Folders, is_wanted: impl Fn(&BTreeMap<String, String>) -> bool) -> Result<Vec<Fix>> {
    read_table(&folders.sources.join("fixes/fixes.csv"))?
        .iter()
        .filter(|row| is_wanted(row))
        .map(|row| load(folders, row))
        .collect()
}

fn training_fixes(folders: &Folders) -> Result<Vec<Fix>> {
    let mut fixes =
        load_all(folders, |row| row["one_line"] == "1" && !TEST_PROJECTS.contains(&row["project"].as_str()))?;
    let all = fixes.len();
    fixes.retain(|fix| fix.list.is_right.contains(&true));
    eprintln!("{} of {all} one-line training fixes are among the candidates", fixes.len());
    Ok(fixes)
}

/// Before any data, each action gets an equal share of belief, split among its candidates.
fn train<'a>(fixes: impl Iterator<Item = &'a Fix>, l2: f64, without: Option<Feature>) -> Array1<f64> {
    let prior = Array1::from_shape_fn(Weights::names().count(), |input| -f64::from(input == Feature::Crowd as usize));
    let fit = Fit { penalties: Array1::from_elem(prior.len(), l2), prior, steps: 400 };
    fit.weights(&Vec::from_iter(fixes.map(|fix| &fix.list)), |input| {
        without.is_none_or(|feature| feature as usize != input)
    })
}

/// The strength of the prior under which held-out training projects' fixes get the lowest mean log rank.
fn best_l2(fixes: &[Fix]) -> f64 {
    let projects: std::collections::BTreeSet<_> = fixes.iter().map(|fix| &fix.project).collect();
    let loss = |l2: f64| {
        let held_out = projects.iter().map(|&project| {
            let weights = train(fixes.iter().filter(|fix| fix.project != *project), l2, None);
            let log_rank = |fix: &Fix| {
                let scores = fix.list.scores(&weights);
                let best = scores
                    .iter()
                    .zip(&fix.list.is_right)
                    .filter(|pair| *pair.1)
                    .map(|pair| *pair.0)
                    .fold(f64::MIN, f64::max);
                (scores.iter().filter(|&&score| score >= best).count() as f64).ln()
            };
            fixes.iter().filter(|fix| fix.project == *project).map(log_rank).sum::<f64>()
        });
        held_out.sum::<f64>() / fixes.len() as f64
    };
    let losses = L2_CHOICES.map(|l2| (l2, loss(l2)));
    eprintln!("held-out mean log rank by L2: {losses:.3?}");
    losses.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(L2_CHOICES[0], |best| best.0)
}

pub fn train_and_save(folders: &Folders, out: &Path) -> Result<()> {
    let fixes = training_fixes(folders)?;
    let by_name: BTreeMap<_, _> = Weights::names().zip(train(fixes.iter(), best_l2(&fixes), None)).collect();
    Ok(std::fs::write(out.join("suggest-weights.json"), serde_json::to_string_pretty(&by_name)? + "\n")?)
}

/// The developer's fix's place among the 50 patches that a user would see.
fn place(fix: &Fix, weights: &Weights) -> Result<Option<usize>> {
    let right: Vec<_> =
        fix.candidates.iter().zip(&fix.list.is_right).filter(|pair| *pair.1).map(|pair| &pair.0.edit).collect();
    if right.is_empty() {
        return Ok(None);
    }
    let request =
        Request { files: std::slice::from_ref(&fix.buggy), faulty: &[(0, fix.lines.clone())], report: "", errors: &[] };
    let patches = ranked(&request, &fix.candidates, weights, 50)?;
    let place = patches.iter().position(|patch| right.contains(&&patch.edit));
    anyhow::ensure!(place.is_none_or(|at| {
        canonical_code(&patches[at].edit.applied_to(&fix.buggy.text)).is_ok_and(|code| code == fix.fixed_code)
    }));
    Ok(place.map(|at| at + 1))
}

pub fn evaluate(folders: &Folders) -> Result<()> {
    let is_listed = |bug: &str| FIXED_BY_ELIXIR.split_whitespace().any(|listed| listed == bug);
    let fixes = load_all(folders, |row| {
        TEST_PROJECTS.contains(&row["project"].as_str()) && (row["hunks"] == "1" || is_listed(&row["bug"]))
    })?;
    let mut found = 0;
    for fix in fixes.iter().filter(|fix| is_listed(&fix.bug)) {
        let place = place(fix, Weights::shipped())?;
        found += usize::from(place.is_some());
        let missed = if fix.list.is_right.contains(&true) { "below 50" } else { "not proposed" };
        println!(
            "{:9} {} of {}",
            fix.bug,
            place.map_or(missed.into(), |place| place.to_string()),
            fix.candidates.len()
        );
    }
    let single: Vec<_> = fixes.iter().filter(|fix| fix.is_single_hunk).collect();
    let proposed = single.iter().filter(|fix| fix.list.is_right.contains(&true)).count();
    println!(
        "{found} of ELIXIR's 26 are in the top 50.\n\n{} single-hunk bugs, {proposed} with the fix among the candidates",
        single.len()
    );
    println!("| Ranking | Top 1 | Top 10 | Top 50 |\n|---|--:|--:|--:|");
    let row = |name: &str, weights: &Weights| -> Result<()> {
        let places = single.iter().map(|fix| place(fix, weights)).collect::<Result<Vec<_>>>()?;
        let [one, ten, fifty] = [1, 10, 50].map(|top| places.iter().flatten().filter(|&&place| place <= top).count());
        println!("| {name} | {one} | {ten} | {fifty} |");
        Ok(())
    };
    row("Shipped weights", Weights::shipped())?;
    let [one, ten, fifty] = [1, 10, 50]
        .map(|top| single.iter().map(|fix| crate::scoring::chance_in_top(&fix.list.is_right, top)).sum::<f64>());
    println!("| Random order (exact mean) | {one:.1} | {ten:.1} | {fifty:.1} |");
    let training = training_fixes(folders)?;
    let l2 = best_l2(&training);
    for &feature in Feature::VARIANTS {
        row(&format!("Without {feature}"), &Weights(train(training.iter(), l2, Some(feature)).to_vec()))?;
    }
    Ok(())
}
