//! Records the outcomes of trials in a history file.

use std::path::Path;

use fixpick_core::features::Bug;
use fixpick_core::history::{DetailedAttempt, Outcome};

use super::Trial;
use crate::history_file::{HistoryFile, now};
use crate::{Monitor, Result, Verdict, Warning};

/// The history file to record trials in, and the bug name and seed to record them under.
#[derive(Debug, Clone)]
pub struct Recording {
    pub(crate) history: HistoryFile,
    /// The user's name for the bug.
    pub(crate) name: Option<String>,
    /// Runs with different seeds are kept as repetitions.
    pub(crate) seed: Option<u64>,
}

impl Recording {
    /// Opens the history. The file and the bug's name are validated here, so that recording does not fail after a long
    /// trial.
    pub fn new(history: &Path, name: Option<String>, seed: Option<u64>) -> Result<Self> {
        let history = HistoryFile::open(history)?;
        history.read()?.record(&Bug::default(), name.clone(), "any", Outcome::Crashed.into(), 0)?;
        Ok(Self { history, name, seed })
    }

    /// Records a trial, unless it is inconclusive.
    pub(super) fn add(&self, bug: &Bug, trial: &Trial, monitor: &Monitor) -> Result<()> {
        if trial.verdict == Some(Verdict::Inconclusive) {
            return Ok(());
        }
        let seed = self.seed.map(|seed| seed.to_string());
        let run = DetailedAttempt { attempt: trial.attempt.clone(), seed, details: trial.details.clone() };
        let outcome = self
            .history
            .update(|history| Ok(history.record_run(bug, self.name.clone(), &trial.tool, run, now())?))?;
        if outcome != trial.attempt.outcome {
            monitor.warn(Warning::EarlierOutcomeKept { tool: trial.tool.clone(), outcome });
        }
        Ok(())
    }
}
