//! Measures whether ranking patches with a caution last makes the first patch more often correct. It uses patches that
//! people have judged.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use fixpick_core::failure;
use fixpick_core::suggest::{Caution, cautions};

use crate::data::{Folders, read_text, read_tree};

struct Judged {
    is_correct: bool,
    cautions: Vec<Caution>,
}

/// `patches` holds folders such as `Math-82_C` (correct) and `Chart-9_P` (only plausible), at any depth.
pub fn run(folders: &Folders, patches: &Path) -> Result<()> {
    let mut by_bug: BTreeMap<String, Vec<Judged>> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(patches).sort_by_file_name() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy();
        if let (true, Some((bug, label @ ("C" | "P")))) = (entry.file_type().is_dir(), name.trim().rsplit_once('_')) {
            let bug = bug.replace('-', "_");
            let cautions = cautions_of(entry.path(), &bug, folders)?;
            by_bug.entry(bug).or_default().push(Judged { is_correct: label == "C", cautions });
        }
    }
    print_shares(&by_bug.values().flatten().collect::<Vec<_>>());
    by_bug.retain(|_, own| own.iter().any(|patch| patch.is_correct) && own.iter().any(|patch| !patch.is_correct));
    let mean = |chance: fn(&[Judged]) -> f64| {
        100.0 * by_bug.values().map(|own| chance(own)).sum::<f64>() / by_bug.len() as f64
    };
    println!(
        "\nOf {} bugs with patches of both kinds, the first is correct for {:.1}% with cautions last, and {:.1}% in random order.",
        by_bug.len(),
        mean(with_cautions_last),
        mean(|own| share_correct(&Vec::from_iter(own)))
    );
    Ok(())
}

fn cautions_of(folder: &Path, bug: &str, folders: &Folders) -> Result<Vec<Caution>> {
    let output = read_text(&folders.sources.join("fixes").join(bug).join("failure.txt")).unwrap_or_default();
    let (failures, tests) =
        (failure::parse(&output).unwrap_or_default(), read_tree(&folders.sources.join("tests").join(bug))?);
    let (mut old, mut new) = (String::new(), String::new());
    for file in std::fs::read_dir(folder)? {
        let diff = read_text(&file?.path())?;
        old += &side(&diff, '-');
        new += &side(&diff, '+');
    }
    Ok(cautions(&old, &new, &failures, &tests))
}

/// The old (`-`) or new (`+`) side of a diff's hunks. The diff is not applied, because many tools diff reformatted code
/// that matches no real file.
fn side(diff: &str, sign: char) -> String {
    let lines = diff.lines().filter(|line| !line.starts_with("--- ") && !line.starts_with("+++ "));
    lines.filter_map(|line| line.strip_prefix([' ', sign])).flat_map(|line| [line, "\n"]).collect()
}

fn share_correct(patches: &[&Judged]) -> f64 {
    patches.iter().filter(|patch| patch.is_correct).count() as f64 / patches.len() as f64
}

fn with_cautions_last(patches: &[Judged]) -> f64 {
    let plain: Vec<_> = patches.iter().filter(|patch| patch.cautions.is_empty()).collect();
    share_correct(&if plain.is_empty() { Vec::from_iter(patches) } else { plain })
}

fn print_shares(patches: &[&Judged]) {
    let row = |name: &str, holds: &dyn Fn(&Judged) -> bool| {
        let count = |is_correct| patches.iter().filter(|patch| patch.is_correct == is_correct && holds(patch)).count();
        println!("| {name} | {} | {} |", count(true), count(false));
    };
    println!("| Patches | Correct | Overfit |\n|---|--:|--:|");
    row("All", &|_| true);
    row("With any caution", &|patch| !patch.cautions.is_empty());
    for caution in [
        Caution::RemovesBehaviour,
        Caution::ConstantCondition,
        Caution::SpecialCasesTest,
        Caution::PastesExpectedText,
        Caution::AddsDeadCode,
    ] {
        row(&caution.to_string(), &|patch| patch.cautions.contains(&caution));
    }
}
