//! The state of a bug that was opened from a case file, including the user's judgements of its patches.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use super::Sources;
use super::source_tree::SourceTree;
use crate::case::{CaseFile, CaseGroup, Findings};
use crate::change::Change;
use crate::error::{Result, bail};
use crate::features::{Analysis, analyse_texts};
use crate::history::{Attempt, AttemptKey, History, OWN_RUNS, Outcome};
use crate::java::decode_source;
use crate::line_map::first_difference;
use crate::text::file_name;

/// The part of a case that is stored with its bug. The case's sources and coverage are too large, and are stored
/// separately.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OpenCase {
    /// A hash of the whole case. The page stores the sources and coverage under this id.
    pub id: String,
    pub findings: Arc<Findings>,
    /// The bug report that came with the case.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) report: String,
    /// The index of the group that is shown.
    pub shown: usize,
    /// The user's judgements, each as (group index, patch index, `correct` or `overfit`).
    pub(super) judgements: Vec<(usize, usize, Outcome)>,
}

impl OpenCase {
    pub fn id_of(case: &CaseFile) -> String {
        format!("case-{:016x}", xxh64(&serde_json::to_vec(case).expect("every key is a string"), 0))
    }

    pub fn group(&self) -> &CaseGroup {
        &self.findings.groups[self.shown]
    }

    /// Whether any repair tool was run on the shown group.
    pub fn was_repaired(&self) -> bool {
        !self.group().attempts.is_empty()
    }

    /// The user's judgement of the patch at this index in the shown group.
    pub fn judgement(&self, patch: usize) -> Option<Outcome> {
        self.judgements.iter().find(|judged| (judged.0, judged.1) == (self.shown, patch)).map(|judged| judged.2)
    }

    /// How many patches of the shown group pass the tests and have not been judged.
    pub fn unjudged(&self) -> usize {
        let patches = self.group().patches.iter().enumerate();
        patches.filter(|(index, patch)| patch.passes() && self.judgement(*index).is_none()).count()
    }

    pub(super) fn check(&self) -> Result<()> {
        self.findings.check()?;
        if self.shown >= self.findings.groups.len() {
            bail!("it refers to a group of tests that is not in its case.");
        }
        Ok(())
    }

    /// A tool's outcome on the shown group: `correct` if any of its patches was judged correct, otherwise `overfit` if
    /// any was judged overfit, and otherwise `plausible`.
    pub(super) fn outcome_of(&self, tool: &str) -> Outcome {
        let own = self.group().patches.iter().enumerate().filter(|(_, patch)| patch.tool == tool);
        own.filter_map(|(index, _)| self.judgement(index)).max().unwrap_or(Outcome::Plausible)
    }

    /// Makes the lines that a correct patch changes the group's faulty lines, and moves the case's outcomes to them in
    /// the history. Does nothing if the group's cause was found by testing, or if the patch starts at a known faulty
    /// line.
    pub(super) fn file_under_patch(
        &mut self,
        patch: usize,
        sources: &Sources,
        history: &mut History,
        now: u64,
    ) -> Result<()> {
        let group = self.group();
        let (None, Some(located)) = (&group.cause, group.features.clone()) else { return Ok(()) };
        let Ok(change) = Change::from_diff(group.patches[patch].diff.bytes(), &SourceTree::new(&[], Some(sources)))
        else {
            return Ok(());
        };
        let mut places = Vec::new();
        for (path, file) in change.files().filter(|(path, _)| path.ends_with(".java")) {
            let (Some(old), Some(new)) = (&file.old, &file.new) else { continue };
            let old = decode_source(old);
            places.push((path, [first_difference(&old, &decode_source(new))], old));
        }
        let faulty: Vec<_> = places.iter().map(|(path, [line], _)| (path.to_string(), *line)).collect();
        if faulty.is_empty() || faulty.iter().any(|place| group.faulty.contains(place)) {
            return Ok(());
        }
        let texts: Vec<_> = places.iter().map(|(path, lines, text)| (*path, &**text, &lines[..])).collect();
        let Ok(Analysis { bug, .. }) = analyse_texts(&texts, located.errors.clone()) else { return Ok(()) };
        let name = name_of(&faulty);
        for run in &group.attempts {
            let on_record = history.own_run(&located, &run.tool).map(|(key, attempt)| (key.clone(), attempt.clone()));
            // Record a deletion even if the command line's attempt is not imported yet, so that a later merge cannot
            // add it.
            let key = AttemptKey { origin: OWN_RUNS.into(), bug: located.record_id(), tool: run.tool.clone() };
            history.attempts.set(on_record.as_ref().map_or(key, |(key, _)| key.clone()), None, now);
            let of_case = run.outcome.map(|outcome| Attempt { seconds: run.seconds, usd: run.usd, ..outcome.into() });
            if let Some(attempt) = on_record.map(|(_, attempt)| attempt).or(of_case) {
                history.record(&bug, name.clone(), &run.tool, attempt.into(), now)?;
            }
        }
        let group = &mut Arc::make_mut(&mut self.findings).groups[self.shown];
        (group.faulty, group.features) = (faulty, Some(bug));
        Ok(())
    }

    /// Records a tool's outcome in the history and returns it. `before` is the outcome that this case gave before the
    /// latest judgement. A recorded outcome that is better than `before` came from another patch, so it is never
    /// lowered.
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
        history.record(bug, name_of(&group.faulty), tool, attempt.into(), now).map(|()| outcome)
    }
}

fn name_of(faulty: &[(String, usize)]) -> Option<String> {
    faulty.first().map(|(file, line)| format!("{}:{line}", file_name(file)))
}
