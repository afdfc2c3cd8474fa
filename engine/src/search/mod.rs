//! The one loop of `run` and `repair`: generate, validate, record.

mod queue;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fixpick_core::history::{Attempt, Outcome};

use crate::generate::{Candidate, Generated, Generator};
use crate::store::{Store, now};
use crate::{Bug, Cancel, Error, Event, Monitor, Result, TestName, Validation, Validator, Verdict, files, path_in};

/// Where outcomes go.
#[derive(Debug, Clone)]
pub struct Recording {
    store: Store,
    name: Option<String>,
}

impl Recording {
    /// `name` is one for the bug. It and the history are checked now, so that no finished trial is refused.
    pub fn new(store: Store, name: Option<String>) -> Result<Self> {
        store.read()?.record(&Default::default(), name.clone(), "any", Outcome::Crashed.into(), 0)?;
        Ok(Self { store, name })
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
}

/// One generator's go at the bug.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Trial {
    pub tool: String,
    /// An inconclusive trial has the outcome `crashed`, which is no evidence, and is not recorded.
    pub attempt: Attempt,
    /// Of its best change. `None` if it offered none.
    pub verdict: Option<Verdict>,
    /// How it ended, in words.
    pub note: String,
    /// Why its best change fails or does not compile.
    pub reason: String,
    /// In the generator's order, but those with a caution last.
    pub passing: Vec<Candidate>,
    pub tried: usize,
    pub flaky: Vec<TestName>,
    /// The already red tests that its first passing change turns green too.
    pub also_mended: Vec<TestName>,
    /// Why it could not be saved or recorded. The result itself stands.
    pub problem: Option<Error>,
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
                let mut trial = match self.trial(*generator, monitor) {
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

    fn trial(&self, generator: &dyn Generator, monitor: &Monitor) -> Result<Trial> {
        let start = Instant::now();
        monitor.tell(Event::Generating { tool: generator.name() });
        let generated = generator.generate(self.bug, self.validator, monitor)?;
        let tested = queue::test_each(self, generator, &generated.candidates, monitor)?;
        let validations = Vec::from_iter(tested.validations.into_values());
        let mut passing = Vec::from_iter(tested.passing.into_values());
        passing.sort_by_key(|patch| !patch.cautions().is_empty());
        let mut flaky: Vec<_> = validations.iter().flat_map(|validation| validation.flaky.clone()).collect();
        flaky.sort();
        flaky.dedup();

        let order = [Verdict::Passes, Verdict::Inconclusive, Verdict::Fails, Verdict::NoCompile, Verdict::NotApplied];
        let all = validations.iter().chain(&generated.refused);
        let best = all.min_by_key(|validation| order.iter().position(|verdict| *verdict == validation.verdict));
        let (mut verdict, mut note) = (best.map(|best| best.verdict), note(&generated, best));
        let failure = best.filter(|best| matches!(best.verdict, Verdict::Fails | Verdict::NoCompile));
        let reason = failure.map(|failure| failure.reason.clone()).unwrap_or_default();
        if passing.is_empty() && !generated.has_crashed && !self.validator.can_show_failure() {
            verdict = Some(Verdict::Inconclusive);
            note += "; not recorded, since the tests time out without a patch";
        }
        let outcome = match verdict {
            Some(Verdict::Passes) => Outcome::Plausible,
            Some(Verdict::Inconclusive) => Outcome::Crashed,
            _ if generated.has_crashed => Outcome::Crashed,
            _ => Outcome::Failed,
        };
        let attempt = Attempt {
            outcome,
            seconds: generated.seconds.or(Some(start.elapsed().as_secs_f64())),
            usd: generated.usd,
            patch: generated.patch_file.as_deref().map(files::name),
        };
        Ok(Trial {
            tool: generator.name().into(),
            attempt,
            verdict,
            note,
            reason,
            passing,
            tried: validations.len(),
            flaky,
            also_mended: best.map(|best| best.also_mended.to_vec()).unwrap_or_default(),
            problem: None,
        })
    }

    fn keep(&self, trial: &mut Trial, monitor: &Monitor) -> Result<()> {
        if let (Some(output), Some(first)) = (&self.output, trial.passing.first()) {
            files::write(output, &first.change.to_diff())?;
            trial.attempt.patch = Some(files::name(output));
        }
        let Some(Recording { store, name }) = &self.recording else { return Ok(()) };
        if trial.verdict == Some(Verdict::Inconclusive) {
            return Ok(());
        }
        let (bug, attempt) = (self.bug.analyse()?.bug, trial.attempt.clone());
        let stands =
            store.update(|history| Ok(history.record_run(&bug, name.clone(), &trial.tool, attempt, now())?))?;
        if stands != trial.attempt.outcome {
            monitor.warn(&format!("the history keeps its earlier outcome for {} on this bug: {stands}.", trial.tool));
        }
        Ok(())
    }
}

fn note(generated: &Generated, best: Option<&Validation>) -> String {
    let ending = match best.map(|best| (best.verdict, &best.reason)) {
        None if generated.note.is_empty() => "found no patch".to_string(),
        None => return generated.note.clone(),
        Some((Verdict::Passes, _)) => "its patch passes the tests".to_string(),
        Some((Verdict::Fails, _)) => "its patch does not pass the tests".to_string(),
        Some((Verdict::NoCompile, _)) => "its patch does not compile".to_string(),
        Some((Verdict::NotApplied, reason)) => format!("its patch does not apply: {reason}"),
        Some((Verdict::Inconclusive, reason)) => format!("inconclusive: {reason}"),
    };
    if generated.note.is_empty() { ending } else { format!("{ending}; {}", generated.note) }
}
