//! Tests one generator's changes in parallel, until they run out, enough have passed, or the budget is spent.
//!
//! The calling thread generates the changes and collects the verdicts. The tester threads only run tests, so none of
//! them waits for a lock while a change is being generated.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use super::Search;
use super::tested::Tested;
use crate::generate::Generator;
use crate::secrets::without_keys;
use crate::validate::Depth;
use crate::{Cancel, Error, Event, Monitor, Proposal, Result, Validation, Verdict};

struct Task {
    /// The change's position among the generator's changes, from 0.
    place: usize,
    proposal: Proposal,
    cancel: Cancel,
}

struct Queue<'a> {
    search: &'a Search<'a>,
    monitor: &'a Monitor,
    start: Instant,
}

pub(super) fn test_each(search: &Search, generator: &mut dyn Generator, monitor: &Monitor) -> Result<Tested> {
    let queue = &Queue { search, monitor, start: Instant::now() };
    let log = generator.log().map(Path::to_path_buf);
    let ((hand_out, tasks), (hand_in, results)) = (channel(), channel());
    let tasks = Mutex::new(tasks);
    let next_task = || tasks.lock().expect("no tester panics while it waits").recv().ok();
    std::thread::scope(|scope| {
        for hand_in in std::iter::repeat_n(hand_in, search.testers.get()) {
            let (log, next_task) = (log.as_deref(), &next_task);
            scope.spawn(move || {
                while let Some(task) = next_task() {
                    // A panic has to reach the thread that waits for this result.
                    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| queue.test(&task, log)));
                    _ = hand_in.send((task, result));
                }
            });
        }
        let mut cancels = Vec::new();
        let tested = queue.drive(generator, hand_out, &results, &mut cancels);
        // After an error, tests may still be running.
        cancels.iter().for_each(Cancel::cancel);
        tested
    })
}

impl Queue<'_> {
    fn is_out_of_time(&self) -> bool {
        self.search.budget.is_some_and(|budget| self.start.elapsed() >= budget)
    }

    fn test(&self, task: &Task, log: Option<&Path>) -> Result<Validation> {
        let Search { validator, budget, .. } = self.search;
        // An undo is likely to pass, so its test is not cut off.
        let limit = budget.zip(validator.overtime()).filter(|_| !task.proposal.undoes_change);
        let deadline = limit.and_then(|(budget, overtime)| self.start.checked_add(budget.saturating_add(overtime)));
        let monitor = self.monitor.also_cancelled_by(&task.cancel).until(deadline);
        if monitor.is_cancelled() || self.is_out_of_time() {
            return Err(Error::Cancelled);
        }
        let Proposal { change, parts, .. } = &task.proposal;
        let validation = validator.validate(change, Depth::FirstRedTest, log, &monitor)?;
        // The warm JVM's short timeout suits thousands of cheap patches. An undo, or a patch from a model or a tool, is
        // worth a retry in the real build.
        if validation.has_timed_out && parts.is_empty() && validator.has_warm_jvm() {
            return validator.validate_by_real_build(change, log, &monitor);
        }
        Ok(validation)
    }

    /// Hands changes to the testers and collects their results. The cancellation flag of each change is added to
    /// `cancels`.
    fn drive(
        &self,
        generator: &mut dyn Generator,
        hand_out: Sender<Task>,
        results: &Receiver<(Task, std::thread::Result<Result<Validation>>)>,
        cancels: &mut Vec<Cancel>,
    ) -> Result<Tested> {
        let Search { validator, testers, patch_log, .. } = self.search;
        // A warm JVM tests about as fast as changes are generated, so with several testers a few extra changes are
        // queued.
        let most_open = if validator.has_warm_jvm() { 2 * testers.get() - 1 } else { testers.get() };
        let mut patch_log = patch_log.as_deref().and_then(crate::files::open_log);
        let (mut tested, mut open) = (Tested::default(), 0);
        loop {
            while open < most_open && !self.is_over(&tested, cancels.len()) {
                let proposal = match generator.next(self.monitor) {
                    Ok(Some(proposal)) => proposal,
                    Ok(None) | Err(Error::Cancelled) => break,
                    Err(error) => return Err(error),
                };
                let task = Task { place: cancels.len(), proposal, cancel: Cancel::default() };
                cancels.push(task.cancel.clone());
                hand_out.send(task).expect("the testers wait until there are no more tasks");
                open += 1;
            }
            if open == 0 {
                return Ok(tested);
            }
            let (Task { place, proposal, .. }, result) = results.recv().expect("every task gets a result");
            open -= 1;
            let validation = match result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Err(Error::Cancelled) => {
                    tested.has_untested = true;
                    continue;
                }
                validation => validation?,
            };
            generator.learn(&proposal, &validation);
            patch_log.iter_mut().for_each(|log| write_line(log, &proposal, &validation));
            let (number, most) = (tested.verdicts.total() + 1, generator.most());
            self.monitor.emit(Event::Tested { number, most, proposal: &proposal, validation: &validation });
            let passes = validation.verdict == Verdict::Passes;
            tested.add(generator.name(), place, proposal, validation, self.start.elapsed());
            if passes && self.has_enough(&tested, cancels.len()) {
                cancels[place + 1..].iter().for_each(Cancel::cancel);
            }
        }
    }

    fn has_enough(&self, tested: &Tested, offered: usize) -> bool {
        !self.search.tests_all && tested.has_enough(offered, self.start.elapsed())
    }

    fn is_over(&self, tested: &Tested, offered: usize) -> bool {
        // If the bug is an endless loop, wrong patches time out too, so inconclusive verdicts do not mean that the
        // harness is broken.
        let is_broken = tested.shows_broken_harness() && self.search.validator.unpatched.can_show_failure();
        self.monitor.is_cancelled() || self.is_out_of_time() || is_broken || self.has_enough(tested, offered)
    }
}

fn write_line(log: &mut File, proposal: &Proposal, validation: &Validation) {
    let reason = validation.reason.lines().next().unwrap_or_default();
    let line = format!("{}\t{}\t{}\t{reason}\n", validation.verdict, proposal.place(), proposal.code());
    _ = log.write_all(without_keys(&line).as_bytes());
}
