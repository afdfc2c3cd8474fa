//! Records and looks up the user's own runs of tools.

use std::sync::Arc;

use super::attempt::with_seed;
use super::table::Stamped;
use super::{Attempt, AttemptKey, BugRecord, Details, History, OWN_RUNS, Outcome, names};
use crate::Result;
use crate::features::Bug;

/// An attempt together with its seed and details.
#[derive(Debug, Clone, PartialEq)]
pub struct DetailedAttempt {
    pub attempt: Attempt,
    /// Runs with different seeds are repetitions. They are all kept, and do not replace each other.
    pub seed: Option<String>,
    pub details: Details,
}

impl From<Attempt> for DetailedAttempt {
    fn from(attempt: Attempt) -> Self {
        Self { attempt, seed: None, details: Details::default() }
    }
}

impl From<Outcome> for DetailedAttempt {
    fn from(outcome: Outcome) -> Self {
        Attempt::from(outcome).into()
    }
}

impl DetailedAttempt {
    pub(super) fn checked(self) -> Result<Self> {
        self.attempt.check()?;
        Ok(Self { seed: self.seed.map(|seed| names::checked("seed", &seed)).transpose()?, ..self })
    }
}

impl History {
    /// Records the user's own run of a tool on a bug. It replaces that tool's earlier run with the same seed.
    ///
    /// Other tools' runs keep the test errors that they were recorded with.
    /// If `bug` has no test errors, the ones already stored for it are reused.
    pub fn record(
        &mut self,
        bug: &Bug,
        name: Option<String>,
        tool: &str,
        run: DetailedAttempt,
        now: u64,
    ) -> Result<()> {
        let DetailedAttempt { mut attempt, seed, mut details } = run.checked()?;
        let tool = names::checked("tool", tool)?;
        let name = name.map(|name| names::checked("bug", &name)).transpose()?;
        let earlier =
            self.own_repetition(bug, &tool, seed.as_deref()).map(|(key, attempt)| (key.clone(), attempt.clone()));
        let on_record = match &earlier {
            Some((key, _)) => self.bugs.get(&key.bug),
            None => self.latest_record_of(bug),
        };
        let name = name.or_else(|| on_record?.name.clone());
        let mut features = bug.clone();
        if features.errors.is_empty()
            && let Some(known) = on_record.and_then(|record| record.features.as_ref())
        {
            features.errors = known.errors.clone();
        }
        let key = AttemptKey { origin: with_seed(OWN_RUNS, seed.as_deref()), bug: features.record_id(), tool };
        if let Some((earlier_key, earlier)) = earlier {
            // When a patch is judged later, keep the time, cost and details of the run that produced it.
            if earlier.outcome.passes_tests() && attempt.outcome.passes_tests() {
                attempt = attempt.completed_from(&earlier);
                if details == Details::default() {
                    details = self.details(&earlier_key).cloned().unwrap_or_default();
                }
            }
            if earlier_key != key {
                self.attempts.set(earlier_key, None, now);
            }
        }
        self.bugs.set(key.bug.clone(), Some(BugRecord { name, features: Some(Arc::new(features)) }), now);
        self.attempts.set_with_details(key, Some(attempt), details.stored(), now);
        Ok(())
    }

    /// Records an automatically determined outcome, and returns the outcome that is stored afterwards.
    /// An earlier run is kept if a person judged it, or if its outcome is better.
    pub fn record_run(
        &mut self,
        bug: &Bug,
        name: Option<String>,
        tool: &str,
        run: DetailedAttempt,
        now: u64,
    ) -> Result<Outcome> {
        let outcome = run.attempt.outcome;
        match self.own_repetition(bug, tool.trim(), run.seed.as_deref()) {
            Some((_, earlier)) if earlier.outcome > outcome => Ok(earlier.outcome),
            _ => self.record(bug, name, tool, run, now).map(|()| outcome),
        }
    }

    /// Adjusts the timestamps in `incoming` so that, when it is merged with this history, a person's judgement wins
    /// over any automatic outcome, even a later one.
    pub(super) fn protect_judgements(&self, incoming: &mut Self) {
        for (key, theirs) in &mut incoming.attempts.rows {
            let Some(ours) = self.attempts.rows.get(key) else { continue };
            let (Some(our_attempt), Some(their_attempt)) = (&ours.value, &theirs.value) else { continue };
            if our_attempt.outcome.is_judgement() && !their_attempt.outcome.is_judgement() {
                theirs.at = theirs.at.min(ours.at);
            } else if their_attempt.outcome.is_judgement() && !our_attempt.outcome.is_judgement() {
                theirs.at = theirs.at.max(ours.at);
            }
        }
    }

    /// Merges `other` in, without letting an automatic outcome replace a person's judgement.
    pub fn merge_keeping_judgements(&mut self, mut other: Self) {
        self.protect_judgements(&mut other);
        self.merge(other);
    }

    /// The user's own run of a tool on a bug.
    pub fn own_attempt(&self, bug: &Bug, tool: &str) -> Option<&Attempt> {
        self.own_run(bug, tool).map(|(_, attempt)| attempt)
    }

    /// Whether the user has recorded any tool's run on a bug.
    pub fn has_own_run(&self, bug: &Bug) -> bool {
        self.own_rows(bug, None).next().is_some()
    }

    /// Like [`Self::own_attempt`], but also returns the key. If a merge has left several, returns the latest.
    pub fn own_run(&self, bug: &Bug, tool: &str) -> Option<(&AttemptKey, &Attempt)> {
        self.own_repetition(bug, tool, None)
    }

    /// Like [`Self::own_run`], for the repetition with the given seed.
    pub fn own_repetition(&self, bug: &Bug, tool: &str, seed: Option<&str>) -> Option<(&AttemptKey, &Attempt)> {
        let (key, row) = self.own_rows(bug, seed).filter(|(key, _)| key.tool == tool).max_by_key(|(_, row)| row.at)?;
        Some((key, row.value.as_ref()?))
    }

    fn own_rows<'a>(
        &'a self,
        bug: &Bug,
        seed: Option<&str>,
    ) -> impl Iterator<Item = (&'a AttemptKey, &'a Stamped<Attempt>)> {
        let origin = with_seed(OWN_RUNS, seed.map(str::trim));
        let first = AttemptKey { origin: origin.clone(), bug: bug.fingerprint.clone(), tool: String::new() };
        let rows = self.attempts.rows.range(first..);
        let rows = rows.take_while(move |(key, _)| key.origin == origin && key.bug.starts_with(&bug.fingerprint));
        rows.filter(move |(key, row)| row.value.is_some() && self.is_id_of(&key.bug, bug))
    }

    fn is_id_of(&self, id: &str, bug: &Bug) -> bool {
        match self.bugs.get(id).and_then(|record| record.features.as_ref()) {
            Some(features) => features.is_same_place(bug),
            None => id == bug.fingerprint || id == bug.record_id(),
        }
    }

    fn latest_record_of(&self, bug: &Bug) -> Option<&BugRecord> {
        let ids = self.ids_with_fingerprint(&bug.fingerprint).filter(|id| self.is_id_of(id, bug));
        self.bugs.get(ids.max_by_key(|id| self.bugs.rows[*id].at)?)
    }

    pub(super) fn ids_with_fingerprint<'a>(&'a self, fingerprint: &str) -> impl Iterator<Item = &'a String> {
        let ids = self.bugs.rows.range(fingerprint.to_string()..).map(|(id, _)| id);
        ids.take_while(move |id| id.starts_with(fingerprint))
            .filter(move |id| Bug::fingerprint_in(id) == fingerprint && self.bugs.get(*id).is_some())
    }
}
