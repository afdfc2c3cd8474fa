//! The records that a history holds besides attempts: tools, origins, bugs, patterns and tallies.
//!
//! These types are serialized, so changing them changes the file format.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::features::{Bug, Line, PATTERNS};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A repair tool or model.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    pub family: String,
    pub link: String,
    pub year: Option<u32>,
    /// The ids of the patterns it implements: P1 to P13, or those of custom patterns.
    pub patterns: Vec<String>,
    /// Its `explicit_preferences` in ToolRanker's files, which the `toolranker` formula uses.
    pub keywords: Vec<String>,
    /// The price of one run.
    pub usd: Option<f64>,
    /// The date on which that price applied.
    pub priced: String,
    /// The duration of one run. If it is absent, the mean of the recorded times is used.
    pub seconds: Option<f64>,
    /// Whether it applies only to bugs within one function.
    pub single_function: bool,
    /// Whether the tool was trained on data.
    pub learned: bool,
    /// Whether it builds on a model pretrained on public code, which may include the benchmarks' fixes.
    pub language_model: bool,
    /// What a learned tool was trained on; empty when that is not on record.
    pub training_data: String,
    /// The last year that its training data can be from.
    pub trained_until: Option<u32>,
}

impl Tool {
    /// Takes ToolRanker's keywords, and the patterns that they stand for.
    pub(super) fn set_keywords(&mut self, keywords: Vec<String>) {
        let named =
            PATTERNS.iter().filter(|pattern| keywords.iter().any(|word| Some(word.as_str()) == pattern.keyword));
        self.patterns = named.map(|pattern| pattern.id.to_string()).collect();
        self.keywords = keywords;
    }

    /// Sets ToolRanker's keywords to those of its patterns.
    pub fn derive_keywords(&mut self) {
        let own = PATTERNS.iter().filter(|pattern| self.patterns.iter().any(|id| id == pattern.id));
        self.keywords = own.filter_map(|pattern| pattern.keyword).map(String::from).collect();
    }

    pub fn applies_to(&self, bug: &Bug) -> bool {
        !self.single_function || bug.is_single_function()
    }

    /// Warnings to show before running this tool on the bug.
    pub fn cautions(&self, bug: &Bug) -> Vec<String> {
        let cautions = [
            (!self.applies_to(bug), "It applies only to single-function bugs, and this is not one."),
            (
                self.language_model,
                "It may have seen the benchmark's bugs in training, so its chance on private code may be lower.",
            ),
        ];
        cautions.iter().filter(|caution| caution.0).map(|caution| caution.1.to_string()).collect()
    }
}

/// A study that attempts come from: its credit, and the settings under which its tools were run.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Origin {
    pub credit: String,
    pub date: String,
    pub localization: String,
    pub correctness: String,
    pub budget: String,
    pub attempted: String,
    /// The year of the benchmark's oldest fix.
    pub fixes_from: Option<u32>,
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let settings = [
            ("Date", &self.date),
            ("Localization", &self.localization),
            ("Correctness", &self.correctness),
            ("Budget", &self.budget),
            ("Attempted", &self.attempted),
            ("Credit", &self.credit),
        ];
        let known =
            settings.iter().filter(|setting| !setting.1.is_empty()).map(|(name, value)| format!("{name}: {value}."));
        f.write_str(&Vec::from_iter(known).join(" "))
    }
}

/// A stored bug. If an import gave only its name, it has no features and counts only towards overall rates.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BugRecord {
    // Features come first so that, in a merge, a record that has them beats one that does not.
    #[serde(skip_serializing_if = "is_default")]
    pub features: Option<Arc<Bug>>,
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
}

/// A user-defined repair pattern. A line matches if it has at least one entry of every list that is not empty.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CustomPattern {
    pub kinds: Vec<String>,
    pub children: Vec<String>,
    pub errors: Vec<String>,
}

impl CustomPattern {
    pub fn matches(&self, line: &Line, error: Option<&str>) -> bool {
        let allows = |wanted: &[String], has: &dyn Fn(&String) -> bool| wanted.is_empty() || wanted.iter().any(has);
        !is_default(self)
            && allows(&self.kinds, &|kind| line.kind.as_ref() == Some(kind))
            && allows(&self.children, &|child| line.children.contains(child))
            && allows(&self.errors, &|class| {
                error.is_some_and(|error| error == class || crate::failure::simple_name(error) == class)
            })
    }
}

/// A count of successful and failed attempts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Count {
    pub fixed: u32,
    pub failed: u32,
}

impl Count {
    pub fn total(self) -> u32 {
        self.fixed.saturating_add(self.failed)
    }

    /// The share of attempts that succeeded, or 0 if there are none.
    pub fn rate(self) -> f64 {
        f64::from(self.fixed) / f64::from(self.total().max(1))
    }

    /// The success rate with Laplace smoothing: both counts start at 1.
    pub fn smoothed_rate(self) -> f64 {
        (f64::from(self.fixed) + 1.0) / (f64::from(self.total()) + 2.0)
    }

    pub(crate) fn add(&mut self, other: Self) {
        *self =
            Self { fixed: self.fixed.saturating_add(other.fixed), failed: self.failed.saturating_add(other.failed) };
    }

    /// The 95% Wilson interval of the success rate. With no attempts, it is the whole range from 0 to 1.
    pub fn interval(self) -> (f64, f64) {
        const Z: f64 = 1.96;
        let (fixed, total) = (f64::from(self.fixed), f64::from(self.total()));
        let middle = (fixed + Z * Z / 2.0) / (total + Z * Z);
        let half = Z * (fixed * (1.0 - self.rate()) + Z * Z / 4.0).sqrt() / (total + Z * Z);
        ((middle - half).max(0.0), (middle + half).min(1.0))
    }

    pub(crate) fn times(self, times: u32) -> Self {
        Self { fixed: self.fixed * times, failed: self.failed * times }
    }

    pub(crate) fn of(is_fixed: bool) -> Self {
        Self { fixed: u32::from(is_fixed), failed: u32::from(!is_fixed) }
    }
}

/// One tool's success counts by feature, as stored in ToolRanker's files. A tally does not identify individual bugs.
#[derive(Debug, Clone, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tally {
    pub total: Count,
    pub kinds: BTreeMap<String, Count>,
    pub errors: BTreeMap<String, Count>,
}
