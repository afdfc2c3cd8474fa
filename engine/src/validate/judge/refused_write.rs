//! Adjusts a verdict when the confinement refused a write. A failure that the refusal may have caused becomes
//! inconclusive, and so does a pass in which the patch tried to delete or rename files outside its copy.

use std::collections::{BTreeMap, BTreeSet};

use super::PatchedRun;
use crate::Verdict;
use crate::confinement::new_refusal;
use crate::runner::signs;
use crate::test_name::listed;
use crate::validate::effect::FailureKey;
use crate::validate::{Unpatched, Validation};

/// Reviews a confined run's pass. It becomes inconclusive if a test newly tried to remove a file outside the copy.
/// Otherwise it stands, and lists any tests that the confinement kept from checking the patch.
pub(super) fn reviewed_pass(pass: Validation, unpatched: &Unpatched, run: PatchedRun) -> Validation {
    let PatchedRun::AllTests(run, _) = run else { return pass };
    if let Some((sign, test)) =
        run.refused_removals.iter().find(|(sign, _)| !unpatched.refused_removals.contains(*sign))
    {
        return Validation::of_refused_write(&[test.clone()].into(), sign);
    }
    if unpatched.unchecked.is_empty() {
        return pass;
    }
    let reason =
        format!("tests that were left out because they write outside the project: {}", listed(&unpatched.unchecked));
    Validation { reason, unchecked_tests: unpatched.unchecked.iter().cloned().collect(), ..pass }
}

/// Reviews any other verdict on a confined run. It becomes inconclusive if a newly refused write may be the cause.
pub(super) fn reviewed_objection(objection: Validation, unpatched: &Unpatched, run: PatchedRun) -> Validation {
    let red: BTreeSet<_> = objection.red_tests().into_iter().collect();
    let (failures, mut refusals, output) = match run {
        PatchedRun::Compile(run) => (Vec::new(), BTreeMap::new(), &run.output),
        PatchedRun::Targets(run, _) | PatchedRun::AllTests(run, _) => {
            (run.failures_of(&red), run.refusals(), &run.output)
        }
    };
    refusals.retain(|test, _| red.contains(test) && !unpatched.refused_anyway.contains(test));
    if let Some(sign) = refusals.values().next() {
        return Validation::of_refused_write(&refusals.keys().cloned().collect(), sign);
    }
    if let Some(sign) = signs::refused_write(output).filter(|_| !unpatched.mentions_refused_write) {
        return Validation::of_refused_write(&red, sign);
    }
    let fails_as_before = !FailureKey::all_of(&failures).is_disjoint(&unpatched.failures);
    if let PatchedRun::Targets(run, _) | PatchedRun::AllTests(run, _) = run
        && objection.verdict == Verdict::Fails
        && !fails_as_before
        && let Some(path) = new_refusal(&run.refused_paths, &unpatched.refused_paths)
    {
        return Validation::of_refused_write(&red, &path);
    }
    // If the command names no failures, a confined run without a patch would look just like the first run. So count
    // this failure as an old one, which skips that run.
    let names_none = unpatched.failures.is_empty() && failures.is_empty();
    let has_old_failure =
        fails_as_before || names_none && objection.verdict == Verdict::Fails && !objection.has_timed_out;
    Validation { has_old_failure, ..objection }
}
