//! Formats an audit's findings as table rows, for both the page and the command line.

use strum::VariantArray;

use super::{CodeOverlap, Level, Likeness};
use crate::sheet;

impl CodeOverlap {
    /// For each level: its name, then the number of exact, renamed and near copies.
    pub fn count_rows(&self) -> Vec<Vec<String>> {
        let row = |&level: &Level| {
            let counts = Likeness::VARIANTS.iter().map(|&likeness| self.count(level, likeness).to_string());
            [level.to_string()].into_iter().chain(counts).collect()
        };
        Level::VARIANTS.iter().map(row).collect()
    }

    /// For each copy: its level, its likeness, and the two places. Methods and statements come before whole files.
    pub fn copy_rows(&self) -> Vec<Vec<String>> {
        let mut copies = Vec::from_iter(&self.duplicates);
        copies.sort_by_key(|found| found.level == Level::File);
        let rows = copies.into_iter().map(|found| {
            vec![found.level.to_string(), found.likeness.to_string(), found.place.to_string(), found.copy.to_string()]
        });
        rows.collect()
    }

    /// All rows of [`Self::copy_rows`] as CSV.
    pub fn to_csv(&self) -> String {
        sheet::write(&["level", "likeness", "code", "copy"], self.copy_rows().into_iter())
    }
}
