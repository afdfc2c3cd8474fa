//! The stored form of a bug: its features and hashes, without any source text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

/// The version of the feature extractor. Increase it whenever the same code would give different features.
///
/// A history contains no source code to extract features from again, so this number is the only way to recognise
/// outdated records. Nothing compares it while there is only one version.
pub(super) const EXTRACTOR_VERSION: u32 = 1;

/// A bug, described by its features. It contains no source text, so a history can be shared.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bug {
    /// A hash of the tokens of the faulty lines and of their enclosing methods. It ignores whitespace and comments.
    pub fingerprint: String,
    /// The error class of each failing test, in order.
    pub errors: Vec<String>,
    /// The version of the feature extractor that produced this record.
    pub extractor: u32,
    /// Runs of adjacent faulty lines.
    pub hunks: Vec<Vec<Line>>,
    /// Named numbers: features for E-APR and the planner, and hashes of the bug's location. New names may be added
    /// without changing the stored format.
    pub measures: BTreeMap<String, f64>,
}

/// The features of one faulty line.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    /// The paper's feature BF1: Spoon's name for the first syntax element that starts and ends on the line.
    pub kind: Option<String>,
    /// The paper's feature BF2: the kinds of the other syntax elements in the statement.
    pub children: Vec<String>,
    /// The patterns that match under the paper's rules. P4 depends on the error and is never stored.
    pub paper: Vec<String>,
    /// The patterns that match under ToolRanker's rules.
    pub toolranker: Vec<String>,
}

impl Bug {
    pub fn lines(&self) -> impl Iterator<Item = &Line> + Clone {
        self.hunks.iter().flatten()
    }

    /// The value of a measure, or 0 if it is absent.
    pub(crate) fn measure(&self, name: &str) -> f64 {
        self.measures.get(name).copied().unwrap_or(0.0)
    }

    /// The measures that describe the code, without the hashes of its location.
    pub(crate) fn code_measures(&self) -> BTreeMap<String, f64> {
        let mut measures = self.measures.clone();
        measures.retain(|name, _| !PLACE_MEASURES.contains(&name.as_str()));
        measures
    }

    fn place(&self) -> [Option<f64>; 2] {
        PLACE_MEASURES.map(|name| self.measures.get(name).copied())
    }

    /// Whether two bugs have the same code and the same location. A location hash that either one lacks is ignored.
    pub(crate) fn is_same_place(&self, other: &Self) -> bool {
        let agree = |(ours, theirs): (Option<f64>, Option<f64>)| ours.is_none() || theirs.is_none() || ours == theirs;
        self.fingerprint == other.fingerprint && self.place().into_iter().zip(other.place()).all(agree)
    }

    /// The bug's id in a history: its fingerprint, followed by a hash of its location and errors if it has any.
    ///
    /// The hash keeps merged histories from confusing equal code in two locations, or runs with different errors.
    pub fn record_id(&self) -> String {
        let place = self.place().map(|hash| hash.map(|hash| hash.to_string()).unwrap_or_default());
        let details = [&place[..], &self.errors].concat().join(" ");
        if details.trim().is_empty() {
            return self.fingerprint.clone();
        }
        format!("{}@{:08x}", self.fingerprint, xxh64(details.as_bytes(), 0) as u32)
    }

    /// The part of a [`Self::record_id`] that is the fingerprint.
    pub(crate) fn fingerprint_in(id: &str) -> &str {
        id.split_once('@').map_or(id, |(fingerprint, _)| fingerprint)
    }

    /// Whether the faulty lines contain code, rather than only blank lines and comments.
    pub fn has_code(&self) -> bool {
        self.measure("tokens") > 0.0
    }

    /// Whether all faulty lines are in one method. Tools that rewrite a single function require this.
    pub fn is_single_function(&self) -> bool {
        self.measure("methods") <= 1.0 && self.measure("lines_outside_methods") == 0.0
    }
}

/// The names of the measures that hash a bug's location: its class, and its position in the method. They are kept among
/// the measures because those are the extensible part of the stored format.
///
/// An absent hash means unknown: a pasted method has no class, and records written by version 0.1 have neither.
pub(super) const PLACE_MEASURES: [&str; 2] = ["place_class", "place_in_method"];
