//! A repair's summary as a case.

use fixpick_core::case::{CaseAttempt, TestedPatch};
use fixpick_engine::generate::{Candidate, Generator, Schemas};
use fixpick_engine::{Trial, Verdict, path_in};

use super::Request;
use super::effort::Effort;
use super::summary::Summary;
use crate::case::{CaseDraft, CaseOrigin, FoundGroup};

pub fn tested_patch(tool: &str, candidate: &Candidate, verdict: Verdict, reason: &str) -> TestedPatch {
    let mut patch = TestedPatch::default();
    (patch.tool, patch.reason) = (tool.into(), reason.lines().next().unwrap_or_default().into());
    patch.verdict = serde_json::json!(verdict).as_str().unwrap_or_default().into();
    patch.diff = candidate.change.to_diff().into();
    patch
}

fn attempt(trial: &Trial) -> CaseAttempt {
    let mut attempt = CaseAttempt::default();
    (attempt.tool, attempt.tried) = (trial.tool.clone(), trial.tried);
    attempt.outcome = (trial.verdict != Some(Verdict::Inconclusive)).then_some(trial.attempt.outcome);
    (attempt.seconds, attempt.usd) =
        (trial.attempt.seconds.map(|seconds| (seconds * 10.0).round() / 10.0), trial.attempt.usd);
    attempt
}

impl Summary {
    /// Does nothing without `--case`.
    pub fn write_case(&self, request: &Request, origin: CaseOrigin) -> anyhow::Result<()> {
        let Some(path) = &request.arguments.case.path else { return Ok(()) };
        let found = self.efforts.iter().map(|effort| self.found(request, effort)).collect::<anyhow::Result<_>>()?;
        let (already_red, warnings) = (self.already_red.clone(), self.warnings.clone());
        CaseDraft { project: request.project, origin, report: &request.report, already_red, warnings }
            .write(path, found)
    }

    fn found<'a>(&'a self, request: &Request, effort: &'a Effort) -> anyhow::Result<FoundGroup<'a>> {
        let mut faulty = Vec::new();
        for file in &effort.planned.files {
            let path = path_in(request.project, &file.path)?;
            faulty.extend(file.lines.iter().map(|&line| (path.clone(), line)));
        }
        let mut found = FoundGroup::new(&effort.bug.failures, &effort.suspects, faulty);
        if !effort.suspects.is_empty() {
            found.group.features = Some(effort.planned.analyse()?.bug);
            found.group.plan =
                effort.next_steps(request.arguments.history.as_deref())?.iter().map(Into::into).collect();
        }
        found.group.attempts = effort.trials.iter().map(attempt).collect();

        let tool = effort.trials.last().map_or(Schemas::default().name().to_string(), |trial| trial.tool.clone());
        let mut passing = Vec::from_iter(effort.passing().iter().map(|patch| (patch, &effort.targets, "")));
        if let (Some(combined), false) = (&self.combined, passing.is_empty()) {
            passing.push((&combined.patch, &combined.targets, "It joins the best patches of all groups."));
        }
        for (candidate, targets, reason) in passing {
            let mut patch = tested_patch(&tool, candidate, Verdict::Passes, reason);
            patch.cautions = self.cautions(candidate, targets);
            found.group.patches.push(patch);
            found.put_first(candidate.change.files().map(|(path, _)| path));
        }
        found.group.patches.extend(effort.rejected.iter().cloned());
        Ok(found)
    }
}
