//! The `check` command: tests diffs from any source, or the user's own edits, and gives a verdict.

mod working_tree;

use std::collections::BTreeSet;

pub use working_tree::{TreeReport, check_working_tree};

use crate::suite::Similarity;
use crate::test_name::listed;
use crate::{Conclusion, Error, Event, Monitor, Project, Result, TestName, Validation, Verdict, Warning};

/// The result of [`check`].
#[derive(Debug)]
pub struct CheckReport {
    /// One result for each diff, in order. After an interruption, the last ones are missing.
    pub validations: Vec<Validation>,
    pub targets: BTreeSet<TestName>,
    /// The failing tests that are not targets, and are allowed to keep failing.
    pub already_red: BTreeSet<TestName>,
    pub warnings: Vec<Warning>,
}

impl CheckReport {
    pub fn conclusion(&self) -> Conclusion {
        Conclusion::of(self.validations.iter().map(|validation| Some(validation.verdict)))
    }
}

/// Tests each unified diff separately. A diff passes only if it fixes all targets.
pub fn check(project: &Project, diffs: &[Vec<u8>], monitor: &Monitor) -> Result<CheckReport> {
    let targets = project.targets()?;
    if project.groups_of(&targets, Similarity::Loose).len() > 1 {
        monitor.warn(Warning::UnrelatedTargets);
    }
    let validator = project.validator(&targets, monitor)?;
    let already_red = validator.unpatched.already_red.clone();
    monitor.emit(Event::Targets { targets: &targets, already_red: &already_red });
    let mut validations = Vec::new();
    for (index, diff) in diffs.iter().enumerate() {
        let task = &format!("Testing patch {} of {}", index + 1, diffs.len());
        monitor.emit(Event::Progress { task, done: index as f64 / diffs.len() as f64 });
        match validator.validate_diff(diff, monitor) {
            Err(Error::Cancelled) => break,
            validation => validations.push(validation?),
        }
    }
    if !project.tests_not_run().is_empty() {
        for pass in validations.iter_mut().filter(|validation| validation.verdict == Verdict::Passes) {
            pass.reason = format!("the integration tests did not run: {}", listed(project.tests_not_run()));
        }
    }
    Ok(CheckReport { validations, targets, already_red, warnings: monitor.warnings() })
}
