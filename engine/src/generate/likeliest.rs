//! Fixpick's patches for many lines, by their joint chance: the line's, times the patch's on that line.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;

use fixpick_core::change::{Change, Tree};
use fixpick_core::locate::Location;
use fixpick_core::suggest::{Patch, Request, suggest};

use super::feedback::Feedback;
use super::{Candidate, Generated, Generator, Schemas};
use crate::validate::Effect;
use crate::{Bug, Monitor, Result, Validation, Validator};

const MOST_PATCHES_FOR_A_LINE: usize = 1_000;
/// A line's patches are made in steps, since checking them takes time and few are ever needed.
const FIRST_STEP: usize = 30;
const STEP_GROWTH: usize = 4;

/// Stands in for a line whose patches are not made yet. With 1, thousands of lines would be parsed before any test.
const USUAL_BEST_SCORE: f64 = 0.2;
/// The lines' chances are revised after each so many patches. Up to then, their order does not depend on the jobs.
const ROUND: usize = 100;

type PatchKey = (usize, std::ops::Range<usize>, String);

fn key_of(patch: &Patch) -> PatchKey {
    (patch.file, patch.edit.range.clone(), patch.edit.replacement.clone())
}

/// ELIXIR's schemas on located lines, as the tool `Fixpick`. It makes each patch when it is asked for.
pub struct Likeliest<'a> {
    schemas: &'a Schemas,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    lines: Vec<Line>,
    /// Each with the index of its line. Two lines of one statement have the same patches.
    offered: HashMap<PatchKey, usize>,
}

struct Line {
    /// An index into the sources.
    file: usize,
    number: usize,
    located_chance: f64,
    feedback: Feedback,
    /// From those two, as of the last round.
    chance: f64,
    waiting: VecDeque<Patch>,
    /// How many patches have been made.
    made: usize,
    /// What the next patch to be made may score. It is 0 if there is none.
    estimate: f64,
}

impl Line {
    fn best_joint_chance(&self) -> f64 {
        self.chance * self.waiting.front().map_or(self.estimate, |patch| patch.score)
    }
}

impl<'a> Likeliest<'a> {
    /// The lines name files among `schemas.sources`, whose names must be relative to the project. It offers at most
    /// `schemas.top` patches.
    pub fn new(schemas: &'a Schemas, lines: &[Location]) -> Self {
        let line = |place: &Location| {
            let file = schemas.sources.iter().position(|source| source.name == place.file)?;
            Some(Line {
                file,
                number: place.line,
                located_chance: place.score,
                feedback: Feedback::default(),
                chance: place.score,
                waiting: VecDeque::new(),
                made: 0,
                estimate: USUAL_BEST_SCORE,
            })
        };
        let state = State { lines: lines.iter().filter_map(line).collect(), ..State::default() };
        Self { schemas, state: state.into() }
    }

    /// For each file and line, the factor by which the tested patches have changed its chance.
    pub fn revisions(&self) -> HashMap<(String, usize), f64> {
        let state = self.state.lock().expect("no holder panics");
        let place = |line: &Line| (self.schemas.sources[line.file].name.clone(), line.number);
        state.lines.iter().map(|line| (place(line), line.feedback.factor())).collect()
    }

    fn make_more(&self, line: &mut Line, errors: &[String]) {
        let wanted = (line.made * STEP_GROWTH).clamp(FIRST_STEP, MOST_PATCHES_FOR_A_LINE);
        let faulty = &[(line.file, vec![line.number])];
        let request = Request { files: &self.schemas.sources, faulty, report: &self.schemas.report, errors };
        // A file that is too large to parse has no patches.
        let patches = suggest(&request, wanted).unwrap_or_default();
        let may_have_more = patches.len() == wanted && wanted < MOST_PATCHES_FOR_A_LINE;
        line.estimate = if may_have_more { patches[wanted - 1].score } else { 0.0 };
        line.waiting = patches.into_iter().skip(line.made).collect();
        line.made = wanted;
    }

    fn next_patch(&self, errors: &[String]) -> Option<Patch> {
        let State { lines, offered } = &mut *self.state.lock().expect("no holder panics");
        if offered.len().is_multiple_of(ROUND) {
            lines.iter_mut().for_each(|line| line.chance = line.located_chance * line.feedback.factor());
        }
        while offered.len() < self.schemas.top {
            // Of equals, the first.
            let from_last = lines.iter_mut().enumerate().rev();
            let (index, line) = from_last.max_by(|a, b| a.1.best_joint_chance().total_cmp(&b.1.best_joint_chance()))?;
            if line.best_joint_chance() == 0.0 {
                break;
            }
            let Some(patch) = line.waiting.pop_front() else {
                self.make_more(line, errors);
                continue;
            };
            if let Entry::Vacant(entry) = offered.entry(key_of(&patch)) {
                entry.insert(index);
                return Some(Patch { score: line.located_chance * patch.score, ..patch });
            }
        }
        None
    }
}

impl Generator for Likeliest<'_> {
    fn name(&self) -> &str {
        self.schemas.name()
    }

    fn generate(&self, _: &Bug, _: &Validator, _: &Monitor) -> Result<Generated> {
        Ok(Generated::default())
    }

    fn next(&self, bug: &Bug, validator: &Validator) -> Option<Candidate> {
        let as_candidate = |patch: Patch| {
            let path = &self.schemas.sources[patch.file].name;
            let old = validator.snapshot.read(path)?;
            let (new, mut change) = (patch.edit.applied_to_bytes(&old).ok()?, Change::default());
            change.set(path, Some(old), Some(new));
            Some(Candidate { change, patch: Some(patch) })
        };
        std::iter::from_fn(|| self.next_patch(&bug.errors)).find_map(as_candidate)
    }

    fn learn(&self, candidate: &Candidate, validation: &Validation) {
        let State { lines, offered } = &mut *self.state.lock().expect("no holder panics");
        if let Some(&index) = candidate.patch.as_ref().and_then(|patch| offered.get(&key_of(patch))) {
            lines[index].feedback.add(Effect::of(validation));
        }
    }
}
