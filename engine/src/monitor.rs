//! Progress going out, and cancellation coming in.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::generate::Candidate;
use crate::{Trial, Validation};

/// Something that the user may want to see while they wait.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The tests are about to run without a patch.
    CheckingUnpatched,
    /// A step of unknown length begins.
    Stage(&'a str),
    /// How far a long task is, from 0 to 1.
    Progress {
        task: &'a str,
        done: f64,
    },
    Located {
        file: &'a str,
        line: usize,
    },
    Generating {
        tool: &'a str,
    },
    /// `number` counts from 1. `total` grows with it where changes are made as they are needed.
    Tested {
        number: usize,
        total: usize,
        candidate: &'a Candidate,
        validation: &'a Validation,
    },
    /// The project's own build is about to test a change, which may have passed in the warm JVM.
    Building {
        has_passed_once: bool,
    },
    Finished(&'a Trial),
    Warning(&'a str),
}

/// A wish to stop. Clones share it, and any thread or signal handler may set it.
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

/// What every long call takes.
#[derive(Clone)]
pub struct Monitor {
    cancels: Vec<Cancel>,
    deadline: Option<Instant>,
    on_event: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Monitor {
    /// `on_event` may be called from several threads.
    pub fn new(cancel: Cancel, on_event: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { cancels: vec![cancel], deadline: None, on_event: Arc::new(on_event) }
    }

    /// It shows nothing, and never cancels.
    pub fn silent() -> Self {
        Self::new(Cancel::default(), |_| {})
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancels.iter().any(Cancel::is_cancelled)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The same, but `cancel` stops it too.
    pub(crate) fn also_cancelled_by(&self, cancel: &Cancel) -> Self {
        let mut monitor = self.clone();
        monitor.cancels.push(cancel.clone());
        monitor
    }

    /// The same, but cancelled from this time on.
    pub(crate) fn until(&self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self.clone() }
    }

    pub(crate) fn tell(&self, event: Event) {
        (self.on_event)(event);
    }

    pub fn warn(&self, warning: &str) {
        self.tell(Event::Warning(warning));
    }
}
