//! Records a tool's outcome on the open bug, as a step that can be undone.

use super::{FiledBug, NamedBug, Session};
use crate::error::{Result, bail};
use crate::features::Analysis;
use crate::history::{Attempt, CatalogEntry, History, Outcome, Tool, ToolKind};

impl NamedBug {
    /// The identity under which this bug's outcomes are recorded. `marked` is the analysis of the currently marked
    /// lines, which identify the bug until it has an outcome or an applied patch.
    pub fn filed(&self, history: &History, marked: Option<&Analysis>) -> Option<FiledBug> {
        if let Some(of_case) = self.case.as_ref().and_then(|case| case.group().analysis()) {
            return Some(FiledBug::of(&of_case));
        }
        let is_in_use = |filed: &&FiledBug| self.applied_patch().is_some() || history.has_own_run(&filed.features);
        match (self.filed_as.as_ref().filter(is_in_use), marked) {
            // The place is the same, but the user may have entered the test error since, so use the newer analysis.
            (Some(filed), Some(marked)) if marked.bug.is_same_place(&filed.features) => Some(FiledBug::of(marked)),
            (Some(filed), _) => Some(filed.clone()),
            (None, marked) => marked.map(FiledBug::of),
        }
    }
}

impl Session {
    /// Records a tool's run on the open bug, in one undo step. An `attempt` of `None` deletes the run. If the run did
    /// not fix the bug, its patch is removed from the editor, so that the next prompt or patch starts from the user's
    /// own code.
    pub fn record(
        &mut self,
        label: &str,
        marked: Option<&Analysis>,
        (tool, kind): (&str, ToolKind),
        attempt: Option<Attempt>,
    ) -> Result<()> {
        self.step(|session| {
            let Some(filed) = session.bug().filed(session.history(), marked) else {
                bail!("mark the faulty lines first.")
            };
            let (mut history, now) = (History::clone(session.history()), session.own.stamp((session.clock)()));
            let earlier = history.own_run(&filed.features, tool).map(|(key, earlier)| (key.clone(), earlier.outcome));
            let is_no_fix =
                attempt.as_ref().is_some_and(|attempt| matches!(attempt.outcome, Outcome::Failed | Outcome::Overfit));
            if kind == ToolKind::Model && CatalogEntry::of(tool).is_none() && history.tools.get(tool).is_none() {
                history.describe_tool(tool, Tool { family: ToolKind::MODEL_FAMILY.into(), ..Tool::default() }, now)?;
            }
            match (attempt, earlier) {
                // Only the time or cost changes, so the attempt keeps the test errors that it was recorded with.
                (Some(attempt), Some((key, outcome))) if attempt.outcome == outcome => {
                    history.edit_attempt(key, attempt, now)?
                }
                (Some(attempt), _) => history.record(&filed.features, filed.name.clone(), tool, attempt.into(), now)?,
                (None, earlier) => earlier.into_iter().for_each(|(key, _)| history.attempts.set(key, None, now)),
            }
            session.own.set(history);
            session.type_in(|bug| bug.filed_as = Some(filed));
            if is_no_fix && session.bug().applied_patch().is_some_and(|patch| patch.by == kind) {
                session.type_in(NamedBug::reject_patch);
                return Ok(((), format!("{label} The patch was removed from the editor.")));
            }
            Ok(((), label.to_string()))
        })
    }

    /// Whether the history has outcomes for the marked lines that are not linked to the open bug, as after an import.
    pub fn has_unclaimed_outcomes(&self, marked: &Analysis) -> bool {
        self.bug().filed(self.history(), None).is_none() && self.history().has_own_run(&marked.bug)
    }

    /// Links the outcomes of the marked lines to the open bug, so that it keeps them when the marks change.
    pub fn claim_outcomes(&mut self, marked: &Analysis) {
        self.type_in(|bug| bug.filed_as = Some(FiledBug::of(marked)));
    }

    /// Opens the same code as a new bug, without marks, failure or outcomes. This is one undo step.
    pub fn start_another_bug(&mut self) -> Result<()> {
        let bug = NamedBug { errors: String::new(), test_output: String::new(), ..self.bug().as_another_bug() };
        self.step(|session| Ok(((), session.continue_in_new_entry(bug))))
    }
}
