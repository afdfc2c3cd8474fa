//! The one loop of `run` and `repair`: generate, validate, record.

mod queue;
mod trial;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use fixpick_core::history::{Outcome, OwnRun};

pub use trial::Trial;

use crate::generate::Generator;
use crate::store::{Store, now};
use crate::{Bug, Cancel, Error, Event, Monitor, Result, Validator, Verdict, files, path_in};

/// Where outcomes go.
#[derive(Debug, Clone)]
pub struct Recording {
    store: Store,
    name: Option<String>,
    seed: Option<u64>,
}

impl Recording {
    /// `name` is one for the bug. It and the history are checked now, so that no finished trial is refused.
    pub fn new(store: Store, name: Option<String>) -> Result<Self> {
        store.read()?.record(&Default::default(), name.clone(), "any", Outcome::Crashed.into(), 0)?;
        Ok(Self { store, name, seed: None })
    }

    /// Runs with different seeds are kept as repetitions.
    pub fn with_seed(self, seed: Option<u64>) -> Self {
        Self { seed, ..self }
    }
}

/// Tries generators in order on one bug, until a change passes.
#[non_exhaustive]
pub struct Search<'a> {
    bug: &'a Bug,
    validator: &'a Validator,
    /// How many generators work at a time.
    pub jobs: NonZeroUsize,
    /// How many of a generator's changes are tested at a time.
    pub testers: NonZeroUsize,
    /// For how long a generator's changes are tested. A build or command that has begun is finished.
    pub budget: Option<Duration>,
    /// Whether all of a generator's other changes are still tested after one has passed, and not just a few.
    pub tests_all: bool,
    /// The best passing change is written here.
    pub output: Option<PathBuf>,
    /// Each trial is recorded as it ends, so an interruption loses none.
    pub recording: Option<Recording>,
    /// The bug that trials are recorded for. By default, the one that generators get.
    pub recorded_as: &'a Bug,
}

impl<'a> Search<'a> {
    pub fn new(bug: &'a Bug, validator: &'a Validator) -> Self {
        Self {
            bug,
            validator,
            jobs: NonZeroUsize::MIN,
            testers: NonZeroUsize::MIN,
            budget: None,
            tests_all: false,
            output: None,
            recording: None,
            recorded_as: bug,
        }
    }

    /// The trials in the order in which they ended. After a cancel, those that had ended or had found something.
    pub fn run(&self, generators: &[&dyn Generator], monitor: &Monitor) -> Result<Vec<Trial>> {
        for file in &self.bug.files {
            self.validator.allow(path_in(self.validator.project(), &file.path)?);
        }
        let done = Cancel::default();
        let monitor = &monitor.also_cancelled_by(&done);
        let (queue, trials) = (Mutex::new(generators.iter()), Mutex::new(Vec::new()));
        let next = || queue.lock().expect("no worker panics").next();
        let work = || {
            while let (false, Some(generator)) = (monitor.is_cancelled(), next()) {
                let mut trial = match Trial::of(*generator, self, monitor) {
                    Ok(trial) => trial,
                    Err(Error::Cancelled) => break,
                    Err(error) => {
                        done.cancel();
                        return Err(error);
                    }
                };
                trial.problem = self.keep(&mut trial, monitor).err();
                monitor.tell(Event::Finished(&trial));
                if !trial.passing.is_empty() || trial.problem.is_some() {
                    done.cancel();
                }
                trials.lock().expect("no worker panics").push(trial);
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs.get().min(generators.len())).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
        })?;
        Ok(trials.into_inner().expect("no worker panics"))
    }

    fn keep(&self, trial: &mut Trial, monitor: &Monitor) -> Result<()> {
        if let (Some(output), Some(first)) = (&self.output, trial.passing.first()) {
            files::write(output, &first.change.to_diff())?;
            trial.attempt.patch = Some(files::name(output));
        }
        let Some(Recording { store, name, seed }) = &self.recording else { return Ok(()) };
        if trial.verdict == Some(Verdict::Inconclusive) {
            return Ok(());
        }
        let (bug, mut run) = (self.recorded_as.analyse()?.bug, OwnRun::from(trial.attempt.clone()));
        (run.seed, run.details) = (seed.map(|seed| seed.to_string()), trial.details.clone());
        let stands =
            store.update(|history| Ok(history.record_run_in_full(&bug, name.clone(), &trial.tool, run, now())?))?;
        if stands != trial.attempt.outcome {
            monitor.warn(&format!("the history keeps its earlier outcome for {} on this bug: {stands}.", trial.tool));
        }
        Ok(())
    }
}
