//! Runs one tool on one bug: tests the changes that it generates, and records the outcome.

mod queue;
mod recording;
mod tested;
mod trial;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fixpick_core::case::TestedPatch;
use fixpick_core::features::Bug;
pub use recording::Recording;
pub use tested::VerdictCounts;
pub use trial::Trial;

use crate::generate::Generator;
use crate::validate::Validator;
use crate::{Event, Monitor, Result, files};

/// The settings for testing one tool's changes.
pub(crate) struct Search<'a> {
    pub validator: &'a Validator<'a>,
    /// How many changes are tested at a time.
    pub testers: NonZeroUsize,
    /// The time budget for testing changes. A test that has already begun gets a little longer, and a pass is always
    /// confirmed.
    pub budget: Option<Duration>,
    /// Whether all other changes are still tested after one has passed, and not just a few.
    pub tests_all: bool,
    /// The best passing change is written here.
    pub output: Option<&'a Path>,
    /// The log file that gets one line for each tested change.
    pub patch_log: Option<PathBuf>,
    /// The history and the bug to record the trial for. A trial is recorded as soon as it ends, so that a later
    /// interruption does not lose it.
    pub recording: Option<(&'a Recording, &'a Bug)>,
}

pub(crate) struct SearchResult {
    /// The tool's trial. `None` if the search was interrupted before a change passed.
    pub trial: Option<Trial>,
    pub verdicts: VerdictCounts,
    /// The first changes that did not pass.
    pub rejected: Vec<TestedPatch>,
}

impl<'a> Search<'a> {
    /// A search that tests one change at a time, with no budget, output file, log or recording.
    pub fn new(validator: &'a Validator) -> Self {
        let (budget, output, patch_log, recording) = Default::default();
        Self { validator, testers: NonZeroUsize::MIN, budget, tests_all: false, output, patch_log, recording }
    }

    pub fn run(&self, generator: &mut dyn Generator, monitor: &Monitor) -> Result<SearchResult> {
        let start = Instant::now();
        monitor.emit(Event::Generating { tool: generator.name() });
        let mut tested = queue::test_each(self, generator, monitor)?;
        let (verdicts, rejected) = (tested.verdicts, std::mem::take(&mut tested.rejected));
        if monitor.is_cancelled() && tested.passing.is_empty() {
            return Ok(SearchResult { trial: None, verdicts, rejected });
        }
        let (report, can_show_failure) = (generator.report(), self.validator.unpatched.can_show_failure());
        let mut trial = Trial::of(generator.name(), &report, tested, can_show_failure, start.elapsed());
        if let (Some(path), Some(best)) = (&report.patch_file, trial.passing.first()) {
            files::write(path, &best.change.to_diff())?;
        }
        trial.problem = self.keep(&mut trial, monitor).err();
        monitor.emit(Event::Finished(&trial));
        Ok(SearchResult { trial: Some(trial), verdicts, rejected })
    }

    fn keep(&self, trial: &mut Trial, monitor: &Monitor) -> Result<()> {
        if let (Some(output), Some(best)) = (self.output, trial.passing.first()) {
            files::write(output, &best.change.to_diff())?;
            trial.attempt.patch = Some(files::name(output));
        }
        self.recording.map_or(Ok(()), |(recording, bug)| recording.add(bug, trial, monitor))
    }
}
