//! What tools may spend on one bug.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// What language models may spend together. Clones share it. The default has no limit.
#[derive(Debug, Clone, Default)]
pub(crate) struct SpendingLimit {
    dollars: Option<Arc<Mutex<f64>>>,
    deadline: Option<Instant>,
    /// By the models' names.
    ledgers: Arc<Mutex<HashMap<String, Ledger>>>,
}

/// What one model has used so far, over all groups of failing tests.
#[derive(Debug, Clone, Default)]
pub(super) struct Ledger {
    pub dollars: f64,
    pub requests: usize,
    /// Why asking it again is of no use, as after an exhausted quota.
    pub lasting_trouble: Option<ModelFailure>,
}

/// Why a model gave no answer. It is never the model's failure.
#[derive(Debug, Clone)]
pub(super) struct ModelFailure {
    /// In Fixpick's words, which a history may keep.
    pub reason: String,
    /// What to do, or the server's own words.
    pub remedy: String,
}

impl ModelFailure {
    pub fn new(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { reason: reason.into(), remedy: remedy.into() }
    }
}

impl SpendingLimit {
    pub fn of_dollars(dollars: f64) -> Self {
        Self { dollars: Some(Arc::new(dollars.into())), ..Self::default() }
    }

    /// The same dollars, to be spent within this time from now.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self.clone() }
    }

    pub(super) fn with_ledger<T>(&self, model: &str, work: impl FnOnce(&mut Ledger) -> T) -> T {
        work(self.ledgers.lock().expect("no holder panics").entry(model.into()).or_default())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dollars_are_shared_and_never_reserved_beyond_what_is_left() {
        let first = SpendingLimit::of_dollars(1.0);
        let second = first.within(Duration::ZERO);
        assert!(first.reserve(0.75) && !second.reserve(0.5));
        first.pay(-0.5);
        assert!(second.reserve(0.5));
        assert_eq!((first.dollars_left(), second.time_left()), (Some(0.25), Duration::ZERO));
    }
}
