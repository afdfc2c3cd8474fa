//! Finds duplicated code within one set of files or between two. MinHash keeps the time linear in their size.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};
use xxhash_rust::xxh64::xxh64;

use super::units::{CodeFile, CodePlace, Level, Unit, units};
use crate::text::counted;

/// The least Jaccard similarity of shingles (runs of tokens) at which two pieces of code are near-duplicates.
const NEAR: f64 = 0.7;
/// Code with fewer distinct shingles than this is not indexed for near-duplicates, because it would match by chance.
const FEWEST_SHINGLES: usize = 25;
/// The number of MinHash bands, of three hashes each. A pair at the `NEAR` threshold shares a band 99.9% of the time.
const BANDS: u64 = 16;
const FULLEST_BUCKET: usize = 20;

/// How closely a copy matches the original, from closest to loosest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Likeness {
    /// The same tokens.
    Exact,
    /// The same tokens, apart from consistently renamed identifiers.
    Renamed,
    /// Mostly the same runs of tokens, ignoring identifiers.
    Near,
}

/// A piece of code and its closest copy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Duplicate {
    pub level: Level,
    pub likeness: Likeness,
    pub similarity: f64,
    pub place: CodePlace,
    pub copy: CodePlace,
}

/// What two sets of code share.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CodeOverlap {
    pub duplicates: Vec<Duplicate>,
    /// The bugs whose faulty method or statement has a copy. Sharing a file is not enough.
    pub overlapping_bugs: BTreeSet<String>,
    /// Packages in both sets: a sign of one project in both training and test data.
    pub shared_packages: BTreeSet<String>,
    /// An error message for each file that could not be parsed. Those files were not checked for copies.
    pub skipped_files: Vec<String>,
    /// Set if every file on one side was skipped, in which case nothing was compared.
    pub unreadable_side: Option<UnreadableSide>,
}

/// The side of a comparison on which no file could be parsed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Display)]
pub enum UnreadableSide {
    #[strum(to_string = "None of the code to check could be read as Java, so nothing was compared.")]
    ToCheck,
    #[strum(to_string = "None of the code to compare with could be read as Java, so nothing was compared.")]
    ToCompareWith,
}

impl CodeOverlap {
    pub fn count(&self, level: Level, likeness: Likeness) -> usize {
        self.duplicates.iter().filter(|found| found.level == level && found.likeness == likeness).count()
    }

    /// A warning for each skipped file, and one if the two sides share a package.
    pub fn warnings(&self) -> Vec<String> {
        let shared = self.shared_packages.first().map(|package| {
            format!("A project is in both training and test data: both sets hold the package {package}.")
        });
        self.skipped_files.iter().map(|why| format!("Skipped {why}")).chain(shared).collect()
    }

    /// A note to show beside the counts of copies if skipped files make them incomplete.
    pub fn caveat(&self) -> Option<String> {
        let skipped = self.skipped_files.len();
        (skipped > 0).then(|| {
            format!("This is incomplete: {} could not be read, and may hold copies.", counted(skipped, "file"))
        })
    }
}

#[derive(Default)]
struct Index {
    units: Vec<Unit>,
    buckets: HashMap<(Level, u64), Vec<usize>>,
}

fn keys(unit: &Unit) -> impl Iterator<Item = (Level, u64)> {
    let least = |seed: u64| unit.shingles.iter().map(|shingle| xxh64(&shingle.to_le_bytes(), seed)).min().unwrap_or(0);
    let bands = if unit.shingles.len() >= FEWEST_SHINGLES { 0..BANDS } else { 0..0 };
    let bands = bands.map(move |band| (0..3).fold(band, |key, row| xxh64(&least(band * 3 + row).to_le_bytes(), key)));
    [unit.exact, unit.renamed].into_iter().chain(bands).map(|key| (unit.level, key))
}

impl Index {
    fn add(&mut self, unit: Unit) {
        for key in keys(&unit) {
            let bucket = self.buckets.entry(key).or_default();
            if bucket.len() < FULLEST_BUCKET {
                bucket.push(self.units.len());
            }
        }
        self.units.push(unit);
    }

    fn closest(&self, unit: &Unit, may_share_owner: bool) -> Option<Duplicate> {
        let candidates: BTreeSet<_> = keys(unit).filter_map(|key| self.buckets.get(&key)).flatten().collect();
        let others = candidates.into_iter().map(|&index| &self.units[index]);
        let copies =
            others.filter(|other| may_share_owner || other.place.owner != unit.place.owner).filter_map(|other| {
                let shared =
                    unit.shingles.iter().filter(|shingle| other.shingles.binary_search(shingle).is_ok()).count();
                let similarity = shared as f64 / (unit.shingles.len() + other.shingles.len() - shared) as f64;
                let likeness = match other {
                    _ if other.exact == unit.exact => Likeness::Exact,
                    _ if other.renamed == unit.renamed => Likeness::Renamed,
                    _ => (similarity >= NEAR).then_some(Likeness::Near)?,
                };
                Some(Duplicate {
                    level: unit.level,
                    likeness,
                    similarity,
                    place: unit.place.clone(),
                    copy: other.place.clone(),
                })
            });
        copies.min_by(|a, b| a.likeness.cmp(&b.likeness).then(b.similarity.total_cmp(&a.similarity)))
    }
}

/// Finds copies in `against` of the code in `files`.
/// If `against` is `None`, each file is compared with the earlier ones in `files` that belong to other bugs.
pub fn find_duplicates(files: &[CodeFile], against: Option<&[CodeFile]>, progress: &mut dyn FnMut(f64)) -> CodeOverlap {
    let (mut overlap, mut index, mut their_packages) = (CodeOverlap::default(), Index::default(), BTreeSet::new());
    let (theirs, mut skipped) = (against.unwrap_or_default(), [0, 0]);
    for (position, file) in theirs.iter().chain(files).enumerate() {
        progress(position as f64 / (theirs.len() + files.len()) as f64);
        let (package, units) = units(file).unwrap_or_else(|error| {
            overlap.skipped_files.push(error.to_string());
            skipped[usize::from(position < theirs.len())] += 1;
            Default::default()
        });
        if position < theirs.len() {
            their_packages.insert(package);
        } else {
            overlap.duplicates.extend(units.iter().filter_map(|unit| index.closest(unit, against.is_some())));
            if !package.is_empty() && their_packages.contains(&package) {
                overlap.shared_packages.insert(package);
            }
        }
        if position < theirs.len() || against.is_none() {
            units.into_iter().for_each(|unit| index.add(unit));
        }
    }
    if skipped[0] == files.len() && !files.is_empty() {
        overlap.unreadable_side = Some(UnreadableSide::ToCheck);
    } else if skipped[1] == theirs.len() && !theirs.is_empty() {
        overlap.unreadable_side = Some(UnreadableSide::ToCompareWith);
    }
    let within_files = overlap.duplicates.iter().filter(|found| found.level != Level::File);
    overlap.overlapping_bugs = within_files.map(|found| found.place.owner.clone()).collect();
    overlap
}
