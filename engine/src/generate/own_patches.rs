//! Fixpick's patches for many lines, by their joint chance: the line's, times the patch's on that line.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;

use fixpick_core::locate::Location;
use fixpick_core::suggest::{MOST_LINES, Suggestion};

use super::feedback::Feedback;
use super::stacking::Stacking;
use super::{Candidate, Generated, Generator, Schemas};
use crate::validate::TargetEffect;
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

fn key_of(Suggestion { patch, .. }: &Suggestion) -> PatchKey {
    (patch.file, patch.edit.range.clone(), patch.edit.replacement.clone())
}

/// New code beside any line can change a result, and so can cutting the code short.
fn speaks_of_its_line(Suggestion { patch, schema, cautions, .. }: &Suggestion) -> bool {
    cautions.is_empty() && patch.after.lines().count() == patch.before.lines().count() && schema != "move-statement"
}

/// Fixpick's schemas on located lines, as the tool `Fixpick`. It makes each patch when it is asked for.
pub struct Likeliest<'a> {
    schemas: &'a Schemas,
    state: Mutex<Frontier>,
}

#[derive(Default)]
struct Frontier {
    lines: Vec<LineQueue>,
    /// Each with the index of its line. Two lines of one statement have the same patches.
    offered: HashMap<PatchKey, usize>,
    stacking: Stacking,
    stacked: usize,
}

struct LineQueue {
    /// An index into the sources.
    file: usize,
    /// One, or all that the user gave in this file.
    numbers: Vec<usize>,
    located_chance: f64,
    feedback: Feedback,
    /// From those two, as of the last round.
    chance: f64,
    waiting: VecDeque<Suggestion>,
    /// How many patches have been made.
    made: usize,
    /// What the next patch to be made may score. It is 0 if there is none.
    estimate: f64,
}

impl LineQueue {
    fn new(file: usize, numbers: Vec<usize>, chance: f64) -> Self {
        let (feedback, waiting, made) = Default::default();
        Self { file, numbers, located_chance: chance, feedback, chance, waiting, made, estimate: USUAL_BEST_SCORE }
    }

    fn best_joint_chance(&self) -> f64 {
        self.chance * self.waiting.front().map_or(self.estimate, |next| next.patch.score)
    }
}

impl<'a> Likeliest<'a> {
    /// The lines name files among `schemas.sources`, whose names must be relative to the project. It offers at most
    /// `schemas.top` patches.
    pub fn new(schemas: &'a Schemas, lines: &[Location]) -> Self {
        let line = |place: &Location| {
            let file = schemas.sources.iter().position(|source| source.name == place.file)?;
            Some(LineQueue::new(file, vec![place.line], place.score))
        };
        let state = Frontier { lines: lines.iter().filter_map(line).collect(), ..Frontier::default() };
        Self { schemas, state: state.into() }
    }

    /// For lines that the user gave: a patch may also mend several of one file together.
    pub fn taking_lines_together(mut self) -> Self {
        let lines = &mut self.state.get_mut().expect("no holder panics").lines;
        let together = |of_file: &[LineQueue]| {
            let numbers = of_file.iter().flat_map(|line| line.numbers.clone()).collect();
            LineQueue::new(of_file[0].file, numbers, of_file.iter().map(|line| line.chance).sum())
        };
        let several =
            lines.chunk_by(|a, b| a.file == b.file).filter(|of_file| (2..=MOST_LINES).contains(&of_file.len()));
        lines.extend(Vec::from_iter(several.map(together)));
        self
    }

    /// For each file and line, the factor by which the tested patches have changed its chance.
    pub fn revisions(&self) -> HashMap<(String, usize), f64> {
        let state = self.state.lock().expect("no holder panics");
        let place = |line: &LineQueue| (self.schemas.sources[line.file].name.clone(), line.numbers[0]);
        state
            .lines
            .iter()
            .filter(|line| line.numbers.len() == 1)
            .map(|line| (place(line), line.feedback.factor()))
            .collect()
    }

    fn make_more(&self, line: &mut LineQueue, bug: &Bug) {
        let wanted = (line.made * STEP_GROWTH).clamp(FIRST_STEP, MOST_PATCHES_FOR_A_LINE);
        let faulty = &[(line.file, line.numbers.clone())];
        // A file that is too large to parse has no patches.
        let patches = self.schemas.suggest(bug, &self.schemas.sources, faulty, wanted).unwrap_or_default();
        let may_have_more = patches.len() == wanted && wanted < MOST_PATCHES_FOR_A_LINE;
        line.estimate = if may_have_more { patches[wanted - 1].patch.score } else { 0.0 };
        line.waiting = patches.into_iter().skip(line.made).collect();
        line.made = wanted;
    }

    /// One patch, or several to be tested together.
    fn next_parts(&self, bug: &Bug) -> Option<Vec<Suggestion>> {
        let state = &mut *self.state.lock().expect("no holder panics");
        if state.offered.len() + state.stacked >= self.schemas.top {
            return None;
        }
        let mut parts = if state.stacking.is_due() { state.stacking.next() } else { None };
        parts = parts.or_else(|| Some(vec![self.next_single(state, bug)?])).or_else(|| state.stacking.next());
        state.stacked += usize::from(parts.as_ref()?.len() > 1);
        parts
    }

    fn next_single(&self, Frontier { lines, offered, stacking, .. }: &mut Frontier, bug: &Bug) -> Option<Suggestion> {
        if offered.len().is_multiple_of(ROUND) {
            lines.iter_mut().for_each(|line| line.chance = line.located_chance * line.feedback.factor());
        }
        loop {
            // Of equals, the first.
            let from_last = lines.iter_mut().enumerate().rev();
            let (index, line) = from_last.max_by(|a, b| a.1.best_joint_chance().total_cmp(&b.1.best_joint_chance()))?;
            if line.best_joint_chance() == 0.0 {
                return None;
            }
            let Some(mut single) = line.waiting.pop_front() else {
                self.make_more(line, bug);
                continue;
            };
            if let Entry::Vacant(entry) = offered.entry(key_of(&single)) {
                entry.insert(index);
                single.patch.score *= line.located_chance;
                stacking.add_single(&single);
                return Some(single);
            }
        }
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
        let as_candidate = |parts| Candidate::of(parts, &self.schemas.sources, &*validator.snapshot);
        std::iter::from_fn(|| self.next_parts(bug)).find_map(as_candidate)
    }

    fn learn(&self, candidate: &Candidate, validation: &Validation) {
        let Frontier { lines, offered, stacking, .. } = &mut *self.state.lock().expect("no holder panics");
        stacking.learn(&candidate.parts, validation.passing_targets);
        if let [single] = &candidate.parts[..]
            && speaks_of_its_line(single)
            && let Some(&index) = offered.get(&key_of(single))
        {
            lines[index].feedback.add(TargetEffect::of(validation));
        }
    }
}
