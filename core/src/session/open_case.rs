//! A bug that came from a case, and the user's judgements of its patches.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::case::{CaseFile, CaseGroup, Findings};
use crate::error::{Result, bail};
use crate::history::{Attempt, History, Outcome};
use crate::text::file_name;

/// What is stored with the bug. The case's sources and coverage are too large for that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OpenCase {
    /// A hash of the whole case, under which the page keeps the rest.
    pub id: String,
    pub findings: Arc<Findings>,
    /// The bug report that came with it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) report: String,
    /// The index of the group that is shown.
    pub shown: usize,
    /// Each is a group's index, a patch's index in it, and `correct` or `overfit`.
    pub(super) judgements: Vec<(usize, usize, Outcome)>,
}

impl OpenCase {
    pub fn id_of(case: &CaseFile) -> String {
        format!("case-{:016x}", xxh64(&serde_json::to_vec(case).expect("every key is a string"), 0))
    }

    pub fn group(&self) -> &CaseGroup {
        &self.findings.groups[self.shown]
    }

    /// Whether any tool has had a go at the shown group.
    pub fn was_repaired(&self) -> bool {
        !self.group().attempts.is_empty()
    }

    /// Of a patch of the shown group.
    pub fn judgement(&self, patch: usize) -> Option<Outcome> {
        self.judgements.iter().find(|judged| (judged.0, judged.1) == (self.shown, patch)).map(|judged| judged.2)
    }

    /// How many patches of the shown group pass, and wait for a judgement.
    pub fn unjudged(&self) -> usize {
        let patches = self.group().patches.iter().enumerate();
        patches.filter(|(index, patch)| patch.passes() && self.judgement(*index).is_none()).count()
    }

    pub(super) fn check(&self) -> Result<()> {
        self.findings.check()?;
        if self.shown >= self.findings.groups.len() {
            bail!("it shows a group that its case lacks.");
        }
        Ok(())
    }

    /// One right patch makes a tool's run correct, and otherwise one wrong patch makes it overfit.
    pub(super) fn outcome_of(&self, tool: &str) -> Outcome {
        let own = self.group().patches.iter().enumerate().filter(|(_, patch)| patch.tool == tool);
        own.filter_map(|(index, _)| self.judgement(index)).max().unwrap_or(Outcome::Plausible)
    }

    /// `before` is what this case said until now. A better outcome on record is about another patch, and stands.
    pub(super) fn record(&self, tool: &str, before: Outcome, history: &mut History, now: u64) -> Result<Outcome> {
        let group = self.group();
        let Some(bug) = &group.features else { bail!("this case has no faulty lines to record an outcome for.") };
        let outcome = match history.own_attempt(bug, tool) {
            Some(on_record) if on_record.outcome > before => on_record.outcome.max(self.outcome_of(tool)),
            _ => self.outcome_of(tool),
        };
        let mut attempt = Attempt::from(outcome);
        if let Some(run) = group.attempts.iter().find(|run| run.tool == tool) {
            (attempt.seconds, attempt.usd) = (run.seconds, run.usd);
        }
        let name = group.faulty.first().map(|(file, line)| format!("{}:{line}", file_name(file)));
        history.record(bug, name, tool, attempt.into(), now).map(|()| outcome)
    }
}
