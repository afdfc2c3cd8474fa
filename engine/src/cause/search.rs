//! Finds a commit at which the failing tests pass, and then the edits since that broke them.

use std::collections::BTreeSet;

use fixpick_core::cause::{Edits, minimal_set};

use super::experiment::{Experiments, is_build_setting, needs_the_build};
use super::{Cause, GitEvidence};
use crate::suite::Similarity;
use crate::{Result, TestName};

type Tests = BTreeSet<TestName>;

/// So many tests stand for all while edits are narrowed down.
const MOST_SAMPLES: usize = 8;

/// The search at one commit.
pub(super) struct BaseSearch<'a> {
    pub experiments: &'a Experiments<'a>,
    pub edits: &'a Edits,
    pub base: &'a str,
    pub subject: String,
    /// Whether a real build may be spent on the build's own files.
    pub tries_build_files: bool,
}

impl BaseSearch<'_> {
    fn passing(&self, undone: &[usize], tests: &Tests) -> Result<Tests> {
        if undone.is_empty() || tests.is_empty() {
            return Ok(Tests::new());
        }
        Ok(self.experiments.run(self.edits, undone, tests)?.passed)
    }

    fn edits_where(&self, holds: impl Fn(usize) -> bool) -> Vec<usize> {
        self.edits.all().filter(|&edit| holds(edit)).collect()
    }

    fn is_in_tests(&self, edit: usize) -> bool {
        self.experiments.project.snapshot().belongs_to_tests(self.edits.path(edit))
    }

    /// Adds each cause as soon as it is known, so that it is kept if the time runs out.
    pub fn run(&self, targets: &Tests, evidence: &mut GitEvidence) -> Result<()> {
        let is_quick = |edit| self.experiments.warm.is_none() || !needs_the_build(self.edits.path(edit));
        let all = self.edits_where(is_quick);
        let at_base = if all.is_empty() { None } else { Some(self.experiments.run(self.edits, &all, targets)?) };
        let (green, red) = at_base.map_or((Tests::new(), targets.clone()), |results| (results.passed, results.failed));
        self.isolate(&all, green, targets, evidence)?;

        // A test that is new may still pass on the old code.
        let of_main_code = self.edits_where(|edit| is_quick(edit) && !self.is_in_tests(edit));
        let new = &(targets - &red) - &evidence.explained();
        if of_main_code.len() < all.len() {
            self.isolate(&of_main_code, self.passing(&of_main_code, &new)?, targets, evidence)?;
        }
        let of_build = self.edits_where(|edit| !is_quick(edit));
        if evidence.causes.is_empty() && self.tries_build_files {
            self.isolate(&of_build, self.passing(&of_build, &red)?, targets, evidence)?;
        }
        if !evidence.causes.is_empty() {
            evidence.red_at_base = &red - &evidence.explained();
        }
        Ok(())
    }

    /// `green` pass with all of `undone` undone. Any of the `targets` that a cause mends belongs to it.
    fn isolate(&self, undone: &[usize], mut green: Tests, targets: &Tests, evidence: &mut GitEvidence) -> Result<()> {
        while !green.is_empty() {
            let groups = self.experiments.project.groups_of(&green, Similarity::Close);
            let samples: Tests = groups.iter().filter_map(Tests::first).take(MOST_SAMPLES).cloned().collect();
            let Some(first) = groups.iter().find_map(Tests::first) else { break };
            // What mends all samples is likelier the root than what mends only one. It may hold several causes, though.
            let for_all = self.minimal(self.likeliest_start(undone, &samples)?, &samples)?;
            let for_first = self.minimal(for_all, &Tests::from([first.clone()]))?;
            let mended = self.passing(&for_first, &(targets - &evidence.explained()))?;
            if mended.contains(first) {
                evidence.causes.push(self.cause(&for_first, mended.clone()));
            }
            // A test that did not pass a second time is flaky there, and has no cause.
            green = &(&green - &mended) - &Tests::from([first.clone()]);
        }
        Ok(())
    }

    /// The smallest of a few likely sets that mends the tests: the edits that they run, those of the main code, or all.
    fn likeliest_start(&self, undone: &[usize], tests: &Tests) -> Result<Vec<usize>> {
        let project = self.experiments.project;
        let of_main_code: Vec<_> = undone.iter().copied().filter(|&edit| !self.is_in_tests(edit)).collect();
        let is_run = |edit: &usize| project.runs_any(tests, self.edits.path(*edit), &self.edits.lines(*edit));
        let mut run = self.edits.with_needs(&of_main_code.iter().copied().filter(is_run).collect::<Vec<_>>());
        run.retain(|edit| of_main_code.contains(edit));
        for start in [run, of_main_code] {
            if start.len() < undone.len() && self.passing(&start, tests)? == *tests {
                return Ok(start);
            }
        }
        Ok(undone.to_vec())
    }

    fn minimal(&self, undone: Vec<usize>, tests: &Tests) -> Result<Vec<usize>> {
        minimal_set(undone, &|edits| self.edits.with_needs(edits), &mut |edits| {
            Ok(self.passing(edits, tests)? == *tests)
        })
    }

    fn cause(&self, undone: &[usize], targets: Tests) -> Cause {
        let (project, edits) = (self.experiments.project, self.edits);
        let (old_code, new_code) = edits.code(undone);
        let failures = project.failures(&targets);
        let mut cause = Cause {
            targets,
            base: self.base.into(),
            hunks: undone.iter().map(|&edit| edits.hunk(edit)).collect(),
            subject: self.subject.clone(),
            is_in_build_file: undone.iter().any(|&edit| is_build_setting(edits.path(edit))),
            is_in_tests: undone.iter().any(|&edit| self.is_in_tests(edit)),
            looks_deliberate: failures
                .iter()
                .any(|failure| fixpick_core::cause::looks_deliberate(&old_code, &new_code, failure)),
            lines: super::main_lines(edits, undone.iter().copied(), project),
            partial_undos: edits.partial_undos(undone),
            undo: edits.undoing(undone),
            old_code,
            new_code,
        };
        cause.hunks.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        cause
    }
}
