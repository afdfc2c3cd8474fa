//! Generates Fixpick's own patches for a bug's lines, likeliest first. A patch's joint chance is its line's score times
//! its own score on that line.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use fixpick_core::history::OWN_TOOL;
use fixpick_core::java::{Library, SourceFile};
use fixpick_core::suggest::{Caution, MOST_LINES, Patch, PatchQueue, PatchSearch, Schema};

use super::Generator;
use super::line_feedback::LineFeedback;
use super::stacking::Stacking;
use crate::jvm::ClassPath;
use crate::validate::TargetEffect;
use crate::{Error, LocatedBug, Monitor, Project, Proposal, Result, Validation};

const MOST_PATCHES_FOR_A_LINE: usize = 1_000;
/// A line's candidates are checked in batches of this size, since few of them are ever needed.
const BATCH: usize = 30;
/// The assumed best patch score of a line whose patches have not been generated yet. If it were 1, thousands of lines
/// would be parsed before any test ran.
const USUAL_BEST_SCORE: f64 = 0.2;
/// Line scores are updated from test results after every this many patches. Until the first update, the order of
/// patches does not depend on the number of parallel jobs.
const ROUND: usize = 100;

/// The sources and libraries that patches are generated from. All groups of a repair share them.
pub(crate) struct PatchSources<'a> {
    project: &'a Project,
    /// The main sources, and the sources of the failing tests.
    pub files: Vec<SourceFile>,
    class_path: Option<ClassPath>,
    bug_report: &'a str,
}

impl<'a> PatchSources<'a> {
    pub fn of(project: &'a Project, bug_report: &'a str) -> Self {
        let snapshot = project.snapshot();
        let files = snapshot.main_sources().iter().chain(snapshot.sources_of(&project.failing())).cloned().collect();
        Self { project, files, class_path: project.class_path(), bug_report }
    }
}

type PatchKey = (usize, std::ops::Range<usize>, String);

fn key_of(patch: &Patch) -> PatchKey {
    (patch.file, patch.edit.range.clone(), patch.edit.replacement.clone())
}

/// Whether this patch's test result says something about its line. Added, moved or short-circuited code can change a
/// result from almost any line, so such patches do not count.
fn is_evidence_for_line(patch: &Patch) -> bool {
    patch.cautions.is_empty()
        && patch.after.lines().count() == patch.before.lines().count()
        && patch.schema != Schema::MoveStatement
}

/// The generator of Fixpick's own patches for one bug.
pub(crate) struct OwnPatches<'a> {
    sources: &'a PatchSources<'a>,
    bug: &'a LocatedBug,
    most: Option<usize>,
    lines: Vec<LineQueue>,
    /// The single patches offered so far, each with the index of its line. This removes duplicates: two lines of one
    /// statement have the same patches.
    offered: HashMap<PatchKey, usize>,
    stacking: Stacking,
    /// How many proposals have been made.
    proposed: usize,
    /// The first error from generating patches, such as a file too large to parse. The other files are still tried.
    first_error: Option<Error>,
}

/// The patches for one line, or for all lines that the user named in one file.
struct LineQueue {
    /// The index of the file among the sources, and the lines.
    place: (usize, Vec<usize>),
    located_chance: f64,
    feedback: LineFeedback,
    /// `located_chance` times the feedback's factor, as of the last update.
    chance: f64,
    checked: VecDeque<Patch>,
    unchecked: Candidates,
}

enum Candidates {
    NotMade,
    Waiting(PatchQueue),
    Exhausted,
}

impl LineQueue {
    fn new(file: usize, numbers: Vec<usize>, chance: f64) -> Self {
        let (feedback, checked) = Default::default();
        Self {
            place: (file, numbers),
            located_chance: chance,
            feedback,
            chance,
            checked,
            unchecked: Candidates::NotMade,
        }
    }

    fn best_joint_chance(&self) -> f64 {
        let score = match (self.checked.front(), &self.unchecked) {
            (Some(next), _) => next.score,
            (None, Candidates::NotMade) => USUAL_BEST_SCORE,
            (None, Candidates::Waiting(queue)) => queue.best_score().unwrap_or(0.0),
            (None, Candidates::Exhausted) => 0.0,
        };
        self.chance * score
    }

    /// Moves the next batch of candidates into `checked`. The first call generates the candidates. After an error, the
    /// line has none left.
    fn check_next_batch(&mut self, sources: &PatchSources, bug: &LocatedBug) -> Result<()> {
        // Names and values in the code that the breaking edit removed are likely patch ingredients, like those in a bug
        // report.
        let report = format!(
            "{}{}",
            sources.bug_report,
            bug.cause.as_ref().map(|cause| format!("\n{}", cause.old_code)).unwrap_or_default()
        );
        let search = PatchSearch {
            files: &sources.files,
            faulty: std::slice::from_ref(&self.place),
            report: &report,
            errors: &bug.errors,
            failures: &bug.failures,
            library: sources.class_path.as_ref().map(|class_path| class_path as &dyn Library),
        };
        let mut queue = match std::mem::replace(&mut self.unchecked, Candidates::Exhausted) {
            Candidates::NotMade => search.queue(MOST_PATCHES_FOR_A_LINE)?,
            Candidates::Waiting(queue) => queue,
            Candidates::Exhausted => return Ok(()),
        };
        self.checked = search.next_patches(&mut queue, BATCH)?.into();
        // A patch that pastes the test's expected text would pass without fixing anything.
        self.checked.retain(|patch| !patch.cautions.contains(&Caution::PastesExpectedText));
        if queue.best_score().is_some() {
            self.unchecked = Candidates::Waiting(queue);
        }
        Ok(())
    }
}

impl<'a> OwnPatches<'a> {
    /// Creates a generator for the bug's top `most_lines` lines. It offers at most `most` patches.
    pub fn new(sources: &'a PatchSources, bug: &'a LocatedBug, most_lines: Option<usize>, most: Option<usize>) -> Self {
        let is_marked = sources.project.marked_bug().is_some();
        let index: HashMap<_, _> = sources.files.iter().enumerate().map(|(index, file)| (&file.name, index)).collect();
        let places = bug.lines.iter().map(|suspect| &suspect.place);
        let mut lines: Vec<_> = places
            .take(most_lines.filter(|_| !is_marked).unwrap_or(usize::MAX))
            .filter_map(|place| Some(LineQueue::new(*index.get(&place.file)?, vec![place.line], place.score)))
            .collect();
        if is_marked {
            lines.extend(taken_together(&lines));
        }
        let (offered, stacking) = Default::default();
        Self { sources, bug, most, lines, offered, stacking, proposed: 0, first_error: None }
    }

    /// For each file and line, the factor by which the tested patches have changed its chance.
    pub fn revisions(&self) -> HashMap<(String, usize), f64> {
        let revision = |line: &LineQueue| match &line.place {
            (file, numbers) if numbers.len() == 1 => {
                Some(((self.sources.files[*file].name.clone(), numbers[0]), line.feedback.factor()))
            }
            _ => None,
        };
        self.lines.iter().filter_map(revision).collect()
    }

    /// One patch, or several to be tested together.
    fn next_parts(&mut self) -> Option<Vec<Patch>> {
        let stacked = if self.stacking.is_due() { self.stacking.next() } else { None };
        stacked.or_else(|| Some(vec![self.next_single()?])).or_else(|| self.stacking.next())
    }

    fn next_single(&mut self) -> Option<Patch> {
        if self.offered.len().is_multiple_of(ROUND) {
            self.lines.iter_mut().for_each(|line| line.chance = line.located_chance * line.feedback.factor());
        }
        loop {
            // Iterate in reverse so that the first line wins a tie: `max_by` returns the last maximum.
            let from_last = self.lines.iter_mut().enumerate().rev();
            let (index, line) = from_last.max_by(|a, b| a.1.best_joint_chance().total_cmp(&b.1.best_joint_chance()))?;
            if line.best_joint_chance() == 0.0 {
                return None;
            }
            let Some(mut single) = line.checked.pop_front() else {
                if let Err(error) = line.check_next_batch(self.sources, self.bug) {
                    self.first_error.get_or_insert(error);
                }
                continue;
            };
            if let Entry::Vacant(entry) = self.offered.entry(key_of(&single)) {
                entry.insert(index);
                single.score *= line.located_chance;
                self.stacking.add_single(&single);
                return Some(single);
            }
        }
    }
}

/// Builds one extra queue for each file with several user-marked lines. Its patches may fix several of those lines at
/// once.
fn taken_together(lines: &[LineQueue]) -> Vec<LineQueue> {
    let together = |of_file: &[LineQueue]| {
        let numbers = of_file.iter().flat_map(|line| line.place.1.clone()).collect();
        LineQueue::new(of_file[0].place.0, numbers, of_file.iter().map(|line| line.chance).sum())
    };
    let by_file = lines.chunk_by(|a, b| a.place.0 == b.place.0);
    by_file.filter(|of_file| (2..=MOST_LINES).contains(&of_file.len())).map(together).collect()
}

impl Generator for OwnPatches<'_> {
    fn name(&self) -> &str {
        OWN_TOOL
    }

    fn most(&self) -> Option<usize> {
        self.most
    }

    fn next(&mut self, monitor: &Monitor) -> Result<Option<Proposal>> {
        while self.most.is_none_or(|most| self.proposed < most)
            && !monitor.is_cancelled()
            && let Some(parts) = self.next_parts()
        {
            match Proposal::of(parts, &self.sources.files, &**self.sources.project.snapshot()) {
                Ok(Some(proposal)) => {
                    self.proposed += 1;
                    return Ok(Some(proposal));
                }
                Ok(None) => {}
                Err(error) => _ = self.first_error.get_or_insert(error),
            }
        }
        // If no patch was generated, return the error, so that the run is not recorded as a failure to find a patch.
        self.first_error.take().filter(|_| self.proposed == 0).map_or(Ok(None), Err)
    }

    fn learn(&mut self, proposal: &Proposal, validation: &Validation) {
        self.stacking.learn(&proposal.parts, validation.passing_targets);
        if let [single] = &proposal.parts[..]
            && is_evidence_for_line(single)
            && let Some(&index) = self.offered.get(&key_of(single))
        {
            self.lines[index].feedback.add(TargetEffect::of(validation));
        }
    }
}
