use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

/// Raised whenever the same code would give other features. A history holds no code to extract them from again, so
/// a later extractor can tell old records only by this. With one version so far, nothing has to read it.
pub(super) const EXTRACTOR_VERSION: u32 = 1;

/// A bug as features. It holds no source text, so a history can be shared.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bug {
    /// A hash of the faulty lines' tokens and their methods', blind to spacing and comments.
    pub fingerprint: String,
    /// The error class of each failing test, in order.
    pub errors: Vec<String>,
    pub extractor: u32,
    /// Runs of adjacent faulty lines.
    pub hunks: Vec<Vec<Line>>,
    /// An open set of named numbers: features for E-APR and the planner, and hashes of the bug's place.
    pub measures: BTreeMap<String, f64>,
}

/// The features of one faulty line.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    /// BF1: Spoon's name for the first element that starts and ends on the line.
    pub kind: Option<String>,
    /// BF2: the kinds of the other elements in the statement.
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

    pub(crate) fn measure(&self, name: &str) -> f64 {
        self.measures.get(name).copied().unwrap_or(0.0)
    }

    /// The measures that describe the code, without those that only say where it is.
    pub(crate) fn code_measures(&self) -> BTreeMap<String, f64> {
        let mut measures = self.measures.clone();
        measures.retain(|name, _| !PLACE_MEASURES.contains(&name.as_str()));
        measures
    }

    fn place(&self) -> [Option<f64>; 2] {
        PLACE_MEASURES.map(|name| self.measures.get(name).copied())
    }

    /// The same code, in the same place as far as both know theirs.
    pub(crate) fn is_same_place(&self, other: &Self) -> bool {
        let agree = |(ours, theirs): (Option<f64>, Option<f64>)| ours.is_none() || theirs.is_none() || ours == theirs;
        self.fingerprint == other.fingerprint && self.place().into_iter().zip(other.place()).all(agree)
    }

    /// Its id in a history: the fingerprint, then a hash of its place and errors. So histories merge without
    /// mixing up two places, or filing one run under another's errors.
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

    /// False if the faulty lines are blank, or only comments.
    pub fn has_code(&self) -> bool {
        self.measure("tokens") > 0.0
    }

    /// Whether all faulty lines are in one method, which tools that rewrite one function need.
    pub fn is_single_function(&self) -> bool {
        self.measure("methods") <= 1.0 && self.measure("lines_outside_methods") == 0.0
    }
}

/// Hashes, kept among a bug's measures because those are the open part of the stored form.
/// One that is absent is unknown: a pasted method has no class, and version 0.1 stored neither.
pub(super) const PLACE_MEASURES: [&str; 2] = ["place_class", "place_in_method"];
