//! Audits a history from its records alone, without source text: repeated bugs, training-data leaks and mixed settings.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::history::{Evidence, Origin, Outcome};

/// The audit of a history.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub studies: Vec<StudySummary>,
    /// Groups of bugs with the same faulty code in the same method.
    pub same_bugs: Vec<Vec<String>>,
    /// Learned tools whose training data is not on record.
    pub undisclosed_training: Vec<String>,
    /// Learned tools whose training data may be later than the fixes they were scored on.
    pub later_training: Vec<String>,
    pub warnings: Vec<String>,
}

/// One study's settings beside its results.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudySummary {
    pub name: String,
    pub settings: Origin,
    pub tools: usize,
    pub bugs: usize,
    /// The number of bugs that some tool fixed correctly.
    pub correct: usize,
    pub plausible: usize,
}

impl Review {
    /// The bugs to drop as repeats: all but the first of each group in `same_bugs`.
    pub fn repeated_bugs(&self) -> BTreeSet<String> {
        self.same_bugs.iter().flat_map(|group| &group[1..]).cloned().collect()
    }
}

/// Audits the evidence, and summarizes each of its studies.
pub fn review(evidence: &Evidence) -> Review {
    let summary = |(origin, (name, settings)): (usize, &(String, Origin))| {
        let bugs_with = |least: Outcome| {
            evidence
                .cases
                .iter()
                .filter(|case| case.runs.iter().any(|run| run.origin == origin && run.outcome >= least))
                .count()
        };
        StudySummary {
            name: name.clone(),
            settings: settings.clone(),
            tools: evidence
                .runs()
                .filter(|run| run.origin == origin)
                .map(|run| run.tool)
                .collect::<BTreeSet<_>>()
                .len(),
            bugs: bugs_with(Outcome::Crashed),
            correct: bugs_with(Outcome::Correct),
            plausible: bugs_with(Outcome::Plausible),
        }
    };
    let mut by_fingerprint: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for case in evidence.cases.iter().filter(|case| !case.bug.fingerprint.is_empty()) {
        by_fingerprint.entry(&case.bug.fingerprint).or_default().push(case.name.clone());
    }
    let is_later = |tool: usize, origin: usize| {
        evidence.tools[tool]
            .1
            .trained_until
            .zip(evidence.origins[origin].1.fixes_from)
            .is_some_and(|(trained, fixes)| trained >= fixes)
    };
    let later: BTreeSet<_> = evidence.runs().filter(|run| is_later(run.tool, run.origin)).map(|run| run.tool).collect();
    let undisclosed = evidence
        .tools
        .iter()
        .filter(|(_, tool)| (tool.learned || tool.language_model) && tool.training_data.is_empty());
    let mut review = Review {
        studies: evidence.origins.iter().enumerate().map(summary).collect(),
        same_bugs: by_fingerprint.into_values().filter(|names| names.len() > 1).collect(),
        undisclosed_training: undisclosed.map(|(name, _)| name.clone()).collect(),
        later_training: later.into_iter().map(|tool| evidence.tools[tool].0.clone()).collect(),
        warnings: Vec::from_iter(evidence.mixed_settings()),
    };
    for (tools, problem) in [
        (&review.undisclosed_training, "No training data is on record, so leakage cannot be ruled out"),
        (&review.later_training, "Training data may be later than the benchmark's fixes, and so may contain them"),
    ] {
        if !tools.is_empty() {
            review.warnings.push(format!("{problem}: {}.", tools.join(", ")));
        }
    }
    review.warnings.extend(review.same_bugs.iter().map(|names| format!("{} are the same bug.", names.join(" and "))));
    review
}
