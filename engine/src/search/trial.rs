//! One generator's changes, tested round by round, and the outcome that follows.

use std::time::Instant;

use fixpick_core::history::{Attempt, Details, Outcome};

use super::{Search, queue};
use crate::generate::{Candidate, Generated, Generator};
use crate::{Error, Event, Monitor, Result, TestName, Validation, Verdict, files};

const BEST_FIRST: [Verdict; 5] =
    [Verdict::Passes, Verdict::Inconclusive, Verdict::Fails, Verdict::NoCompile, Verdict::NotApplied];

/// One generator's go at the bug.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Trial {
    pub tool: String,
    /// An inconclusive trial has the outcome `crashed`, which is no evidence, and is not recorded.
    pub attempt: Attempt,
    /// What the history keeps beside the attempt.
    pub details: Details,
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

struct Rounds {
    last: Generated,
    validations: Vec<Validation>,
    passing: Vec<Candidate>,
}

impl Rounds {
    fn of(generator: &dyn Generator, search: &Search, monitor: &Monitor) -> Result<Self> {
        let mut last = generator.generate(search.bug, search.validator, monitor)?;
        let mut validations = Vec::new();
        loop {
            let tested = queue::test_each(search, generator, &last.candidates, monitor)?;
            validations.extend(tested.validations.into_values());
            let passing = Vec::from_iter(tested.passing.into_values());
            let next = if passing.is_empty() { generator.again(search.validator, monitor)? } else { None };
            match next {
                Some(next) => last = next,
                None => return Ok(Self { last, validations, passing }),
            }
        }
    }
}

impl Trial {
    pub(super) fn of(generator: &dyn Generator, search: &Search, monitor: &Monitor) -> Result<Self> {
        let start = Instant::now();
        monitor.tell(Event::Generating { tool: generator.name() });
        let Rounds { last: generated, validations, mut passing } = Rounds::of(generator, search, monitor)?;
        passing.sort_by_key(|patch| !patch.cautions().is_empty());
        if let (Some(path), Some(best)) = (&generated.patch_file, passing.first()) {
            files::write(path, &best.change.to_diff())?;
        }
        let mut flaky: Vec<_> = validations.iter().flat_map(|validation| validation.flaky.clone()).collect();
        flaky.sort();
        flaky.dedup();

        let all = validations.iter().chain(&generated.refused);
        let best = all.min_by_key(|validation| BEST_FIRST.iter().position(|verdict| *verdict == validation.verdict));
        let (mut verdict, mut note) = (best.map(|best| best.verdict), note(&generated, best));
        let failure = best.filter(|best| matches!(best.verdict, Verdict::Fails | Verdict::NoCompile));
        if passing.is_empty() && !generated.has_crashed && !search.validator.can_show_failure() {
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
        let mut details = generated.details.clone();
        details.reason = reason_to_keep(&generated, best);
        Ok(Self {
            tool: generator.name().into(),
            attempt,
            details,
            verdict,
            note,
            reason: failure.map(|failure| failure.reason.clone()).unwrap_or_default(),
            passing,
            tried: validations.len(),
            flaky,
            also_mended: best.map(|best| best.also_mended.to_vec()).unwrap_or_default(),
            problem: None,
        })
    }
}

/// A history holds no source text, so this never quotes a compiler or a test.
fn reason_to_keep(generated: &Generated, best: Option<&Validation>) -> String {
    match best {
        Some(best) if best.verdict == Verdict::Passes => String::new(),
        _ if !generated.details.reason.is_empty() => generated.details.reason.clone(),
        Some(best) if best.has_timed_out => "the tests time out with its patch".into(),
        Some(best) if best.failing_targets.is_empty() && !best.broken_tests.is_empty() => {
            "its patch breaks other tests".into()
        }
        Some(best) => ending(best.verdict).into(),
        None => note(generated, None),
    }
}

fn ending(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passes => "its patch passes the tests",
        Verdict::Fails => "its patch does not pass the tests",
        Verdict::NoCompile => "its patch does not compile",
        Verdict::NotApplied => "its patch does not apply",
        Verdict::Inconclusive => "inconclusive",
    }
}

fn note(generated: &Generated, best: Option<&Validation>) -> String {
    let ending = match best {
        None if generated.note.is_empty() => "found no patch".to_string(),
        None => return generated.note.clone(),
        Some(Validation { verdict: verdict @ (Verdict::NotApplied | Verdict::Inconclusive), reason, .. }) => {
            format!("{}: {reason}", ending(*verdict))
        }
        Some(best) => ending(best.verdict).to_string(),
    };
    if generated.note.is_empty() { ending } else { format!("{ending}; {}", generated.note) }
}
