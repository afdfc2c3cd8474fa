//! Tests one generator's changes, several at a time, for as long as that is worth it.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Search;
use crate::generate::{Candidate, Generator};
use crate::validate::Depth;
use crate::{Cancel, Error, Event, Monitor, Result, Validation, Verdict};

/// After this many in a row, the harness is taken for broken.
const MOST_INCONCLUSIVE: usize = 3;
/// For a change that is in the warm JVM when the budget ends. One that has passed there is still confirmed.
const OVERTIME: Duration = Duration::from_secs(10);

/// How many more patches are tested after the first that passes, and for how long.
const AFTER_A_PASS: (usize, Duration) = (30, Duration::from_secs(15));
/// The same for as long as every passing patch has a caution.
const AFTER_A_DOUBTFUL_PASS: (usize, Duration) = (500, Duration::from_secs(90));
/// Each pass costs a run of all tests.
const MOST_PASSES: usize = 3;
const MOST_DOUBTFUL_PASSES: usize = 8;

/// Each by its place among the generator's changes.
#[derive(Default)]
pub(super) struct Tested {
    pub validations: BTreeMap<usize, Validation>,
    pub passing: BTreeMap<usize, Candidate>,
}

#[derive(Default)]
struct QueueState {
    tested: Tested,
    /// What stops the test of each change that has been handed out.
    cancels: Vec<Cancel>,
    first_pass: Option<Instant>,
    inconclusive_in_a_row: usize,
    has_failed: bool,
}

struct Queue<'a> {
    search: &'a Search<'a>,
    generator: &'a dyn Generator,
    listed: &'a [Candidate],
    start: Instant,
    state: Mutex<QueueState>,
}

pub(super) fn test_each(
    search: &Search,
    generator: &dyn Generator,
    listed: &[Candidate],
    monitor: &Monitor,
) -> Result<Tested> {
    let queue = Queue { search, generator, listed, start: Instant::now(), state: Mutex::default() };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..search.testers.get()).map(|_| scope.spawn(|| queue.work(monitor))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    let tested = queue.state.into_inner().expect("no worker panics").tested;
    if monitor.is_cancelled() && tested.passing.is_empty() {
        return Err(Error::Cancelled);
    }
    Ok(tested)
}

impl QueueState {
    /// Passing is not being right, so Fixpick's own search goes on a little. Another tool's ends at its first pass.
    fn has_enough(&self) -> bool {
        let passing = &self.tested.passing;
        let (Some((first, patch)), Some(since)) = (passing.first_key_value(), self.first_pass) else { return false };
        let is_doubtful = passing.values().all(|patch| !patch.cautions().is_empty());
        let ((patches, time), passes) =
            if is_doubtful { (AFTER_A_DOUBTFUL_PASS, MOST_DOUBTFUL_PASSES) } else { (AFTER_A_PASS, MOST_PASSES) };
        patch.parts.is_empty()
            || passing.len() >= passes
            || self.cancels.len() > first + patches
            || since.elapsed() >= time
    }
}

impl Queue<'_> {
    fn state(&self) -> std::sync::MutexGuard<'_, QueueState> {
        self.state.lock().expect("no worker panics")
    }

    fn work(&self, monitor: &Monitor) -> Result<()> {
        let budget = if self.search.validator.has_warm_jvm() { self.search.budget } else { None };
        let deadline = budget.and_then(|budget| self.start.checked_add(budget.saturating_add(OVERTIME)));
        while let (false, Some((place, candidate, cancel))) = (monitor.is_cancelled(), self.next()) {
            let own_monitor = monitor.also_cancelled_by(&cancel).until(deadline);
            match self.search.validator.validate_to(
                Depth::FirstRedTest,
                &candidate.change,
                self.generator.log(),
                &own_monitor,
            ) {
                Ok(validation) => self.keep(place, candidate, validation, monitor),
                Err(Error::Cancelled) => {}
                Err(error) => {
                    self.state().has_failed = true;
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    fn next(&self) -> Option<(usize, Candidate, Cancel)> {
        let Search { bug, validator, tests_all, budget, .. } = self.search;
        let mut state = self.state();
        let has_enough = !tests_all && state.has_enough();
        // Where the bug is an endless loop, wrong patches time out too.
        let is_broken = state.inconclusive_in_a_row >= MOST_INCONCLUSIVE && validator.can_show_failure();
        let is_out_of_time = budget.is_some_and(|budget| self.start.elapsed() >= budget);
        if has_enough || is_broken || is_out_of_time || state.has_failed {
            return None;
        }
        let (place, cancel) = (state.cancels.len(), Cancel::default());
        let candidate = self.listed.get(place).cloned().or_else(|| self.generator.next(bug, validator))?;
        state.cancels.push(cancel.clone());
        Some((place, candidate, cancel))
    }

    fn keep(&self, place: usize, candidate: Candidate, validation: Validation, monitor: &Monitor) {
        self.generator.learn(&candidate, &validation);
        let mut state = self.state();
        let number = state.tested.validations.len() + 1;
        monitor.tell(Event::Tested {
            number,
            total: self.listed.len().max(number),
            candidate: &candidate,
            validation: &validation,
        });
        state.inconclusive_in_a_row =
            if validation.verdict == Verdict::Inconclusive { state.inconclusive_in_a_row + 1 } else { 0 };
        if validation.verdict == Verdict::Passes {
            state.tested.passing.insert(place, candidate);
            state.first_pass.get_or_insert_with(Instant::now);
            if !self.search.tests_all && state.has_enough() {
                state.cancels[place + 1..].iter().for_each(Cancel::cancel);
            }
        }
        state.tested.validations.insert(place, validation);
    }
}
