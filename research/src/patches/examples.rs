//! Turns developers' fixes into lists of candidate patches for training.

use anyhow::Result;
use fixpick_core::suggest::{Candidate, Feature, MOST_LINES, Weights};

use super::bug::Bug;
use crate::listwise::SparseList;

/// About this many wrong candidates are sampled per bug. Each is weighted to represent those that were dropped.
const KEPT_CANDIDATES: f64 = 250.0;
const LONGEST_HUNK: usize = 12;

/// The training list for one bug. `None` if the developer's fix is not among the candidates.
pub fn example(bug: &Bug) -> Result<Option<SparseList>> {
    let (candidates, judge) = (bug.search(|search| search.candidates())?, bug.judge()?);
    let is_right: Vec<_> = candidates.iter().map(|candidate| judge(&candidate.edit)).collect();
    Ok(is_right.contains(&true).then(|| sample(&candidates, &is_right)))
}

/// Keeps the correct candidates and samples the wrong ones, favouring those that rough fixed weights score highly.
fn sample(candidates: &[Candidate], is_right: &[bool]) -> SparseList {
    let mut rough = Weights(vec![0.0; Weights::names().count()]);
    for (feature, weight) in
        [(Feature::Crowd, -0.7), (Feature::Distance, 1.0), (Feature::Likeness, 2.0), (Feature::Seen, 1.0)]
    {
        rough.0[feature as usize] = weight;
    }
    let odds: Vec<_> = candidates.iter().map(|candidate| candidate.logit(&rough).exp()).collect();
    let (total, mut due, mut list) =
        (odds.iter().sum::<f64>(), 0.5, SparseList { share: 1.0, ..SparseList::default() });
    for ((candidate, odds), &is_right) in candidates.iter().zip(odds).zip(is_right) {
        let chance = if is_right { 1.0 } else { (KEPT_CANDIDATES * odds / total).min(1.0) };
        due += chance;
        if due >= 1.0 {
            due -= 1.0;
            let inputs = (0..).zip(candidate.inputs()).filter(|input| input.1 != 0.0);
            list.inputs.push(inputs.map(|(place, value)| (place, value as f32)).collect());
            list.offsets.push(candidate.offset() - chance.ln());
            list.is_right.push(is_right);
        }
    }
    list
}

/// Training lists for each hunk of a fix. Each hunk is treated as a separate bug, with the other hunks already applied.
pub fn of_each_hunk(mut bug: Bug) -> Result<Vec<SparseList>> {
    let (buggy, fixed) = (bug.files[0].text.clone(), bug.fixed.clone());
    let (old, new) = (buggy.split_inclusive('\n').collect::<Vec<_>>(), fixed.split_inclusive('\n').collect::<Vec<_>>());
    let mut lists = Vec::new();
    for hunk in diffy::DiffOptions::new().set_context_len(0).create_patch(&buggy, &fixed).hunks() {
        let from_zero = |range: diffy::HunkRange| {
            let start = range.start() - usize::from(!range.is_empty());
            start..start + range.len()
        };
        let (removed, added) = (from_zero(hunk.old_range()), from_zero(hunk.new_range()));
        let lines = [&new[..added.start], &old[removed.clone()], &new[added.end..]].concat();
        if removed.len() + added.len() <= LONGEST_HUNK.min(MOST_LINES) {
            bug.files[0].text = lines.concat();
            let markings = markings(&lines, added.start + 1..added.start + 1 + removed.len());
            for marked in &markings {
                bug.lines = marked.clone();
                lists.extend(example(&bug)?.map(|list| SparseList { share: 1.0 / markings.len() as f64, ..list }));
            }
        }
    }
    Ok(lists)
}

/// The ways in which a user might mark a hunk's faulty lines. For an insertion, that is the line before, the line
/// after, or both.
fn markings(lines: &[&str], removed: std::ops::Range<usize>) -> Vec<Vec<usize>> {
    let is_code = |&line: &usize| {
        let text = lines[line - 1].trim();
        !text.is_empty() && !["//", "/*", "*"].iter().any(|start| text.starts_with(start))
    };
    let own: Vec<_> = removed.clone().filter(is_code).collect();
    if !own.is_empty() {
        return vec![own];
    }
    match ((1..removed.start).rfind(is_code), (removed.end..=lines.len()).find(is_code)) {
        (Some(before), Some(after)) => vec![vec![before, after], vec![before], vec![after]],
        _ => Vec::new(),
    }
}
