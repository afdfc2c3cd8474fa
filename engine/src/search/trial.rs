//! Derives a tool's outcome from the test results of its changes.

use std::time::Duration;

use fixpick_core::history::OWN_TOOL;
use fixpick_core::history::{Attempt, Details, Outcome};

use super::tested::{Tested, rank_of};
use crate::generate::GeneratorReport;
use crate::{Error, Proposal, TestName, Validation, Verdict, files};

/// One tool's attempt at a bug, and its result.
#[derive(Debug, Clone)]
pub struct Trial {
    pub tool: String,
    /// The attempt as a history stores it. An inconclusive trial has the outcome `crashed`, and is not recorded.
    pub attempt: Attempt,
    /// The details that the history stores with the attempt.
    pub details: Details,
    /// The verdict on the tool's best change. `None` if it offered none.
    pub verdict: Option<Verdict>,
    /// How the trial ended, as text for the user.
    pub note: String,
    /// Why the best change fails or does not compile.
    pub reason: String,
    /// The passing changes, in the generator's order, except that those with a caution come last.
    pub passing: Vec<Proposal>,
    pub tried: usize,
    pub flaky: Vec<TestName>,
    /// The failing tests that are not targets, but that the best passing change fixes too.
    pub also_fixed: Vec<TestName>,
    /// Why the trial could not be saved or recorded. The result itself is still valid.
    pub problem: Option<Error>,
}

impl Trial {
    /// Builds a trial from the test results. `can_show_failure` is false if the tests never finished without a patch.
    /// `time` is the duration of the whole trial.
    pub(super) fn of(
        tool: &str,
        report: &GeneratorReport,
        tested: Tested,
        can_show_failure: bool,
        time: Duration,
    ) -> Self {
        // Another tool that finds no patch has failed, unless its patches went untested. Fixpick's own search has not
        // had its chance until a patch is tested.
        let had_no_chance = tested.verdicts.total() == 0 && (tool == OWN_TOOL || tested.has_untested);
        let mut passing: Vec<_> = tested.passing.into_values().collect();
        passing.sort_by_key(|(proposal, _)| !proposal.cautions.is_empty());
        let (passing, passes): (Vec<_>, Vec<_>) = passing.into_iter().unzip();
        let rejection = tested.best_rejection.as_ref().map(|(_, validation)| validation);
        let best = passes.iter().chain(rejection).chain(&report.refused).min_by_key(|best| rank_of(best.verdict));
        let (mut verdict, mut note) = (best.map(|best| best.verdict), note(report, best));
        let failure = best.filter(|best| matches!(best.verdict, Verdict::Fails | Verdict::NoCompile));
        if passing.is_empty() && !report.has_crashed && !can_show_failure {
            verdict = Some(Verdict::Inconclusive);
            note += "; not recorded, since the tests time out without a patch";
        }
        let outcome = match verdict {
            Some(Verdict::Passes) => Outcome::Plausible,
            Some(Verdict::Inconclusive) => Outcome::Crashed,
            _ if report.has_crashed || had_no_chance => Outcome::Crashed,
            _ => Outcome::Failed,
        };
        let attempt = Attempt {
            outcome,
            seconds: report.seconds.or(Some(time.as_secs_f64())),
            usd: report.usd,
            patch: report.patch_file.as_deref().map(files::name),
        };
        let mut details = report.details.clone();
        details.reason = reason_to_keep(report, best);
        Self {
            tool: tool.into(),
            attempt,
            details,
            verdict,
            note,
            reason: failure.map(|failure| failure.reason.clone()).unwrap_or_default(),
            passing,
            tried: tested.verdicts.total(),
            flaky: tested.flaky.into_iter().collect(),
            also_fixed: best.map(|best| best.also_fixed.to_vec()).unwrap_or_default(),
            problem: None,
        }
    }
}

/// The reason to store in the history. It never quotes a compiler or a test, because a history holds no source text.
fn reason_to_keep(report: &GeneratorReport, best: Option<&Validation>) -> String {
    match best {
        Some(best) if best.verdict == Verdict::Passes => String::new(),
        _ if !report.details.reason.is_empty() => report.details.reason.clone(),
        Some(best) if best.has_timed_out => "the tests time out with its patch".into(),
        Some(best) if best.failing_targets.is_empty() && !best.broken_tests.is_empty() => {
            "its patch breaks other tests".into()
        }
        Some(best) => ending(best.verdict).into(),
        None => note(report, None),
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

fn note(report: &GeneratorReport, best: Option<&Validation>) -> String {
    let ending = match best {
        None if report.note.is_empty() => "found no patch".to_string(),
        None => return report.note.clone(),
        Some(Validation { verdict: verdict @ (Verdict::NotApplied | Verdict::Inconclusive), reason, .. }) => {
            format!("{}: {reason}", ending(*verdict))
        }
        Some(best) => ending(best.verdict).to_string(),
    };
    if report.note.is_empty() { ending } else { format!("{ending}; {}", report.note) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tested::tests::{own_patch, tested};

    fn trial(verdicts: &[Verdict], report: &GeneratorReport, can_show_failure: bool) -> Trial {
        let tested = tested(verdicts.iter().map(|&verdict| (Proposal::default(), verdict)));
        Trial::of("Tool", report, tested, can_show_failure, Duration::ZERO)
    }

    #[test]
    fn a_tool_has_failed_only_if_it_had_its_chance() {
        use Verdict::*;
        // Columns: the verdicts, whether the tool crashed, whether the tests finish without a patch, and the expected
        // outcome and verdict.
        let table: [(&[Verdict], _, _, _, _); 9] = [
            (&[Fails, Inconclusive, Passes], false, true, Outcome::Plausible, Some(Passes)),
            (&[NotApplied, Fails, NoCompile], false, true, Outcome::Failed, Some(Fails)),
            (&[], false, true, Outcome::Failed, None),
            (&[Fails, Inconclusive], false, true, Outcome::Crashed, Some(Inconclusive)),
            (&[], true, true, Outcome::Crashed, None),
            (&[Fails], true, true, Outcome::Crashed, Some(Fails)),
            (&[], false, false, Outcome::Crashed, Some(Inconclusive)),
            (&[Fails], false, false, Outcome::Crashed, Some(Inconclusive)),
            (&[Passes], false, false, Outcome::Plausible, Some(Passes)),
        ];
        for (verdicts, has_crashed, can_show_failure, outcome, verdict) in table {
            let trial =
                trial(verdicts, &GeneratorReport { has_crashed, ..GeneratorReport::default() }, can_show_failure);
            assert_eq!((trial.attempt.outcome, trial.verdict), (outcome, verdict), "{verdicts:?} {has_crashed}");
            assert_eq!(trial.tried, verdicts.len());
        }
    }

    #[test]
    fn a_search_that_tested_nothing_has_not_failed() {
        let outcome =
            |tool, tested| Trial::of(tool, &GeneratorReport::default(), tested, true, Duration::ZERO).attempt.outcome;
        assert_eq!(outcome(OWN_TOOL, Tested::default()), Outcome::Crashed);
        let mut out_of_time = Tested::default();
        out_of_time.has_untested = true;
        assert_eq!(outcome("Tool", out_of_time), Outcome::Crashed);
    }

    #[test]
    fn the_user_hears_why_the_first_patch_failed_but_the_history_quotes_nothing() {
        let trial = trial(&[Verdict::NoCompile, Verdict::Fails, Verdict::Fails], &GeneratorReport::default(), true);
        assert_eq!((&*trial.reason, &*trial.details.reason), ("1", "its patch does not pass the tests"));
    }

    #[test]
    fn a_passing_patch_with_a_caution_comes_last() {
        let tested = tested([true, false].map(|has_caution| (own_patch(has_caution), Verdict::Passes)));
        let trial = Trial::of("Tool", &GeneratorReport::default(), tested, true, Duration::ZERO);
        assert_eq!(trial.passing.iter().map(|patch| patch.cautions.is_empty()).collect::<Vec<_>>(), [true, false]);
    }
}
