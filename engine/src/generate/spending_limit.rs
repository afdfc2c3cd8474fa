//! Limits on the money and time that tools may spend on one bug.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The dollars and time that all language models may spend together. Clones share the balance. The default has no
/// limit.
#[derive(Debug, Clone, Default)]
pub(crate) struct SpendingLimit {
    dollars: Option<Arc<Mutex<f64>>>,
    deadline: Option<Instant>,
    /// Each model's usage, by model name.
    ledgers: Arc<Mutex<HashMap<String, Ledger>>>,
}

/// What one model has used so far, over all groups of failing tests.
#[derive(Debug, Clone, Default)]
pub(super) struct Ledger {
    pub dollars: f64,
    pub requests: usize,
    /// Why further requests to this model are pointless, such as an exhausted quota.
    pub permanent_failure: Option<ModelFailure>,
}

/// Why a model gave no answer, such as an outage or a spent budget. It does not mean that the model's patch was wrong.
#[derive(Debug, Clone)]
pub(super) struct ModelFailure {
    /// The reason in Fixpick's own words, so that it is safe to store in a history.
    pub reason: String,
    /// Advice on what to do, or the server's own error message.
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

    /// Returns a limit that shares this one's dollars, and expires `time` from now.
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

    /// Deducts `amount` if that many dollars are left, and returns whether it did. [`Self::pay`] with a negative amount
    /// refunds them.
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
