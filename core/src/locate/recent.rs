//! Raises the scores of recently changed lines, because most failing builds passed a few changes earlier.

use std::collections::{BTreeMap, BTreeSet};

use super::Location;
use crate::error::Result;

/// A line within this many lines of a change counts as partly changed.
const NEAR: usize = 2;
const WEIGHT_OF_NEAR: f64 = 0.3;
/// The most that a changed line's score is multiplied by. It is limited because the fault may be an old one that a new
/// test exposed.
const GREATEST_FACTOR: f64 = 50.0;

/// The lines of each file that differ from an earlier version. For a deletion, the adjacent line counts as changed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ChangedLines(BTreeMap<String, BTreeSet<usize>>);

impl ChangedLines {
    /// The share of the total score that goes to the latest change. `SHARE_OF_EARLIER` goes to the few changes before
    /// it.
    pub const SHARE_OF_LATEST: f64 = 0.55;
    pub const SHARE_OF_EARLIER: f64 = 0.3;

    pub fn add(&mut self, path: &str, lines: impl IntoIterator<Item = usize>) {
        self.0.entry(path.into()).or_default().extend(lines);
    }

    /// Reads the changed lines from a unified diff whose new side is the current files. `paths` are the names of those
    /// files, and may have more or fewer leading folders than the diff's. Fails if the diff cannot be parsed.
    pub fn of_diff<'a>(diff: &str, paths: impl Iterator<Item = &'a str> + Clone) -> Result<Self> {
        let mut changed = Self::default();
        for (name, lines) in crate::change::changed_lines(diff.as_bytes())? {
            let shared_folders =
                |path: &&str| path.rsplit('/').zip(name.rsplit('/')).take_while(|(a, b)| a == b).count();
            if let Some(path) = paths.clone().max_by_key(shared_folders).filter(|path| shared_folders(path) > 0) {
                changed.add(path, lines);
            }
        }
        Ok(changed)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, path: &str, line: usize) -> bool {
        self.0.get(path).is_some_and(|lines| lines.contains(&line))
    }

    fn weight(&self, Location { file, line, .. }: &Location) -> f64 {
        let is_near = |lines: &BTreeSet<usize>| lines.range(line.saturating_sub(NEAR)..=line + NEAR).next().is_some();
        match self.0.get(file) {
            Some(lines) if lines.contains(line) => 1.0,
            Some(lines) if is_near(lines) => WEIGHT_OF_NEAR,
            _ => 0.0,
        }
    }

    /// Moves `share` of the total score to the changed lines, in proportion to their current scores, and sorts the
    /// lines again.
    pub fn favour(&self, lines: &mut [Location], share: f64) {
        let total: f64 = lines.iter().map(|line| line.score).sum();
        let of_changed: f64 = lines.iter().map(|line| line.score * self.weight(line)).sum();
        if of_changed <= 0.0 {
            return;
        }
        let factor = (share * total / of_changed).min(GREATEST_FACTOR);
        let scale = total / ((1.0 - share) * total + factor * of_changed);
        for line in lines.iter_mut() {
            line.score *= (1.0 - share + factor * self.weight(line)) * scale;
        }
        lines.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// Moves these lines to the top of the ranking and gives them most of the total score. Use it for lines that
    /// testing has shown to be the cause. If none of them is in the ranking, as with an annotation, all of them are
    /// added.
    pub fn put_first(&self, lines: &mut Vec<Location>) {
        const SHARE: f64 = 0.9;
        let mut first: Vec<_> = lines.extract_if(.., |line| self.has(&line.file, line.line)).collect();
        if first.is_empty() {
            for (file, numbers) in &self.0 {
                let place = |&line| Location { file: file.clone(), line, score: 0.0, shares: [0.0; 3], baseline: 0.0 };
                first.extend(numbers.iter().map(place));
            }
        }
        let Some(highest) = first.iter().map(|line| line.score).reduce(f64::max) else { return };
        first.iter_mut().for_each(|line| line.score += highest.max(1e-9) / 10.0);
        for (part, share) in [(&mut first, SHARE), (&mut *lines, 1.0 - SHARE)] {
            let total = part.iter().map(|line| line.score).sum::<f64>().max(f64::MIN_POSITIVE);
            part.iter_mut().for_each(|line| line.score *= share / total);
        }
        first.sort_by(|a, b| b.score.total_cmp(&a.score));
        lines.splice(0..0, first);
    }
}
