//! Progress reporting, warnings and cancellation for long-running calls.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::{LocatedBug, MostCost, Proposal, TestName, Trial, Validation, Warning};

/// Something that the user may want to see while they wait. The report holds all results, so events may be ignored.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// The user's own commands are about to run without a patch.
    CheckingUnpatched,
    /// A step of unknown length begins.
    Stage(&'a str),
    /// How far a long task is, from 0 to 1.
    Progress { task: &'a str, done: f64 },
    /// The results of the unpatched test run are taken from the cache.
    ReusingRun { age: Duration },
    /// How many tests of a Maven or Gradle build passed and failed without a patch.
    FirstRun { passed: usize, failed: usize },
    /// The failing tests did not pass on the code of any commit that was tried.
    NoCause { commits_tried: usize, is_shallow: bool },
    /// A repair has found the causes and the suspicious lines, and is about to try patches.
    Explained(&'a [LocatedBug]),
    /// The patches that follow must make `targets` pass.
    Targets { targets: &'a BTreeSet<TestName>, already_red: &'a BTreeSet<TestName> },
    /// Fixpick's own patches are tried for this `share` of the whole `budget`.
    Searching { share: Duration, budget: Duration },
    /// No patch passes all tests of a group, so smaller groups are tried.
    SplittingGroup,
    /// The best patches of this many groups are combined and tested as one patch.
    Combining(usize),
    /// The models are about to be asked. What is sent and received is kept in this folder.
    AskingModels(&'a Path),
    /// Code is about to be sent to this model for the first time.
    FirstRequest { model: &'a str, host: &'a str, cost: MostCost },
    /// These tools are in tools.toml but not in the plan, so they will not run.
    NotPlanned(&'a [String]),
    /// A tool starts to generate patches.
    Generating { tool: &'a str },
    /// A patch has been tested. `number` counts a tool's patches from 1. `most` is the maximum number that the tool
    /// will offer, if known.
    Tested { number: usize, most: Option<usize>, proposal: &'a Proposal, validation: &'a Validation },
    /// A Maven or Gradle build is about to test a change, which may have passed in the warm JVM.
    Building { has_passed_once: bool },
    /// A tool has finished its attempt at the bug.
    Finished(&'a Trial),
    /// A warning. Duplicates are reported only once.
    Warning(&'a Warning),
}

/// A cancellation flag. Clones share it, and any thread or signal handler may set it.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}

impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// Receives the progress events and warnings of a long-running call, and tells the call when to cancel.
#[derive(Clone)]
pub struct Monitor {
    cancels: Vec<Cancel>,
    deadline: Option<Instant>,
    on_event: Arc<dyn Fn(Event) + Send + Sync>,
    warnings: Arc<Mutex<Vec<Warning>>>,
}

impl Monitor {
    /// Creates a monitor that passes events to `on_event`, which may be called from several threads.
    pub fn new(cancel: Cancel, on_event: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { cancels: vec![cancel], deadline: None, on_event: Arc::new(on_event), warnings: Arc::default() }
    }

    /// A monitor that ignores all events and never cancels.
    pub fn silent() -> Self {
        Self::new(Cancel::default(), |_| {})
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancels.iter().any(Cancel::is_cancelled)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Returns a copy of this monitor that is also cancelled by `cancel`.
    pub(crate) fn also_cancelled_by(&self, cancel: &Cancel) -> Self {
        let mut monitor = self.clone();
        monitor.cancels.push(cancel.clone());
        monitor
    }

    /// Returns a copy of this monitor that is cancelled at `deadline`. This replaces any earlier deadline.
    pub(crate) fn until(&self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self.clone() }
    }

    pub(crate) fn emit(&self, event: Event) {
        (self.on_event)(event);
    }

    pub(crate) fn warn(&self, warning: Warning) {
        let mut warnings = self.warnings.lock().expect("no holder panics");
        if !warnings.contains(&warning) {
            self.emit(Event::Warning(&warning));
            warnings.push(warning);
        }
    }

    /// Reports the warnings that the core crate gave while reading test output or coverage, or while locating.
    pub(crate) fn warn_about_evidence(&self, remarks: &[String]) {
        remarks.iter().for_each(|remark| self.warn(Warning::AboutEvidence(remark.clone())));
    }

    /// The warnings of all calls that were given this monitor.
    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings.lock().expect("no holder panics").clone()
    }
}
