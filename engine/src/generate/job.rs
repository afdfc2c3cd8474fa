//! What the user's tools are told of one bug, and what they may spend on it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fixpick_core::locate::Location;

use crate::Project;

/// One bug's circumstances. All but the folder for logs may be left as they are.
#[derive(Clone)]
#[non_exhaustive]
pub struct Job<'a> {
    /// Each tool's log and patches go here.
    pub logs: PathBuf,
    pub name: String,
    pub seed: Option<u64>,
    /// The file with the bug report.
    pub report: Option<PathBuf>,
    /// The file with the tests' output without a patch.
    pub test_output: Option<PathBuf>,
    /// For a language model, the most suspicious first. Without any, it gets the bug's lines.
    pub lines: Vec<Location>,
    /// The discovered build, which knows the class path.
    pub build: Option<&'a Project>,
    pub allowance: Allowance,
}

impl Job<'_> {
    pub fn new(logs: &Path) -> Self {
        let (name, seed, report, test_output, lines, build, allowance) = Default::default();
        Self { logs: logs.into(), name, seed, report, test_output, lines, build, allowance }
    }
}

/// What language models may spend together. Clones share it. The default has no limit.
#[derive(Debug, Clone, Default)]
pub struct Allowance {
    dollars: Option<Arc<Mutex<f64>>>,
    deadline: Option<Instant>,
}

impl Allowance {
    pub fn of_dollars(dollars: f64) -> Self {
        Self { dollars: Some(Arc::new(dollars.into())), deadline: None }
    }

    /// The same dollars, to be spent within this time from now.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self.clone() }
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(super) fn dollars_left(&self) -> Option<f64> {
        self.dollars.as_ref().map(|dollars| *dollars.lock().expect("no holder panics"))
    }

    /// Sets dollars aside if that many are left. [`Self::pay`] with a negative amount gives them back.
    pub(super) fn reserve(&self, amount: f64) -> bool {
        let Some(dollars) = &self.dollars else { return true };
        let mut dollars = dollars.lock().expect("no holder panics");
        let is_enough = amount <= *dollars + 1e-12;
        if is_enough {
            *dollars -= amount;
        }
        is_enough
    }

    pub(super) fn pay(&self, amount: f64) {
        if let Some(dollars) = &self.dollars {
            *dollars.lock().expect("no holder panics") -= amount;
        }
    }
}
