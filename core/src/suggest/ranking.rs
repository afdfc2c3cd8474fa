//! Ranks the candidates, and turns the best ones that pass the checks into patches.

use std::collections::VecDeque;

use super::cautions::cautions_between;
use super::check::{Checker, SeenCode};
use super::hints::Hints;
use super::siblings::{Placement, with_siblings};
use super::{Candidate, Edit, Patch, PatchSearch, Weights};
use crate::error::{Result, bail};
use crate::java::Source;
use crate::java::typing::ProjectTypes;

const MOST_PATCHES: usize = 5_000;

/// The ranked candidates of one search. Checking a candidate takes far longer than making it, so each is checked only
/// when [`PatchSearch::next_patches`] reaches it.
pub struct PatchQueue {
    /// The candidates that are not checked yet, best first.
    waiting: VecDeque<RankedCandidate>,
    /// How many more patches the queue may return.
    patches_left: usize,
    /// For each faulty file, the patches returned so far, so that duplicates are skipped.
    seen: Vec<SeenCode>,
}

struct RankedCandidate {
    candidate: Candidate,
    places: Vec<Edit>,
    score: f64,
}

impl PatchQueue {
    /// An upper bound on the scores of the remaining patches. `None` if the queue is exhausted.
    pub fn best_score(&self) -> Option<f64> {
        self.waiting.front().filter(|_| self.patches_left > 0).map(|next| next.score)
    }
}

impl PatchSearch<'_> {
    /// Returns up to `top` patches, best first. Each passes the static checks, changes something, and differs from the
    /// others.
    pub fn patches(&self, top: usize) -> Result<Vec<Patch>> {
        let (sources, weights) = (self.sources()?, Weights::shipped());
        let mut queue = self.ranked(&sources, &self.candidates_in(&sources), weights, top)?;
        Ok(self.checked(&mut queue, &sources, weights, top))
    }

    /// Like [`Self::patches`], but with the given candidates and weights. It is used to train the ranker.
    pub fn patches_among(&self, candidates: &[Candidate], weights: &Weights, top: usize) -> Result<Vec<Patch>> {
        let sources = self.sources()?;
        let mut queue = self.ranked(&sources, candidates, weights, top)?;
        Ok(self.checked(&mut queue, &sources, weights, top))
    }

    /// Ranks the candidates without checking them. The queue yields the same patches as [`Self::patches`], a few at a
    /// time.
    pub fn queue(&self, top: usize) -> Result<PatchQueue> {
        let sources = self.sources()?;
        self.ranked(&sources, &self.candidates_in(&sources), Weights::shipped(), top)
    }

    /// Takes up to `count` patches from a queue that this search made.
    pub fn next_patches(&self, queue: &mut PatchQueue, count: usize) -> Result<Vec<Patch>> {
        Ok(self.checked(queue, &self.sources()?, Weights::shipped(), count))
    }

    fn ranked(
        &self,
        sources: &[Source],
        candidates: &[Candidate],
        weights: &Weights,
        top: usize,
    ) -> Result<PatchQueue> {
        if top > MOST_PATCHES {
            bail!("at most {MOST_PATCHES} patches can be listed, not {top}.");
        }
        let mut plans: Vec<_> =
            candidates.iter().map(|candidate| Placement::alone(candidate, candidate.logit(weights))).collect();
        plans.sort_by(|a, b| b.logit.total_cmp(&a.logit));
        let highest = plans.first().map_or(0.0, |plan| plan.logit);
        let odds = |plan: &Placement| (plan.logit - highest).exp();
        let mut total: f64 = plans.iter().map(odds).sum();
        for ((file, lines), source) in self.faulty.iter().zip(sources) {
            let joint = with_siblings(&plans, *file, source, lines);
            total += joint.iter().map(odds).sum::<f64>();
            plans.extend(joint);
        }
        plans.sort_by(|a, b| b.logit.total_cmp(&a.logit));
        // Few candidates fail the checks, so this many are enough for `top` patches.
        let waiting = plans.iter().take(top * 5 + 100).map(|plan| RankedCandidate {
            candidate: plan.candidate.clone(),
            places: plan.places(),
            score: odds(plan) / total,
        });
        Ok(PatchQueue { waiting: waiting.collect(), patches_left: top, seen: vec![SeenCode::new(); sources.len()] })
    }

    fn checked(&self, queue: &mut PatchQueue, sources: &[Source], weights: &Weights, count: usize) -> Vec<Patch> {
        let projects: Vec<_> =
            sources.iter().map(|source| ProjectTypes::new(self.files, source, self.library)).collect();
        let mut checkers: Vec<_> =
            sources.iter().zip(&projects).map(|(source, project)| Checker::new(source, project)).collect();
        let (hints, mut patches) = (self.hints(), Vec::new());
        while patches.len() < count.min(queue.patches_left)
            && let Some(next) = queue.waiting.pop_front()
        {
            let Some(index) = self.faulty.iter().position(|(file, _)| *file == next.candidate.file) else { continue };
            if checkers[index].accepts(&next.places, &mut queue.seen[index]) {
                patches.extend(patch(next, &sources[index], weights, &hints));
            }
        }
        queue.patches_left -= patches.len();
        patches
    }
}

fn patch(ranked: RankedCandidate, source: &Source, weights: &Weights, hints: &Hints) -> Option<Patch> {
    let RankedCandidate { candidate, places, score } = ranked;
    let edit = Edit::spanning(&places, source.text())?;
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let lines_of = |edit: &Edit| source.span(edit.range.clone());
    for on_same_lines in places.chunk_by(|a, b| lines_of(a).to.line == lines_of(b).from.line) {
        let (old, new) = touched_lines(&Edit::spanning(on_same_lines, source.text())?, source);
        before.push(old);
        after.push(new);
    }
    let (before, after) = (before.join("\n"), after.join("\n"));
    let mut reasons = candidate.reasons(weights);
    if places.len() > 1 {
        reasons.insert(0, format!("the same change at {} places", places.len()));
    }
    Some(Patch {
        schema: candidate.schema,
        score,
        reasons,
        cautions: cautions_between(&before, &after, source.text(), hints),
        file: candidate.file,
        span: lines_of(&edit),
        edit,
        places,
        before,
        after,
    })
}

/// The whole lines that an edit touches, before and after.
fn touched_lines<'s>(edit: &Edit, source: &'s Source) -> (&'s str, String) {
    let (text, span) = (source.text(), source.span(edit.range.clone()));
    let (start, end) = (source.line_range(span.from.line).start, source.line_range(span.to.line).end);
    let after =
        [&text[start..edit.range.start], &edit.replacement, &text[edit.range.end..end.max(edit.range.end)]].concat();
    (text[start..end].trim_end(), after.trim_end().to_string())
}
