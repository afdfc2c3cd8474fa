//! The work on one group of targets.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use fixpick_core::case::TestedPatch;
use fixpick_core::failure::Failure;
use fixpick_core::locate::Location;
use fixpick_core::rank::Step;
use fixpick_engine::generate::{Candidate, Generator, Likeliest, Schemas};
use fixpick_engine::{Bug, Search, TestName, Trial, Validator, locate, path_in};

use super::Request;
use crate::evidence::next_steps;
use crate::suspects::{self, LINES_OF_A_BUG, Suspect};

pub struct Effort {
    pub targets: BTreeSet<TestName>,
    /// Named relative to the project.
    pub suspects: Vec<Suspect>,
    /// What generators are pointed to.
    pub bug: Bug,
    /// The bug in the plan, the history and a case. Located lines are alternatives, not one bug in several places, so
    /// the first stands alone.
    pub planned: Bug,
    /// Fixpick's own, and then the models'. One that was not begun, or was interrupted, is not among them.
    pub trials: Vec<Trial>,
    /// The first patches that did not pass, for a case.
    pub rejected: Vec<TestedPatch>,
}

impl Effort {
    /// `located` is asked only if the user named no line.
    pub fn new(
        request: &Request,
        targets: BTreeSet<TestName>,
        failures: &[Failure],
        located: impl FnOnce() -> Result<Vec<Suspect>>,
    ) -> Result<Self> {
        if let Some(bug) = &request.given_bug {
            let (suspects, mut bug) = (given_lines(request, bug)?, bug.clone());
            bug.failures.extend_from_slice(failures);
            return Ok(Self { targets, suspects, planned: bug.clone(), bug, trials: Vec::new(), rejected: Vec::new() });
        }
        let suspects = located()?;
        let bug_at_first = |count: usize| -> Result<Bug> {
            let places = Vec::from_iter(suspects.iter().take(count).map(|suspect| suspect.place.clone()));
            let mut bug = locate::bug_at(request.project, &places, failures)?;
            bug.errors.splice(0..0, request.arguments.bug.typed_errors()?);
            Ok(bug)
        };
        let (bug, planned) =
            (bug_at_first(request.arguments.located_lines.unwrap_or(LINES_OF_A_BUG))?, bug_at_first(1)?);
        Ok(Self { targets, suspects, bug, planned, trials: Vec::new(), rejected: Vec::new() })
    }

    /// Best first.
    pub fn passing(&self) -> &[Candidate] {
        self.trials.last().map_or(&[], |trial| &trial.passing)
    }

    /// The plan for the tools that are left.
    pub fn next_steps(&self, history: Option<&Path>) -> Result<Vec<Step>> {
        let tried = self.trials.iter().map(|trial| trial.tool.clone()).chain([Schemas::default().name().into()]);
        next_steps(&self.planned.analyse()?.bug, history, tried)
    }

    /// Patches for all its lines, by their joint chance.
    pub fn likeliest<'a>(&self, request: &Request, schemas: &'a Schemas) -> Likeliest<'a> {
        let mut lines = Vec::from_iter(self.suspects.iter().map(|suspect| suspect.place.clone()));
        if request.given_bug.is_some() {
            return Likeliest::new(schemas, &lines).taking_lines_together();
        }
        lines.truncate(request.arguments.located_lines.unwrap_or(usize::MAX));
        Likeliest::new(schemas, &lines)
    }

    /// Ranks the lines anew, by what their patches did to the targets.
    pub fn revise(&mut self, tried: &Likeliest) {
        let factors = tried.revisions();
        for suspect in &mut self.suspects {
            suspect.located_score = Some(suspect.place.score);
            suspect.place.score *= factors.get(&(suspect.place.file.clone(), suspect.place.line)).unwrap_or(&1.0);
        }
        let total = self.suspects.iter().map(|suspect| suspect.place.score).sum::<f64>().max(f64::MIN_POSITIVE);
        self.suspects.iter_mut().for_each(|suspect| suspect.place.score /= total);
        self.suspects.sort_by(|a, b| b.place.score.total_cmp(&a.place.score));
    }

    /// Whether the list still starts with a line of the planned bug.
    pub fn is_led_by_planned_line(&self) -> bool {
        let Some(Suspect { place, .. }) = self.suspects.first() else { return true };
        self.planned.files.iter().any(|file| file.path.ends_with(&place.file) && file.lines.contains(&place.line))
    }

    pub fn search<'a>(&'a self, request: &Request, validator: &'a Validator) -> Search<'a> {
        let mut search = Search::new(&self.bug, validator);
        search.tests_all = request.arguments.all;
        search.output = request.arguments.output.clone();
        search.recorded_as = &self.planned;
        search.recording = request.recording.clone();
        search
    }
}

/// Each is as likely as the next.
fn given_lines(request: &Request, bug: &Bug) -> Result<Vec<Suspect>> {
    let score = 1.0 / bug.files.iter().map(|file| file.lines.len()).sum::<usize>() as f64;
    let mut suspects = Vec::new();
    for file in &bug.files {
        let mut source = file.source.clone();
        source.name = path_in(request.project, &file.path)?;
        let place =
            |&line: &usize| Location { file: source.name.clone(), line, score, shares: [0.0; 3], baseline: 0.0 };
        let places = file.lines.iter().map(place).collect();
        suspects.extend(suspects::with_code(places, &[source]));
    }
    Ok(suspects)
}
