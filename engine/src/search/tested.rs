//! Tracks the test results of one generator's changes, and decides when to stop searching.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fixpick_core::case::TestedPatch;
use serde::Serialize;

use crate::{Proposal, TestName, Validation, Verdict};

/// After this many inconclusive verdicts in a row, the test harness is assumed to be broken.
const MOST_INCONCLUSIVE: usize = 3;
const MOST_REJECTED_KEPT: usize = 30;

/// Limits on how long a search continues after its first passing patch. The first limit that is reached ends it.
struct AfterFirstPass {
    patches: usize,
    time: Duration,
    /// The most passing patches to collect. Each costs a run of all tests.
    passes: usize,
}

const AFTER_A_PASS: AfterFirstPass = AfterFirstPass { patches: 30, time: Duration::from_secs(15), passes: 3 };
/// The higher limits that apply while every passing patch has a caution.
const AFTER_A_DOUBTFUL_PASS: AfterFirstPass = AfterFirstPass { patches: 500, time: Duration::from_secs(90), passes: 8 };

/// How many patches got each verdict. The JSON keys are a public interface and must not change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct VerdictCounts {
    pub passes: usize,
    pub fails: usize,
    pub no_compile: usize,
    pub not_applied: usize,
    pub inconclusive: usize,
}

impl VerdictCounts {
    pub fn total(self) -> usize {
        self.passes + self.fails + self.no_compile + self.not_applied + self.inconclusive
    }

    fn count(&mut self, verdict: Verdict) {
        *match verdict {
            Verdict::Passes => &mut self.passes,
            Verdict::Fails => &mut self.fails,
            Verdict::NoCompile => &mut self.no_compile,
            Verdict::NotApplied => &mut self.not_applied,
            Verdict::Inconclusive => &mut self.inconclusive,
        } += 1;
    }
}

impl std::ops::AddAssign for VerdictCounts {
    fn add_assign(&mut self, other: Self) {
        self.passes += other.passes;
        self.fails += other.fails;
        self.no_compile += other.no_compile;
        self.not_applied += other.not_applied;
        self.inconclusive += other.inconclusive;
    }
}

/// The better a verdict is for a tool, the lower its rank.
pub(super) fn rank_of(verdict: Verdict) -> usize {
    match verdict {
        Verdict::Passes => 0,
        Verdict::Inconclusive => 1,
        Verdict::Fails => 2,
        Verdict::NoCompile => 3,
        Verdict::NotApplied => 4,
    }
}

/// The test results of one generator's changes so far. A change's place is its position among those changes, from 0.
#[derive(Default)]
pub(super) struct Tested {
    pub verdicts: VerdictCounts,
    /// The changes that passed, by place.
    pub passing: BTreeMap<usize, (Proposal, Validation)>,
    /// The best verdict among the changes that did not pass, with its place. The earliest wins a tie.
    pub best_rejection: Option<(usize, Validation)>,
    /// The first changes that did not pass.
    pub rejected: Vec<TestedPatch>,
    pub flaky: BTreeSet<TestName>,
    /// Whether the budget ended before some change that was offered had a verdict.
    pub has_untested: bool,
    /// How long the search had run when the first change passed.
    first_pass: Option<Duration>,
    inconclusive_in_a_row: usize,
}

impl Tested {
    /// Records one change's test result. `elapsed` is how long the search has run.
    pub fn add(&mut self, tool: &str, place: usize, proposal: Proposal, validation: Validation, elapsed: Duration) {
        let verdict = validation.verdict;
        self.verdicts.count(verdict);
        self.flaky.extend(validation.flaky.iter().cloned());
        self.inconclusive_in_a_row = if verdict == Verdict::Inconclusive { self.inconclusive_in_a_row + 1 } else { 0 };
        if verdict == Verdict::Passes {
            self.passing.insert(place, (proposal, validation));
            self.first_pass.get_or_insert(elapsed);
            return;
        }
        if self.rejected.len() < MOST_REJECTED_KEPT {
            let (reason, diff) = (validation.reason.lines().next().unwrap_or_default(), proposal.change.to_diff());
            let (tool, reason, diff) = (tool.into(), reason.into(), diff.into());
            self.rejected.push(TestedPatch { tool, verdict, reason, cautions: Vec::new(), diff });
        }
        let is_better = |(other_place, other): &(usize, Validation)| {
            (rank_of(verdict), place) < (rank_of(other.verdict), *other_place)
        };
        if self.best_rejection.as_ref().is_none_or(is_better) {
            self.best_rejection = Some((place, validation));
        }
    }

    /// Whether the search can stop. A passing patch may still be wrong, so Fixpick's own search continues briefly to
    /// find alternatives. After an undo or another tool's patch passes, the search ends at once. `offered` is how many
    /// changes the generator has offered.
    pub fn has_enough(&self, offered: usize, elapsed: Duration) -> bool {
        let (Some((place, (first, _))), Some(since)) = (self.passing.first_key_value(), self.first_pass) else {
            return false;
        };
        let is_doubtful = self.passing.values().all(|(proposal, _)| !proposal.cautions.is_empty());
        let limit = if is_doubtful { AFTER_A_DOUBTFUL_PASS } else { AFTER_A_PASS };
        first.parts.is_empty()
            || self.passing.len() >= limit.passes
            || offered > place + limit.patches
            || elapsed >= since + limit.time
    }

    pub fn shows_broken_harness(&self) -> bool {
        self.inconclusive_in_a_row >= MOST_INCONCLUSIVE
    }
}

#[cfg(test)]
pub(super) mod tests {
    use fixpick_core::java::SourceFile;
    use fixpick_core::suggest::PatchSearch;

    use super::*;

    /// One of Fixpick's own patches, with or without a caution.
    pub fn own_patch(has_caution: bool) -> Proposal {
        let files = [SourceFile::from_bytes("A.java", b"class A {\n int f(int n) {\n  n *= 2;\n  return n;\n }\n}\n")];
        let patches = PatchSearch { files: &files, faulty: &[(0, vec![3])], ..Default::default() }.patches(50).unwrap();
        let patch = patches.into_iter().find(|patch| patch.cautions.is_empty() != has_caution).unwrap();
        Proposal { cautions: patch.cautions.clone(), parts: vec![patch], ..Proposal::default() }
    }

    /// Builds results from changes that arrive in order, one each second.
    pub fn tested(results: impl IntoIterator<Item = (Proposal, Verdict)>) -> Tested {
        let mut tested = Tested::default();
        for (place, (proposal, verdict)) in results.into_iter().enumerate() {
            tested.add("Tool", place, proposal, Validation::new(verdict, place), seconds(place as u64));
        }
        tested
    }

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn another_tools_search_ends_at_its_first_pass() {
        let theirs = |verdict| (Proposal::default(), verdict);
        assert!(!tested([theirs(Verdict::Fails)]).has_enough(1_000, seconds(1_000)));
        assert!(tested([theirs(Verdict::Fails), theirs(Verdict::Passes)]).has_enough(2, seconds(1)));
    }

    #[test]
    fn fixpicks_search_goes_on_a_little_and_longer_while_every_pass_has_a_caution() {
        let passes = |cautions: &[bool]| tested(cautions.iter().map(|&caution| (own_patch(caution), Verdict::Passes)));
        // Whether each passing patch has a caution, the patches offered, the seconds spent, and whether that is enough.
        let table: [(&[bool], _, _, _); 9] = [
            (&[false], 30, 14, false),
            (&[false], 31, 14, true),
            (&[false], 30, 15, true),
            (&[true, false, true], 3, 2, true),
            (&[true], 500, 89, false),
            (&[true], 501, 89, true),
            (&[true], 500, 90, true),
            (&[true; 7], 7, 6, false),
            (&[true; 8], 8, 7, true),
        ];
        for (cautions, offered, elapsed, is_enough) in table {
            assert_eq!(
                passes(cautions).has_enough(offered, seconds(elapsed)),
                is_enough,
                "{cautions:?} {offered} {elapsed}"
            );
        }
    }

    #[test]
    fn only_three_inconclusive_verdicts_in_a_row_show_a_broken_harness() {
        let is_broken = |verdicts: &[Verdict]| {
            tested(verdicts.iter().map(|&verdict| (Proposal::default(), verdict))).shows_broken_harness()
        };
        let (fails, inconclusive) = (Verdict::Fails, Verdict::Inconclusive);
        assert!(!is_broken(&[inconclusive, inconclusive, fails, inconclusive]));
        assert!(is_broken(&[fails, inconclusive, inconclusive, inconclusive]));
    }
}
